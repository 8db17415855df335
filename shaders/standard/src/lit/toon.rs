use scene_core::prelude::*;

use super::direct::direct_light;
use crate::inputs::ShadingNormal;

/// Direct light in flat bands, with an inked outline.
#[derive(Configurable)]
#[block(name = "toon", role = Shader<Color>)]
struct Toon {
    /// The share of light that is reflected.
    #[param(default = 0.8, min = 0.0)]
    color: Input<Color>,
    /// The radiance of an even light from all round that nothing shadows.
    #[param(default = 0.1, min = 0.0)]
    ambient: Input<Color>,
    /// How many bands each light makes.
    #[param(default = 3, min = 1, max = 64, soft_max = 8)]
    steps: u32,
    /// The surface is inked where the cosine between its normal and the view is less than this.
    #[param(default = 0.25, min = 0.0, max = 1.0)]
    outline: Input<f32>,
    /// The colour of the ink.
    #[param(min = 0.0, condition = outline > 0)]
    outline_color: Input<Color>,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Shader<Color> for Toon {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let (normal, steps) = (self.normal.eval(state)?, self.steps as f32);
        if normal.dot(state.view()).abs() < self.outline.eval(state)? {
            return self.outline_color.eval(state);
        }
        let light = direct_light(state, normal, |cosine| (cosine.min(1.0) * steps).ceil() / steps);
        Ok(self.color.eval(state)? * (light + self.ambient.eval(state)?))
    }
}
