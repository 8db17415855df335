use scene_core::prelude::*;

use crate::inputs::{ShadingNormal, blend};
use crate::numeric::{from_local, sample_disc};

/// Ambient occlusion: darkens corners and creases by how much of the sky they cannot see.
#[derive(Configurable)]
#[block(name = "occlusion", role = Shader<Color>)]
struct Occlusion {
    /// The colour in the open.
    #[param(default = 1.0)]
    color: Input<Color>,
    /// The colour where all is hidden.
    occluded_color: Input<Color>,
    /// How far away something can be and still count.
    #[param(default = 1.0, min = 0.0, unit = "m")]
    distance: Input<f32>,
    /// How many rays it traces each time that it is evaluated.
    #[param(default = 4, min = 1, max = 256, soft_max = 32)]
    samples: u32,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Shader<Color> for Occlusion {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let (normal, distance) = (self.normal.eval(state)?, self.distance.eval(state)?);
        let openness = |_| {
            let point = sample_disc(state.random());
            let local = point.extend((1.0 - point.length_squared()).max(0.0).sqrt());
            state.visibility(from_local(normal, local), distance).average()
        };
        let open = (0..self.samples).map(openness).sum::<f32>() / self.samples as f32;
        blend(&self.occluded_color, &self.color, open, state)
    }
}
