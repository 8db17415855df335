//! Finds the media along one span of a ray, and steps through those that vary.
//!
//! Steps come at the rate of the majorant grids. A ray that may scatter takes them by Kutz et al.'s
//! spectral tracking (2017), and a shadow ray by Novák et al.'s ratio tracking (2014).

use std::cell::RefMut;
use std::ops::Range;

use scene_core::{Bounds, Coefficients, Color, FaultKind, Head, Ray, State, Transform, Vec2, Vec3};

use super::body_lists::Inside;
use super::context::Context;
use super::free_flight::{sum, transmittance};
use super::host::LightHost;
use super::path::PathState;
use super::track::{Among, Component, Track, Varying};
use crate::media::sanitized;
use crate::sampling::Random;

/// A ray that has taken so many steps in one span is absorbed.
const MOST_STEPS: u32 = 1 << 16;
/// Roulette brings a shadow ray that is dimmer than this up to it.
const FAINT: f32 = 0.2;
/// What a step costs beside a ray that is followed and shaded.
const STEP_COST: f32 = 0.2;

/// How a walk through media that vary ended.
pub(super) struct Tracked {
    pub distance: Option<f32>,
    /// With the scattering, if it scattered.
    pub weight: Color,
    pub emitted: Color,
}

#[inline(always)]
fn add(total: &mut Coefficients, part: &Coefficients) {
    total.absorption += part.absorption;
    total.scattering += part.scattering;
    total.emission += part.emission;
}

fn clipped(span: Range<f32>, ray: &Ray, bounds: &Bounds) -> Range<f32> {
    let inverse = ray.direction.map(|it| it.abs().max(1e-20).recip().copysign(it));
    let (near, far) = ((bounds.min - ray.origin) * inverse, (bounds.max - ray.origin) * inverse);
    span.start.max(near.min(far).max_element())..span.end.min(near.max(far).min_element())
}

impl<'a> Track<'a> {
    pub fn is_homogeneous(&self) -> bool {
        self.varying.is_empty()
    }

    /// One of the media that scatter here by its share, and the weight of that choice.
    #[inline]
    pub fn choose(&self, random: f32) -> Option<(Component<'a>, Color)> {
        if let [only] = self.components[..] {
            return Some((only, Color::WHITE));
        }
        let total: Color = self.components.iter().map(|it| it.coefficients.scattering).sum();
        let mut left = random * sum(total);
        let chosen = self.components.iter().find(|it| {
            left -= sum(it.coefficients.scattering);
            left < 0.0
        })?;
        let own = chosen.coefficients.scattering;
        Some((
            *chosen,
            own.zip(total, |own, all| own / all.max(f32::MIN_POSITIVE)) * (sum(total) / sum(own)),
        ))
    }

    /// Goes on from `distance` by an optical `depth` of the majorants, and gives the rate there.
    #[inline(always)]
    fn step(&mut self, distance: &mut f32, base: f32, mut depth: f32) -> Option<f32> {
        loop {
            let (mut rate, mut until) = (base, self.span.end);
            for Varying { march, .. } in &self.varying {
                (rate, until) =
                    (rate + march.rate, if march.until < until { march.until } else { until });
            }
            let room = rate * (until - *distance);
            if room > depth {
                *distance += depth / rate;
                return Some(rate);
            }
            if until >= self.span.end {
                return None;
            }
            (depth, *distance) = (depth - room, until);
            self.varying
                .iter_mut()
                .filter(|it| it.march.until <= until)
                .for_each(|it| it.march.advance());
        }
    }
}

impl<'a> Context<'a> {
    /// Whether anything may dim a ray that is `inside` these bodies.
    #[inline(always)]
    pub(super) fn may_be_in_medium(&self, inside: Inside) -> bool {
        self.setup.has_bodies
            && (inside != Inside::NOTHING || self.setup.contents.media.atmosphere.is_some())
    }

