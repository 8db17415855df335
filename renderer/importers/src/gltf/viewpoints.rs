//! Cameras and punctual lights.

use std::f32::consts::{FRAC_PI_4, PI};

use scene_core::{Color, Result};

use super::schema::{Camera, Light};
use crate::recipe::Recipe;
use crate::report::{malformed, quoted};

pub(super) fn camera(camera: &Camera) -> Result<Recipe> {
    let (recipe, near) = match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) => {
            (Recipe::new("perspective_camera").with("fov", lens.yfov.to_degrees()), lens.znear)
        }
        (_, Some(view)) => {
            (Recipe::new("orthographic_camera").with("size", 2.0 * view.ymag.abs()), view.znear)
        }
        _ => return Err(malformed("it has neither `perspective` nor `orthographic`")),
    };
    Ok(recipe.with_some("near", near))
}

/// The `usual` size of a picture in the shape that the camera was set up for, with its width kept
/// as the longer side.
pub(super) fn size(camera: &Camera, usual: [u32; 2]) -> [u32; 2] {
    let flat = camera.orthographic.as_ref().map(|view| (view.xmag / view.ymag).abs());
    let aspect = camera.perspective.as_ref().map_or(flat, |lens| lens.aspect_ratio);
    aspect.filter(|aspect| aspect.is_normal() && *aspect > 0.0).map_or(usual, |aspect| {
        [aspect.min(1.0), aspect.recip().min(1.0)]
            .map(|share| (usual[0] as f32 * share).round().max(1.0) as u32)
    })
}

/// One nit is a radiance of one, as it is for an emissive material.
pub(super) fn light(light: &Light) -> Result<Recipe> {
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
