//! The last step of a random walk, turned towards the lamps as the face will refract it.
//!
//! Few steps leave a solid in the narrow beam that leads to a lamp, and those few are bright. So the
//! step that does leave is offered one move of Metropolis and Hastings: into such a beam if it is in
//! none, and out if it is. Both outcomes count by their chances, which keeps the mean as it is.

use std::f32::consts::{FRAC_1_PI, TAU};

use scene_core::{Color, Ray, Vec3};

use super::context::Context;
use super::free_flight::{choose_channel, sum};
use crate::sampling::{Random, around};
use crate::world::{Hit, RaySegment};

const MOST_BEAMS: usize = 3;
/// What roughness and curvature add to a beam's half angle, and the most that it is.
const MARGIN: f32 = 0.22;
const WIDEST: f32 = 0.5;
/// A step in a beam is taken to bring so many times the light of another.
const BEAM_GAIN: f32 = 8.0;

/// The directions within a solid that leave one of its faces towards the brightest lamps.
struct Beams {
    /// Outwards.
    normal: Vec3,
    /// The axis of each, and one less the cosine of its half angle.
    cones: [(Vec3, f32); MOST_BEAMS],
    weights: [f32; MOST_BEAMS],
}

impl Beams {
    fn density(&self, direction: Vec3) -> f32 {
        let within = self
            .cones
            .iter()
            .zip(self.weights)
            .filter(|((axis, drop), _)| 1.0 - axis.dot(direction) < *drop);
        within.map(|((_, drop), weight)| weight / (TAU * drop * sum(self.weights.into()))).sum()
    }

    /// That with which a step `from` one direction is moved `to` another.
    fn proposal(&self, from: Vec3, to: Vec3) -> f32 {
        if self.density(from) > 0.0 {
            self.normal.dot(to).max(0.0) * FRAC_1_PI
        } else {
            self.density(to)
        }
    }
}

/// A step that ends at a face.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub ray: Ray,
    pub hit: Hit,
}

impl Context<'_> {
    fn beams(&self, Exit { ray, hit }: &Exit, ior: f32, time: f32) -> Beams {
        let surface = self.world().surface(hit, time);
        let normal = surface.normal * surface.normal.dot(ray.direction).signum();
        let mut beams = Beams { normal, cones: Default::default(), weights: Default::default() };
        for lamp in self.setup.contents.lights.tree.lamps() {
            let (direction, distance) = (lamp.center - ray.origin).normalize_and_length();
            let (facing, angle) =
                (normal.dot(direction), MARGIN + 0.7 * lamp.radius / (distance * ior));
            let (weight, across) = (
                lamp.intensity * (facing + 0.3) / (distance * distance),
                (direction - normal * facing) / ior,
            );
            let place = beams.weights.partition_point(|&it| it >= weight);
            if place < MOST_BEAMS
                && angle < WIDEST
                && across.length_squared() < 1.0
                && weight.is_finite()
            {
                beams.weights[place..].rotate_right(1);
                beams.cones[place..].rotate_right(1);
                let axis = across + normal * (1.0 - across.length_squared()).sqrt();
                (beams.cones[place], beams.weights[place]) = ((axis, 0.5 * angle * angle), weight);
            }
        }
        beams
    }

    /// An `exit` from a solid with this `ior`, or another from the same point, and the weight of that.
    /// The walk would draw either with this `density` of its direction and length. None goes past `reach`.
    pub(super) fn turned_to_lamps(
        &self,
        exit: Exit,
        (ior, reach, time): (f32, f32, f32),
        density: impl Fn(&Exit) -> f32,
        random: &mut Random,
    ) -> (Exit, f32) {
        let (beams, from, numbers) =
            (self.beams(&exit, ior, time), exit.ray.direction, random.pair());
        if Color::from(beams.weights).is_black() || exit.hit.distance >= reach {
            return (exit, 1.0);
        }
        let is_in_beam = beams.density(from) > 0.0;
        let to = if is_in_beam {
            around(beams.normal, 1.0 - (1.0 - numbers.x).sqrt(), numbers.y)
        } else {
            let (beam, within) = choose_channel(beams.weights.into(), numbers.x);
            around(beams.cones[beam].0, beams.cones[beam].1 * within, numbers.y)
        };
        let ray = Ray::new(exit.ray.origin, to.normalize());
        self.rays.update(|rays| rays + 1);
        let Some(hit) = self.world().intersect(&RaySegment::new(ray, time, reach)) else {
            return (exit, 1.0);
        };
        let other = Exit { ray, hit };
        let back = density(&other) * self.beams(&other, ior, time).proposal(to, from);
        let forth = density(&exit) * beams.proposal(from, to);
        let accepted = if forth > 0.0 { (back / forth).min(1.0) } else { 0.0 };
        let wanted = accepted * if is_in_beam { 1.0 } else { BEAM_GAIN };
        let chance = wanted / (wanted + 1.0 - accepted);
        if random.number() < chance {
            (other, accepted / chance)
        } else {
            (exit, (1.0 - accepted) / (1.0 - chance))
        }
    }
}
