//! How a path shares caustics with the photons.
//!
//! A path's *receiver* is its last vertex that did not bounce sharply or, failing that, its first that
//! is no delta. Light that comes to the receiver by sharp bounces can be found in two ways: by the path
//! going on to the light, and by merging there with a photon. The power heuristic weighs the two.

use scene_core::{Color, Vec3};

use super::context::Context;
use super::history::LobeShares;
use super::path::{CameraSample, Caustic, PathState, fork};
use crate::lighting::ray;
use crate::photons::{Cell, Photon, Photons, Reception, Strand, photon_weight};
use crate::world::Place;

/// A receiver merges with at most so many photons of its cell, if it is its path's first and if not.
const MOST_MERGED: [usize; 2] = [16, 4];
/// A photon that lies on a face which is turned further than this cosine is on another surface.
const LEAST_ALIGNMENT: f32 = 0.5;
/// A photon that grazes the face more than this counts as if it did not, or it might count for any amount.
const LEAST_COSINE: f32 = 0.02;

/// Error at a path's first receiver counts so many times, since it shows as a blotch over several
/// pixels.
const FIRST_RECEIVER_ERROR: f32 = 6.0;

impl PathState<'_> {
    /// The MIS terms of its vertex as a receiver, whose cell has this effective `area`, and whose
    /// lobes have this `value` and `pdf` in a direction with this `cosine`.
    pub(super) fn reception(&self, area: f32, value: Color, pdf: f32, cosine: f32) -> Reception {
        let exposure = (self.throughput * value).average() / pdf * self.camera.exposure;
        Reception { area: area * cosine.abs() / pdf.max(1e-6), exposure }
    }
}

/// Scales a cell's area for MIS. It is less at a later receiver, which merges only by chance, and
/// at a first one whose pixel has several paths, which all meet the same photons.
#[inline(always)]
pub(super) fn area_share(photons: &Photons, is_first: bool, camera: &CameraSample) -> f32 {
    if is_first { camera.sharing.recip() } else { photons.later_chance }
}

/// Scales a cell's area on curves, so that paths keep all the light that they can find there.
pub(super) const CURVES_AREA_SHARE: f32 = 1e-12;

/// Some of the photons in a receiver's cell.
#[derive(Clone, Copy)]
pub(super) struct Nearby<'a> {
    photons: &'a [Photon],
    first: f32,
    /// How many of them each one that is taken stands for.
    stride: f32,
    /// Of the cell, times the chance that the receiver merges.
    measure: f32,
    /// Zero in a medium.
    front: Vec3,
    strand: Option<Strand>,
    rays_left: u32,
}

impl<'a> Nearby<'a> {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &'a Photon> {
        let &Self { photons, first, stride, front, strand, rays_left, .. } = self;
        let taken =
            (0..).map_while(move |step| photons.get(((first + step as f32) * stride) as usize));
        taken.filter(move |photon| {
            let alignment = front.dot(Vec3::from(photon.normal.map(f32::from)));
            u32::from(photon.bounces) < rays_left
                && match strand {
                    None => alignment >= 127.0 * LEAST_ALIGNMENT * front.length_squared(),
                    Some(strand) => strand.share_with(front, photon).is_some(),
                }
        })
    }

    /// The share of the cell's measure that one of its photons sees.
    #[inline(always)]
    fn seen_by(&self, photon: &Photon) -> f32 {
        match &self.strand {
            Some(strand) => {
                let share = strand.share_with(self.front, photon).unwrap_or(1.0);
                share * strand.outline(photon.direction).max(LEAST_COSINE)
            }
            None if photon.is_in_medium() => 1.0,
            None => self.front.dot(photon.direction).abs().max(LEAST_COSINE),
        }
    }
}

/// A photon that a receiver has scattered.
pub(super) struct Merge<'m> {
    pub photon: &'m Photon,
    pub nearby: &'m Nearby<'m>,
    /// The BSDF times the cosine, of some lobes that the path samples together.
    pub value: Color,
    /// As a ray that they sent towards the photon would have it.
    pub reception: Reception,
}

