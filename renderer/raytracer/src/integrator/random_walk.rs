//! The walk through a homogeneous medium in a closed solid, such as milk or wax.
//!
//! Its steps are not path vertices: they sample no light, and each looks for surfaces only as far
//! as it goes. They merge only with the photons of delta lights.

use scene_core::{Coefficients, Color, Ray};

use super::context::Context;
use super::free_flight::{choose_channel, collision_rate, sum, transmittance};
use super::interaction::{Flight, SurfaceInteraction};
use super::last_step::Exit;
use super::path::{Caustic, PathState};
use super::result::Recorder;
use super::tracking::survives;
use super::transit::Collision;
use crate::sampling::Random;
use crate::world::RaySegment;

/// Under a lower `max_depth`, each step of a walk counts as one of the path's rays.
const GENEROUS_DEPTH: u32 = 256;
/// Otherwise a walk ends after so many steps. A white half-space then keeps 97% of its light.
const MOST_STEPS: u32 = 4096;
/// In mean free paths.
const LAST_STEP_REACH: f32 = 6.0;
/// What a step costs beside a ray that is followed and shaded.
pub(super) const STEP_COST: f32 = 0.4;
/// Roulette brings a walk that is dimmer than this up to it.
pub(super) const LEAST_WEIGHT: f32 = 0.3;

impl<'a> Context<'a> {
    /// Goes from a `collision` to a surface, which becomes the `end` of a new `flight`. It gives the
    /// weight of that, which is black if the path ends on the way, and the caustics that it has added.
    pub(super) fn random_walk(
        &self,
        medium: &Coefficients,
        collision: &Collision,
        (flight, end): (&mut Flight, &mut SurfaceInteraction<'a>),
        (path, random): (&mut PathState, &mut Random),
        out: &mut Recorder,
    ) -> (Color, Color) {
        let is_limited = self.setup.max_depth < GENEROUS_DEPTH;
        let budget = if is_limited { self.rays_left(path) } else { MOST_STEPS };
        let (rate, extinction) = (collision_rate(medium), medium.extinction());
        let (tint, mut weight) = (path.throughput / path.throughput.max_channel(), Color::WHITE);
        let mut ray = Ray::new(collision.point, flight.ray.direction);
        let merges = self.photons_for(path).is_some_and(|it| it.map.has_delta_light_in_media);
        let mut found = Color::BLACK;
        path.caustic =
            self.photons_for(path).map(|_| Caustic::DELTA_LIGHTS_ONLY).unwrap_or_default();
        for left in (0..budget).rev() {
            let forward = ray.direction;
            if merges {
                let (sampler, throughput) = (path.sampler.fork(left), path.throughput * weight);
                let mut step = PathState { sampler, throughput, ..*path };
                step.history.limit_rays((left + 1).min(254) as u8);
                let medium = (collision.holder, collision.phase, forward);
                found += weight * self.merge_in_medium((ray.origin, 0.0), medium, &step, out);
            }
            ray.direction = collision.phase.sample(forward, random.pair());
            let (carried, numbers) = (tint * weight, random.pair());
            let reach =
                -(1.0 - numbers.x).ln() / rate.to_array()[choose_channel(carried, numbers.y).0];
            self.rays.update(|rays| rays + 1);
            self.step_cost.update(|step_cost| step_cost + STEP_COST);
            let hit = self.world().intersect(&RaySegment::new(ray, path.time(), reach));
            let unstopped = |length| carried * transmittance(rate, length);
            if let Some(hit) = hit {
                let ior = self
                    .top_solid(path.history.inside)
                    .and_then(|it| it.solid)
                    .map_or(1.0, |it| it.ior);
                let density = |it: &Exit| {
                    collision.phase.eval(forward.dot(it.ray.direction))
                        * sum(unstopped(it.hit.distance))
                };
                let limits = (ior, LAST_STEP_REACH / rate.min_channel(), path.time());
                let (Exit { ray, hit }, share) =
                    self.turned_to_lamps(Exit { ray, hit }, limits, density, random);
                flight.turn(ray);
                *end = self.interaction(flight, &hit, path);
                if is_limited {
                    path.history.limit_rays(left as u8);
                }
                let passed = transmittance(extinction, hit.distance);
                let share = share * sum(carried) / sum(unstopped(hit.distance));
                return (weight * passed * share, found);
            }
            weight *= transmittance(extinction, reach)
                * medium.scattering
                * (sum(carried) / sum(unstopped(reach) * rate));
            let mut carried = tint * weight;
            let before = carried.max_channel();
            if !(before > 0.0 && survives(&mut carried, LEAST_WEIGHT, random)) {
                break;
            }
            (ray.origin, weight) = (ray.at(reach), weight * (carried.max_channel() / before));
        }
        (Color::BLACK, found)
    }
}
