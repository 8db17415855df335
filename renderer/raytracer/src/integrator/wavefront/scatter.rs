//! The rays that vertices scatter, by their BSDF or by the guide.

use super::bsdf::{BsdfSamples, BsdfValues, Bsdfs};
use super::ray_queue::{RayQueue, ray_flag};
use super::sample_queue::{SampleQueue, technique};
use super::spawn::Starts;
use super::training::TrainingLog;
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::{Wave, flag_where, has};
use crate::guide::{ChosenLobes, ScatterRecord};
use crate::integrator::bounce::Bounce;
use crate::integrator::history::LobeShares;
use crate::integrator::path::spread_each;
use crate::photons::SHARP;
use crate::sampling::{BELOW_ONE, Sampler};
use crate::simd::*;

#[derive(Clone, Copy)]
struct ScatterStage<'s, 'w, 'a> {
    wave: &'s Wave<'w, 'a>,
    rays: &'s RayQueue,
    vertices: &'s VertexQueue,
    queue: &'s SampleQueue,
    /// Whether the queue is that of the coats, which the guide leaves alone.
    of_coats: bool,
}

/// Eight bounces.
struct Bounces<S: Simd> {
    /// Their vertices.
    places: Indices,
    sampler: Sampler<Uint<S>>,
    samples: BsdfSamples<S>,
    /// The BSDF times the cosine, over the density.
    weight: Vector<S>,
    /// Of the BSDF and the guide together. Zero for a delta.
    pdf: Float<S>,
    /// The lanes that carry light.
    kept: Mask<S>,
}

/// Fills `next` with the next generation.
pub(super) fn scatter(
    wave: &Wave,
    (rays, vertices, queues): (&RayQueue, &VertexQueue, &[SampleQueue; technique::COUNT]),
    next: &mut RayQueue,
    log: &mut TrainingLog,
) {
    (next.len, next.depth) = (0, rays.depth + 1);
    vectorized!(simd => for (kind, queue) in queues.iter().enumerate().skip(technique::BSDF) {
        let stage = ScatterStage { wave, rays, vertices, queue, of_coats: kind == technique::COAT };
        for first in (0..stage.queue.len).step_by(LANES) {
            let (places, sampler, wanted) = stage.queue.load(simd, first);
            let bsdfs = Bsdfs::gather(wave, rays, vertices, &places, wanted);
            let bounces = stage.sample(&bsdfs, places, sampler, wanted);
            let start = next.len;
            stage.push(&bounces, &bsdfs, first, next);
            if wave.context.setup.photons.is_some() {
                stage.pass_caustics_on(&bounces, &bsdfs, start, next);
            }
            if wave.context.setup.keeps_history {
                for (lane, ray) in lanes_of(bounces.kept).zip(start..) {
                    let is_delta = bounces.samples.is_delta.test(lane);
                    stage.pass_history_on(bounces.places.at(lane), is_delta, next, ray);
                }
            }
            if log.is_recording() {
                stage.record(&bounces, first, log);
            }
        }
    });
}

