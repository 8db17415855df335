//! The `temperature` parameter of lights.

use scene_core::prelude::*;

/// A light's colour temperature.
#[derive(Configurable)]
#[configurable(init = Self::prepare)]
pub struct Temperature {
    /// If given, `color` is multiplied by that of a black body this hot, whose luminance is 1.
    #[param(min = 800.0, max = 100000.0, unit = "K", soft_max = 12000.0, group = "Light")]
    temperature: Option<f32>,
    #[param(skip)]
    tint: Option<Color>,
}

impl Temperature {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        self.tint = self.temperature.map(Color::from_temperature);
        Ok(())
    }

    #[inline]
    pub fn tint(&self) -> Color {
        self.tint.unwrap_or(Color::WHITE)
    }
}
