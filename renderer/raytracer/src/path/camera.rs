//! Where paths start.

use std::panic::{AssertUnwindSafe, catch_unwind};

use scene_core::{Color, Error, FaultKind, Point, Ray, RayKind, Vec2, Vec3};

use super::follow::MOST_CROSSINGS;
use super::{Beam, Features, Found, Path, Task, Tracer, Visit};
use crate::sampling::Sampler;

const LENS_CENTER: Vec2 = Vec2::splat(0.5);
/// Bounds the work of shaders that trace rays to shaders that trace rays.
const NESTED_RAYS: u32 = 1024;

/// The surface at the centre of a pixel.
pub(crate) struct Sighting {
    pub holder: u32,
    pub id: u64,
    pub point: Point,
    pub distance: f32,
    /// Along the camera's axis.
    pub depth: f32,
}

impl Tracer<'_> {
    /// Takes one sample. Its coverage, features and shader values are left in the tracer.
    #[inline]
    pub fn sample(&self, task: Task, sampler: Sampler) -> Found {
        let is_instant = self.setup.contents.view.shutter().is_instant();
        let path = self.start(
            task,
            if is_instant { 0.0 } else { sampler.fork(0).number() },
            sampler.fork(1),
        );
        let [x, y, lens_x, lens_y] = sampler.point();
        let place = Vec2::new(task.pixel.0 as f32 + x, task.pixel.1 as f32 + y);
        self.camera_ray(place, Vec2::new(lens_x, lens_y))
            .map_or_else(Found::default, |ray| self.follow(ray, &path, None))
    }

    /// The first surface that is mostly opaque, at the centre of a pixel and of the shutter.
    pub fn sight(&self, pixel: (u32, u32)) -> Option<Sighting> {
        let path = self.start(Task { pixel, ..Task::default() }, 0.5, Sampler::new(0, 0));
        let first =
            self.camera_ray(Vec2::new(pixel.0 as f32, pixel.1 as f32) + 0.5, LENS_CENTER)?;
        let (mut ray, contents) = (first, self.setup.contents);
        for _ in 0..MOST_CROSSINGS {
            let hit = contents.world.intersect(&ray, 0.5, f32::INFINITY)?;
            let visit = Visit::new(self, &hit, -ray.direction, hit.distance);
            if self.transparency(&visit, &path).average() <= 0.5 {
                let (point, to_world) =
                    (visit.surface.point, self.setup.eye.to_world(&contents.view, 0.5));
                let depth =
                    (point.to_vec() - to_world.translation()).dot(to_world.normal(Vec3::NEG_Z));
                return Some(Sighting {
                    holder: hit.holder,
                    id: contents.view.holder(hit.holder as usize).id(),
                    point,
                    distance: point.distance(first.origin),
                    depth,
                });
            }
            ray = visit.surface.spawn(ray.direction);
        }
        None
    }

    /// Measures ray differentials at one pixel, to serve for those around it too.
    pub fn aim(&self, pixel: (u32, u32)) {
        self.start(Task { pixel, ..Task::default() }, 0.5, Sampler::new(0, 0));
        let center = Vec2::new(pixel.0 as f32, pixel.1 as f32) + 0.5;
        let differences = [Vec2::X, Vec2::Y].map(|axis| {
            let [from, to] =
                [-0.25, 0.25].map(|step| self.camera_ray(center + axis * step, LENS_CENTER));
            let difference = |(from, to): (Ray, Ray)| {
                (2.0 * (to.origin - from.origin), 2.0 * (to.direction - from.direction))
            };
            from.zip(to).map(difference).unwrap_or_default()
        });
        self.beam.set(Beam {
            origins: differences.map(|it| it.0),
            directions: differences.map(|it| it.1),
        });
    }

    #[inline]
    fn start(&self, task: Task, moment: f32, sampler: Sampler) -> Path {
        self.task.set(task);
        self.moment.set(moment);
        self.seconds.set(self.setup.contents.view.shutter().time_at(moment) as f32);
        self.allowance.set(NESTED_RAYS);
        self.coverage.set(0.0);
        self.features.set(Features::default());
        if !self.setup.shaders.is_empty() {
            self.shader_values.borrow_mut().fill(Color::BLACK);
        }
        Path {
            sampler,
            throughput: Color::WHITE,
            worth: 0.0,
            branches: 1.0,
            travelled: 0.0,
            depth: 0,
            nesting: 0,
            kind: RayKind::Camera,
            wants_features: self.setup.wants_features,
        }
    }

    #[inline]
    fn camera_ray(&self, place: Vec2, lens: Vec2) -> Option<Ray> {
        let eye = self.setup.eye;
        let to_world = eye.to_world(&self.setup.contents.view, self.moment.get());
        match catch_unwind(AssertUnwindSafe(|| eye.ray(&to_world, place, lens))) {
            Ok(Some(ray)) if !(ray.origin.to_vec() + ray.direction).is_finite() => {
                self.report(
                    eye.camera.instance(),
                    FaultKind::NotFinite,
                    "gave a ray that is NaN or infinite",
                );
            }
            Ok(ray) => return ray,
            Err(panic) => self.report(
                eye.camera.instance(),
                FaultKind::Panicked,
                Error::from_panic(&*panic).message(),
            ),
        }
        None
    }
}
