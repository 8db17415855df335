//! The light of small lamps in haze, by Kulla and Fajardo's equiangular sampling (2012).
//!
//! A ray takes it along its whole span, whether it scatters there or not, and only within a spot's
//! beam. A point where it does scatter then leaves those lamps out.

use scene_core::{Coefficients, Color, Ray, RayKind, Vec3};

use super::context::Context;
use super::free_flight::transmittance;
use super::history::{LampSet, LobeShares};
use super::path::{PathState, fork};
use super::result::Recorder;
use crate::lights::{LampBounds, LightSampleContext};
use crate::media::Phase;
use crate::sampling::BELOW_ONE;

/// As many as the light tree has groups.
const MOST_LAMPS: usize = 16;
/// Further than so many mean free paths, the medium matters more than the lamp's distance does.
const REACH: f32 = 3.0;
/// The samples of a ray that the camera sees. Others take one.
const SEEN_SAMPLES: u32 = 4;
/// What one costs beside a ray that is followed and shaded.
const SAMPLE_COST: f32 = 0.8;
/// Taken off the cosine of a spot's beam, so that rounding cannot cut off its edge.
const BEAM_MARGIN: f32 = 2e-3;

/// A lamp as seen from a ray.
#[derive(Clone, Copy, Default)]
struct Approach {
    /// The distance along the ray at which it is nearest, and how near that is.
    along: f32,
    gap: f32,
    /// Angles at the lamp, from that nearest point: to the start of the lit span, and across the
    /// span.
    start: f32,
    sweep: f32,
    /// A guess at the light.
    weight: f32,
}

impl Approach {
    /// `None` if the lamp is too far or too large for this to pay.
    #[inline]
    fn new(lamp: &LampBounds, ray: &Ray, length: f32, rate: f32) -> Option<Self> {
        let offset = ray.origin - lamp.center;
        let along = -offset.dot(ray.direction);
        let (aside, nearest) = (offset + ray.direction * along, along.clamp(0.0, length));
        let gap = aside.length().max(0.5 * lamp.radius).max(1e-6 * offset.length());
        let distance = (gap * gap + (along - nearest).powi(2)).sqrt();
        if distance.max(nearest) * rate > REACH
            || lamp.radius * rate > 0.1
            || distance > 20.0 * length
        {
            return None;
        }
        let (mut start, mut end) = ((-along / gap).atan(), ((length - along) / gap).atan());
        if !(1e-5..).contains(&(end - start)) {
            return None;
        }
        if let Some((axis, cosine)) = lamp.beam {
            let (out, on) = (axis.dot(aside) / gap, axis.dot(ray.direction));
            let (middle, half) = (
                on.atan2(out),
                ((cosine - BEAM_MARGIN) / (out * out + on * on).sqrt()).min(1.0).acos(),
            );
            (start, end) = (start.max(middle - half), end.min(middle + half));
        }
        let sweep = (end - start).max(0.0);
        let weight =
            lamp.intensity * sweep / (gap * (1.0 + 0.5 * rate * (nearest + distance)).powi(2));
        weight.is_finite().then_some(Self { along, gap, start, sweep, weight })
    }
}

impl Context<'_> {
    /// Whether a holder is one of some lamps.
    #[inline(always)]
    pub(super) fn is_among(&self, lamps: LampSet, holder: u32) -> bool {
        let is_it =
            |lamp: &LampBounds| lamps.0 >> lamp.group & 1 != 0 && lamp.holder == Some(holder);
        lamps.0 != 0 && self.setup.contents.lights.tree.lamps().any(is_it)
    }

    /// Adds the light that one homogeneous medium, that of `holder`, scatters back along a `ray` of some
    /// `length`. It gives that before the throughput, and the lamps that it is from.
    pub(super) fn add_lamps_along(
        &self,
        (ray, length): (&Ray, f32),
        (holder, medium, phase): (u32, &Coefficients, Phase),
        (path, faces_passed): (&PathState, u32),
        out: &mut Recorder,
    ) -> (Color, LampSet) {
        let (mut approaches, mut lamps) = ([Approach::default(); MOST_LAMPS], LampSet::default());
        let (rate, mut total, mut found) = (medium.extinction().average(), 0.0, Color::BLACK);
        for lamp in self.setup.contents.lights.tree.lamps().filter(|lamp| lamp.holder.is_some()) {
            if let Some(approach) = Approach::new(lamp, ray, length, rate) {
                (approaches[lamp.group], total) = (approach, total + approach.weight);
                lamps.0 |= 1 << lamp.group;
            }
        }
        let count = if path.kind == RayKind::Diffuse { 1 } else { SEEN_SAMPLES };
        let sampler = path.sampler.fork(fork::LAMPS).fork(faces_passed);
        for stratum in (0..count).filter(|_| total > 0.0) {
            let mut left = (stratum as f32 + sampler.number()) / count as f32 * total;
            let group = approaches.iter().position(|approach| {
                left -= approach.weight;
                left < 0.0
            });
            let Some(group) = group else { continue };
            let Approach { along, gap, start, sweep, weight } = approaches[group];
            let slope = (start + (1.0 + left / weight).min(BELOW_ONE) * sweep).tan();
            let distance = (along + gap * slope).clamp(0.0, length);
            let from = LightSampleContext { point: ray.at(distance), normal: Vec3::ZERO };
            let Some((_, sample)) =
                self.sample_group(group, &from, 0.0, sampler.fork(stratum).pair(), path)
            else {
                continue;
            };
            let mut shares = LobeShares::VOLUME;
            let admitted = self.admitted(path, [holder, sample.holder], false, &mut shares);
            let pdf =
                count as f32 * sample.pdf * weight / (total * sweep * gap * (1.0 + slope * slope));
            let scattered =
                medium.scattering * transmittance(medium.extinction(), distance) * admitted;
            let light = scattered
                * sample.radiance
                * (phase.eval(ray.direction.dot(sample.direction)) / pdf);
            let light = light * self.unshadowed(&sample, from.point, path);
            self.step_cost.update(|step_cost| step_cost + SAMPLE_COST);
            self.log(|journal| journal.light("a lamp in the medium", path.throughput * light));
            let first = if path.depth == 0 { shares } else { path.history.first };
            out.add(
                path.depth + 1,
                path.throughput * light,
                (self.material(sample.holder).lighting.group, first),
            );
            found += light;
        }
        (found, lamps)
    }
}
