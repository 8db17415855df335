use scene_core::prelude::*;

use crate::inputs::{EvalClamped, ShadingNormal};

/// A thin sheet that glows with the light behind it. Mix it with `diffuse` for paper or a leaf.
#[derive(Configurable)]
#[block(name = "translucent", role = Surface)]
struct Translucent {
    /// The share of light that gets through.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Surface for Translucent {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        lobes.add(Lobe::translucent(self.normal.eval(state)?, self.color.eval_clamped(state)?));
        Ok(())
    }
}
