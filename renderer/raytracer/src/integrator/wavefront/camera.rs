//! The first generation of rays.

use scene_core::{Color, Point, Ray, Transform, Vec2, Vec3};

use super::ray_queue::{RayColumns, RayQueue, ray_flag};
use super::wave::{MOST_BRANCHES, Wave};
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
    let (context, of_lane) = (wave.context, |lane: usize| &samples[lane.min(samples.len() - 1)]);
    let sampler = Sampler {
        key: gather_whole(simd, |lane| of_lane(lane).sampler.key),
        index: gather_whole(simd, |lane| of_lane(lane).sampler.index),
    };
    let (film, lens) = (sampler.fork(fork::FILM).pairs(), sampler.fork(fork::LENS).pairs());
    let place = |[x, y]: [Float<S>; 2], lane: usize| Vec2::new(x[lane], y[lane]);

    // Ask the camera's block for each ray.
    let (mut own, mut given) = ([Ray::new(Point::ORIGIN, Vec3::Z); LANES], 0);
    let mut far_clips = [0.0; LANES];
    for (lane, sample) in samples.iter().enumerate() {
        let (film, is_negative) = context.filtered(place(film, lane));
        if is_negative {
            results.list[first + lane].is_negative = true;
        }
        if let Some((ray, far_clip)) = context.own_camera_ray(sample, film, place(lens, lane)) {
            (own[lane], far_clips[lane], given) = (ray, far_clip, given | 1 << lane);
        }
    }

    // Take them into the world together.
    let (camera, view) = (context.setup.camera, &context.setup.contents.view);
    let to_world = match camera.still_to_world() {
        Some(still) => Transforms::splat(simd, still),
        None => Transforms::gather(
            simd,
            &std::array::from_fn(|lane| camera.to_world(view, of_lane(lane).time)),
        ),
    };
    let origin = to_world.point(Vector::gather(simd, |lane| own[lane].origin));
    let direction = to_world.vector(Vector::gather(simd, |lane| own[lane].direction));
    let Vector { x, y, z } = direction;
    let length = (x * x + y * y + z * z).sqrt();
    let direction = direction * (1.0 / length);
    let (given, sum) = (Mask::from_bitmask(simd, given), origin + direction);
    let kept = given & sum.x.is_finite() & sum.y.is_finite() & sum.z.is_finite();
    lanes_of(given & !kept).for_each(|lane| context.report_infinite_ray(&samples[lane]));

    let (start, path) = (*len, sampler.fork(fork::PATH));
    *len += count(kept);
    columns.origin.compress(start, kept, origin);
    columns.direction.compress(start, kept, direction);
    columns.reach.compress(start, kept, Float::load_array(simd, far_clips) * length);
    columns.sample.compress(start, kept, lane_numbers(simd) + first as u32);
    columns.key.compress(start, kept, path.key);
    columns.index.compress(start, kept, path.index);
    let flags = if context.setup.wants_features { ray_flag::WANTS_FEATURES } else { 0 };
    columns.throughput.store(start, Vector::splat(simd, Color::WHITE));
    columns.eta_scale.store(start, splat(simd, 1.0));
    columns.branches.store(start, splat(simd, MOST_BRANCHES as f32));
    columns.flags.store(start, Uint::splat(simd, flags));
    let RayColumns { travelled, spread, splitting_scale, pdf, merge_area, sharpness, .. } =
        &mut **columns;
    for column in [travelled, spread, splitting_scale, pdf, merge_area, sharpness] {
        column.store(start, splat(simd, 0.0));
    }
    columns.face_rank.store(start, Uint::splat(simd, 0));
}

/// A [`Transform`] in each lane. It rounds as that does, so both integrators start with the same rays.
struct Transforms<S: Simd> {
    axes: [Vector<S>; 3],
    translation: Vector<S>,
}

impl<S: Simd> Transforms<S> {
    #[inline(always)]
    fn splat(simd: S, transform: &Transform) -> Self {
        let (linear, translation) = (transform.linear(), transform.translation());
        let axes = [
            Vector::splat(simd, linear.x_axis),
            Vector::splat(simd, linear.y_axis),
            Vector::splat(simd, linear.z_axis),
        ];
        Self { axes, translation: Vector::splat(simd, translation) }
    }

    #[inline(always)]
    fn gather(simd: S, transforms: &[Transform; LANES]) -> Self {
        Self {
            axes: [
                Vector::gather(simd, |lane| transforms[lane].linear().x_axis),
                Vector::gather(simd, |lane| transforms[lane].linear().y_axis),
                Vector::gather(simd, |lane| transforms[lane].linear().z_axis),
            ],
            translation: Vector::gather(simd, |lane| transforms[lane].translation()),
        }
    }

    #[inline(always)]
    fn vector(&self, Vector { x, y, z }: Vector<S>) -> Vector<S> {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }

    #[inline(always)]
    fn point(&self, point: Vector<S>) -> Vector<S> {
        self.vector(point) + self.translation
    }
}