    /// The media along a `span` of a ray of this type, unless there are none. A ray that meets nothing
    /// more has left all bodies, even those that are not closed.
    #[inline]
    pub(super) fn track(
        &self,
        (inside, kind, among): (Inside, u8, Among),
        ray: &Ray,
        mut span: Range<f32>,
        time: f32,
    ) -> Option<RefMut<'_, Track<'a>>> {
        let (media, mut track) = (&self.setup.contents.media, self.track.borrow_mut());
        track.components.clear();
        track.varying.clear();
        (track.uniform, track.solid) = (Coefficients::EMPTY, None);
        let inside = if span.end < f32::INFINITY { inside } else { Inside::NOTHING };
        let has_atmosphere = self.each_present(inside, kind, |body| {
            if among != Among::All && self.is_matte(body.holder) != (among == Among::Holdouts) {
                return;
            }
            if let Some(solid) = body.solid {
                track.uniform.absorption += solid.absorption;
                track.solid = Some(body);
            }
            self.add_medium(&mut track, body.holder, (ray, span.start), time);
        });
        if let Some((bounds, holder)) =
            media.atmosphere.filter(|_| has_atmosphere && among != Among::Holdouts)
        {
            span = clipped(span, ray, &bounds);
            self.add_medium(&mut track, holder, (ray, span.start), time);
        }
        let is_empty = track.components.is_empty() && track.uniform.absorption.is_black();
        let is_empty = is_empty || span.is_empty() || span.end == f32::INFINITY;
        track.span = span;
        (!is_empty).then_some(track)
    }

    #[inline(always)]
    pub(super) fn is_matte(&self, holder: u32) -> bool {
        self.material(holder).lighting.matte.is_some()
    }

    #[inline(always)]
    fn add_medium(&self, track: &mut Track<'a>, holder: u32, (ray, from): (&Ray, f32), time: f32) {
        let media = &self.setup.contents.media;
        let interior = self.material(holder).body.and_then(|body| media.interior(body.material));
        // A mesh that overlaps itself is filled once.
        let Some(interior) =
            interior.filter(|_| track.components.iter().all(|it| it.holder != holder))
        else {
            return;
        };
        if let Some(coefficients) = interior.uniform {
            add(&mut track.uniform, &coefficients);
            let place = track.components.len() - track.varying.len();
            return track.components.insert(place, Component { holder, coefficients, interior });
        }
        let is_atmosphere = media.atmosphere.is_some_and(|(_, own)| own == holder);
        let to_world = if is_atmosphere {
            Transform::IDENTITY
        } else {
            self.world().object_to_world(holder, time)
        };
        if let Some((grid, to_own)) = media.grid(holder).zip(to_world.inverse()) {
            let ray = Ray::new(to_own.point(ray.origin), to_own.vector(ray.direction));
            track.components.push(Component {
                holder,
                coefficients: Coefficients::EMPTY,
                interior,
            });
            track.varying.push(Varying {
                to_world,
                ray,
                march: grid.march(ray.origin, ray.direction, from),
            });
        }
    }

    /// The sum of the media that vary, at a `distance` along the `ray`.
    #[inline(always)]
    fn look_up(
        &self,
        track: &mut Track<'a>,
        ray: &Ray,
        distance: f32,
        path: &PathState,
    ) -> Coefficients {
        self.step_cost.update(|step_cost| step_cost + STEP_COST);
        let mut head =
            Head::new(ray.at(distance), -ray.direction, Vec2::ZERO).with_watching(self.is_watched);
        head.time = self.seconds(path);
        let (mut total, first) =
            (Coefficients::EMPTY, track.components.len() - track.varying.len());
        for (component, Varying { to_world, ray, march }) in
            track.components[first..].iter_mut().zip(&track.varying)
        {
            component.coefficients = Coefficients::EMPTY;
            if march.rate == 0.0 {
                continue;
            }
            self.light_memo.clear();
            let (host, medium) =
                (LightHost { context: self, to_world, path }, &component.interior.medium);
            let state = State::new(head, &host);
            let Ok(found) =
                state.guard(medium.instance(), || medium.coefficients(&state, ray.at(distance)))
            else {
                continue;
            };
            if !found.is_finite() {
                let message = "gave NaN or an infinite number";
                self.report(path.camera.pixel, medium.instance(), FaultKind::NotFinite, message);
                continue;
            }
            let (found, most) = (sanitized(found), march.rate);
            let excess = found.extinction().max_channel() / most;
            component.coefficients = if excess > 1.0 {
                found.scaled(excess.recip()).with_emission(found.emission)
            } else {
                found
            };
            add(&mut total, &component.coefficients);
        }
        total
    }

