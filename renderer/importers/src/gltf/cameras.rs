//! Cameras, and the shapes of their pictures.

use scene_core::Result;

use super::schema::Camera;
use crate::recipe::Recipe;
use crate::report::malformed;

pub(super) fn recipe(camera: &Camera) -> Result<Recipe> {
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

/// A picture size with the camera's aspect ratio, whose longer side is the `usual` width.
pub(super) fn size(camera: &Camera, usual: [u32; 2]) -> [u32; 2] {
    let flat = camera.orthographic.as_ref().map(|view| (view.xmag / view.ymag).abs());
    let aspect = camera.perspective.as_ref().map_or(flat, |lens| lens.aspect_ratio);
    aspect.filter(|aspect| aspect.is_normal() && *aspect > 0.0).map_or(usual, |aspect| {
        [aspect.min(1.0), aspect.recip().min(1.0)]
            .map(|share| (usual[0] as f32 * share).round().max(1.0) as u32)
    })
}
