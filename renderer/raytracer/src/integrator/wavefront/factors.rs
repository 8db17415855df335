//! How many samples of each technique a vertex should take on average.
//!
//! After Rath et al., "EARS: Efficiency-Aware Russian Roulette and Splitting" (2022). Here each
//! technique has a factor of its own, and the moments come from the guide's cells.

use super::ray_queue::{RayQueue, ray_flag};
use super::sample_queue::technique::{BSDF, COAT, COUNT};
use super::vertex_queue::vertex_flag;
use super::wave::{MOST_SPLITS, Wave, has};
use crate::guide::{GuidingDistribution, Moments, RayClass};
use crate::integrator::path::{
    LONG_PATH, LONG_PATH_SURVIVAL, ROULETTE_DEPTH, ROULETTE_FLOOR, ROULETTE_GAIN,
};
use crate::simd::*;

/// Roulette leaves at least this probability, in case what was learned is wrong.
const LEAST_SURVIVAL: f32 = 0.1;
const LEAST_FIRST_SURVIVAL: f32 = 0.5;
/// The paper's factors are for independent samples. Stratified ones gain more by being many, and
/// lose more by roulette.
const SPLITTING_GAIN: f32 = 1.2;
const SURVIVAL_GAIN: f32 = 1.8;
/// Where nothing has been learned, a later vertex samples its coat with this multiple of the coat's
/// share of the albedo. Most coats are faint, but show lights that are far brighter than the rest.
const COAT_GAIN: f32 = 5.0;
/// The reflection of polished glass is followed with this multiple of its throughput.
const GLASS_GAIN: f32 = 16.0;
/// The guide's guess at a pixel's brightness counts for so many samples.
const GUESS_SAMPLES: f32 = 16.0;

/// What is known of a sample's pixel.
#[derive(Clone, Copy)]
pub(crate) struct PixelEstimate {
    /// Its place in [`Learning::places`].
    pub slot: usize,
    pub brightness: f32,
    /// How many samples the brightness rests on.
    pub samples: f32,
    /// What each of its paths counts for, beside those of the average pixel.
    pub path_weight: f32,
}

/// The next index in a pixel's sequence for each technique. So the samples of all its first
/// vertices are stratified together, however many each takes.
pub(crate) type SequencePlaces = [u32; COUNT];

/// What a render that learns tells a wave.
pub(crate) struct Learning<'a> {
    /// The root of the cost of a sample over its relative variance, in the picture as a whole.
    pub efficiency: f32,
    /// Error in pixels darker than about this matters less and less.
    pub darkness: f32,
    /// For each sample.
    pub estimates: &'a [PixelEstimate],
    pub places: &'a mut [SequencePlaces],
}

/// Eight vertices.
pub(super) struct VertexLanes<S: Simd> {
    pub places: Indices,
    pub is_smooth: Mask<S>,
    pub is_coated: Mask<S>,
    pub is_medium: Mask<S>,
    /// The throughput times the albedo, and times that of the coat.
    pub weight: Vector<S>,
    pub coat_weight: Float<S>,
}

impl<S: Simd> VertexLanes<S> {
    #[inline(always)]
    pub fn is_glass(&self) -> Mask<S> {
        self.is_coated & !self.is_smooth
    }

    /// The coat's share of the albedo.
    #[inline(always)]
    fn coat_share(&self) -> Float<S> {
        (self.coat_weight / (self.coat_weight + self.weight.average())).max_precise(0.0)
    }
}

/// The cells of eight vertices.
pub(super) struct Cells<'w, S: Simd> {
    pub numbers: [u32; LANES],
    pub distributions: [&'w GuidingDistribution; LANES],
    pub is_trained: Mask<S>,
}

/// A number for each technique.
pub(super) type Factors<S> = [Float<S>; COUNT];

/// What the factors depend on, beside the vertices themselves.
pub(super) struct SplittingPolicy<'s, 'w, 'a, 'l> {
    pub wave: &'s Wave<'w, 'a>,
    pub learning: Option<&'s Learning<'l>>,
    pub rays: &'s RayQueue,
}

