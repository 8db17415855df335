//! Where paths start.

use std::panic::{AssertUnwindSafe, catch_unwind};

use scene_core::{Color, Error, FaultKind, Point, Ray, RayKind, Vec2, Vec3};

use super::{Beam, Outcome, Path, Tracer, Wave};
use crate::sampling::{Sampler, widest};

const LENS_CENTER: Vec2 = Vec2::splat(0.5);

/// One sample to take.
pub(crate) struct Task {
    pub pixel: (u32, u32),
    pub sampler: Sampler,
    /// The pixel's brightness so far.
    pub brightness: f32,
    /// How far its first surface has got in the pixel's sequences for lights and for rays.
    pub drawn: [u32; 2],
}

/// The surface at the centre of a pixel.
pub(crate) struct Sighting {
    pub holder: u32,
    pub id: u64,
    pub point: Point,
    pub distance: f32,
    /// Along the camera's axis.
    pub depth: f32,
}

impl<'a> Tracer<'a> {
    /// Takes a sample of pixels that have each had `earlier_samples`. They are left in `wave`.
    #[inline]
    pub fn sample(
        &self,
        wave: &mut Wave<'a>,
        tasks: impl Iterator<Item = Task>,
        earlier_samples: u32,
        is_recorded: bool,
    ) {
        let is_instant = self.setup.contents.view.shutter().is_instant();
        wave.restart(earlier_samples, is_recorded);
        let harvest = &mut wave.harvest;
        widest(
            #[inline(always)]
            || {
                for (task, Task { pixel, sampler, brightness, drawn }) in (0..).zip(tasks) {
                    let moment = if is_instant { 0.0 } else { sampler.fork(0).number() };
                    let path = Path { task, ..self.start(pixel, moment, sampler.fork(1)) };
                    let [x, y, lens_x, lens_y] = sampler.point();
                    let place = Vec2::new(pixel.0 as f32 + x, pixel.1 as f32 + y);
                    harvest.outcomes.push(Outcome {
                        expected: brightness,
                        drawn,
                        ..Outcome::default()
                    });
                    if let Some(ray) = self.camera_ray(place, Vec2::new(lens_x, lens_y), &path) {
                        harvest.launch(ray, path);
                    }
                }
            },
        );
        harvest
            .shader_values
            .resize(harvest.outcomes.len() * self.setup.shaders.len(), Color::BLACK);
        self.run(wave);
    }

    /// The first surface that is more solid than hole, at the centre of a pixel and of the shutter.
    pub fn sight(&self, pixel: (u32, u32)) -> Option<Sighting> {
        let path = self.start(pixel, 0.5, Sampler::new(0, 0));
        let first =
            self.camera_ray(Vec2::new(pixel.0 as f32, pixel.1 as f32) + 0.5, LENS_CENTER, &path)?;
        let (surface, view) = (self.first_solid(first, &path)?.surface, &self.setup.contents.view);
        let to_world = self.setup.eye.to_world(view, 0.5);
        let offset = surface.point.to_vec() - to_world.translation();
        Some(Sighting {
            holder: surface.holder,
            id: view.holder(surface.holder as usize).id(),
            point: surface.point,
            distance: surface.point.distance(first.origin),
            depth: offset.dot(to_world.normal(Vec3::NEG_Z)),
        })
    }

    /// Measures ray differentials at one pixel, to serve for those around it too.
    pub fn aim(&self, pixel: (u32, u32)) {
        let path = self.start(pixel, 0.5, Sampler::new(0, 0));
        let center = Vec2::new(pixel.0 as f32, pixel.1 as f32) + 0.5;
        let differences = [Vec2::X, Vec2::Y].map(|axis| {
            let [from, to] =
                [-0.25, 0.25].map(|step| self.camera_ray(center + axis * step, LENS_CENTER, &path));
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
    fn start(&self, pixel: (u32, u32), moment: f32, sampler: Sampler) -> Path {
        Path {
            sampler,
            throughput: Color::WHITE,
            worth: 0.0,
            branches: 1.0,
            travelled: 0.0,
            moment,
            pixel,
            task: 0,
            depth: 0,
            nesting: 0,
            kind: RayKind::Camera,
            wants_features: self.setup.wants_features,
        }
    }

    #[inline(always)]
    fn camera_ray(&self, place: Vec2, lens: Vec2, path: &Path) -> Option<Ray> {
        let eye = self.setup.eye;
        let to_world = eye.to_world(&self.setup.contents.view, path.moment);
        match catch_unwind(AssertUnwindSafe(|| eye.ray(&to_world, place, lens))) {
            Ok(Some(ray)) if !(ray.origin.to_vec() + ray.direction).is_finite() => {
                self.report(
                    path,
                    eye.camera.instance(),
                    FaultKind::NotFinite,
                    "gave a ray that is NaN or infinite",
                );
            }
            Ok(ray) => return ray,
            Err(panic) => self.report(
                path,
                eye.camera.instance(),
                FaultKind::Panicked,
                Error::from_panic(&*panic).message(),
            ),
        }
        None
    }
}
