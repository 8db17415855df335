//! Russian roulette and splitting: how many samples of each technique a vertex takes.
//!
//! After Rath et al., "EARS: Efficiency-Aware Russian Roulette and Splitting" (2022). Here each
//! technique has a factor of its own, and the moments come from the guide's cells.

use super::queues::technique::{BSDF, COAT, COUNT, LIGHT};
use super::queues::{
    MOST_SPLITS, RayQueue, SampleQueue, VertexQueue, Wave, has, ray_flag, vertex_flag,
};
use super::training::TrainingLog;
use crate::guide::{Guide, GuidingDistribution, Moments, NO_CELL, RayClass};
use crate::integrator::path::{
    LONG_PATH, LONG_PATH_SURVIVAL, ROULETTE_DEPTH, ROULETTE_FLOOR, ROULETTE_GAIN, fork,
};
use crate::sampling::{BELOW_ONE, Sampler};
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
/// So many vectors of vertices look for their cells together, so that their waits overlap.
const SEARCHES: usize = 8;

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

/// How far a pixel's first vertices have got in its sequence for each technique. All
/// that they sample is so stratified together, however much each of them does.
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

/// Gives each vertex its cell, and fills the queue of each technique.
pub(super) fn split(
    wave: &Wave,
    learning: Option<&mut Learning>,
    rays: &mut RayQueue,
    vertices: &mut VertexQueue,
    queues: &mut [SampleQueue; COUNT],
    log: &mut TrainingLog,
) {
    queues.iter_mut().for_each(|queue| queue.len = 0);
    let (len, mut stage) =
        (vertices.columns.order.len(), Stage { wave, learning, rays, vertices, queues, log });
    vectorized!(simd => for start in (0..len).step_by(SEARCHES * LANES) {
        let count = (len - start).div_ceil(LANES).min(SEARCHES);
        let nodes = stage.find_cells(simd, start, count);
        for (at, nodes) in nodes.into_iter().enumerate().take(count) {
            stage.split_lanes(simd, start + at * LANES, nodes);
        }
    });
}

struct Stage<'s, 'w, 'a, 'l> {
    wave: &'s Wave<'w, 'a>,
    learning: Option<&'s mut Learning<'l>>,
    rays: &'s mut RayQueue,
    vertices: &'s mut VertexQueue,
    queues: &'s mut [SampleQueue; COUNT],
    log: &'s mut TrainingLog,
}

/// Eight vertices.
struct Lanes<S: Simd> {
    places: Indices,
    is_smooth: Mask<S>,
    is_coated: Mask<S>,
    /// The throughput times the albedo, and times that of the coat.
    weight: Vector<S>,
    coat_weight: Float<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn is_glass(&self) -> Mask<S> {
        self.is_coated & !self.is_smooth
    }

    /// The coat's share of the albedo.
    #[inline(always)]
    fn coat_share(&self) -> Float<S> {
        (self.coat_weight / (self.coat_weight + self.weight.average())).max_precise(0.0)
    }
}

/// The cells of eight vertices.
struct Cells<'w, S: Simd> {
    numbers: [u32; LANES],
    distributions: [&'w GuidingDistribution; LANES],
    is_trained: Mask<S>,
}

/// A number for each technique.
type Factors<S> = [Float<S>; COUNT];

