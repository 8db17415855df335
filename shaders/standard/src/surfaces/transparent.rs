use scene_core::prelude::*;

use crate::inputs::EvalClamped;

/// Lets light straight through, as a coloured gel does.
#[derive(Configurable)]
#[block(name = "transparent", role = Surface)]
struct Transparent {
    /// The share of light that gets through.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    color: Input<Color>,
}

impl Surface for Transparent {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        lobes.transparent(self.color.eval_clamped(state)?);
        Ok(())
    }

    fn traits(&self) -> SurfaceTraits {
        SurfaceTraits::new().with_transparency(true)
    }
}
