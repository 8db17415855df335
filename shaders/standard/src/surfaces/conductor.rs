use scene_core::prelude::*;

use super::roughness::Roughness;
use crate::inputs::{EvalClamped, ShadingNormal};

/// A metal or a mirror.
#[derive(Configurable)]
#[block(name = "conductor", role = Surface, init = Self::prepare)]
struct Conductor {
    /// The colour when seen head on. With `eta` and `k`, or without `fresnel`, a tint at all angles.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// The measured index of refraction. It goes with `k`.
    #[param(min = 0.0, max = 1000.0, soft_max = 10.0, group = "Measured")]
    eta: Option<Color>,
    /// The measured extinction coefficient. It goes with `eta`.
    #[param(min = 0.0, max = 1000.0, soft_max = 10.0, group = "Measured", label = "k")]
    k: Option<Color>,
    /// Whether it reflects more towards its edge, as real metals do.
    #[param(default = true)]
    fresnel: bool,
    #[param(flatten)]
    roughness: Roughness,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Conductor {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        match (self.eta, self.k) {
            (Some(_), None) => Err(Error::invalid("needs `k` too").with_param("eta")),
            (None, Some(_)) => Err(Error::invalid("needs `eta` too").with_param("k")),
            (Some(_), _) if !self.fresnel => {
                Err(Error::invalid("cannot be false when `eta` and `k` are given")
                    .with_param("fresnel"))
            }
            _ => Ok(()),
        }
    }
}

impl Surface for Conductor {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let color = self.color.eval_clamped(state)?;
        let (tint, fresnel) = match self.eta.zip(self.k) {
            Some((eta, k)) => (color, Fresnel::conductor(eta, k)),
            None if self.fresnel => (Color::WHITE, Fresnel::metal(color, Color::WHITE)),
            None => (color, Fresnel::MIRROR),
        };
        lobes.add(Lobe::reflection(
            self.normal.eval(state)?,
            tint,
            self.roughness.eval(state)?,
            fresnel,
        ));
        Ok(())
    }

    fn is_uniform(&self) -> bool {
        self.normal.is_own()
    }
}
