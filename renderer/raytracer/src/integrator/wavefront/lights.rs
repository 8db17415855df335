//! A light sample for each of eight vertices.
//!
//! Each lane chooses its emitter. Flat emitters, balls and the environment are then sampled together,
//! and light blocks and whatever moves or varies one at a time.

use std::f32::consts::TAU;

use scene_core::{Point, Vec2};

use super::ray_queue::RayQueue;
use super::vertex_queue::VertexQueue;
use super::wave::Wave;
use crate::guide::LightRecord;
use crate::integrator::shadow::ShadowEnd;
use crate::lights::{Emitter, Environment, Form, sample_patches};
use crate::sampling::{Cone, Sampler, around_each};
use crate::simd::*;
use crate::world::lift_each;

pub(super) struct LightSamples<S: Simd> {
    pub direction: Vector<S>,
    /// White for the environment, which is asked only once the shadow ray has passed.
    pub radiance: Vector<S>,
    /// Per solid angle, with the choice of the emitter. Zero where there is no sample.
    pub pdf: Float<S>,
    /// How each was chosen.
    pub choices: [LightRecord; LANES],
    /// The number of each one's emitter.
    pub emitters: [u32; LANES],
    pub is_environment: Mask<S>,
    /// Where the shadow ray ends, unless a bit below says otherwise.
    target: Vector<S>,
    is_infinite: u64,
    is_shadowless: u64,
    /// A bit for each lane whose emitter scattered rays do not count.
    is_unhittable: u64,
}

/// The emitter of each lane, and a bit for each lane of each kind.
struct Chosen<'a> {
    emitters: [&'a Emitter; LANES],
    patches: u64,
    balls: u64,
    environment: u64,
    others: u64,
}

impl<S: Simd> LightSamples<S> {
    /// For the vertices at `places`, in the `wanted` lanes. The scene has some light.
    #[inline(always)]
    pub fn new(
        wave: &Wave,
        (rays, vertices): (&RayQueue, &VertexQueue),
        places: &Indices,
        sampler: Sampler<Uint<S>>,
        wanted: Mask<S>,
    ) -> Self {
        let (simd, lights) = (wanted.token(), &wave.context.setup.contents.lights);
        let (zero, from) = (Vector::zero(simd), vertices.columns.point.gather(simd, places));
        let mut samples = Self {
            direction: zero,
            radiance: zero,
            pdf: zero.x,
            choices: Default::default(),
            emitters: [0; LANES],
            is_environment: Mask::splat(simd, false),
            target: zero,
            is_infinite: 0,
            is_shadowless: 0,
            is_unhittable: 0,
        };

        // Choose an emitter by the first number, and keep what is left of that.
        let ([mut x, y], spare, mut probability) = (sampler.pairs(), sampler.numbers(), zero.x);
        let mut chosen = Chosen {
            emitters: [&lights.emitters[0]; LANES],
            patches: 0,
            balls: 0,
            environment: 0,
            others: 0,
        };
        for lane in lanes_of(wanted) {
            let sampler = vertices.light_sampler(wave, places.at(lane));
            let Some((group, of_group, rest)) = sampler.sample_group(x[lane]) else { continue };
            let choice = &mut samples.choices[lane];
            *choice = LightRecord {
                value: 0.0,
                group: group as u8,
                is_tiny: 0,
                region: LightRecord::NO_REGION,
                probability: of_group,
            };
            let Some((emitter, within)) = lights.tree.pick(group, &sampler.context, spare[lane])
            else {
                continue;
            };
            (x[lane], probability[lane]) = (rest, of_group * within);
            samples.emitters[lane] = emitter;
            match lights.environment.as_ref().filter(|it| it.emitter == emitter) {
                Some(environment) => {
                    let Some((region, of_region, rest)) = sampler.sample_region(environment, rest)
                    else {
                        continue;
                    };
                    (choice.region, choice.probability) = (region as u16, of_group * of_region);
                    (x[lane], probability[lane]) = (rest, probability[lane] * of_region);
                    chosen.environment |= 1 << lane;
                }
                None => chosen.add(lane, &lights.emitters[emitter as usize], sampler.context.point),
            }
        }

        // Sample a point on it.
        if chosen.patches != 0 {
            samples.on_patches(&chosen, from, [x, y]);
        }
        if chosen.balls != 0 {
            samples.on_balls(&chosen, from, [x, y]);
        }
        if chosen.environment != 0
            && let Some(environment) = &lights.environment
        {
            // The spare number may have been used within a group of far lights.
            samples.in_environment(
                environment,
                chosen.environment,
                x,
                [y, sampler.fork(0).numbers()],
            );
        }
        for lane in lanes_of(Mask::from_bitmask(simd, chosen.others)) {
            let (path, random) = (rays.path(wave, places.at(lane)), Vec2::new(x[lane], y[lane]));
            let Some(sample) =
                wave.context.sample_emitter(chosen.emitters[lane], from.get(lane), random, &path)
            else {
                continue;
            };
            samples.direction.set(lane, sample.direction);
            samples.radiance.set(lane, sample.radiance);
            samples.pdf[lane] = sample.pdf;
            samples.is_unhittable |= u64::from(!sample.is_hittable) << lane;
            match sample.end {
                ShadowEnd::None => samples.is_shadowless |= 1 << lane,
                ShadowEnd::At(target) => samples.target.set(lane, target),
                ShadowEnd::Infinity => samples.is_infinite |= 1 << lane,
            }
        }
        samples.pdf *= probability;
        samples
    }

