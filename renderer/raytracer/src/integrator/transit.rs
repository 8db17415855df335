//! A ray's way through the media before its next surface.

use scene_core::{Coefficients, Color, Point, Ray, RayKind};

use super::body_lists::Inside;
use super::context::Context;
use super::emitted::Emitted;
use super::free_flight::{self, FreeFlight, transmittance};
use super::interaction::{Flight, SurfaceInteraction};
use super::path::{PathState, fork};
use super::result::Recorder;
use super::track::{Among, Track};
use super::tracking::Tracked;
use crate::lighting::ray;
use crate::media::Phase;
use crate::sampling::Random;

/// A point where a medium scatters a ray.
pub(super) struct Collision<'a> {
    pub point: Point,
    /// From the last vertex.
    pub distance: f32,
    pub holder: u32,
    pub phase: Phase<'a>,
}

pub(super) struct Transit<'a> {
    /// What the path's throughput has been multiplied by. Black if the path has ended.
    pub weight: Color,
    /// The light that has been added, before the throughput.
    pub emitted: Color,
    pub collision: Option<Collision<'a>>,
    /// Whether the flight is now another, which a random walk has led to its surface.
    pub has_turned: bool,
}

/// What a homogeneous medium sends back along a ray of this `length`.
fn glow(medium: &Coefficients, length: f32) -> Color {
    let depth =
        |rate: f32| if rate * length > 1e-6 { -(-rate * length).exp_m1() / rate } else { length };
    if medium.emission.is_black() {
        Color::BLACK
    } else {
        medium.emission * medium.extinction().map(depth)
    }
}

impl<'a> Context<'a> {
    /// Light that a `flight` meets before its next surface, as its media leave it.
    #[inline(always)]
    pub(super) fn dimmed(&self, emitted: Emitted, flight: &Flight, path: &PathState) -> Emitted {
        if !self.may_be_in_medium(path.history.inside) {
            return emitted;
        }
        let (within, span) = (
            (path.history.inside, path.history.ray, Among::All),
            0.0..emitted.distance - flight.distance,
        );
        Emitted {
            light: emitted.light * self.medium_transmittance(within, &flight.ray, span, path),
            ..emitted
        }
    }

    /// The bodies that hold a ray which meets nothing within its reach. It has left them all, even
    /// those that are not closed, unless something lies beyond the far clip.
    fn bodies_at_end(&self, flight: &Flight, path: &PathState) -> Inside {
        let unclipped = || flight.with_reach(f32::INFINITY).segment(path.time());
        let is_held = flight.reach.is_finite()
            && path.history.inside != Inside::NOTHING
            && self.world().intersect(&unclipped()).is_some();
        if is_held { path.history.inside } else { Inside::NOTHING }
    }

