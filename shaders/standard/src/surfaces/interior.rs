//! The absorption and dispersion parameters of glass.

use scene_core::prelude::*;

use crate::inputs::EvalClamped;

/// How the inside of a clear body dims and splits light.
#[derive(Configurable)]
pub struct Interior {
    /// What is left of white light after `absorption_distance` inside the body.
    #[param(default = 1.0, min = 0.0, max = 1.0, label = "Absorption")]
    absorption_color: Input<Color>,
    /// The distance after which white light has become `absorption_color`.
    #[param(default = 1.0, min = 1e-6, unit = "m", soft_max = 10.0, condition = absorption_color < 1, label = "Distance")]
    absorption_distance: f32,
    /// How far it splits light into colours: 20 over Abbe's number, so 0.36 for diamond and water.
    #[param(min = 0.0, max = 20.0, soft_max = 2.0)]
    dispersion: f32,
}

impl Interior {
    pub fn add_to(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let rate = |left: f32| {
            if left < 1.0 { -left.max(1e-30).ln() / self.absorption_distance } else { 0.0 }
        };
        lobes.interior(self.absorption_color.eval_clamped(state)?.map(rate), self.dispersion);
        Ok(())
    }

    /// `traits`, for a surface that `may_be_glass`.
    pub fn traits(&self, traits: SurfaceTraits, may_be_glass: bool) -> SurfaceTraits {
        let is_clear =
            self.absorption_color.constant() == Some(Color::WHITE) && self.dispersion == 0.0;
        traits.with_refraction(may_be_glass).with_interior(may_be_glass && !is_clear)
    }
}
