//! The lights of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_4, PI};

use scene_core::{Color, Result};

use super::schema::Light;
use crate::recipe::Recipe;
use crate::report::{malformed, quoted};

/// One nit is a radiance of one, as it is for an emissive material.
pub(super) fn recipe(light: &Light) -> Result<Recipe> {
    let intensity = light.intensity.unwrap_or(1.0);
    let lamp = |kind| {
        Recipe::new(kind)
            .with("power", 4.0 * PI * intensity)
            .with_some("range", light.range.filter(|&far| far >= 1e-6))
    };
    let recipe = match light.kind.as_str() {
        "directional" => Recipe::new("sun_light").with("irradiance", intensity),
        "point" => lamp("point_light"),
        "spot" => {
            let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
            let inner = light.spot.inner_cone_angle.unwrap_or(0.0).min(outer);
            lamp("spot_light")
                .with("inner_angle", inner.to_degrees())
                .with("outer_angle", outer.to_degrees())
        }
        other => return Err(malformed(format!("{} is not a type of light", quoted(other)))),
    };
    Ok(recipe.with_some("color", light.color.map(Color::from)))
}
