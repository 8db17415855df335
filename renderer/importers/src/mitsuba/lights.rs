//! The emitters that are not shapes.

use std::f32::consts::PI;

use scene_core::{Color, Point, Result, Transform, Vec3};

use super::context::Context;
use super::tree::Object;
use crate::first_release;
use crate::recipe::Recipe;

const EMITTERS: &str = "area (within a shape), constant, directional, envmap, point, spot";

impl Context<'_> {
    /// With `is_hidden`, the camera sees black in place of an environment.
    pub fn add_emitter(&mut self, emitter: &Object, is_hidden: bool) -> Result<()> {
        emitter.ignore(&["medium", "sampling_weight", "mis_compensation", "cache"]);
        let environment = || {
            Recipe::new("environment_light")
                .with_some("background", is_hidden.then_some(Color::BLACK))
        };
        let mut lamp = |kind| -> Result<Recipe> {
            Ok(Recipe::new(kind)
                .with_some("color", self.color(emitter, "intensity")?)
                .with("power", 4.0 * PI))
        };
        let light = match emitter.kind.as_str() {
            "point" => lamp("point_light")?
                .with("position", Point::from(emitter.vector("position")?.unwrap_or_default())),
            "spot" => {
                let outer = emitter.number("cutoff_angle")?.unwrap_or(20.0);
                lamp("spot_light")?
                    .with("direction", Vec3::Z)
                    .with("outer_angle", outer)
                    .with("inner_angle", emitter.number("beam_width")?.unwrap_or(0.75 * outer))
                    .with("falloff", "linear")
            }
            "directional" => Recipe::new("sun_light")
                .with("direction", emitter.vector("direction")?.unwrap_or(Vec3::Z))
                .with_some("color", self.color(emitter, "irradiance")?)
                .with("irradiance", 1.0),
            "constant" => environment().with_some("color", self.color(emitter, "radiance")?),
            "envmap" => {
                let is_centered = (!first_release::is_imitated()).then_some(true);
                let panorama = Recipe::panorama(emitter.file(self.folders)?);
                environment()
                    .with("color", panorama.with_some("centered_rows", is_centered))
                    .with_some("intensity", emitter.number("scale")?)
                    .with("rotation", 180.0)
            }
            _ => return Err(emitter.unsupported(EMITTERS)),
        };
        let (light, to_world) = (self.fitted(emitter, light)?, emitter.transform("to_world")?);
        let placed = match to_world == Transform::IDENTITY {
            true => light,
            false => Recipe::node(to_world).with("object", light).at(emitter.place.clone()),
        };
        self.builder.add(emitter.id.as_deref().unwrap_or(&emitter.kind), placed).map(drop)
    }
}
