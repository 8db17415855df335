//! The geometry that `rectangle_light` and `disc_light` share.

use std::f32::consts::{FRAC_PI_2, PI};

use scene_core::prelude::*;

/// A flat light in the world, over which coordinates run from -1 to 1.
pub struct Panel {
    pub centre: Point,
    /// From the centre to the middles of two sides.
    pub arms: [Vec3; 2],
    /// The side that shines.
    pub normal: Vec3,
    pub area: f32,
    power: Color,
}

impl Panel {
    /// A shape in the XY plane that shines down -Z, and fills the share `fill` of a rectangle.
    #[inline]
    pub fn new(to_world: &Transform, size: Vec2, fill: f32, power: Color) -> Self {
        let arms = [Vec3::X * size.x, Vec3::Y * size.y].map(|side| to_world.vector(0.5 * side));
        let cross = arms[0].cross(arms[1]);
        let side = cross.dot(to_world.vector(Vec3::NEG_Z)).signum();
        let (normal, area) = (cross.normalize_or_zero() * side, 4.0 * fill * cross.length());
        Self { centre: to_world.translation().into(), arms, normal, area, power }
    }

    pub fn extent(&self) -> LightExtent {
        let reach = self.arms[0].abs() + self.arms[1].abs();
        let bounds = Bounds::around([self.centre - reach, self.centre + reach]);
        LightExtent::area(bounds, self.power).with_cone(
            self.normal.normalize_or(Vec3::Z),
            0.0,
            FRAC_PI_2,
        )
    }

    /// Where a ray meets the panel's plane, if it is heading for the side that shines.
    #[inline]
    pub fn meet(&self, from: Point, direction: Vec3) -> Option<Vec2> {
        let (offset, [x, y]) = (from - self.centre, self.arms);
        let (height, descent) = (offset.dot(self.normal), -direction.dot(self.normal));
        (height > 0.0 && descent > 0.0).then(|| {
            let point = offset + direction * (height / descent);
            let along = |a: Vec3, b: Vec3| a.cross(b).dot(self.normal);
            Vec2::new(along(point, y), along(x, point)) / along(x, y)
        })
    }

    /// The light that `from` gets from `place`. Without a `pdf`, places are chosen evenly by area.
    #[inline]
    pub fn light(&self, from: Point, place: Vec2, pdf: Option<f32>) -> Option<LightSample> {
        let to_centre = self.centre - from;
        let offset = to_centre + self.arms[0] * place.x + self.arms[1] * place.y;
        let (height, distance) = (-to_centre.dot(self.normal), offset.length());
        let pdf = pdf.unwrap_or(distance.powi(3) / (height * self.area));
        let radiance = self.power / (PI * self.area);
        (height > 0.0 && pdf.is_normal())
            .then(|| LightSample::new(offset / distance, distance, radiance, pdf))
    }
}
