use scene_core::prelude::*;

use crate::inputs::ShadingNormal;

/// Gives any surface, or any shader, another normal.
#[derive(Configurable)]
#[block(name = "with_normal", role = Surface)]
struct WithNormal {
    /// The surface.
    surface: SurfacePort,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Surface for WithNormal {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        self.surface.scatter(&state.with_normal(self.normal.eval(state)?), lobes)
    }

    fn traits(&self) -> SurfaceTraits {
        self.surface.traits()
    }
}
