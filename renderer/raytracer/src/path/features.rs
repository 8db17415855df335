//! What the layers say of the surface at a pixel.

use lobes::Scattering;
use scene_core::lobe::Lobes;
use scene_core::{Color, Ray, Vec3};

use super::follow::MOST_CROSSINGS;
use super::wave::Leg;
use super::{Outcome, Path, Tracer, Visit};
use crate::world::Probe;

impl<'a> Tracer<'a> {
    /// The first surface along a camera's ray that is more solid than hole. Glass is solid.
    pub(super) fn first_solid(&self, mut ray: Ray, path: &Path) -> Option<Visit<'a>> {
        let (mut layer, mut distance) = (0, 0.0);
        for _ in 0..MOST_CROSSINGS {
            let probe = Probe::new(ray, path.moment, f32::INFINITY);
            let mut hit = self.setup.contents.world.intersect(&probe)?;
            let twins = self.settle(&ray, &mut hit, layer, path);
            let visit = Visit {
                twins,
                distance: distance + hit.distance,
                ..Visit::along(self, &ray, &hit, path)
            };
            let is_opaque = !self.setup.contents.materials.of(hit.holder).traits.is_transparent();
            if is_opaque || self.with_lobes(&visit, path, is_solid) {
                return Some(visit);
            }
            (ray, layer, distance) = visit.onward(&ray, layer, distance);
        }
        None
    }

    /// The shading normal of [`Self::first_solid`], given the first surface of all.
    #[inline(never)]
    pub(super) fn solid_normal(&self, leg: &Leg, first: &Visit, lobes: &Lobes) -> Vec3 {
        if is_solid(lobes) {
            return shading_normal(first, lobes);
        }
        self.first_solid(leg.ray, &leg.path).map_or(Vec3::ZERO, |visit| {
            self.with_lobes(&visit, &leg.path, |lobes| shading_normal(&visit, lobes))
        })
    }

    fn with_lobes<R>(&self, visit: &Visit, path: &Path, read: impl FnOnce(&Lobes) -> R) -> R {
        self.with_scratch(|scratch| {
            self.shade(visit, path, scratch);
            read(&scratch.lobes)
        })
    }
}

fn is_solid(lobes: &Lobes) -> bool {
    lobes.transparency().average() <= 0.5
}

/// That of the lowest layer.
fn shading_normal(visit: &Visit, lobes: &Lobes) -> Vec3 {
    lobes.iter().last().map_or(visit.normal, |lobe| lobe.normal())
}

/// The albedo follows a path through mirrors and glass, as Open Image Denoise asks. So it is their
/// Fresnel blend on average, without what refraction does to radiance.
impl Outcome {
    #[inline]
    pub(super) fn note_surface(&mut self, path: &Path, lobes: &Lobes, scattering: &Scattering) {
        let albedo = (scattering.albedo() + lobes.shown()).map(|channel| channel.min(1.0));
        self.albedo = self.tint(path) * albedo;
    }

    /// `path` leaves a mirror or glass, and crosses the relative index `eta`. If it meets nothing
    /// more, the sky counts as white.
    #[inline]
    pub(super) fn note_bounce(&mut self, path: &Path, eta: f32) {
        self.refraction = Some(self.refraction.unwrap_or(1.0) * eta * eta);
        self.albedo = self.tint(path);
    }

    fn tint(&self, path: &Path) -> Color {
        path.throughput * self.refraction.unwrap_or(1.0)
    }
}
