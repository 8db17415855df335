use scene_core::prelude::*;

use crate::phase::Phase;

/// A medium that is the same everywhere: haze, murky water, milk or wax.
#[derive(Configurable)]
#[block(name = "homogeneous_medium", role = Medium, init = Self::check)]
struct HomogeneousMedium {
    /// How much of each colour is lost in a metre, as a rate: 1 leaves 37%.
    #[param(min = 0.0, max = 1e9, soft_max = 10.0)]
    absorption: Color,
    /// How much of each colour is turned in a metre, as such a rate.
    #[param(min = 0.0, max = 1e9, soft_max = 10.0)]
    scattering: Color,
    /// The radiance that each metre adds.
    #[param(min = 0.0, max = 1e9, soft_max = 10.0)]
    emission: Color,
    #[param(flatten, condition = scattering > 0)]
    phase: Phase,
}

impl HomogeneousMedium {
    fn check(&mut self, _: &mut Init) -> Result<()> {
        self.phase.check()
    }
}

impl Medium for HomogeneousMedium {
    fn coefficients(&self, _: &State, _: Point) -> ShadeResult<Coefficients> {
        let coefficients = Coefficients::new(self.absorption, self.scattering);
        Ok(coefficients.with_emission(self.emission).with_anisotropy(self.phase.anisotropy))
    }

    fn is_homogeneous(&self) -> bool {
        true
    }

    fn phase(&self, cosine: f32) -> Option<f32> {
        self.phase.eval(cosine)
    }
}
