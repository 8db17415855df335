//! Lights of real-world strength, which would wash a picture out.
//!
//! glTF has no exposure, and exporters differ by a factor of 683 in what they write for one lamp.

use std::f32::consts::PI;

use scene_core::view::RenderView;
use scene_core::{Result, Scene};

use crate::lights;
use crate::report::Report;

/// Under this many lux even black paint shows as white.
const GLARING: f32 = 200.0;
/// Under this many, white paint does.
const BRIGHT: f32 = 4.0;

/// If any light glares at the middle of the model, dims them all by the same whole number of stops.
pub(super) fn dim_if_glaring(scene: &mut Scene, report: &mut Report) -> Result<()> {
    let view = RenderView::new(&scene.snapshot()?, 0.0)?;
    let bounds = view.bounds();
    if bounds.is_empty() {
        return Ok(());
    }
    let strength = |scene: &Scene, light| -> Result<_> {
        let is_sun = scene.block(light)?.factory().name() == "sun_light";
        let param = if is_sun { "irradiance" } else { "power" };
        Ok((is_sun, param, scene.get(light, param)?.as_number().unwrap_or_default() as f32))
    };
    let mut most = 0f32;
    for light in view.lights() {
        let (is_sun, _, given) = strength(scene, light.source().id())?;
        let distance = light.transform().translation().distance(bounds.center().to_vec());
        // A lamp within the model lights what is round it.
        let distance = distance.max(bounds.size().length() / 8.0);
        most = most.max(if is_sun { given } else { given / (4.0 * PI * distance * distance) });
    }
    if !(GLARING..f32::INFINITY).contains(&most) {
        return Ok(());
    }
    let stops = (most / BRIGHT).log2().ceil();
    for light in lights::all(scene) {
        let (_, param, given) = strength(scene, light)?;
        scene.set(light, param, given / stops.exp2())?;
    }
    report.warn(format!("its lights give {most:.0} lux, and are dimmed by {stops} stops"), || None);
    Ok(())
}
