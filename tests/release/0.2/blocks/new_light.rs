use std::f32::consts::PI;

use scene_core::prelude::*;

/// A bulb that is brightest down its -Z axis.
#[derive(Configurable)]
#[block(name = "new_light", version = 1, role = Light)]
pub struct NewLight {
    /// The colour of the light.
    #[param(default = Color::new(1.0, 0.85, 0.7), min = 0.0)]
    color: Color,
    /// How much light it gives.
    #[param(default = 200.0, min = 0.0, unit = "W")]
    power: f32,
}

impl Light for NewLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        LightExtent::point(to_world.point(Point::ORIGIN), self.color * self.power)
    }

    fn sample(&self, query: &LightQuery, _random: Vec2) -> ShadeResult<Option<LightSample>> {
        let offset = query.to_world().point(Point::ORIGIN) - query.point();
        let Some(direction) = offset.try_normalize() else { return Ok(None) };
        let axis = query.to_world().vector(Vec3::NEG_Z).normalize_or_zero();
        let intensity = self.color * self.power * (1.0 - direction.dot(axis)).max(0.0) / (4.0 * PI);
        let irradiance = intensity / offset.length_squared();
        Ok(Some(LightSample::delta(direction, offset.length(), irradiance)))
    }
}

scene_core::export_plugin!();

#[test]
fn passes_verification() {
    verify::verify("new_light").unwrap();
}

#[test]
fn it_is_twice_as_bright_down_its_axis() {
    let point = verify::ShadingPoint { point: Point::new(0.0, 0.0, -2.0), ..Default::default() };
    let seen = point.eval("type = 'new_light'\n color = 1\n power = 100").unwrap().irradiance;
    assert!((seen.g - 2.0 * 100.0 / (4.0 * PI * 4.0)).abs() < 1e-3, "{seen:?}");
}
