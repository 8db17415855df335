use scene_core::prelude::*;

use super::bulb::Bulb;
use super::lamp::local;

/// A light with no size that shines all round, with the intensity `color * power / 4 pi`.
#[derive(Configurable)]
#[block(name = "point_light", role = Light)]
struct PointLight {
    #[param(flatten)]
    bulb: Bulb,
}

impl Light for PointLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        self.bulb.extent(to_world, 1.0)
    }

    fn sample(&self, query: &LightQuery, _: Vec2) -> ShadeResult<Option<LightSample>> {
        Ok(self.bulb.sample(query, |leaving| self.bulb.lamp.pattern(|| local(query, leaving))))
    }

    fn casts_shadows(&self) -> bool {
        self.bulb.lamp.shadow
    }
}