impl SplittingPolicy<'_, '_, '_, '_> {
    /// By the moments where they are known, and elsewhere by the throughput.
    #[inline(always)]
    pub fn factors<S: Simd>(
        &self,
        lanes: &VertexLanes<S>,
        cells: &Cells<S>,
        speckles: Mask<S>,
        splitting_scale: &mut Float<S>,
    ) -> Factors<S> {
        let zero = [splat(splitting_scale.simd, 0.0); COUNT];
        let mut factors =
            if cells.is_trained.all_true() { zero } else { self.plain_factors(lanes) };
        if cells.is_trained.any_true() {
            for (factor, learned) in
                factors.iter_mut().zip(self.learned_factors(lanes, cells, splitting_scale))
            {
                *factor = cells.is_trained.select(learned, *factor);
            }
        }
        if speckles.any_true() {
            factors[COAT] =
                speckles.select(lanes.coat_share() * factors[BSDF].min(1.0), factors[COAT]);
        }
        factors
    }

    /// Roulette by throughput. Refraction only concentrates light, so it is left out of that.
    #[inline(always)]
    fn plain_factors<S: Simd>(&self, lanes: &VertexLanes<S>) -> Factors<S> {
        let (simd, depth) = (lanes.coat_weight.simd, self.rays.depth);
        let eta_scale = self.rays.columns.eta_scale.gather(simd, &lanes.places);
        let weight = lanes.weight.max_element() * eta_scale;
        let may_end = (lanes.is_smooth & Mask::splat(simd, depth >= ROULETTE_DEPTH))
            | Mask::splat(simd, depth >= LONG_PATH);
        let one = splat(simd, 1.0);
        let survival =
            may_end.select((ROULETTE_GAIN * weight).max_precise(ROULETTE_FLOOR).min(1.0), one);
        let coat = COAT_GAIN * survival * lanes.coat_share();
        let of_glass = GLASS_GAIN * lanes.coat_weight * eta_scale;
        let coat = lanes.is_glass().select(of_glass, coat.max_precise(LEAST_SURVIVAL)).min(1.0);
        [one, survival, if depth == 0 { one } else { coat }]
    }

    /// Also estimates the `splitting_scale` of the paths that have none yet.
    #[inline(always)]
    fn learned_factors<S: Simd>(
        &self,
        lanes: &VertexLanes<S>,
        cells: &Cells<S>,
        splitting_scale: &mut Float<S>,
    ) -> Factors<S> {
        let (simd, weight, depth) = (splitting_scale.simd, lanes.weight.average(), self.rays.depth);
        let class = RayClass::new(self.wave.context.rays_left_at(depth));
        let light = |lane: usize| &cells.distributions[lane].light;
        let scatter = |lane: usize| cells.distributions[lane].scatter(class);
        let coat = |lane: usize| cells.distributions[lane].scatter(RayClass::COAT);
        let is_new = cells.is_trained & splitting_scale.simd_eq(0.0);
        if is_new.any_true()
            && let Some(learning) = self.learning
        {
            let (samples, last) = (
                self.rays.columns.sample.gather(simd, &lanes.places),
                learning.estimates.len() - 1,
            );
            let pixel = |lane: usize| &learning.estimates[(samples[lane] as usize).min(last)];
            let guess = weight * gather(simd, |lane| light(lane).mean + scatter(lane).mean)
                + lanes.coat_weight * gather(simd, |lane| coat(lane).mean);
            let (measured, samples) = (
                gather(simd, |lane| pixel(lane).brightness),
                gather(simd, |lane| pixel(lane).samples),
            );
            let brightness = guess + (measured - guess) * samples / (samples + GUESS_SAMPLES);
            let scale =
                brightness.mul_add(brightness, learning.darkness * learning.darkness).sqrt();
            *splitting_scale = is_new.select(
                learning.efficiency * gather(simd, |lane| pixel(lane).path_weight) / scale,
                *splitting_scale,
            );
        }
        // Roulette is gentler at the first vertex, where its noise shows most.
        let [least, least_of_coat] =
            if depth == 0 { [LEAST_FIRST_SURVIVAL, 1.0] } else { [LEAST_SURVIVAL; 2] };
        let mut factors = [
            factor(light, *splitting_scale * weight, LEAST_SURVIVAL),
            factor(scatter, *splitting_scale * weight, least),
            splat(simd, 0.0),
        ];
        if lanes.is_coated.any_true() {
            factors[COAT] = factor(coat, *splitting_scale * lanes.coat_weight, least_of_coat);
        }
        factors
    }

