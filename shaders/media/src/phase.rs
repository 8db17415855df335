//! The phase function parameters that all media share.

use scene_core::prelude::*;
use scene_core::procedural::lerp;

/// Which way a medium turns light.
#[derive(Configurable)]
pub struct Phase {
    /// Positive scatters forwards, as mist and clouds do, and negative backwards.
    #[param(min = -0.99, max = 0.99, condition = !phase)]
    pub anisotropy: f32,
    /// A phase function on any scale, at even steps of the cosine from backwards to forwards.
    #[param(min = 0.0)]
    phase: Vec<f32>,
}

impl Phase {
    pub fn eval(&self, cosine: f32) -> Option<f32> {
        let last = self.phase.len().checked_sub(1)?;
        let at = (0.5 + 0.5 * cosine).clamp(0.0, 1.0) * last as f32;
        Some(lerp(self.phase[at as usize], self.phase[(at as usize + 1).min(last)], at.fract()))
    }

    pub fn check(&self) -> Result<()> {
        match !self.phase.is_empty() && self.phase.iter().all(|&value| value == 0.0) {
            true => Err(Error::invalid("it is zero in every direction").with_param("phase")),
            false => Ok(()),
        }
    }
}
