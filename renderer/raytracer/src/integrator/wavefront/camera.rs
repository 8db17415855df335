//! The first generation of rays.

use scene_core::{Color, Vec2};

use super::queues::{MOST_BRANCHES, RayColumns, RayQueue, Wave, ray_flag};
use crate::integrator::path::fork;
use crate::integrator::result::SampleResults;
use crate::sampling::Sampler;
use crate::simd::*;

pub(super) fn start(wave: &Wave, rays: &mut RayQueue, results: &mut SampleResults) {
    (rays.len, rays.depth) = (0, 0);
    vectorized!(simd => for first in (0..wave.samples.len()).step_by(LANES) {
        start_lanes(simd, wave, first, rays, results);
    });
    if wave.context.setup.keeps_history {
        rays.columns.history[..rays.len].fill(wave.context.camera_history());
    }
    if wave.context.setup.has_bodies {
        for ray in 0..rays.len {
            let origin = rays.columns.origin.get(ray);
            rays.columns.history[ray].inside =
                wave.context.bodies_around(origin, &rays.path(wave, ray));
        }
    }
}

#[inline(always)]
fn start_lanes<S: Simd>(
    simd: S,
    wave: &Wave,
    first: usize,
    RayQueue { columns, len, .. }: &mut RayQueue,
    results: &mut SampleResults,
) {
    let samples = &wave.samples[first..(first + LANES).min(wave.samples.len())];
    let of_lane = |lane: usize| samples[lane.min(samples.len() - 1)].sampler;
    let sampler = Sampler {
        key: gather_whole(simd, |lane| of_lane(lane).key),
        index: gather_whole(simd, |lane| of_lane(lane).index),
    };
    let (film, lens) = (sampler.fork(fork::FILM).pairs(), sampler.fork(fork::LENS).pairs());
    let (start, path) = (*len, sampler.fork(fork::PATH));
    for (lane, sample) in samples.iter().enumerate() {
        let (film, lens) =
            (Vec2::new(film[0][lane], film[1][lane]), Vec2::new(lens[0][lane], lens[1][lane]));
        let (film, is_negative) = wave.context.filtered(film);
        if is_negative {
            results.list[first + lane].is_negative = true;
        }
        let Some(ray) = wave.context.camera_ray(sample, film, lens) else { continue };
        let at = std::mem::replace(len, *len + 1);
        columns.origin.set(at, ray.origin);
        columns.direction.set(at, ray.direction);
        (columns.sample[at], columns.key[at], columns.index[at]) =
            ((first + lane) as u32, path.key[lane], path.index[lane]);
    }
    let flags = if wave.context.setup.wants_features { ray_flag::WANTS_FEATURES } else { 0 };
    columns.throughput.store(start, Vector::splat(simd, Color::WHITE));
    columns.eta_scale.store(start, splat(simd, 1.0));
    columns.branches.store(start, splat(simd, MOST_BRANCHES as f32));
    columns.flags.store(start, Uint::splat(simd, flags));
    let RayColumns { travelled, spread, worth, pdf, merge_area, sharpness, .. } = &mut **columns;
    for column in [travelled, spread, worth, pdf, merge_area, sharpness] {
        column.store(start, splat(simd, 0.0));
    }
    columns.layer.store(start, Uint::splat(simd, 0));
}