    /// The polished coats that may throw the caustic of a tiny light back along a diffuse ray.
    ///
    /// Such a caustic is a few speckles, to which more samples only add. So the coat gets just its
    /// share by albedo, as in the reference, and the guide is not told what it finds.
    #[inline(always)]
    pub fn speckles<S: Simd>(
        &self,
        lanes: &VertexLanes<S>,
        cells: &Cells<S>,
        flags: Uint<S>,
    ) -> Mask<S> {
        let (simd, is_polished) = (flags.simd, lanes.is_coated & has(flags, vertex_flag::POLISHED));
        if !is_polished.any_true() {
            return is_polished;
        }
        let is_diffuse =
            has(self.rays.columns.flags.gather(simd, &lanes.places), ray_flag::DIFFUSE);
        let is_lit_by_tiny = lanes_where(simd, |lane| cells.distributions[lane].is_lit_by_tiny);
        is_polished & is_diffuse & (is_lit_by_tiny | !cells.is_trained)
    }

    /// Leaves out the techniques that a vertex lacks, and keeps a path within its `branches`.
    #[inline(always)]
    pub fn limited<S: Simd>(
        &self,
        [light, bsdf, coat]: Factors<S>,
        lanes: &VertexLanes<S>,
        branches: Float<S>,
    ) -> Factors<S> {
        let (simd, zero) = (branches.simd, splat(branches.simd, 0.0));
        let is_free = lanes.is_medium | Mask::splat(simd, self.rays.depth < LONG_PATH);
        let most = is_free.select(branches, splat(simd, LONG_PATH_SURVIVAL));
        let has_lights =
            Mask::splat(simd, self.wave.context.setup.contents.lights.tree.groups() > 0);
        // A coat may take half of the branches. With fewer than two left, it and the base share a
        // probability.
        let is_short = most.simd_lt(2.0);
        let share = lanes.coat_share().max(0.125).min(0.95);
        let half = is_short.select(
            lanes.is_glass().select(share, splat(simd, 0.5)) * most,
            to_float(to_whole(0.5 * most)),
        );
        let coat = lanes.is_coated.select(coat.min(half), zero);
        let taken = (lanes.is_coated & !is_short).select(coat.max(1.0), coat);
        [(lanes.is_smooth & has_lights).select(light.min(most), zero), bsdf.min(most - taken), coat]
    }
}

/// How many samples pay best on a path with this scale: below one it is a probability to survive.
///
/// Above one it is a whole number. Splitting one way in some samples and two ways in others is a
/// noise of its own, which in a simple scene outweighs all the rest.
#[inline(always)]
fn factor<'m, S: Simd>(
    moments: impl Fn(usize) -> &'m Moments,
    splitting_scale: Float<S>,
    least: f32,
) -> Float<S> {
    let splitting = splitting_scale
        * SPLITTING_GAIN
        * gather(splitting_scale.simd, |lane| moments(lane).splitting);
    let survival = splitting_scale
        * SURVIVAL_GAIN
        * gather(splitting_scale.simd, |lane| moments(lane).survival);
    let whole = to_float(to_whole(splitting.min(MOST_SPLITS as f32) + 0.5));
    splitting.simd_gt(1.0).select(whole, survival.max_precise(least).min(1.0))
}

/// The `branches` that are left to each ray of the base and of the coat. The reflection of glass takes
/// only a quarter, since what passes has many more faces to cross.
#[inline(always)]
pub(super) fn shared_out<S: Simd>(
    branches: Float<S>,
    counts: &[Uint<S>; COUNT],
    is_glass: Mask<S>,
) -> [Float<S>; 2] {
    let rays = counts[BSDF] + counts[COAT];
    let (even, is_uneven) =
        (to_float(to_whole(branches / to_float(rays.max(1)))), is_glass & rays.simd_eq(2));
    let quarter = to_float(to_whole(0.25 * branches).max(1));
    [is_uneven.select(branches - quarter, even), is_uneven.select(quarter, even)]
}
