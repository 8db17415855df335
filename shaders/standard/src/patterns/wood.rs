use scene_core::prelude::*;
use scene_core::procedural::{Octaves, floor_fract, perlin, smoothstep};

use crate::inputs::{Placement, blend};

/// Timber, with its rings round the Z axis.
#[derive(Configurable)]
#[block(name = "wood", role = Shader<Color>)]
struct Wood {
    /// The colour of the pale early wood.
    #[param(default = Color::new(0.55, 0.3, 0.12), label = "Color 0")]
    color0: Input<Color>,
    /// The colour of the dark late wood.
    #[param(default = Color::new(0.19, 0.07, 0.02), label = "Color 1")]
    color1: Input<Color>,
    /// How many rings there are in a unit of the pattern.
    #[param(default = 5.0, min = 0.0, max = 1000.0, soft_max = 50.0)]
    rings: f32,
    /// How much the rings wander.
    #[param(default = 0.3, min = 0.0, max = 10.0, soft_max = 2.0)]
    turbulence: Input<f32>,
    /// How strong the fine streaks along the trunk are.
    #[param(default = 0.25, min = 0.0, max = 1.0)]
    grain: Input<f32>,
    #[param(flatten, group = "Placement")]
    placement: Placement,
}

impl Shader<Color> for Wood {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        /// The share of a year over which the wood darkens.
        const SEASON: f32 = 0.85;
        let (point, seed) = (self.placement.point(state), self.placement.seed);
        let drift = Octaves::halving(3).mean(point * Vec3::new(1.0, 1.0, 0.3), seed, |noise| noise);
        let radius = point.truncate().length() + self.turbulence.eval(state)? * drift;
        let year = floor_fract(radius * self.rings).1;
        let ring = smoothstep(0.0, 1.0, year / SEASON).powi(2)
            * smoothstep(0.0, 1.0, (1.0 - year) / (1.0 - SEASON));
        let streak = perlin(point * Vec3::new(40.0, 40.0, 1.5), seed).abs();
        blend(&self.color0, &self.color1, ring + 2.0 * self.grain.eval(state)? * streak, state)
    }
}
