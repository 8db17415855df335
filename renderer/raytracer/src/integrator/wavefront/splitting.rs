//! Russian roulette and splitting: gives each vertex its cell, and queues the samples that it takes.

use super::factors::{Cells, Learning, SplittingPolicy, VertexLanes, shared_out};
use super::ray_queue::RayQueue;
use super::sample_queue::SampleQueue;
use super::sample_queue::technique::{BSDF, COAT, COUNT, LIGHT};
use super::training::TrainingLog;
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::{Wave, has};
use crate::guide::{Guide, NO_CELL, RayClass};
use crate::integrator::path::fork;
use crate::sampling::{BELOW_ONE, Sampler};
use crate::simd::*;

/// So many vectors of vertices look for their cells together, so that their waits overlap.
const SEARCHES: usize = 8;

/// Fills the queue of each technique.
pub(super) fn split(
    wave: &Wave,
    learning: Option<&mut Learning>,
    rays: &mut RayQueue,
    vertices: &mut VertexQueue,
    queues: &mut [SampleQueue; COUNT],
    log: &mut TrainingLog,
) {
    queues.iter_mut().for_each(|queue| queue.len = 0);
    let (len, mut stage) = (
        vertices.columns.order.len(),
        SplittingStage { wave, learning, rays, vertices, queues, log },
    );
    vectorized!(simd => for start in (0..len).step_by(SEARCHES * LANES) {
        let count = (len - start).div_ceil(LANES).min(SEARCHES);
        let nodes = stage.find_cells(simd, start, count);
        for (at, nodes) in nodes.into_iter().enumerate().take(count) {
            stage.split_lanes(simd, start + at * LANES, nodes);
        }
    });
}

struct SplittingStage<'s, 'w, 'a, 'l> {
    wave: &'s Wave<'w, 'a>,
    learning: Option<&'s mut Learning<'l>>,
    rays: &'s mut RayQueue,
    vertices: &'s mut VertexQueue,
    queues: &'s mut [SampleQueue; COUNT],
    log: &'s mut TrainingLog,
}

impl<'w> SplittingStage<'_, 'w, '_, '_> {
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
            let flags = columns.flags.gather(simd, &places);
            let (is_narrow, is_medium) =
                (has(flags, vertex_flag::NARROW), has(flags, vertex_flag::MEDIUM));
            nodes[at] = Guide::roots(columns.normal.gather(simd, &places), is_narrow, is_medium);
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
        let lanes = VertexLanes {
            places,
            is_smooth: wanted & has(flags, vertex_flag::SMOOTH),
            is_coated,
            is_medium: has(flags, vertex_flag::MEDIUM),
            weight: throughput * vertices.albedo.gather(simd, &places),
            coat_weight: if is_coated.any_true() {
                // The column is stale at a vertex that has no coat.
                let albedo = is_coated.select(vertices.coat_albedo.gather(simd, &places), zero);
                throughput.average() * albedo
            } else {
                zero
            },
        };
        let cells = self.cells(nodes, lanes.is_smooth);

        // Find the factors.
        let (mut splitting_scale, branches) =
            (rays.splitting_scale.gather(simd, &places), rays.branches.gather(simd, &places));
        let policy = SplittingPolicy {
            wave: self.wave,
            learning: self.learning.as_deref(),
            rays: self.rays,
        };
        let speckles = policy.speckles(&lanes, &cells, flags);
        let factors = policy.factors(&lanes, &cells, speckles, &mut splitting_scale);
        let factors = policy.limited(factors, &lanes, branches);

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
            (rays.splitting_scale[vertex], rays.branches[vertex]) =
                (splitting_scale[lane], branches[lane]);
            vertices.coat_branches[vertex] = coat_branches[lane];
            (vertices.cell[vertex], vertices.guided[vertex]) = (cell[lane], guided[lane]);
        }
        if self.wave.context.setup.photons.is_some() {
            for (rays, factors) in vertices.rays.iter_mut().zip([factors[BSDF], factors[COAT]]) {
                (0..count).for_each(|lane| rays[places.at(lane)] = factors[lane]);
            }
        }
        let weights =
            [1.0 / factors[LIGHT].max(1e-9), 1.0 / factors[BSDF], 1.0 / factors[COAT].max(1e-9)];
        if self.log.is_recording() {
            let class = RayClass::new(self.wave.context.rays_left_at(self.rays.depth));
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
}

#[inline(always)]
fn rounded<S: Simd>(factor: Float<S>, random: Float<S>) -> Uint<S> {
    to_whole(random.simd_lt(factor).select(factor.max(1.0), splat(factor.simd, 0.0)))
}