    /// The direction and the length of each shadow ray from a point that is off its surface.
    #[inline(always)]
    pub fn shadow_rays(&self, from: Vector<S>) -> (Vector<S>, Float<S>) {
        let (simd, offset) = (from.x.simd, self.target - from);
        let (is_infinite, length) = (Mask::from_bitmask(simd, self.is_infinite), offset.length());
        let has_target = !(is_infinite | Mask::from_bitmask(simd, self.is_shadowless));
        let other_reach = is_infinite.select(splat(simd, f32::INFINITY), splat(simd, 0.0));
        (
            Vector::select(has_target, offset * (1.0 / length), self.direction),
            has_target.select(length, other_reach),
        )
    }

    #[inline(always)]
    pub fn is_hittable(&self) -> Mask<S> {
        !Mask::from_bitmask(self.pdf.simd, self.is_unhittable)
    }

    #[inline(always)]
    fn on_patches(&mut self, chosen: &Chosen, from: Vector<S>, random: [Float<S>; 2]) {
        let patch = |lane: usize| match &chosen.emitters[lane].form {
            Form::Patch(patch) => Some(patch),
            _ => None,
        };
        let Some(any) = patch(chosen.patches.trailing_zeros() as usize % LANES) else { return };
        let lanes = Mask::from_bitmask(from.x.simd, chosen.patches);
        let sample = sample_patches(
            &std::array::from_fn(|lane| patch(lane).unwrap_or(any)),
            from,
            random,
            lanes,
        );
        self.on_geometry(chosen, lanes, from, [sample.point, sample.normal], sample.pdf);
    }

    /// Evenly within the cone that each fills.
    #[inline(always)]
    fn on_balls(&mut self, chosen: &Chosen, from: Vector<S>, [x, y]: [Float<S>; 2]) {
        let balls: [_; LANES] = std::array::from_fn(|lane| match chosen.emitters[lane].form {
            Form::Sphere(Some(ball)) => ball,
            _ => (Point::ORIGIN, 0.0),
        });
        let (center, radius) =
            (Vector::gather(x.simd, |lane| balls[lane].0), gather(x.simd, |lane| balls[lane].1));
        let (offset, squared) = (center - from, radius * radius);
        let sine_squared = squared / offset.length_squared();
        let drop = sine_squared / (1.0 + (1.0 - sine_squared).max(0.0).sqrt());
        let direction = around_each(offset.normalize(), drop * x, y);
        // For a tiny sphere the rounding of one rejection can exceed the radius, so there are two.
        // The clamp keeps the point on the near side.
        let aside = (-offset).reject(direction).reject(direction);
        let depth = (squared - aside.length_squared()).max(1e-6 * squared).sqrt();
        let normal = (aside - direction * depth).normalize();
        let lanes = Mask::from_bitmask(x.simd, chosen.balls);
        self.on_geometry(
            chosen,
            lanes,
            from,
            [center + normal * radius, normal],
            1.0 / (TAU * drop),
        );
    }

    #[inline(always)]
    fn on_geometry(
        &mut self,
        chosen: &Chosen,
        lanes: Mask<S>,
        from: Vector<S>,
        [point, normal]: [Vector<S>; 2],
        pdf: Float<S>,
    ) {
        let (simd, emitters, direction) = (pdf.simd, &chosen.emitters, (point - from).normalize());
        let is_front = normal.dot(direction).simd_lt(0.0);
        let shines = is_front | lanes_where(simd, |lane| emitters[lane].emits_behind);
        let lanes = lanes & shines & pdf.is_finite();
        let radiance = Vector::gather(simd, |lane| emitters[lane].radiance.unwrap_or_default());
        self.direction = Vector::select(lanes, direction, self.direction);
        self.radiance = Vector::select(lanes, radiance, self.radiance);
        self.pdf = lanes.select(pdf, self.pdf);
        self.target = Vector::select(
            lanes,
            lift_each(point, Vector::select(is_front, normal, -normal)),
            self.target,
        );
    }

    #[inline(always)]
    fn in_environment(
        &mut self,
        environment: &Environment,
        bits: u64,
        along: Float<S>,
        within: [Float<S>; 2],
    ) {
        let (simd, lanes) = (along.simd, Mask::from_bitmask(along.simd, bits));
        let regions = gather_whole(simd, |lane| self.choices[lane].region.into());
        let (direction, pdf) = environment.distribution.sample(
            lanes.select(regions, Uint::splat(simd, 0)),
            along,
            within,
        );
        self.direction = Vector::select(lanes, direction, self.direction);
        self.radiance = Vector::select(lanes, Vector::repeat(splat(simd, 1.0)), self.radiance);
        self.pdf = lanes.select(pdf, self.pdf);
        (self.is_environment, self.is_infinite) = (lanes, self.is_infinite | bits);
    }
}

impl<'a> Chosen<'a> {
    #[inline(always)]
    fn add(&mut self, lane: usize, emitter: &'a Emitter, from: Point) {
        self.emitters[lane] = emitter;
        let kind = match emitter.form {
            _ if emitter.radiance.is_none() => &mut self.others,
            Form::Patch(_) => &mut self.patches,
            Form::Sphere(Some((center, radius))) if Cone::exists(center - from, radius) => {
                &mut self.balls
            }
            _ => &mut self.others,
        };
        *kind |= 1 << lane;
    }
}