impl<'w> Stage<'_, 'w, '_, '_> {
    /// The guide's nodes for `count` vectors of vertices, from `start` on.
    #[inline(always)]
    fn find_cells<S: Simd>(&self, simd: S, start: usize, count: usize) -> [Uint<S>; SEARCHES] {
        let (mut nodes, mut points) =
            ([Uint::splat(simd, 0); SEARCHES], [Vector::zero(simd); SEARCHES]);
        if self.learning.is_none() {
            return nodes;
        }
        let columns = &*self.vertices.columns;
        for at in 0..count {
            let (places, _) = columns.order.load(simd, start + at * LANES);
            let is_narrow = has(columns.flags.gather(simd, &places), vertex_flag::NARROW);
            nodes[at] = Guide::roots(columns.normal.gather(simd, &places), is_narrow);
            points[at] = columns.point.gather(simd, &places);
        }
        let mut is_done = false;
        while !is_done {
            is_done = true;
            for (nodes, points) in nodes.iter_mut().zip(&points).take(count) {
                is_done &= self.wave.guide.descend(nodes, *points);
            }
        }
        nodes
    }

    #[inline(always)]
    fn split_lanes<S: Simd>(&mut self, simd: S, first: usize, nodes: Uint<S>) {
        let (rays, vertices, zero) =
            (&*self.rays.columns, &*self.vertices.columns, splat(simd, 0.0));
        let (places, wanted) = vertices.order.load(simd, first);
        let (flags, throughput) =
            (vertices.flags.gather(simd, &places), rays.throughput.gather(simd, &places));
        let is_coated = wanted & has(flags, vertex_flag::COATED);
        let lanes = Lanes {
            places,
            is_smooth: wanted & has(flags, vertex_flag::SMOOTH),
            is_coated,
            weight: throughput * vertices.albedo.gather(simd, &places),
            coat_weight: if is_coated.any_true() {
                throughput.average() * vertices.coat_albedo.gather(simd, &places)
            } else {
                zero
            },
        };
        let cells = self.cells(nodes, lanes.is_smooth);

        // Find the factors: by the moments where they are known, and elsewhere by the throughput.
        let mut factors =
            if cells.is_trained.all_true() { [zero; COUNT] } else { self.plain_factors(&lanes) };
        let mut worth = rays.worth.gather(simd, &places);
        if cells.is_trained.any_true() {
            for (factor, learned) in
                factors.iter_mut().zip(self.learned_factors(&lanes, &cells, &mut worth))
            {
                *factor = cells.is_trained.select(learned, *factor);
            }
        }
        let speckles = self.speckles(&lanes, &cells, flags);
        if speckles.any_true() {
            factors[COAT] =
                speckles.select(lanes.coat_share() * factors[BSDF].min(1.0), factors[COAT]);
        }
        let branches = rays.branches.gather(simd, &places);
        let factors = self.limited(factors, &lanes, branches);

        // Round each to a whole number of samples, which is the factor on average. The coat's number
        // counts from the other end, so two that add up to one never both survive.
        let sampler = Sampler {
            key: rays.key.gather(simd, &places),
            index: rays.index.gather(simd, &places),
        };
        let [x, y] = sampler.fork(fork::ROULETTE).pairs();
        let counts = [
            rounded(factors[LIGHT], x),
            rounded(factors[BSDF], y),
            rounded(factors[COAT], BELOW_ONE - y),
        ];
        let [branches, coat_branches] = shared_out(branches, &counts, lanes.is_glass());

        // Leave with each vertex what the later stages read.
        let guided = gather(simd, |lane| cells.distributions[lane].probability)
            * vertices.smooth_share.gather(simd, &places);
        let guided = cells.is_trained.select(guided, zero);
        let cell = cells
            .is_trained
            .select(Uint::load_array(simd, cells.numbers), Uint::splat(simd, NO_CELL));
        let (rays, vertices, count) =
            (&mut *self.rays.columns, &mut *self.vertices.columns, count(wanted));
        for lane in 0..count {
            let vertex = places.at(lane);
            (rays.worth[vertex], rays.branches[vertex]) = (worth[lane], branches[lane]);
            vertices.coat_branches[vertex] = coat_branches[lane];
            (vertices.cell[vertex], vertices.guided[vertex]) = (cell[lane], guided[lane]);
        }
        let weights =
            [1.0 / factors[LIGHT].max(1e-9), 1.0 / factors[BSDF], 1.0 / factors[COAT].max(1e-9)];
        if self.log.is_recording() {
            let class = RayClass::new(self.wave.context.rays_left(self.rays.depth));
            let weights = [weights[LIGHT], weights[BSDF], speckles.select(zero, weights[COAT])];
            for lane in 0..count {
                let samples = [LIGHT, BSDF, COAT]
                    .map(|technique| (counts[technique][lane], weights[technique][lane]));
                self.log.note(places.at(lane), |it| {
                    it.stop_at(vertices, places.at(lane), (cells.numbers[lane], class), samples)
                });
            }
        }
        for (technique, branch) in [(LIGHT, fork::LIGHT), (BSDF, fork::BSDF), (COAT, fork::COAT)] {
            if technique != COAT || is_coated.any_true() {
                self.queue(
                    technique,
                    (&places, count),
                    sampler.fork(branch),
                    counts[technique],
                    weights[technique],
                );
            }
        }
    }

    /// Queues so many samples for each of `lanes` vertices.
    ///
    /// They take an aligned run of a sequence, and so are stratified against each other. Each length of
    /// run has a sequence of its own. A first vertex goes on in its pixel's sequence instead.
    #[inline(always)]
    fn queue<S: Simd>(
        &mut self,
        technique: usize,
        (places, lanes): (&Indices, usize),
        sampler: Sampler<Uint<S>>,
        counts: Uint<S>,
        weights: Float<S>,
    ) {
        let (simd, queue) = (counts.simd, &mut self.queues[technique]);
        if let Some(learning) = self.learning.as_mut().filter(|_| self.rays.depth == 0) {
            for lane in 0..lanes {
                let slot =
                    learning.estimates[self.rays.columns.sample[places.at(lane)] as usize].slot;
                let index = &mut learning.places[slot][technique];
                queue.push(
                    simd,
                    places.at(lane),
                    Sampler { key: sampler.key[lane], index: *index },
                    counts[lane],
                    weights[lane],
                );
                *index = index.wrapping_add(counts[lane]);
            }
            return;
        }
        let below = counts.max(1) - 1;
        let run = (below | below >> 1 | below >> 2) + 1;
        let firsts = Sampler { key: sampler.key ^ (run * 0x2c1b_3c6d), index: sampler.index * run };
        for lane in 0..lanes {
            queue.push(simd, places.at(lane), firsts.lane(lane), counts[lane], weights[lane]);
        }
    }

    #[inline(always)]
    fn cells<S: Simd>(&self, nodes: Uint<S>, wanted: Mask<S>) -> Cells<'w, S> {
        let (guide, mut numbers, mut is_trained) = (self.wave.guide, [0; LANES], 0);
        let mut distributions = [guide.cell_at(nodes[0]).1; LANES];
        for lane in 0..LANES {
            let (number, distribution, is_own_trained) = guide.cell_at(nodes[lane]);
            (numbers[lane], distributions[lane]) = (number, distribution);
            is_trained |= u64::from(is_own_trained) << lane;
        }
        Cells {
            numbers,
            distributions,
            is_trained: wanted & Mask::from_bitmask(nodes.simd, is_trained),
        }
    }

    /// Roulette by throughput. Refraction only concentrates light, so it is left out of that.
    #[inline(always)]
    fn plain_factors<S: Simd>(&self, lanes: &Lanes<S>) -> Factors<S> {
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

    /// Also estimates the `worth` of the paths that have none yet.
    #[inline(always)]
    fn learned_factors<S: Simd>(
        &self,
        lanes: &Lanes<S>,
        cells: &Cells<S>,
        worth: &mut Float<S>,
    ) -> Factors<S> {
        let (simd, weight, depth) = (worth.simd, lanes.weight.average(), self.rays.depth);
        let class = RayClass::new(self.wave.context.rays_left(depth));
        let light = |lane: usize| &cells.distributions[lane].light;
        let scatter = |lane: usize| cells.distributions[lane].scatter(class);
        let coat = |lane: usize| cells.distributions[lane].scatter(RayClass::COAT);
        let is_new = cells.is_trained & worth.simd_eq(0.0);
        if is_new.any_true()
            && let Some(learning) = &self.learning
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
            *worth = is_new.select(
                learning.efficiency * gather(simd, |lane| pixel(lane).path_weight) / scale,
                *worth,
            );
        }
        // What the camera sees is sampled more surely.
        let [least, least_of_coat] =
            if depth == 0 { [LEAST_FIRST_SURVIVAL, 1.0] } else { [LEAST_SURVIVAL; 2] };
        let mut factors = [
            factor(light, *worth * weight, LEAST_SURVIVAL),
            factor(scatter, *worth * weight, least),
            splat(simd, 0.0),
        ];
        if lanes.is_coated.any_true() {
            factors[COAT] = factor(coat, *worth * lanes.coat_weight, least_of_coat);
        }
        factors
    }

    /// The polished coats that may throw the caustic of a tiny light back along a diffuse ray.
    ///
    /// Such a caustic is a few speckles, to which more samples only add. So the coat gets just its
    /// share by albedo, as in the reference, and the guide is not told what it finds.
    #[inline(always)]
    fn speckles<S: Simd>(&self, lanes: &Lanes<S>, cells: &Cells<S>, flags: Uint<S>) -> Mask<S> {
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
    fn limited<S: Simd>(
        &self,
        [light, bsdf, coat]: Factors<S>,
        lanes: &Lanes<S>,
        branches: Float<S>,
    ) -> Factors<S> {
        let (simd, zero) = (branches.simd, splat(branches.simd, 0.0));
        let most =
            if self.rays.depth < LONG_PATH { branches } else { splat(simd, LONG_PATH_SURVIVAL) };
        let has_lights =
            Mask::splat(simd, self.wave.context.setup.contents.lights.tree.groups() > 0);
        // A coat may take half. Below two that is a probability, and so is what it leaves.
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

/// How many samples pay best on paths of this `worth`: below one it is a probability to survive.
///
/// Above one it is a whole number. Splitting one way in some samples and two ways in others is a
/// noise of its own, which in a simple scene outweighs all the rest.
#[inline(always)]
fn factor<'m, S: Simd>(
    moments: impl Fn(usize) -> &'m Moments,
    worth: Float<S>,
    least: f32,
) -> Float<S> {
    let splitting = worth * SPLITTING_GAIN * gather(worth.simd, |lane| moments(lane).splitting);
    let survival = worth * SURVIVAL_GAIN * gather(worth.simd, |lane| moments(lane).survival);
    let whole = to_float(to_whole(splitting.min(MOST_SPLITS as f32) + 0.5));
    splitting.simd_gt(1.0).select(whole, survival.max_precise(least).min(1.0))
}

/// The `branches` that are left to each ray of the base and of the coat. The reflection of glass takes
/// only a quarter, since what passes has many more faces to cross.
#[inline(always)]
fn shared_out<S: Simd>(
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

#[inline(always)]
fn rounded<S: Simd>(factor: Float<S>, random: Float<S>) -> Uint<S> {
    to_whole(random.simd_lt(factor).select(factor.max(1.0), splat(factor.simd, 0.0)))
}
