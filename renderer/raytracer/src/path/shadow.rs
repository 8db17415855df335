//! Shadows.

use scene_core::{Color, Point, Ray, RayKind};

use super::{Candidate, Path, Shadow, Tracer, Visit};
use crate::world::{Probe, rounding_along};

impl Candidate {
    /// The shadow ray from a point that is already off any surface.
    #[inline(always)]
    pub fn probe(&self, from: Point, path: &Path) -> Probe {
        let (direction, reach) = match self.shadow {
            Shadow::None => (self.direction, 0.0),
            Shadow::To(target) => (target - from).normalize_and_length(),
            Shadow::Endless => (self.direction, f32::INFINITY),
        };
        Probe::new(Ray::new(from, direction), path.moment, reach)
    }
}

impl Tracer<'_> {
    /// How much light gets along a shadow ray. A surface in which the ray ends takes none, so a
    /// lamp may lie in its ceiling, but one that is any more than rounding before the end does.
    #[inline(always)]
    pub(super) fn transmittance(&self, probe: &Probe, path: &Path) -> Color {
        self.shadow_rays.update(|rays| rays + 1);
        let [head_on, grazing] = match probe.reach < f32::INFINITY {
            true => rounding_along(&probe.ray, probe.reach),
            false => [0.0; 2],
        };
        let (shortened, sure_until) =
            (Probe { reach: probe.reach - head_on, ..*probe }, probe.reach - grazing);
        if !self.setup.contents.materials.any_transparent {
            match self.setup.contents.world.occluder(&shortened) {
                None => return Color::WHITE,
                Some(distance) if distance < sure_until => return Color::BLACK,
                Some(_) => {}
            }
        }
        self.filtered(&shortened, sure_until, path)
    }

    /// Looks at each surface that is transparent, or so near the end that the end may lie in it.
    fn filtered(&self, probe: &Probe, sure_until: f32, path: &Path) -> Color {
        let (contents, mut passed) = (self.setup.contents, Color::WHITE);
        let is_blocked = contents.world.occluded_by(probe, &mut |hit| {
            let is_sure = hit.distance < sure_until;
            if is_sure && !contents.materials.of(hit.holder).traits.is_transparent() {
                return true;
            }
            let path = Path { kind: RayKind::Shadow, depth: path.depth + 1, ..*path };
            let visit = Visit::along(self, &probe.ray, hit, &path);
            if is_sure || visit.far_side(&probe.ray) < probe.reach {
                passed *= self.transparency(&visit, &path);
            }
            passed.is_black()
        });
        if is_blocked { Color::BLACK } else { passed }
    }
}
