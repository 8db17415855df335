//! What the layers say of the surface at a pixel.

use lobes::SurfaceBsdf;
use scene_core::lobe::Lobes;
use scene_core::{Color, RayKind, Vec3};

use super::context::Context;
use super::interaction::{Flight, SurfaceInteraction};
use super::path::PathState;
use super::result::SampleResult;
use crate::world::Hit;

impl<'a> Context<'a> {
    /// The first surface along a camera's ray that is more solid than hole. Glass is solid.
    /// It starts with the `flight`'s nearest `hit`.
    pub(super) fn first_solid(
        &self,
        (mut flight, mut hit): (Flight, Hit),
        path: &PathState,
    ) -> Option<SurfaceInteraction<'a>> {
        loop {
            let interaction = self.interaction(&flight, &hit, path);
            let material = self.material(interaction.surface.holder);
            if !material.lighting.is_hidden_from(path.history.ray)
                && (!material.traits.is_transparent()
                    || self.with_lobes(&interaction, path, is_solid))
            {
                return Some(interaction);
            }
            flight.cross(&interaction).then_some(())?;
            hit = self.world().intersect(&flight.segment(path.time()))?;
        }
    }

    /// Notes the shading normal of [`Self::first_solid`], if this is the first surface of all.
    #[inline(never)]
    pub(super) fn note_normal(
        &self,
        flight: &Flight,
        first: &SurfaceInteraction,
        lobes: &Lobes,
        path: &PathState,
        result: &mut SampleResult,
    ) {
        if path.kind != RayKind::Camera || flight.crossings > 0 {
            return;
        }
        result.normal = match is_solid(lobes) {
            true => shading_normal(first, lobes),
            false => self.solid_normal(flight, path),
        };
    }

    /// The same, if a medium scatters the ray before it meets any surface.
    pub(super) fn note_normal_behind(
        &self,
        flight: &Flight,
        path: &PathState,
        result: &mut SampleResult,
    ) {
        if path.kind == RayKind::Camera && flight.crossings == 0 {
            result.normal = self.solid_normal(flight, path);
        }
    }

    fn solid_normal(&self, flight: &Flight, path: &PathState) -> Vec3 {
        let hit = self.world().intersect(&flight.segment(path.time()));
        hit.and_then(|hit| self.first_solid((*flight, hit), path)).map_or(Vec3::ZERO, |solid| {
            self.with_lobes(&solid, path, |lobes| shading_normal(&solid, lobes))
        })
    }

    fn with_lobes<R>(
        &self,
        interaction: &SurfaceInteraction,
        path: &PathState,
        read: impl FnOnce(&Lobes) -> R,
    ) -> R {
        self.with_scratch(|scratch| {
            self.shade(interaction, path, scratch);
            read(&scratch.lobes)
        })
    }
}

fn is_solid(lobes: &Lobes) -> bool {
    lobes.transparency().average() <= 0.5
}

/// That of the lowest layer.
fn shading_normal(interaction: &SurfaceInteraction, lobes: &Lobes) -> Vec3 {
    lobes.iter().last().map_or(interaction.normal, |lobe| lobe.normal())
}

/// The albedo follows a path through mirrors and glass, as Open Image Denoise asks, so on average
/// it is their Fresnel blend. A `tint` is the throughput without refraction's `1/eta²`.
impl SampleResult {
    /// Adds that of a surface, unless it is a mirror or glass from which the path `goes_on`.
    #[inline]
    pub(super) fn add_albedo(
        &mut self,
        tint: Color,
        lobes: &Lobes,
        bsdf: &SurfaceBsdf,
        goes_on: bool,
    ) {
        if !goes_on || bsdf.has_smooth() || bsdf.is_empty() {
            self.albedo += tint * (bsdf.albedo() + lobes.shown()).map(|channel| channel.min(1.0));
        }
    }

    /// The sky counts as white behind a mirror or glass, and as black in plain view.
    #[inline]
    pub(super) fn add_sky_albedo(&mut self, tint: Color, path: &PathState) {
        if path.wants_features && path.depth > 0 {
            self.albedo += tint;
        }
    }
}
