//! Where paths start.

use std::panic::{AssertUnwindSafe, catch_unwind};

use scene_core::{Error, FaultKind, Ray, Vec2};

use super::context::Context;
use super::interaction::Flight;
use super::path::{CameraSample, RayDifferentials, fork};
use crate::sampling::Sampler;

const MIDDLE: Vec2 = Vec2::splat(0.5);
/// The time of the layers that come from one ray.
pub(crate) const MID_SHUTTER: f32 = 0.5;

/// A sample in the middle of the shutter.
pub(super) fn central(pixel: (u32, u32), differentials: RayDifferentials) -> CameraSample {
    let sampler = Sampler::new(0, 0);
    CameraSample { pixel, sampler, time: MID_SHUTTER, differentials, exposure: 1.0, sharing: 1.0 }
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub fn camera_sample(
        &self,
        pixel: (u32, u32),
        sampler: Sampler,
        differentials: RayDifferentials,
    ) -> CameraSample {
        let is_instant = self.setup.contents.view.shutter().is_instant();
        let time = if is_instant { 0.0 } else { sampler.fork(fork::TIME).number() };
        CameraSample { sampler, time, ..central(pixel, differentials) }
    }

    /// Where a sample lies from its pixel's corner, and whether the filter is negative there.
    #[inline(always)]
    pub(super) fn filtered(&self, random: Vec2) -> (Vec2, bool) {
        self.setup.contents.filter.as_ref().map_or((random, false), |filter| filter.sample(random))
    }

    /// The ray through a place within the sample's pixel, and one on the lens.
    #[inline(always)]
    pub(super) fn camera_ray(
        &self,
        sample: &CameraSample,
        film: Vec2,
        lens: Vec2,
    ) -> Option<Flight> {
        let (own, far_clip) = self.own_camera_ray(sample, film, lens)?;
        let to_world = self.setup.camera.to_world(&self.setup.contents.view, sample.time);
        let direction = to_world.vector(own.direction);
        let ray = Ray::new(to_world.point(own.origin), direction.normalize());
        if !(ray.origin.to_vec() + ray.direction).is_finite() {
            self.report_infinite_ray(sample);
            return None;
        }
        Some(Flight::new(ray, 0).with_reach(far_clip * direction.length()))
    }

    /// The same in the camera's own space, unchecked, with its far clip.
    #[inline(always)]
    pub(super) fn own_camera_ray(
        &self,
        sample: &CameraSample,
        film: Vec2,
        lens: Vec2,
    ) -> Option<(Ray, f32)> {
        let place = Vec2::new(sample.pixel.0 as f32, sample.pixel.1 as f32) + film;
        let ray = catch_unwind(AssertUnwindSafe(|| self.setup.camera.ray(place, lens)));
        ray.unwrap_or_else(|panic| {
            self.report_camera(sample, FaultKind::Panicked, Error::from_panic(&*panic).message());
            None
        })
    }

    pub(super) fn report_infinite_ray(&self, sample: &CameraSample) {
        self.report_camera(sample, FaultKind::NotFinite, "gave a ray that is NaN or infinite");
    }

    #[cold]
    fn report_camera(&self, sample: &CameraSample, kind: FaultKind, message: &str) {
        self.report(sample.pixel, self.setup.camera.block.instance(), kind, message);
    }

    /// Measured at one pixel, to serve for those around it too.
    pub fn differentials(&self, pixel: (u32, u32)) -> RayDifferentials {
        let sample = central(pixel, RayDifferentials::default());
        let differences = [Vec2::X, Vec2::Y].map(|axis| {
            let [from, to] = [-0.25, 0.25]
                .map(|step| Some(self.camera_ray(&sample, MIDDLE + axis * step, MIDDLE)?.ray));
            let difference = |(from, to): (Ray, Ray)| {
                (2.0 * (to.origin - from.origin), 2.0 * (to.direction - from.direction))
            };
            from.zip(to).map(difference).unwrap_or_default()
        });
        RayDifferentials {
            origins: differences.map(|it| it.0),
            directions: differences.map(|it| it.1),
        }
    }

    /// The ray through the centre of a pixel, in the middle of the shutter.
    pub fn central_ray(&self, pixel: (u32, u32)) -> Option<Ray> {
        self.central_flight(pixel).map(|flight| flight.ray)
    }

    pub(super) fn central_flight(&self, pixel: (u32, u32)) -> Option<Flight> {
        self.camera_ray(&central(pixel, RayDifferentials::default()), MIDDLE, MIDDLE)
    }
}
