//! Shadow rays.

use scene_core::{Color, Point, Ray, RayKind, Vec3};

use super::context::Context;
use super::path::PathState;
use crate::lighting::{LightingRecord, ray};
use crate::world::{Occluder, RaySegment, rounding_along};

/// How far a shadow ray must go.
#[derive(Clone, Copy)]
pub(super) enum ShadowEnd {
    /// The light casts no shadows.
    None,
    At(Point),
    Infinity,
}

/// A surface in which a shadow ray ends takes no light, so a lamp may lie in its ceiling. One that
/// is any more than rounding before the end does.
#[derive(Clone, Copy)]
pub(super) struct ShadowRay {
    pub segment: RaySegment,
    /// What the ray meets before this is surely not the surface in which it ends.
    pub sure_until: f32,
    /// The bit of the set of nodes that cast shadows on it, or 0 if all do.
    pub shadow_set: u64,
}

impl ShadowRay {
    #[inline(always)]
    pub fn new(segment: RaySegment) -> Self {
        let [head_on, grazing] = match segment.reach < f32::INFINITY {
            true => rounding_along(&segment.ray, segment.reach),
            false => [0.0; 2],
        };
        Self {
            segment: RaySegment { reach: segment.reach - head_on, ..segment },
            sure_until: segment.reach - grazing,
            shadow_set: 0,
        }
    }

    /// Stopped only by what is linked to this `light`.
    #[inline(always)]
    pub fn linked_to(self, light: &LightingRecord) -> Self {
        Self { shadow_set: light.shadow_set, ..self }
    }

    /// From a point that is already off any surface, to a light that lies in `direction`.
    #[inline(always)]
    pub fn towards(from: Point, direction: Vec3, end: ShadowEnd, time: f32) -> Self {
        let (direction, reach) = match end {
            ShadowEnd::None => (direction, 0.0),
            ShadowEnd::At(target) => (target - from).normalize_and_length(),
            ShadowEnd::Infinity => (direction, f32::INFINITY),
        };
        Self::new(RaySegment::new(Ray::new(from, direction), time, reach))
    }
}

impl Context<'_> {
    /// How much light gets along a shadow ray.
    pub(super) fn transmittance(&self, shadow: &ShadowRay, path: &PathState) -> Color {
        self.shadow_rays.update(|rays| rays + 1);
        let occluder = self.world().occluder(&shadow.segment);
        self.meet_for_catcher(occluder.is_some());
        match occluder {
            None => Color::WHITE,
            Some(it) if self.surely_blocks(it, shadow.sure_until, path.history.ray) => Color::BLACK,
            Some(_) => self.filtered_transmittance(shadow, path),
        }
    }

    /// Whether a holder stops every shadow ray of a path whose ray has this type.
    #[inline(always)]
    pub(super) fn stops_all_light(&self, holder: u32, ray: u8) -> bool {
        let material = self.material(holder);
        material.stops_all_light & !material.lighting.is_hidden_from(ray & ray::UNSHADOWED)
    }

    #[inline(always)]
    pub(super) fn surely_blocks(&self, occluder: Occluder, sure_until: f32, ray: u8) -> bool {
        (occluder.distance < sure_until) & self.stops_all_light(occluder.holder, ray)
    }

    /// Looks at each surface that may let light through, or is so near the end that the end may lie in it.
    #[inline(never)]
    pub(super) fn filtered_transmittance(&self, shadow: &ShadowRay, path: &PathState) -> Color {
        let (segment, mut passed) = (&shadow.segment, Color::WHITE);
        let path = PathState { kind: RayKind::Shadow, depth: path.depth + 1, ..*path };
        let is_blocked = self.world().occluded_by(segment, &mut |hit| {
            let (occluder, lighting) = (
                Occluder { distance: hit.distance, holder: hit.holder },
                &self.material(hit.holder).lighting,
            );
            if self.surely_blocks(occluder, shadow.sure_until, path.history.ray) {
                return true;
            }
            if lighting.is_hidden_from(path.history.as_type(ray::SHADOW))
                || lighting.unlinked & shadow.shadow_set != 0
            {
                return false;
            }
            let interaction = self.interaction_along(&segment.ray, hit, &path);
            if hit.distance < shadow.sure_until
                || interaction.far_side(&segment.ray) < segment.reach
            {
                passed *= self.transparency(&interaction, &path);
            }
            passed.is_black()
        });
        if is_blocked { Color::BLACK } else { passed }
    }
}
