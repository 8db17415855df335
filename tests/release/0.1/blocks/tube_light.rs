//! A light that is sampled along its length.

use std::f32::consts::PI;

use scene_core::prelude::*;

/// A glowing line along X, too thin to be seen, which casts soft shadows one way.
#[derive(Configurable)]
#[block(name = "tube_light", role = Light)]
pub struct TubeLight {
    /// The colour of the light.
    #[param(default = Color::WHITE, min = 0.0)]
    color: Color,
    /// How much light the whole line gives.
    #[param(default = 100.0, min = 0.0, unit = "W")]
    power: f32,
    /// How long it is.
    #[param(default = 2.0, min = 0.0, unit = "m")]
    length: f32,
}

impl TubeLight {
    fn point_at(&self, to_world: &Transform, along: f32) -> Point {
        to_world.point(Point::new((along - 0.5) * self.length, 0.0, 0.0))
    }
}

impl Light for TubeLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        let ends = [0.0, 1.0].map(|along| self.point_at(to_world, along));
        LightExtent::area(Bounds::around(ends), self.color * self.power)
    }

    // No ray meets a line by chance, so each sample is a delta and there is no `hit`.
    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let offset = self.point_at(query.to_world(), random.x) - query.point();
        let irradiance = self.color * self.power / (4.0 * PI * offset.length_squared());
        Ok(offset
            .try_normalize()
            .map(|direction| LightSample::delta(direction, offset.length(), irradiance)))
    }
}
