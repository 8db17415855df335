//! Neutral light: a grey room that is brighter overhead, and a soft lamp above the camera's left.

use scene_core::{Result, Transform, Vec3};

use crate::builder::Builder;
use crate::recipe::{Ingredient, Recipe};

/// Radiance from the floor up to the ceiling. The step at the horizon gives metal something to show.
const ROOM: [(f32, f32); 5] = [(0.0, 0.2), (0.47, 0.28), (0.53, 0.55), (0.75, 0.7), (1.0, 0.9)];
const BACKDROP: f32 = 0.18;

pub(super) fn add_lights(builder: &mut Builder, eye: &Transform) -> Result<()> {
    let height = Recipe::new("channel")
        .with("input", Recipe::new("coordinates").with("kind", "uv"))
        .with("channel", "green");
    let room = Recipe::new("ramp")
        .with("input", height)
        .with("positions", ROOM.map(|(height, _)| height))
        .with("colors", Ingredient::list(ROOM.map(|(_, radiance)| radiance)));
    builder.add(
        "studio",
        Recipe::new("environment_light").with("color", room).with("background", BACKDROP),
    )?;

    let travel = eye.vector(Vec3::new(0.6, -0.6, -0.75)).normalize_or(Vec3::NEG_Y);
    let key = Recipe::new("sun_light")
        .with("direction", travel)
        .with("irradiance", 1.6)
        .with("angle", 25.0);
    builder.add("studio_key", key).map(drop)
}
