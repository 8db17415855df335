use scene_core::prelude::*;

use super::panel::Panel;
use super::softbox::Softbox;
use super::spherical_rectangle::SphericalRectangle;

/// A softbox or a window in the XY plane of its node, which shines down -Z.
#[derive(Configurable)]
#[block(name = "rectangle_light", role = Light)]
struct RectangleLight {
    /// Its size along X.
    #[param(default = 1.0, min = 1e-4, unit = "m", soft_max = 10.0)]
    width: f32,
    /// Its size along Y.
    #[param(default = 1.0, min = 1e-4, unit = "m", soft_max = 10.0)]
    height: f32,
    #[param(flatten)]
    softbox: Softbox,
}

impl RectangleLight {
    fn panel(&self, to_world: &Transform) -> Panel {
        Panel::new(to_world, Vec2::new(self.width, self.height), 1.0, self.softbox.lamp.power())
    }
}

impl Light for RectangleLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        self.softbox.extent(&self.panel(to_world))
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let (panel, from) = (self.panel(query.to_world()), query.point());
        if let Some(beam) = self.softbox.narrow_beam(&panel, from) {
            return self.hit(query, beam.sample(random));
        }
        let light = match SphericalRectangle::new(&panel, from) {
            Some(seen) => panel.light(from, seen.sample(random), Some(seen.pdf())),
            None => panel.light(from, random * 2.0 - 1.0, None),
        };
        Ok(self.softbox.shaped(query, &panel, light))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        let (panel, from) = (self.panel(query.to_world()), query.point());
        let place = panel.meet(from, direction).filter(|place| place.abs().max_element() <= 1.0);
        Ok(place.and_then(|place| {
            let pdf = (self.softbox.narrow_beam(&panel, from).map(|beam| beam.pdf()))
                .or_else(|| SphericalRectangle::new(&panel, from).map(|seen| seen.pdf()));
            self.softbox.shaped(query, &panel, panel.light(from, place, pdf))
        }))
    }

    fn casts_shadows(&self) -> bool {
        self.softbox.lamp.shadow
    }
}