impl ScatterStage<'_, '_, '_> {
    #[inline(always)]
    fn sample<S: Simd>(
        self,
        bsdfs: &Bsdfs<S>,
        places: Indices,
        sampler: Sampler<Uint<S>>,
        wanted: Mask<S>,
    ) -> Bounces<S> {
        let (simd, columns) = (wanted.token(), &*self.vertices.columns);

        // Choose between the guide and the BSDF by the first number, and keep what is left of that.
        let guided =
            if self.of_coats { splat(simd, 0.0) } else { columns.guided.gather(simd, &places) };
        let [x, y] = sampler.pairs();
        let is_guided = wanted & x.simd_lt(guided);
        let x = (is_guided.select(x, x - guided) / is_guided.select(guided, 1.0 - guided))
            .min(BELOW_ONE);

        // Draw a direction from the one that was chosen.
        let choice =
            if has(bsdfs.flags, vertex_flag::GENERAL).any_true() { sampler.numbers() } else { x };
        let mut samples = bsdfs.sample([x, y], choice, wanted & !is_guided, self.of_coats);
        if is_guided.any_true() {
            let mut lobes = ChosenLobes::new(simd);
            for lane in lanes_of(is_guided) {
                let vertex = places.at(lane);
                if let Some(guide) = self.wave.guide.distribution(columns.cell[vertex]) {
                    guide.choose_lobe(&mut lobes, lane, columns.point.get(vertex), x[lane]);
                }
            }
            samples.direction = Vector::select(is_guided, lobes.sample(y), samples.direction);
            samples.is_diffuse &= !(is_guided & has(bsdfs.flags, vertex_flag::NARROW));
        }

        // Evaluate the BSDF, and the density of both together.
        let (direction, rest) = (samples.direction, wanted & !samples.is_evaluated);
        let values = if self.of_coats {
            bsdfs.eval_coat(direction, rest)
        } else {
            bsdfs.eval(direction, rest)
        };
        samples.values = BsdfValues::select(samples.is_evaluated, samples.values, values);
        let BsdfValues { value, mut pdf } = samples.values;
        let is_lit = wanted & value.average().simd_gt(0.0) & bsdfs.is_open(direction);
        if !self.of_coats {
            pdf = self.vertices.guided_pdf(
                self.wave,
                &places,
                (direction, pdf),
                is_lit & !samples.is_delta,
            );
        }
        let (weight, kept) = (value * (1.0 / pdf), is_lit & pdf.simd_gt(1e-20));
        Bounces {
            places,
            sampler,
            weight,
            pdf: samples.is_delta.select(splat(simd, 0.0), pdf),
            kept,
            samples,
        }
    }

    /// Adds the bounces that are kept to the `next` generation.
    #[inline(always)]
    fn push<S: Simd>(
        self,
        bounces: &Bounces<S>,
        bsdfs: &Bsdfs<S>,
        first: usize,
        next: &mut RayQueue,
    ) {
        let Bounces { places, sampler, samples, kept, .. } = bounces;
        let (simd, rays, kept) = (kept.token(), &*self.rays.columns, *kept);
        let at = next.len;
        next.len += count(kept);
        let next = &mut *next.columns;
        let throughput = rays.throughput.gather(simd, places)
            * bounces.weight
            * self.queue.weight.load(simd, first);
        let eta_scale = rays.eta_scale.gather(simd, places) * samples.eta * samples.eta;
        let (sample, mut flags) =
            (rays.sample.gather(simd, places), flag_where(samples.is_diffuse, ray_flag::DIFFUSE));
        if self.wave.context.setup.wants_features {
            let wanted = has(rays.flags.gather(simd, places), ray_flag::WANTS_FEATURES);
            flags |= flag_where(
                wanted & !has(bsdfs.flags, vertex_flag::SMOOTH),
                ray_flag::WANTS_FEATURES,
            );
        }
        let transmits = has(bsdfs.flags, vertex_flag::SMOOTH_TRANSMISSION);
        let starts = Starts::new(
            self.wave,
            (self.rays, self.vertices),
            places,
            (bsdfs.normal, bsdfs.flags),
            samples.direction,
            kept,
        );
        next.origin.compress(at, kept, starts.point);
        next.face_rank.compress(at, kept, starts.face_rank);
        next.direction.compress(at, kept, samples.direction);
        next.sample.compress(at, kept, sample);
        next.key.compress(at, kept, sampler.key);
        next.index.compress(at, kept, sampler.index);
        next.throughput.compress(at, kept, throughput);
        next.eta_scale.compress(at, kept, eta_scale);
        next.travelled.compress(at, kept, rays.travelled.gather(simd, places));
        let spread = samples.is_delta.select(splat(simd, 0.0), spread_each(samples.values.pdf));
        next.spread.compress(at, kept, spread.max(rays.spread.gather(simd, places)));
        next.flags.compress(at, kept, flags);
        next.splitting_scale.compress(at, kept, rays.splitting_scale.gather(simd, places));
        let branches =
            if self.of_coats { &self.vertices.columns.coat_branches } else { &rays.branches };
        next.branches.compress(at, kept, branches.gather(simd, places));
        next.pdf.compress(at, kept, samples.is_delta.select(splat(simd, 0.0), samples.values.pdf));
        next.parent_normal.compress(
            at,
            kept,
            Vector::select(transmits, Vector::zero(simd), bsdfs.normal),
        );
        next.parent_cell.compress(at, kept, self.vertices.columns.cell.gather(simd, places));
    }

    /// Tells the rays of the `next` generation from `start` on which vertex is their receiver.
    #[inline(always)]
    fn pass_caustics_on<S: Simd>(
        self,
        Bounces { places, samples, pdf, kept, .. }: &Bounces<S>,
        bsdfs: &Bsdfs<S>,
        start: usize,
        next: &mut RayQueue,
    ) {
        let (Self { wave, rays, vertices, .. }, next) = (self, &mut *next.columns);
        let (simd, zero) = (kept.token(), splat(kept.token(), 0.0));
        let drawn = (samples.direction, BsdfValues { pdf: *pdf, ..samples.values });
        let [areas, exposures] =
            bsdfs.receptions(wave, (rays, vertices, places), drawn, self.of_coats);
        next.exposure.compress(start, *kept, exposures);
        next.merge_area.compress(start, *kept, samples.is_delta.select(zero, areas));
        next.sharpness.store(start, zero);
        let may_keep = *kept & has(bsdfs.flags, vertex_flag::MAY_KEEP_RECEIVER);
        if !may_keep.any_true() {
            return;
        }
        let rough =
            bsdfs.sharpness((rays, places), samples.direction, may_keep & !samples.is_delta);
        let sharpness = samples.is_delta.select(splat(simd, f32::INFINITY), rough);
        for (lane, ray) in
            lanes_of(*kept).zip(start..).filter(|it| sharpness[it.0] > SHARP && may_keep.test(it.0))
        {
            let vertex = places.at(lane);
            let (before, place) = (rays.caustic(wave, vertex), vertices.place(wave, rays, vertex));
            next.set_caustic(
                ray,
                wave.context.after_sharp_bounce(&before, &place, sharpness[lane]),
            );
        }
    }

    /// Gives its history to a `ray` of the `next` generation, which leaves `vertex`.
    #[inline(never)]
    fn pass_history_on(self, vertex: usize, is_delta: bool, next: &mut RayQueue, ray: usize) {
        let (Self { wave, rays, vertices, .. }, next) = (self, &mut *next.columns);
        let bounce = Bounce {
            holder: vertices.coords[vertex].holder,
            is_through: vertices.is_through(vertex, next.direction.get(ray)),
            shares: match self.of_coats || !wave.context.setup.notes_lobes {
                true => LobeShares::GLOSSY,
                false => vertices.lobe_shares(wave, vertex, next.direction.get(ray), is_delta),
            },
            pdf: next.pdf[ray],
            sampler: Sampler { key: next.key[ray], index: next.index[ray] },
        };
        let (history, weight) = wave.context.history_after(&rays.path(wave, vertex), bounce);
        next.history[ray] = history;
        next.throughput.set(ray, next.throughput.get(ray) * weight);
    }

    #[inline(always)]
    fn record<S: Simd>(self, bounces: &Bounces<S>, first: usize, log: &mut TrainingLog) {
        for lane in lanes_of(bounces.kept) {
            let (direction, pdf) = (bounces.samples.direction.get(lane), bounces.pdf[lane]);
            let bsdf_pdf =
                if pdf > 0.0 && !self.of_coats { bounces.samples.values.pdf[lane] } else { 0.0 };
            let drawn = ScatterRecord { direction, pdf, bsdf_pdf, ..ScatterRecord::default() };
            log.branch(
                bounces.places.at(lane),
                (self.of_coats, self.queue.number[first + lane] == 0),
                bounces.weight.get(lane),
                drawn,
            );
        }
    }
}