impl<'a> Context<'a> {
    /// The photons that a path merges with. A shadow catcher's unshadowed path has none.
    #[inline(always)]
    pub(super) fn photons_for(&self, path: &PathState) -> Option<&Photons<'a>> {
        self.setup.photons.as_ref().filter(|_| path.history.ray & ray::UNSHADOWED == 0)
    }

    /// Whether a bounce on this holder may be sharp, and so leave a path the receiver that it has.
    #[inline(always)]
    pub(super) fn may_keep_receiver(&self, before: &Caustic, holder: u32) -> bool {
        before.has_receiver() && self.setup.photons.is_some_and(|it| it.casters.casts(holder))
    }

    /// The caustic state of a ray after a sharp bounce that [keeps its
    /// receiver](Self::may_keep_receiver).
    pub(super) fn after_sharp_bounce(
        &self,
        before: &Caustic,
        place: &Place,
        sharpness: f32,
    ) -> Caustic {
        let stretch = |it: Photons| it.guide.stretch_at(it.casters.position(self.world(), place));
        Caustic { sharpness, stretch: self.setup.photons.map_or(0, stretch), ..*before }
    }

    /// The MIS weight, against photons, of a ray that finds an `emitter`. Its `radiance` is
    /// infinite for a delta.
    #[inline(always)]
    pub(super) fn weight_against_photons(
        &self,
        caustic: &Caustic,
        emitter: u32,
        radiance: f32,
    ) -> f32 {
        if caustic.sharpness == 0.0 { 1.0 } else { self.caustic_weight(caustic, emitter, radiance) }
    }

    #[inline(never)]
    fn caustic_weight(&self, caustic: &Caustic, emitter: u32, radiance: f32) -> f32 {
        let lights = &self.setup.contents.lights;
        let casts_shadows = lights.emitters[emitter as usize].casts_shadows();
        let group = lights.tree.group_of(emitter).filter(|_| casts_shadows);
        self.setup.photons.zip(group).map_or(1.0, |(Photons { guide, .. }, group)| {
            let entry = guide.entry(caustic.stretch, group);
            1.0 - photon_weight(
                guide.advantage(entry, radiance, caustic.sharpness).ratio(&caustic.reception),
            )
        })
    }

    /// The photons of a `cell` in which a receiver merges with some `chance`. Where there are many,
    /// evenly spaced ones stand for the others.
    #[inline(always)]
    pub(super) fn nearby(
        &self,
        photons: &'a [Photon],
        (cell, chance): (&Cell, f32),
        front: Vec3,
        path: &PathState,
    ) -> Nearby<'a> {
        let most = MOST_MERGED[usize::from(path.caustic.has_receiver())];
        let (first, stride) = match photons.len() > most {
            true => (path.sampler.fork(fork::PHOTONS).number(), photons.len() as f32 / most as f32),
            false => (0.0, 1.0),
        };
        let (measure, rays_left) = (cell.measure * chance, self.rays_left(path));
        Nearby { photons, first, stride, measure, front, strand: cell.strand, rays_left }
    }

    /// The light of a photon, before the path's throughput. It also adds to the gains that guide
    /// emission.
    #[inline(always)]
    pub(super) fn merged(
        &self,
        &Merge { photon, nearby, value, reception }: &Merge,
        path: &PathState,
    ) -> Color {
        if value.is_black() {
            return value;
        }
        let ratio = photon.advantage.ratio(&reception);
        let light = photon.power * value / (nearby.measure * nearby.seen_by(photon));
        if let Some(photons) = self.setup.photons.as_ref().filter(|it| it.guide.knows_pixels) {
            // Gains use the balance heuristic. With the power heuristic, an entry with too few
            // photons would never seem worth more.
            let worth = photons.efficiency * path.camera.exposure / (1.0 + ratio.recip());
            let error = ((path.throughput * light).average() * worth).powi(2) * nearby.stride;
            let gains = &mut self.gains.borrow_mut();
            if !path.caustic.has_receiver() {
                gains.add(photon.entry, (error, FIRST_RECEIVER_ERROR * path.camera.sharing), ratio);
            } else {
                gains.add(photon.entry, (error, 1.0), ratio);
                gains.add_later(0, error * nearby.photons.len() as f32);
            }
        }
        light * (nearby.stride * photon_weight(ratio))
    }

    /// The light group of a photon, and the lobes that its light is first scattered by.
    #[inline(always)]
    pub(super) fn photon_origin(
        &self,
        photon: &Photon,
        path: &PathState,
        shares: LobeShares,
    ) -> (u8, LobeShares) {
        let first = if path.depth == 0 { shares } else { path.history.first };
        (self.material(photon.emitter).lighting.group, first)
    }
}
