//! The point source that `point_light` and `spot_light` share.

use std::f32::consts::PI;

use scene_core::prelude::*;

use super::lamp::Lamp;

/// A light with no size.
#[derive(Configurable)]
pub struct Bulb {
    /// Where it is.
    #[param(alias = "from")]
    position: Point,
    #[param(flatten)]
    pub lamp: Lamp,
    /// If given, the light fades to nothing at this distance, which no real light does.
    #[param(min = 1e-6, unit = "m", soft_max = 100.0, group = "Light")]
    range: Option<f32>,
}

impl Bulb {
    pub fn extent(&self, to_world: &Transform, share: f32) -> LightExtent {
        LightExtent::point(to_world.point(self.position), self.lamp.power() * share)
    }

    /// `pattern` scales the light that leaves along a unit vector.
    #[inline]
    pub fn sample(
        &self,
        query: &LightQuery,
        pattern: impl FnOnce(Vec3) -> f32,
    ) -> Option<LightSample> {
        let offset = query.to_world().point(self.position) - query.point();
        let squared = offset.length_squared();
        if squared < 1e-20 {
            return None;
        }
        let distance = squared.sqrt();
        let direction = offset / distance;
        let window = self.range.map_or(1.0, |range| (1.0 - (distance / range).powi(4)).max(0.0));
        let share = window * pattern(-direction) / (4.0 * PI * squared);
        (share > 0.0).then(|| LightSample::delta(direction, distance, self.lamp.power() * share))
    }
}
