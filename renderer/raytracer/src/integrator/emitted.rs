//! The light that a ray finds by itself, weighted against having sampled it.

use std::ops::Range;

use scene_core::lobe::Lobes;
use scene_core::{Color, Point, Ray, Vec3};

use super::context::Context;
use super::interaction::{Flight, SurfaceInteraction};
use super::path::{PathState, PreviousVertex, power_heuristic};
use crate::lights::{Emitter, Form};
use crate::world::SurfaceCoords;

/// Light that a ray meets, before its path's throughput.
#[derive(Clone, Copy)]
pub(super) struct Emitted {
    pub holder: u32,
    pub light: Color,
    /// From the ray's vertex.
    pub distance: f32,
}

impl Context<'_> {
    /// Whether the light of a holder counts for a path's ray.
    #[inline(always)]
    pub(super) fn is_lit_by(&self, holder: u32, path: &PathState) -> bool {
        self.material(holder).lighting.shines_on(path.history.ray, path.history.unlinked)
            && !self.is_among(path.history.was_lit_by, holder)
    }

    /// What a surface sends along the ray.
    #[inline(always)]
    pub(super) fn surface_emission(
        &self,
        (flight, interaction): (&Flight, &SurfaceInteraction),
        lobes: &Lobes,
        (path, previous): (&PathState, Option<&PreviousVertex>),
    ) -> Emitted {
        let holder = interaction.surface.holder;
        let light = match (self.is_lit_by(holder, path), flight.seeks_lights) {
            (false, _) => Color::BLACK,
            (true, false) => lobes.shown(),
            (true, true) => {
                lobes.shown() + self.weighted_emission(interaction, lobes, path, previous)
            }
        };
        Emitted { holder, light, distance: interaction.distance }
    }

    /// The emission that next-event estimation finds too, with its MIS weights.
    #[inline(always)]
    pub(super) fn weighted_emission(
        &self,
        interaction: &SurfaceInteraction,
        lobes: &Lobes,
        path: &PathState,
        previous: Option<&PreviousVertex>,
    ) -> Color {
        let weight = match previous.filter(|_| !lobes.emitted().is_black()) {
            Some(previous) => power_heuristic(
                previous.pdf,
                self.surface_pdf(&previous.lights, interaction, path.time()),
            ),
            None => 1.0,
        };
        let SurfaceCoords { holder, primitive, .. } = interaction.surface.coords();
        let left = |emitter| {
            self.weight_against_photons(&path.caustic, emitter, lobes.emitted().average())
        };
        let emitter = self.setup.contents.lights.emitter_at(holder, primitive);
        lobes.emitted() * (weight * emitter.map_or(1.0, left))
    }

    /// Adds the light blocks that a ray passes on its way to `end`, which may be nowhere. One that
    /// lies in a surface is met before it.
    #[inline(always)]
    pub(super) fn block_emission(
        &self,
        flight: &Flight,
        end: Option<&SurfaceInteraction>,
        path: (&PathState, Option<&PreviousVertex>),
        add: &mut impl FnMut(Emitted),
    ) {
        let tree = &self.setup.contents.lights.tree;
        if tree.has_hittable() && flight.seeks_lights && (flight.face_rank == 0 || end.is_none()) {
            let span = flight.distance..end.map_or(flight.reach, |end| end.far_side(&flight.ray));
            tree.along(&flight.first, span.end, &mut |emitter| {
                if let Some(emitted) = self.weighted_block(emitter, &flight.first, &span, path) {
                    add(emitted);
                }
            });
        }
    }

    /// Adds the lights at infinity, but for one that is `left_out`.
    #[inline(always)]
    pub(super) fn infinite_emission(
        &self,
        ray: &Ray,
        left_out: Option<u32>,
        path: (&PathState, Option<&PreviousVertex>),
        add: &mut impl FnMut(Emitted),
    ) {
        let emitters =
            self.setup.contents.lights.infinite.iter().filter(|&&it| Some(it) != left_out);
        let all = 0.0..f32::INFINITY;
        emitters.filter_map(|&it| self.weighted_block(it, ray, &all, path)).for_each(add);
    }

    fn weighted_block(
        &self,
        emitter: u32,
        ray: &Ray,
        span: &Range<f32>,
        (path, previous): (&PathState, Option<&PreviousVertex>),
    ) -> Option<Emitted> {
        let lights = &self.setup.contents.lights;
        let &Emitter { holder, form: Form::Block(ref block), .. } =
            &lights.emitters[emitter as usize]
        else {
            return None;
        };
        // A light without shadows gets no MIS, since surfaces stop scattered rays. Light samples
        // carry all of it.
        if previous.is_some() && !block.casts_shadows || !self.is_lit_by(holder, path) {
            return None;
        }
        let met = self.ask_light(holder, block, ray.origin, path, |query| {
            block.light.hit(query, ray.direction)
        });
        let met = met.filter(|met| span.contains(&met.distance().min(f32::MAX)))?;
        let weight = |previous: &PreviousVertex| {
            let table = lights.environment.as_ref().filter(|_| previous.is_tabulated);
            let pdf = match table.filter(|table| table.emitter == emitter) {
                Some(table) => previous.lights.environment_pdf(table, ray.direction),
                None => met.pdf() * previous.lights.probability(emitter),
            };
            power_heuristic(previous.pdf, pdf)
        };
        let left = self.weight_against_photons(&path.caustic, emitter, met.radiance().average());
        let light = met.radiance() * (previous.map_or(1.0, weight) * left);
        Some(Emitted { holder, light, distance: met.distance() })
    }

    /// What an environment sends along each of some rays, before any weight. `ray_of` gives the origin
    /// and the path of each, and those are all of one kind.
    pub(super) fn environment_radiances<'p>(
        &self,
        emitter: u32,
        directions: &[Vec3],
        ray_of: &dyn Fn(usize) -> (Point, PathState<'p>),
        radiances: &mut Vec<Color>,
    ) {
        radiances.clear();
        radiances.resize(directions.len(), Color::BLACK);
        let Emitter { holder, form: Form::Block(block), .. } =
            &self.setup.contents.lights.emitters[emitter as usize]
        else {
            return;
        };
        if directions.is_empty() {
            return;
        }
        let (from, path) = ray_of(0);
        let all = self.run_light(*holder, block, from, &path, |query| {
            Ok(block.light.radiances(query, directions, radiances))
        });
        // Ask one direction at a time if the light has no batch or the batch failed, so that a
        // fault names its pixel.
        if all != Some(true) || !radiances.iter().map(|it| it.average()).sum::<f32>().is_finite() {
            for (at, (radiance, &direction)) in radiances.iter_mut().zip(directions).enumerate() {
                let (from, path) = ray_of(at);
                let met = self.ask_light(*holder, block, from, &path, |query| {
                    block.light.hit(query, direction)
                });
                *radiance = met.map_or(Color::BLACK, |met| met.radiance());
            }
        }
    }
}
