use std::f32::consts::FRAC_PI_4;

use scene_core::prelude::*;

use super::panel::Panel;
use super::softbox::Softbox;
use crate::numeric::sample_disc;

/// A round light in the XY plane of its node, which shines down -Z.
#[derive(Configurable)]
#[block(name = "disc_light", role = Light)]
struct DiscLight {
    /// Its radius.
    #[param(default = 0.5, min = 1e-4, unit = "m", soft_max = 5.0)]
    radius: f32,
    #[param(flatten)]
    softbox: Softbox,
}

impl DiscLight {
    fn panel(&self, to_world: &Transform) -> Panel {
        Panel::new(to_world, Vec2::splat(2.0 * self.radius), FRAC_PI_4, self.softbox.lamp.power())
    }
}

impl Light for DiscLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        self.softbox.extent(&self.panel(to_world))
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let (panel, from) = (self.panel(query.to_world()), query.point());
        if let Some(beam) = self.softbox.narrow_beam(&panel, from) {
            return self.hit(query, beam.sample(random));
        }
        Ok(self.softbox.shaped(query, &panel, panel.light(from, sample_disc(random), None)))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        let (panel, from) = (self.panel(query.to_world()), query.point());
        let place = panel.meet(from, direction).filter(|place| place.length_squared() <= 1.0);
        Ok(place.and_then(|place| {
            let pdf = self.softbox.narrow_beam(&panel, from).map(|beam| beam.pdf());
            self.softbox.shaped(query, &panel, panel.light(from, place, pdf))
        }))
    }

    fn casts_shadows(&self) -> bool {
        self.softbox.lamp.shadow
    }
}
