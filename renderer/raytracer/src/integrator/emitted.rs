//! The light that a ray finds by itself, weighted against having sampled it.

use std::ops::Range;

use scene_core::lobe::Lobes;
use scene_core::{Color, Point, Ray, Vec3};

use super::context::Context;
use super::interaction::{Flight, SurfaceInteraction};
use super::path::{PathState, PreviousVertex, power_heuristic};
use crate::lights::{Emitter, Form};

impl Context<'_> {
    /// What a surface sends along the ray.
    #[inline(always)]
    pub(super) fn surface_emission(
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
        lobes.shown() + lobes.emitted() * weight
    }

    /// The light of the light blocks that a ray passes on its way to `end`, which may be nowhere.
    /// One that lies in a surface is met before it.
    #[inline(always)]
    pub(super) fn block_emission(
        &self,
        flight: &Flight,
        end: Option<&SurfaceInteraction>,
        path: &PathState,
        previous: Option<&PreviousVertex>,
    ) -> Color {
        let (tree, mut sum) = (&self.setup.contents.lights.tree, Color::BLACK);
        if tree.has_hittable() && (flight.layer == 0 || end.is_none()) {
            let span = flight.distance..end.map_or(f32::INFINITY, |end| end.far_side(&flight.ray));
            tree.along(&flight.first, span.end, &mut |emitter| {
                sum += self.weighted_block(emitter, &flight.first, &span, path, previous);
            });
        }
        sum
    }

    /// The light of the lights at infinity, but for one that is `left_out`.
    #[inline(always)]
    pub(super) fn infinite_emission(
        &self,
        ray: &Ray,
        left_out: Option<u32>,
        path: &PathState,
        previous: Option<&PreviousVertex>,
    ) -> Color {
        let emitters =
            self.setup.contents.lights.infinite.iter().filter(|&&it| Some(it) != left_out);
        emitters
            .map(|&emitter| {
                self.weighted_block(emitter, ray, &(0.0..f32::INFINITY), path, previous)
            })
            .sum()
    }

    fn weighted_block(
        &self,
        emitter: u32,
        ray: &Ray,
        span: &Range<f32>,
        path: &PathState,
        previous: Option<&PreviousVertex>,
    ) -> Color {
        let Emitter { holder, form: Form::Block(block), .. } =
            &self.setup.contents.lights.emitters[emitter as usize]
        else {
            return Color::BLACK;
        };
        // A ray that something stops cannot find a light that nothing stops, so sampling has it all.
        if previous.is_some() && !block.casts_shadows {
            return Color::BLACK;
        }
        let met = self.ask_light(*holder, block, ray.origin, path, |query| {
            block.light.hit(query, ray.direction)
        });
        let Some(met) = met.filter(|met| span.contains(&met.distance().min(f32::MAX))) else {
            return Color::BLACK;
        };
        let weight = |previous: &PreviousVertex| {
            power_heuristic(previous.pdf, met.pdf() * previous.lights.probability(emitter))
        };
        met.radiance() * previous.map_or(1.0, weight)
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
        // One by one, a fault is named with its pixel.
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
