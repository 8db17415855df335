use std::f32::consts::PI;

use scene_core::prelude::*;
use scene_core::procedural::Octaves;

use crate::inputs::{Placement, blend};

/// Stone with veins, which cross the X axis where they are not disturbed.
#[derive(Configurable)]
#[block(name = "marble", role = Shader<Color>)]
struct Marble {
    /// The colour of the stone.
    #[param(default = Color::new(0.9, 0.88, 0.84), label = "Color 0")]
    color0: Input<Color>,
    /// The colour of the veins.
    #[param(default = Color::new(0.06, 0.07, 0.09), label = "Color 1")]
    color1: Input<Color>,
    /// How much the veins wander.
    #[param(default = 3.0, min = 0.0, max = 20.0)]
    turbulence: Input<f32>,
    /// How thin the veins are.
    #[param(default = 4.0, min = 0.1, max = 50.0)]
    sharpness: f32,
    /// How many layers of detail there are.
    #[param(default = 6, min = 1, max = 12)]
    octaves: u32,
    #[param(flatten, group = "Placement")]
    placement: Placement,
}

impl Shader<Color> for Marble {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let point = self.placement.point(state);
        let drift =
            Octaves::halving(self.octaves).mean(0.6 * point, self.placement.seed, |noise| noise);
        let wave = (PI * (point.x + self.turbulence.eval(state)? * drift)).sin();
        blend(&self.color0, &self.color1, (1.0 - wave.abs()).powf(self.sharpness), state)
    }
}
