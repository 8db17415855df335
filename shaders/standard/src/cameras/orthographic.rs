use scene_core::prelude::*;

use super::axis::Axis;

/// A camera with parallel rays, for which distance does not change size.
#[derive(Configurable)]
#[block(name = "orthographic_camera", role = Camera)]
struct OrthographicCamera {
    /// How much the picture spans.
    #[param(default = 2.0, min = 1e-6, unit = "m", soft_max = 50.0)]
    size: f32,
    /// The way across the picture along which `size` is measured.
    #[param(label = "Measured along")]
    size_axis: Axis,
    /// Nothing nearer than this is seen.
    #[param(unit = "m")]
    near: f32,
}

impl Camera for OrthographicCamera {
    fn ray(&self, query: &CameraQuery) -> Option<Ray> {
        let place = query.film() * self.size_axis.frame(query.aspect()) * (0.5 * self.size);
        Some(Ray::new(place.extend(-self.near).into(), Vec3::NEG_Z))
    }
}
