use scene_core::prelude::*;
use scene_core::procedural::{Octaves, smoothstep};

use crate::inputs::{EvalClamped, Placement, blend};

/// Soft clouds on a clear ground.
#[derive(Configurable)]
#[block(name = "clouds", role = Shader<Color>)]
struct Clouds {
    /// The colour between the clouds.
    #[param(default = Color::new(0.08, 0.22, 0.7), label = "Color 0")]
    color0: Input<Color>,
    /// The colour of the clouds.
    #[param(default = 1.0, label = "Color 1")]
    color1: Input<Color>,
    /// About how much they cover.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    cover: Input<f32>,
    /// How gradual their edges are.
    #[param(default = 0.5, min = 0.01, max = 1.0)]
    softness: f32,
    /// How many layers of detail there are.
    #[param(default = 5, min = 1, max = 12)]
    octaves: u32,
    #[param(flatten, group = "Placement")]
    placement: Placement,
}

impl Shader<Color> for Clouds {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let point = self.placement.point(state);
        let density =
            Octaves::halving(self.octaves).mean(point, self.placement.seed, |noise| noise);
        let bias = (self.cover.eval_clamped(state)? - 0.5) * (1.0 + self.softness);
        blend(
            &self.color0,
            &self.color1,
            smoothstep(0.0, 1.0, 0.5 + (density + bias) / self.softness),
            state,
        )
    }
}
