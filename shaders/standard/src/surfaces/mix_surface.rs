use scene_core::prelude::*;

use crate::inputs::EvalClamped;

/// Blends two surfaces.
#[derive(Configurable)]
#[block(name = "mix_surface", role = Surface)]
struct MixSurface {
    /// The surface where `amount` is 0.
    a: SurfacePort,
    /// The surface where `amount` is 1.
    b: SurfacePort,
    /// The share of `b`.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    amount: Input<f32>,
}

impl Surface for MixSurface {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let amount = self.amount.eval_clamped(state)?;
        for (surface, share) in [(&self.a, 1.0 - amount), (&self.b, amount)] {
            if share > 0.0 {
                lobes.scaled(share, |lobes| surface.scatter(state, lobes))?;
            }
        }
        Ok(())
    }

    fn traits(&self) -> SurfaceTraits {
        self.a.traits().union(self.b.traits())
    }
}