    /// Steps along a `ray` until it scatters. `first` draws the first step.
    pub(super) fn spectral_tracking(
        &self,
        track: &mut Track<'a>,
        ray: &Ray,
        path: &PathState,
        (first, random): (f32, &mut Random),
    ) -> Tracked {
        let glow = if track.uniform.emission.is_black() {
            0.0
        } else {
            8.0 / (track.span.end - track.span.start)
        };
        let base = track.uniform.extinction().max_channel().max(glow);
        let (mut distance, mut numbers) = (track.span.start, Vec2::new(first, random.number()));
        let mut found = Tracked { distance: None, weight: Color::WHITE, emitted: Color::BLACK };
        for _ in 0..MOST_STEPS {
            let Some(rate) = track.step(&mut distance, base, -(1.0 - numbers.x).ln()) else {
                return found;
            };
            let mut here = self.look_up(track, ray, distance, path);
            add(&mut here, &track.uniform);
            found.weight *= rate.recip();
            found.emitted += found.weight * here.emission;
            let (null, carried) =
                (here.extinction().map(|it| (rate - it).max(0.0)), found.weight * path.throughput);
            let (scatters, passes) = (sum(carried * here.scattering), sum(carried * null));
            if numbers.y * (scatters + passes) < scatters {
                let weight = found.weight * here.scattering * ((scatters + passes) / scatters);
                return Tracked { distance: Some(distance), weight, ..found };
            }
            found.weight *= null * ((scatters + passes) / passes);
            if !(passes > 0.0 && survives(&mut found.weight, 0.1 * FAINT, random)) {
                break;
            }
            numbers = random.pair();
        }
        Tracked { weight: Color::BLACK, ..found }
    }

    /// How much light gets along a `span` of a `ray` of some type, through the media of some bodies.
    #[inline]
    pub(super) fn medium_transmittance(
        &self,
        within: (Inside, u8, Among),
        ray: &Ray,
        span: Range<f32>,
        path: &PathState,
    ) -> Color {
        let Some(mut track) = self.track(within, ray, span, path.time()) else {
            return Color::WHITE;
        };
        let mut distance = track.span.start;
        let mut passed = transmittance(track.uniform.extinction(), track.span.end - distance);
        if track.is_homogeneous() {
            return passed;
        }
        let salt = (ray.direction.dot(Vec3::new(1.0, 3.0, 9.0)) + distance).to_bits();
        let mut random = Random::new(
            path.sampler.seed(),
            u64::from(salt) << 32 | u64::from(ray.origin.x.to_bits()),
        );
        for _ in 0..MOST_STEPS {
            let Some(rate) = track.step(&mut distance, 0.0, -(1.0 - random.number()).ln()) else {
                return passed;
            };
            let extinction = self.look_up(&mut track, ray, distance, path).extinction();
            passed *= extinction.map(|it| (1.0 - it / rate).max(0.0));
            if !survives(&mut passed, FAINT, &mut random) {
                break;
            }
        }
        Color::BLACK
    }
}

/// Russian roulette for a `weight` that is under `least`.
#[inline(always)]
pub(super) fn survives(weight: &mut Color, least: f32, random: &mut Random) -> bool {
    let chance = weight.max_channel() / least;
    if chance >= 1.0 {
        return true;
    }
    *weight *= chance.recip();
    random.number() < chance
}
