//! From the world to the picture. A camera only gives rays, so this is worked out from those.

use std::panic::{AssertUnwindSafe, catch_unwind};

use scene_core::glam::{Mat2, Mat4, Vec4};
use scene_core::view::RenderView;
use scene_core::{Ray, Vec2, Vec3};

use crate::camera::RenderCamera;

const MOST_STEPS: usize = 16;

impl RenderCamera {
    /// The ray through a `place` and the middle of the lens, in the camera's own space.
    fn own_ray(&self, place: Vec2) -> Option<Ray> {
        // The render itself reports a panic.
        let ray = || {
            self.ray(place, Vec2::splat(0.5))
                .map(|(it, _)| Ray::new(it.origin, it.direction.normalize()))
        };
        catch_unwind(AssertUnwindSafe(ray)).ok()?
    }

    /// The place that shows `target`, which is a point or a direction in the camera's space. It is
    /// found by Gauss-Newton steps from a `guess`.
    pub fn project(&self, target: Vec4, guess: Vec2) -> Option<Vec2> {
        let miss = |place: Vec2| {
            let ray = self.own_ray(place)?;
            Some(
                (target.truncate() - ray.origin.to_vec() * target.w).try_normalize()?
                    - ray.direction,
            )
        };
        let mut place = guess;
        for _ in 0..MOST_STEPS {
            let here = miss(place)?;
            let [x, y] = [miss(place + Vec2::X)? - here, miss(place + Vec2::Y)? - here];
            let scale = x.length().recip();
            let [x, y, aim] = [x, y, here].map(|it| it * scale);
            let normal = Mat2::from_cols_array(&[x.dot(x), x.dot(y), x.dot(y), y.dot(y)]);
            let step = normal.inverse() * Vec2::new(x.dot(aim), y.dot(aim));
            place -= step;
            if step.length() < 0.01 {
                return (here.length() < 0.1).then_some(place);
            }
        }
        None
    }

    /// From the world to a space with Z ahead, as the shutter opens.
    pub fn world_to_camera(&self, view: &RenderView) -> Option<Mat4> {
        let own = Mat4::from_cols_array(&self.to_world(view, 0.0).inverse()?.to_rows()).transpose();
        Some(Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * own)
    }

    /// From the world to a picture of this `size`. See [`Self::projection`].
    pub fn world_to_ndc(&self, view: &RenderView, (width, height): (u32, u32)) -> Option<Mat4> {
        Some(
            self.projection(Vec2::new(width as f32, height as f32))?
                * self.world_to_camera(view)?,
        )
    }

    /// From a space with Z ahead to a picture of this `size`, which runs from 0 to 1. `None` unless
    /// the camera is a perspective or a parallel one.
    fn projection(&self, size: Vec2) -> Option<Mat4> {
        // Where the ray of a place is at depth 0, and how that changes with depth.
        let line = |place: Vec2| {
            let ray = self.own_ray(place * size).filter(|ray| ray.direction.z < 0.0)?;
            let slope = ray.direction.truncate() / -ray.direction.z;
            Some([ray.origin.to_vec().truncate() + slope * ray.origin.z, slope])
        };
        let ([start, slope], [end, end_slope]) = (line(Vec2::ZERO)?, line(Vec2::ONE)?);
        let is_parallel = (end_slope - slope).length() < 1e-6;
        let span = if is_parallel { end - start } else { end_slope - slope };
        let row =
            |axis: usize| Vec3::AXES[axis].with_z(-slope[axis]).extend(-start[axis]) / span[axis];
        let [z, w] = if is_parallel { [Vec4::Z, Vec4::W] } else { [Vec4::Z - Vec4::W, Vec4::Z] };
        let matrix = Mat4::from_cols(row(0), row(1), z, w).transpose();
        let fits = |place: Vec2| {
            line(place).is_some_and(|[start, slope]| {
                [1.0, 3.0].into_iter().all(|depth| {
                    let point = (start + slope * depth).extend(depth);
                    matrix.project_point3(point).truncate().abs_diff_eq(place, 1e-3)
                })
            })
        };
        [Vec2::X, Vec2::splat(0.5), Vec2::new(0.2, 0.7)].into_iter().all(fits).then_some(matrix)
    }
}
