use std::f32::consts::PI;

use scene_core::prelude::*;

use super::cone::Cone;
use super::lamp::{Lamp, local};

/// A ball that shines outwards. From afar it is as bright as a point light of the same power.
#[derive(Configurable)]
#[block(name = "sphere_light", role = Light)]
struct SphereLight {
    /// Where its centre is.
    position: Point,
    /// Its radius, which softens shadows.
    #[param(default = 0.1, min = 1e-4, unit = "m", soft_max = 2.0)]
    radius: f32,
    #[param(flatten)]
    lamp: Lamp,
}

impl SphereLight {
    /// The centre and radius in the world. It stays round under an uneven scale.
    fn placed(&self, to_world: &Transform) -> (Point, f32) {
        let scale = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| to_world.vector(axis).length_squared());
        (to_world.point(self.position), self.radius * Vec3::from(scale).max_element().sqrt())
    }

    /// The light in the direction that `choose` picks from the cone that the ball fills.
    fn seen(
        &self,
        query: &LightQuery,
        choose: impl FnOnce(&Cone) -> Option<Vec3>,
    ) -> Option<LightSample> {
        let (centre, radius) = self.placed(query.to_world());
        let offset = centre - query.point();
        let sin2 = radius * radius / offset.length_squared();
        if !(1e-20..1.0).contains(&sin2) {
            return None;
        }
        let cone =
            Cone { axis: offset.normalize(), one_minus_cos: sin2 / (1.0 + (1.0 - sin2).sqrt()) };
        let direction = choose(&cone)?;
        let depth = (radius * radius - offset.cross(direction).length_squared()).max(0.0).sqrt();
        let pattern = self.lamp.pattern(|| local(query, -direction));
        let radiance = self.lamp.power() * pattern / (2.0 * PI * radius).powi(2);
        Some(LightSample::new(
            direction,
            (offset.dot(direction) - depth).max(0.0),
            radiance,
            cone.pdf(),
        ))
    }
}

impl Light for SphereLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        let (centre, radius) = self.placed(to_world);
        let corners = [centre - Vec3::splat(radius), centre + Vec3::splat(radius)];
        LightExtent::area(Bounds::around(corners), self.lamp.power())
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        Ok(self.seen(query, |cone| Some(cone.sample(random))))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        Ok(self.seen(query, |cone| cone.contains(direction).then_some(direction)))
    }

    fn casts_shadows(&self) -> bool {
        self.lamp.shadow
    }
}
