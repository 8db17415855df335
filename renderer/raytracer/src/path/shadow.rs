//! Shadows.

use scene_core::{Color, Point, Ray, RayKind};

use super::{Candidate, Path, Shadow, Tracer, Visit};

impl Tracer<'_> {
    /// How much of a candidate's light gets to `from`, which is already off any surface.
    #[inline]
    pub(super) fn unshadowed(&self, from: Point, candidate: &Candidate, path: &Path) -> Color {
        let (direction, reach) = match candidate.shadow {
            Shadow::None => return Color::WHITE,
            Shadow::To(target) => (target - from).normalize_and_length(),
            Shadow::Endless => (candidate.direction, f32::INFINITY),
        };
        // Stopping short spares a light that lies in a wall from that wall's shadow.
        self.transmittance(&Ray::new(from, direction), reach * (1.0 - 1e-4), path)
    }

    #[inline]
    pub(super) fn transmittance(&self, ray: &Ray, reach: f32, path: &Path) -> Color {
        self.shadow_rays.update(|rays| rays + 1);
        let (contents, moment) = (self.setup.contents, self.moment.get());
        let mut passed = Color::WHITE;
        let is_blocked = match contents.materials.any_transparent {
            false => contents.world.occluded(ray, moment, reach),
            true => contents.world.occluded_by(ray, moment, reach, &mut |hit| {
                if !contents.materials.of(hit.holder).traits.is_transparent() {
                    return true;
                }
                let path = Path { kind: RayKind::Shadow, depth: path.depth + 1, ..*path };
                passed *=
                    self.transparency(&Visit::new(self, hit, -ray.direction, hit.distance), &path);
                passed.is_black()
            }),
        };
        if is_blocked { Color::BLACK } else { passed }
    }
}
