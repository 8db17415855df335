use scene_core::prelude::*;
use scene_core::procedural::Octaves;

use crate::inputs::{Placement, blend};

/// The shape of each layer of a fractal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Style {
    /// Rolling hills.
    Smooth,
    /// Billows with creases between them.
    Turbulent,
    /// Sharp ridges.
    Ridged,
}

/// Layers of ever finer noise.
#[derive(Configurable)]
#[block(name = "fractal", role = Shader<Color>)]
struct Fractal {
    /// The colour of the lows.
    #[param(label = "Color 0")]
    color0: Input<Color>,
    /// The colour of the highs.
    #[param(default = 1.0, label = "Color 1")]
    color1: Input<Color>,
    /// The shape of each layer.
    style: Style,
    /// How many layers there are.
    #[param(default = 5, min = 1, max = 12)]
    octaves: u32,
    /// The strength of each layer over the last.
    #[param(default = 0.5, min = 0.0, max = 1.0, condition = octaves > 1)]
    gain: f32,
    /// The frequency of each layer over the last.
    #[param(default = 2.0, min = 1.0, max = 4.0, condition = octaves > 1)]
    lacunarity: f32,
    #[param(flatten, group = "Placement")]
    placement: Placement,
}

impl Shader<Color> for Fractal {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let octaves = Octaves { count: self.octaves, gain: self.gain, lacunarity: self.lacunarity };
        let shape = |noise: f32| match self.style {
            Style::Smooth => 0.5 + 0.75 * noise,
            Style::Turbulent => 1.5 * noise.abs(),
            Style::Ridged => (1.0 - noise.abs()).powi(4),
        };
        let amount = octaves.mean(self.placement.point(state), self.placement.seed, shape);
        blend(&self.color0, &self.color1, amount, state)
    }
}
