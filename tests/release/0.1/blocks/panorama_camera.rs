//! A camera that sees all round.

use scene_core::prelude::*;

/// Longitude runs across the picture, and latitude up it.
#[derive(Configurable)]
#[block(name = "panorama_camera", role = Camera)]
pub struct PanoramaCamera {
    /// How far round the picture goes.
    #[param(default = 360.0, min = 1.0, max = 360.0, unit = "degrees")]
    sweep: f32,
}

impl Camera for PanoramaCamera {
    fn ray(&self, query: &CameraQuery) -> Option<Ray> {
        let angles =
            query.film() * Vec2::new(1.0, 1.0 / query.aspect()) * (0.5 * self.sweep).to_radians();
        let turn = Quat::from_rotation_y(-angles.x) * Quat::from_rotation_x(angles.y);
        let is_within_poles = angles.y.abs() <= std::f32::consts::FRAC_PI_2;
        is_within_poles.then(|| Ray::new(Point::ORIGIN, turn * Vec3::NEG_Z))
    }
}