    /// Takes a path to the `end` of its ray, which may be nowhere, unless it scatters first.
    /// `eta_scale` is what refraction has divided its throughput by.
    #[inline(never)]
    pub(super) fn travel(
        &self,
        (flight, end): (&mut Flight, Option<&mut SurfaceInteraction<'a>>),
        (path, eta_scale): (&mut PathState, f32),
        out: &mut Recorder,
    ) -> Transit<'a> {
        let mut transit = Transit {
            weight: Color::WHITE,
            emitted: Color::BLACK,
            collision: None,
            has_turned: false,
        };
        let (reach, inside) = match &end {
            Some(_) if flight.face_rank > 0 => return transit,
            Some(end) => (end.segment_length, path.history.inside),
            None => (flight.reach - flight.distance, self.bodies_at_end(flight, path)),
        };
        if path.throughput.is_black() {
            return Transit { weight: Color::BLACK, ..transit };
        }
        let kind = path.history.ray;
        let has_holdouts =
            kind & ray::CAMERA != 0 && self.each_body(inside).any(|it| self.is_matte(it.holder));
        // Dims the path by the holdouts up to a distance, and gives what they let through.
        let line = flight.ray;
        let hold_out = |distance, path: &mut PathState, out: &mut Recorder| {
            if !has_holdouts {
                return Color::WHITE;
            }
            let within = (inside, kind, Among::Holdouts);
            let clear = self.medium_transmittance(within, &line, 0.0..distance, path);
            out.result.held_out += (path.throughput * (Color::WHITE - clear)).average();
            path.throughput *= clear;
            clear
        };
        let within = (inside, kind, if has_holdouts { Among::Others } else { Among::All });
        let Some(mut track) = self.track(within, &flight.ray, 0.0..reach, path.time()) else {
            return Transit { weight: hold_out(reach, path, out), ..transit };
        };
        let sampler = path.sampler.fork(fork::MEDIUM + flight.faces_passed());
        let mut random = Random::new(sampler.seed(), 0);
        let Tracked { distance, weight, emitted } = match track.is_homogeneous() {
            true => self.sample_homogeneous(&track, path, sampler.number()),
            false => self.spectral_tracking(
                &mut track,
                &flight.ray,
                path,
                (sampler.number(), &mut random),
            ),
        };
        if let Some(glowing) =
            track.components.iter().max_by_key(|it| it.coefficients.emission.average().to_bits())
            && !emitted.is_black()
        {
            let (light, group) =
                (path.throughput * emitted, self.material(glowing.holder).lighting.group);
            self.log(|journal| journal.light("the medium", light));
            out.add(path.depth, light, (group, path.history.first));
            transit.emitted = emitted;
        }
        let chosen = distance.and_then(|_| track.choose(random.number()));
        transit.weight =
            distance.map_or(weight, |_| chosen.map_or(Color::BLACK, |(_, share)| weight * share));
        let (medium, solid, is_alone) =
            (track.uniform, track.solid, track.is_homogeneous() && track.components.len() == 1);
        let (first, span) = (track.components.first().copied(), track.span.clone());
        drop(track);
        let clear = hold_out(distance.unwrap_or(reach), path, out);
        let is_sealed = solid.is_some_and(|solid| {
            self.stops_all_light(solid.holder, path.history.ray)
                && self.setup.contents.media.holds_no_light(solid.record.material)
        });

        // Take the light of small lamps along the whole ray.
        let is_hazy = is_alone
            && !is_sealed
            && !has_holdouts
            && !medium.scattering.is_black()
            && self.rays_left(path) > 0;
        if let Some(only) = first.filter(|_| is_hazy) {
            let along =
                (&Ray::new(flight.ray.at(span.start), flight.ray.direction), span.end - span.start);
            let (light, lamps) = self.add_lamps_along(
                along,
                (only.holder, &medium, only.phase()),
                (path, flight.faces_passed()),
                out,
            );
            transit.emitted += light;
            if distance.is_some() {
                path.history.lit_by = lamps;
            }
        }

        // What does not get through covers the background.
        if path.kind == RayKind::Camera {
            let lost = if distance.is_some() { Color::WHITE } else { Color::WHITE - weight };
            let share = (path.throughput * lost).average();
            match chosen.filter(|(it, _)| {
                self.setup.contents.media.atmosphere.is_none_or(|own| own.1 != it.holder)
            }) {
                Some((component, _)) => out.cover(component.holder, share),
                None => out.result.coverage += share,
            }
        }
        path.throughput *= transit.weight;
        transit.weight *= clear;
        let Some((distance, (component, _))) = distance.zip(chosen) else { return transit };
        if std::mem::take(&mut path.wants_features) {
            out.result.albedo += path.throughput * eta_scale;
            self.note_normal_behind(flight, path, out.result);
        }
        let (point, distance) = (flight.ray.at(distance), flight.distance + distance);
        let collision =
            Collision { point, distance, holder: component.holder, phase: component.phase() };
        self.log(|journal| journal.collision(collision.point, collision.distance));

        // Within a solid that no light can reach, there is nothing to sample until the path comes out.
        let is_counted = self.setup.bounce_limits.is_some_and(|it| it.limits(ray::VOLUME));
        let is_plain = is_alone && medium.emission.is_black() && !is_counted;
        match end.filter(|_| is_sealed && is_plain && path.depth > 0) {
            Some(end) => {
                let walker = (&mut *path, &mut random);
                let (weight, found) =
                    self.random_walk(&medium, &collision, (flight, end), walker, out);
                transit.emitted += transit.weight * found;
                path.throughput *= weight;
                Transit { weight: transit.weight * weight, has_turned: true, ..transit }
            }
            None => Transit { collision: Some(collision), ..transit },
        }
    }

    /// As [`Self::spectral_tracking`], for homogeneous media.
    #[inline(always)]
    fn sample_homogeneous(&self, track: &Track, path: &PathState, random: f32) -> Tracked {
        let (medium, start, length) =
            (&track.uniform, track.span.start, track.span.end - track.span.start);
        let emitted = glow(medium, length);
        if medium.scattering.is_black() || self.rays_left(path) == 0 {
            return Tracked {
                distance: None,
                weight: transmittance(medium.extinction(), length),
                emitted,
            };
        }
        let is_open = track
            .solid
            .is_none_or(|it| !self.setup.contents.media.holds_no_light(it.record.material));
        let is_seen = is_open && path.kind != RayKind::Diffuse;
        let FreeFlight { distance, weight } =
            free_flight::sample(medium, (length, path.throughput), is_seen, random);
        let weight = if distance.is_some() { weight * medium.scattering } else { weight };
        Tracked { distance: distance.map(|distance| start + distance), weight, emitted }
    }
}
