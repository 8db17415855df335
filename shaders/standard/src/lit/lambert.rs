use scene_core::prelude::*;

use super::direct::direct_light;
use crate::inputs::ShadingNormal;

/// The colour of a matte surface in direct light, with shadows. For bounced light use `diffuse`.
#[derive(Configurable)]
#[block(name = "lambert", role = Shader<Color>)]
struct Lambert {
    /// The share of light that is reflected.
    #[param(default = 0.8, min = 0.0)]
    color: Input<Color>,
    /// The radiance of an even light from all round that nothing shadows.
    #[param(min = 0.0)]
    ambient: Input<Color>,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Shader<Color> for Lambert {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let light = direct_light(state, self.normal.eval(state)?, |cosine| cosine);
        Ok(self.color.eval(state)? * (light + self.ambient.eval(state)?))
    }
}
