//! Shadow rays.

use std::ops::Range;

use scene_core::glam::DVec3;
use scene_core::{Color, Point, Ray, RayKind, Vec3};

use super::context::Context;
use super::path::PathState;
use super::track::Among;
use crate::lighting::{LightingRecord, ray};
use crate::world::{Hit, Occluder, RaySegment, rounding_along};

/// How far a shadow ray must go.
#[derive(Clone, Copy)]
pub(super) enum ShadowEnd {
    /// The light casts no shadows.
    None,
    At(Point),
    Infinity,
}

/// The surface in which a shadow ray ends does not block it, so a lamp may lie in its ceiling. Any
/// surface that is more than rounding before the end does.
#[derive(Clone, Copy)]
pub(super) struct ShadowRay {
    pub segment: RaySegment,
    /// What the ray meets before this is surely not the surface in which it ends.
    pub sure_until: f32,
    /// The bit of the set of nodes that cast shadows on it, or 0 if all do.
    pub shadow_set: u64,
    /// The media before this distance are already in the path's throughput.
    pub media_from: f32,
    /// The type of ray whose visibility flags it obeys, or zero for those of a shadow ray.
    pub seen_as: u8,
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
            media_from: 0.0,
            seen_as: 0,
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
        self.transmittance_past(shadow, occluder, path)
    }

    /// The same, given some `occluder` along the ray if there is any.
    #[inline(always)]
    pub(super) fn transmittance_past(
        &self,
        shadow: &ShadowRay,
        occluder: Option<Occluder>,
        path: &PathState,
    ) -> Color {
        match occluder {
            _ if self.setup.has_bodies => self.transmittance_among_bodies(shadow, occluder, path),
            None => Color::WHITE,
            Some(it) if self.ends(shadow, it, path) => Color::BLACK,
            Some(_) => self.filtered_transmittance(shadow, path),
        }
    }

    /// Whether an `occluder` surely leaves none of the light.
    #[inline(always)]
    fn ends(&self, shadow: &ShadowRay, occluder: Occluder, path: &PathState) -> bool {
        self.surely_blocks(occluder, shadow.sure_until, path.history.ray)
            & !self.material(occluder.holder).lighting.is_hidden_from(shadow.seen_as)
    }

    /// As [`Self::transmittance_past`], where there are bodies.
    #[inline(never)]
    pub(super) fn transmittance_among_bodies(
        &self,
        shadow: &ShadowRay,
        occluder: Option<Occluder>,
        path: &PathState,
    ) -> Color {
        let (RaySegment { ray, reach, .. }, mut inside) = (&shadow.segment, path.history.inside);
        let kind = path.history.as_type(ray::SHADOW);
        let dimmed = |inside, span: Range<f32>| match self.may_be_in_medium(inside) {
            true => self.medium_transmittance(
                (inside, kind, Among::All),
                ray,
                span.start.max(shadow.media_from)..span.end,
                path,
            ),
            false => Color::WHITE,
        };
        let Some(occluder) = occluder else { return dimmed(inside, 0.0..*reach) };
        // Glass stops a shadow ray unless its face is false, which it can be only within other glass.
        let top = self.top_solid(inside).and_then(|body| body.solid);
        let may_be_false = |holder| {
            let material = self.material(holder);
            top.is_some()
                && material.body.is_some()
                && material.traits.refracts()
                && self.stops_all_light(holder, path.history.ray)
        };
        if self.ends(shadow, occluder, path) && !may_be_false(occluder.holder) {
            return Color::BLACK;
        }
        self.with_passing_bodies(|crossings| {
            let mut passed = self.past_surfaces(shadow, path, |hit| {
                let material = self.material(hit.holder);
                crossings.extend(material.body.map(|_| *hit));
                material.is_boundary || may_be_false(hit.holder)
            });
            crossings.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
            let mut from = 0.0;
            for hit in crossings.iter() {
                if passed.is_black() {
                    return passed;
                }
                let (is_front, is_glass) =
                    (self.is_front(ray, hit, path.time()), may_be_false(hit.holder));
                let beyond = self.crossed(inside, hit.holder, is_front, top.filter(|_| is_glass));
                let is_false = |own| self.is_false_face(own, [inside, beyond], is_front);
                if is_glass
                    && hit.distance < shadow.sure_until
                    && !self.material(hit.holder).body.is_some_and(is_false)
                {
                    return Color::BLACK;
                }
                passed *= dimmed(inside, from..hit.distance);
                (inside, from) = (beyond, hit.distance);
            }
            if passed.is_black() { passed } else { passed * dimmed(inside, from..*reach) }
        })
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
        self.past_surfaces(shadow, path, |_| false)
    }

    /// The same, skipping the hits for which `is_handled` is true.
    #[inline(always)]
    fn past_surfaces(
        &self,
        shadow: &ShadowRay,
        path: &PathState,
        mut is_handled: impl FnMut(&Hit) -> bool,
    ) -> Color {
        // In doubles, so that the order of the hits does not show in the result.
        let (segment, mut passed) = (&shadow.segment, DVec3::ONE);
        let path = PathState { kind: RayKind::Shadow, depth: path.depth + 1, ..*path };
        let kind = if shadow.seen_as == 0 { ray::SHADOW } else { shadow.seen_as };
        let is_blocked = self.world().occluded_by(segment, &mut |hit| {
            if is_handled(hit) {
                return false;
            }
            let (occluder, lighting) = (
                Occluder { distance: hit.distance, holder: hit.holder },
                &self.material(hit.holder).lighting,
            );
            if self.ends(shadow, occluder, &path) {
                return true;
            }
            if lighting.is_hidden_from(path.history.as_type(kind))
                || lighting.unlinked & shadow.shadow_set != 0
            {
                return false;
            }
            let interaction = self.interaction_along(&segment.ray, hit, &path);
            if hit.distance < shadow.sure_until
                || interaction.far_side(&segment.ray) < segment.reach
            {
                passed *= Vec3::from(self.transparency(&interaction, &path).to_array()).as_dvec3();
            }
            passed.max_element() <= 0.0
        });
        if is_blocked { Color::BLACK } else { passed.as_vec3().to_array().into() }
    }
}
