use scene_core::prelude::*;

use crate::inputs::{EvalClamped, ShadingNormal};

/// A matte surface.
#[derive(Configurable)]
#[block(name = "diffuse", role = Surface)]
struct Diffuse {
    /// The share of light that is reflected.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// Makes it look flatter, as clay or the moon does.
    #[param(min = 0.0, max = 1.0)]
    roughness: Input<f32>,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Surface for Diffuse {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (normal, color) = (self.normal.eval(state)?, self.color.eval_clamped(state)?);
        // Two calls, so that the commonest lobe of all is stored without its unused fields.
        match self.roughness.eval(state)? {
            ..=0.0 => lobes.add(Lobe::diffuse(normal, color)),
            roughness => lobes.add(Lobe::rough_diffuse(normal, color, roughness)),
        }
        Ok(())
    }

    fn plain_diffuse(&self) -> Option<Color> {
        let is_plain = self.normal.is_own() && self.roughness.constant()? <= 0.0;
        is_plain.then_some(self.color.constant()?.map(|channel| channel.clamp(0.0, 1.0)))
    }
}
