use scene_core::prelude::*;

use crate::inputs::Share;

/// How the inside of a clear body dims light.
#[derive(Configurable)]
pub struct Absorption {
    /// What is left of white light after `absorption_distance` inside the body.
    #[param(default = 1.0, min = 0.0, max = 1.0, label = "Absorption")]
    absorption_color: Input<Color>,
    /// The distance after which white light has become `absorption_color`.
    #[param(default = 1.0, min = 1e-6, unit = "m", soft_max = 10.0, condition = absorption_color < 1, label = "Distance")]
    absorption_distance: f32,
}

impl Absorption {
    /// What is left along the ray that met the surface from inside.
    pub fn along_ray(&self, state: &State) -> ShadeResult<Color> {
        let color = self.absorption_color.share(state)?;
        if color == Color::WHITE {
            return Ok(color);
        }
        let depth = state.ray_length() / self.absorption_distance;
        Ok(color.map(|channel| channel.powf(depth)))
    }
}
