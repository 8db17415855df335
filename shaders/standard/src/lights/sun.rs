use scene_core::prelude::*;

use super::cone::Cone;
use super::lamp::check_direction;
use super::temperature::Temperature;

/// A light so far away that it is the same everywhere.
#[derive(Configurable)]
#[block(name = "sun_light", role = Light, init = Self::prepare)]
struct SunLight {
    /// The way that the light travels.
    #[param(default = Vec3::NEG_Z)]
    direction: Vec3,
    /// The colour of the light.
    #[param(default = 1.0, min = 0.0, soft_max = 1.0, group = "Light")]
    color: Color,
    #[param(flatten)]
    temperature: Temperature,
    /// Multiplies `color` to give the irradiance on a surface that faces it.
    #[param(default = 3.0, min = 0.0, unit = "W/m^2", soft_max = 10.0, group = "Light")]
    irradiance: f32,
    /// How wide it looks, which softens shadows. The real sun is 0.53.
    #[param(min = 0.0, max = 180.0, unit = "degrees", soft_max = 30.0)]
    angle: f32,
    /// Whether things in the way stop its light.
    #[param(default = true, group = "Light", label = "Casts shadows")]
    shadow: bool,
    #[param(skip)]
    cone: Cone,
}

impl SunLight {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        self.cone = Cone::across(-self.direction, self.angle);
        check_direction(self.direction)
    }

    fn light(&self) -> Color {
        self.color * self.temperature.tint() * self.irradiance
    }

    /// A direction could not tell a narrower disc from a point.
    fn has_disc(&self) -> bool {
        self.angle >= 0.01
    }

    fn cone(&self, to_world: &Transform) -> Cone {
        Cone { axis: to_world.vector(self.cone.axis).normalize_or(Vec3::Z), ..self.cone }
    }

    fn disc_towards(&self, direction: Vec3) -> LightSample {
        let radiance = self.light() / self.cone.projected_area();
        LightSample::new(direction, f32::INFINITY, radiance, self.cone.pdf())
    }
}

impl Light for SunLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        let travel = -self.cone(to_world).axis;
        let extent = LightExtent::distant(travel, self.light());
        extent.with_cone(travel, (0.5 * self.angle).to_radians(), 0.0)
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let cone = self.cone(query.to_world());
        Ok(Some(if self.has_disc() {
            self.disc_towards(cone.sample(random))
        } else {
            LightSample::delta(cone.axis, f32::INFINITY, self.light())
        }))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        let is_met = self.has_disc() && self.cone(query.to_world()).contains(direction);
        Ok(is_met.then(|| self.disc_towards(direction)))
    }

    fn casts_shadows(&self) -> bool {
        self.shadow
    }
}
