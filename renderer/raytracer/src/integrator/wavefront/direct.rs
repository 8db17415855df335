//! Next-event estimation: the light that vertices take straight from the emitters.

use bytemuck::Zeroable;
use scene_core::{Color, Point, Ray, RayKind, Vec3};

use super::bsdf::Bsdfs;
use super::escapes::Radiances;
use super::lights::LightSamples;
use super::ray_queue::RayQueue;
use super::sample_queue::SampleQueue;
use super::spawn::Starts;
use super::training::{SHADOW_COST, TrainingLog};
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::{Wave, flag_where, has};
use crate::guide::{LightRecord, TINY_LIGHT_PDF};
use crate::integrator::body_lists::Inside;
use crate::integrator::history::LobeShares;
use crate::integrator::path::{PathState, power_heuristic_each};
use crate::integrator::result::SampleResults;
use crate::integrator::shadow::ShadowRay;
use crate::photons::SHARP;
use crate::simd::*;
use crate::world::{Any, RaySegment, RayStream, rounding_along_each};

/// So many light samples are traced together.
const BATCH: usize = 512;

#[derive(Clone, Copy, Zeroable)]
struct ShadowHistory {
    holder: u32,
    shares: LobeShares,
    /// The bodies that the shadow ray starts in.
    inside: Inside,
}

/// Light that will reach a vertex unless something is in the way.
#[derive(Zeroable)]
struct ShadowColumns {
    len: usize,
    vertex: Column<u32>,
    /// Its place in the queue of light samples.
    sample: Column<u32>,
    origin: Column3<Point>,
    direction: Column3<Vec3>,
    reach: Column<f32>,
    /// See [`ShadowRay`].
    sure_until: Column<f32>,
    /// The estimate before shadows.
    value: Column3<Color>,
    /// Not zero if the value still lacks the environment's radiance.
    is_environment: Column<u32>,
    /// The sharpness of its bounce if its vertex may keep its path's receiver, and else zero.
    sharpness: Column<f32>,
    /// The emitter's holder, and the lobes that scatter its light. Written only with histories.
    histories: [ShadowHistory; BATCH],
    /// Those that nothing opaque surely stops, and those of them that go to the environment.
    open: PlaceList,
    open_to_environment: PlaceList,
}

pub(super) struct ShadowQueue {
    columns: Box<ShadowColumns>,
    segments: Vec<RaySegment>,
    answers: Vec<Any>,
}

impl ShadowQueue {
    pub fn new() -> Self {
        Self {
            columns: bytemuck::zeroed_box(),
            segments: Vec::with_capacity(BATCH),
            answers: Vec::with_capacity(BATCH),
        }
    }
}

impl ShadowColumns {
    /// Without histories, the column holds what another render left there.
    #[inline(always)]
    fn history(&self, wave: &Wave, shadow: usize) -> ShadowHistory {
        if wave.context.setup.keeps_history {
            self.histories[shadow]
        } else {
            ShadowHistory::zeroed()
        }
    }

    #[inline(always)]
    fn scale(&mut self, shadow: usize, factor: Color) {
        self.value.set(shadow, self.value.get(shadow) * factor);
    }
}

#[derive(Clone, Copy)]
struct DirectStage<'s, 'w, 'a> {
    wave: &'s Wave<'w, 'a>,
    rays: &'s RayQueue,
    vertices: &'s VertexQueue,
    queue: &'s SampleQueue,
}

pub(super) fn sample_lights(
    wave: &Wave,
    (rays, vertices, queue): (&RayQueue, &VertexQueue, &SampleQueue),
    (shadows, stream, radiances): (&mut ShadowQueue, &mut RayStream, &mut Radiances),
    results: &mut SampleResults,
    log: &mut TrainingLog,
) {
    let stage = DirectStage { wave, rays, vertices, queue };
    for start in (0..queue.len).step_by(BATCH) {
        // Sample the lights, and weight each against the BSDF.
        shadows.columns.len = 0;
        vectorized!(simd => for first in (start..queue.len.min(start + BATCH)).step_by(LANES) {
            stage.sample_lanes(simd, first, &mut shadows.columns, log);
        });

        // Trace the shadow rays, and ask the environment only about those that get through.
        stage.trace(shadows, stream, results, log);
        stage.ask_environment(&mut shadows.columns, radiances);

        // Add their light.
        stage.add_light(&shadows.columns, results, log);
    }
}

