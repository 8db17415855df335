use scene_core::prelude::*;

use crate::phase::Phase;

/// A medium whose density and colours are any shaders. Those see a position, and no surface.
#[derive(Configurable)]
#[block(name = "shaded_medium", role = Medium, init = Self::check)]
struct ShadedMedium {
    /// Multiplies the three that follow.
    #[param(default = 1.0, min = 0.0, max = 1e9, soft_max = 10.0)]
    density: Input<f32>,
    /// How much of each colour is lost in a metre, as a rate.
    #[param(min = 0.0, max = 1e9, soft_max = 10.0)]
    absorption: Input<Color>,
    /// How much of each colour is turned in a metre, as a rate.
    #[param(default = 1.0, min = 0.0, max = 1e9, soft_max = 10.0)]
    scattering: Input<Color>,
    /// The radiance that each metre adds.
    #[param(min = 0.0, max = 1e9, soft_max = 10.0)]
    emission: Input<Color>,
    #[param(flatten)]
    phase: Phase,
}

impl ShadedMedium {
    fn check(&mut self, _: &mut Init) -> Result<()> {
        self.phase.check()
    }
}

impl Medium for ShadedMedium {
    fn coefficients(&self, state: &State, _: Point) -> ShadeResult<Coefficients> {
        let positive = |color: Color| color.map(|channel| channel.max(0.0));
        let density = self.density.eval(&state.for_data())?;
        if density <= 0.0 {
            return Ok(Coefficients::EMPTY);
        }
        let coefficients = Coefficients::new(
            positive(self.absorption.eval(state)?),
            positive(self.scattering.eval(state)?),
        );
        let coefficients = coefficients.with_emission(positive(self.emission.eval(state)?));
        Ok(coefficients.with_anisotropy(self.phase.anisotropy).scaled(density))
    }

    fn is_homogeneous(&self) -> bool {
        let colors = [&self.absorption, &self.scattering, &self.emission];
        self.density.constant().is_some() && colors.iter().all(|color| color.constant().is_some())
    }

    fn phase(&self, cosine: f32) -> Option<f32> {
        self.phase.eval(cosine)
    }
}
