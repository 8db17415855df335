use std::f32::consts::FRAC_PI_4;

use scene_core::prelude::*;

use super::lamp::Lamp;
use super::panel::Panel;
use crate::numeric::disc;

/// A round light in the XY plane of its node, which shines down -Z.
#[derive(Configurable)]
#[block(name = "disc_light", role = Light)]
struct DiscLight {
    /// Its radius.
    #[param(default = 0.5, min = 1e-4, unit = "m", soft_max = 5.0)]
    radius: f32,
    #[param(flatten)]
    lamp: Lamp,
}

impl DiscLight {
    fn panel(&self, to_world: &Transform) -> Panel {
        Panel::new(to_world, Vec2::splat(2.0 * self.radius), FRAC_PI_4, self.lamp.power())
    }
}

impl Light for DiscLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        self.panel(to_world).extent()
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        Ok(self.panel(query.to_world()).light(query.point(), disc(random), None))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        let panel = self.panel(query.to_world());
        let place =
            panel.meet(query.point(), direction).filter(|place| place.length_squared() <= 1.0);
        Ok(place.and_then(|place| panel.light(query.point(), place, None)))
    }

    fn casts_shadows(&self) -> bool {
        self.lamp.shadow
    }
}
