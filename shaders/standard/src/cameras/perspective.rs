use scene_core::prelude::*;

use super::axis::Axis;
use crate::numeric::sample_disc;

/// A camera with a pinhole or, for depth of field, a thin lens.
#[derive(Configurable)]
#[block(name = "perspective_camera", role = Camera, init = Self::prepare)]
struct PerspectiveCamera {
    /// The field of view.
    #[param(
        default = 40.0,
        min = 0.001,
        max = 179.0,
        unit = "degrees",
        soft_min = 5.0,
        soft_max = 120.0,
        label = "Field of view"
    )]
    fov: f32,
    /// The way across the picture along which `fov` is measured.
    #[param(label = "Measured along")]
    fov_axis: Axis,
    /// The radius of the lens. At 0 everything is sharp.
    #[param(min = 0.0, unit = "m", soft_max = 0.2, group = "Depth of field")]
    aperture: f32,
    /// How far away the plane that is sharp lies.
    #[param(default = 5.0, min = 1e-6, unit = "m", soft_max = 50.0, group = "Depth of field", condition = aperture > 0)]
    focus_distance: f32,
    /// Slides the view right and up without turning it, in widths and heights of the picture.
    #[param(soft_min = -1.0, soft_max = 1.0)]
    shift: Vec2,
    /// Nothing nearer than this plane is seen.
    #[param(min = 0.0, unit = "m")]
    near: f32,
    #[param(skip)]
    half_span: f32,
}

impl PerspectiveCamera {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        self.half_span = (0.5 * self.fov).to_radians().tan();
        Ok(())
    }
}

impl Camera for PerspectiveCamera {
    fn ray(&self, query: &CameraQuery) -> Option<Ray> {
        let frame = self.fov_axis.frame(query.aspect()) * self.half_span;
        let mut slope = (query.film() + 2.0 * self.shift) * frame;
        let mut lens = Vec2::ZERO;
        if self.aperture > 0.0 {
            lens = sample_disc(query.lens()) * self.aperture;
            slope -= lens / self.focus_distance;
        }
        let origin = (lens + slope * self.near).extend(-self.near);
        Some(Ray::new(origin.into(), slope.extend(-1.0).normalize()))
    }
}