impl DirectStage<'_, '_, '_> {
    #[inline(always)]
    fn sample_lanes<S: Simd>(
        self,
        simd: S,
        first: usize,
        shadows: &mut ShadowColumns,
        log: &mut TrainingLog,
    ) {
        let Self { wave, rays, vertices, queue } = self;
        let (places, sampler, wanted) = queue.load(simd, first);
        let lights = LightSamples::new(wave, (rays, vertices), &places, sampler, wanted);
        if log.is_recording() {
            let is_tiny = lights.is_hittable() & lights.pdf.simd_gt(TINY_LIGHT_PDF);
            for lane in lanes_of(wanted & queue.number.load(simd, first).simd_eq(0)) {
                log.note(places.at(lane), |segment| {
                    segment.light =
                        LightRecord { is_tiny: is_tiny.test(lane).into(), ..lights.choices[lane] }
                });
            }
        }

        let bsdfs = Bsdfs::gather(wave, rays, vertices, &places, wanted);
        let is_found = lights.pdf.simd_gt(0.0) & bsdfs.is_open(lights.direction);
        let (main, coat) =
            (bsdfs.eval(lights.direction, is_found), bsdfs.eval_coat(lights.direction, is_found));
        // The weights leave the guide out, which then learns to find what sampling the lights does not.
        let light_pdf = lights.is_hittable().select(lights.pdf, splat(simd, f32::INFINITY));
        let of_main = main.value * power_heuristic_each(light_pdf, main.pdf);
        let weighted = of_main + coat.value * power_heuristic_each(light_pdf, coat.pdf);
        let mut value = weighted * lights.radiance * (1.0 / lights.pdf);
        let mut kept = is_found & value.average().simd_gt(0.0);
        let (may_keep, mut sharpness) =
            (kept & has(bsdfs.flags, vertex_flag::MAY_KEEP_RECEIVER), splat(simd, 0.0));
        if may_keep.any_true() {
            sharpness = bsdfs.sharpness((rays, &places), lights.direction, may_keep);
            let radiance =
                lights.is_hittable().select(lights.radiance.average(), splat(simd, f32::INFINITY));
            for lane in lanes_of(sharpness.simd_gt(SHARP) & !lights.is_environment) {
                let light = (lights.emitters[lane], radiance[lane]);
                let left = self.weight_against_photons(places.at(lane), sharpness[lane], light);
                value.set(lane, value.get::<Color>(lane) * left);
            }
        }
        if wave.context.setup.keeps_history {
            let (mut at, mut admitted) = (shadows.len, 0);
            for lane in lanes_of(kept) {
                let sample = (lights.emitters[lane], lights.direction.get(lane));
                let values = [of_main.get(lane), weighted.get(lane)];
                let (share, history) = self.admit(places.at(lane), sample, values);
                if !share.is_black() {
                    value.set(lane, value.get::<Color>(lane) * share);
                    (shadows.histories[at], at, admitted) = (history, at + 1, admitted | 1 << lane);
                }
            }
            kept = Mask::from_bitmask(simd, admitted);
        }

        let origin = Starts::new(
            wave,
            (rays, vertices),
            &places,
            (bsdfs.normal, bsdfs.flags),
            lights.direction,
            kept,
        )
        .point;
        let (direction, reach) = lights.shadow_rays(origin);
        let [head_on, grazing] = rounding_along_each(origin, reach.min(f32::MAX));
        let at = shadows.len;
        shadows.len += count(kept);
        shadows.vertex.compress(at, kept, queue.vertex.load(simd, first));
        shadows.sample.compress(at, kept, lane_numbers(simd) + first as u32);
        shadows.origin.compress(at, kept, origin);
        shadows.direction.compress(at, kept, direction);
        shadows.reach.compress(at, kept, reach - head_on);
        shadows.sure_until.compress(at, kept, reach - grazing);
        shadows.value.compress(at, kept, value);
        shadows.is_environment.compress(at, kept, flag_where(lights.is_environment, 1));
        shadows.sharpness.compress(at, kept, sharpness);
    }

    /// The MIS weight of a light sample against photons, at a `vertex` that may keep its path's
    /// receiver.
    #[inline(never)]
    fn weight_against_photons(
        self,
        vertex: usize,
        sharpness: f32,
        (emitter, radiance): (u32, f32),
    ) -> f32 {
        let Self { wave, rays, vertices, .. } = self;
        let (before, place) = (rays.caustic(wave, vertex), vertices.place(wave, rays, vertex));
        let caustic = wave.context.after_sharp_bounce(&before, &place, sharpness);
        wave.context.weight_against_photons(&caustic, emitter, radiance)
    }

    /// How much of a light sample counts at a `vertex`, given its value without the coat and with it.
    #[inline(never)]
    fn admit(
        self,
        vertex: usize,
        (emitter, direction): (u32, Vec3),
        values: [Color; 2],
    ) -> (Color, ShadowHistory) {
        let Self { wave, rays, vertices, .. } = self;
        let holder = wave.context.setup.contents.lights.emitters[emitter as usize].holder;
        let mut shares = vertices.light_shares(wave, vertex, direction, values);
        let (path, receiver) = (&rays.path(wave, vertex), vertices.coords[vertex].holder);
        let is_through = vertices.is_through(vertex, direction);
        let share = wave.context.admitted(path, [receiver, holder], is_through, &mut shares);
        let shares = if rays.depth == 0 { shares } else { path.history.first };
        (
            share,
            ShadowHistory {
                holder,
                shares,
                inside: wave.context.leaving(path, receiver, is_through).0,
            },
        )
    }

    /// Lists the shadow rays that are open, and dims those that pass what is transparent.
    fn trace(
        self,
        ShadowQueue { columns, segments, answers }: &mut ShadowQueue,
        stream: &mut RayStream,
        results: &mut SampleResults,
        log: &mut TrainingLog,
    ) {
        let (Self { wave, rays, .. }, context) = (self, self.wave.context);
        segments.clear();
        segments.extend((0..columns.len).map(|at| {
            let (vertex, ray) = (
                columns.vertex[at] as usize,
                Ray::new(columns.origin.get(at), columns.direction.get(at)),
            );
            results.list[rays.columns.sample[vertex] as usize].cost += SHADOW_COST;
            log.note(vertex, |segment| segment.cost += SHADOW_COST);
            RaySegment::new(ray, rays.time(wave, vertex), columns.reach[at])
        }));
        context.shadow_rays.update(|count| count + segments.len() as u64);
        context.world().occluder_of_each(segments, stream, answers);

        columns.open.clear();
        columns.open_to_environment.clear();
        for (at, answer) in answers.iter().enumerate() {
            let (mut is_open, occluder) =
                (answer.occluder.is_none(), answer.occluder.unwrap_or_default());
            let is_immersed = context.may_be_in_medium(columns.histories[at].inside);
            if is_immersed
                | (!is_open & !context.surely_blocks(occluder, columns.sure_until[at], 0))
            {
                let (ShadowHistory { holder, inside, .. }, vertex) =
                    (columns.history(wave, at), columns.vertex[at] as usize);
                let shadow = ShadowRay {
                    segment: segments[at],
                    sure_until: columns.sure_until[at],
                    shadow_set: context.material(holder).lighting.shadow_set,
                    media_from: 0.0,
                    seen_as: 0,
                };
                let mut path = rays.path(wave, vertex);
                let passed = if context.setup.has_bodies {
                    path.history.inside = inside;
                    context.step_cost.set(0.0);
                    let passed =
                        context.transmittance_among_bodies(&shadow, answer.occluder, &path);
                    results.list[rays.columns.sample[vertex] as usize].cost +=
                        context.step_cost.get();
                    log.note(vertex, |segment| segment.cost += context.step_cost.get());
                    passed
                } else {
                    context.filtered_transmittance(&shadow, &path)
                };
                columns.scale(at, passed);
                is_open = !passed.is_black();
            }
            columns.open.offer(at, is_open);
            columns.open_to_environment.offer(at, is_open & (columns.is_environment[at] != 0));
        }
    }

    fn ask_environment(
        self,
        shadows: &mut ShadowColumns,
        Radiances { directions, values }: &mut Radiances,
    ) {
        let Some(environment) = &self.wave.context.setup.contents.lights.environment else {
            return;
        };
        directions.clear();
        directions.extend(shadows.open_to_environment.iter().map(|at| shadows.direction.get(at)));
        let ray_of = |at: usize| {
            let vertex = shadows.vertex[shadows.open_to_environment.get(at)] as usize;
            let path = PathState { kind: RayKind::Emission, ..self.rays.path(self.wave, vertex) };
            (self.vertices.columns.point.get(vertex), path)
        };
        self.wave.context.environment_radiances(environment.emitter, directions, &ray_of, values);
        for (at, &radiance) in values.iter().enumerate() {
            let at = shadows.open_to_environment.get(at);
            shadows.scale(at, radiance);
            if shadows.sharpness[at] > SHARP {
                let light = (environment.emitter, radiance.average());
                let left = self.weight_against_photons(
                    shadows.vertex[at] as usize,
                    shadows.sharpness[at],
                    light,
                );
                shadows.scale(at, Color::grey(left));
            }
        }
    }

    fn add_light(
        self,
        shadows: &ShadowColumns,
        results: &mut SampleResults,
        log: &mut TrainingLog,
    ) {
        let (rays, queue) = (&*self.rays.columns, self.queue);
        for at in shadows.open.iter() {
            let (vertex, sample, light) =
                (shadows.vertex[at] as usize, shadows.sample[at] as usize, shadows.value.get(at));
            let weighted = rays.throughput.get(vertex) * light * queue.weight[sample];
            results.add(rays.sample[vertex] as usize, self.rays.depth + 1, weighted, || {
                let ShadowHistory { holder, shares, .. } = shadows.history(self.wave, at);
                (self.wave.context.material(holder).lighting.group, shares)
            });
            log.note(vertex, |segment| segment.add_direct(light, queue.number[sample] == 0));
        }
    }
}
