use scene_core::prelude::*;

use super::hash::{random, random_triple};
use super::sockets::{Domain, Output, at_point};

/// Another random value for each coordinate, however near.
#[derive(Configurable)]
#[block(name = "cycles_white_noise_texture", role = Shader<Color>)]
struct WhiteNoiseTexture {
    /// Which result it gives.
    #[param(default = Output::Fac)]
    output: Output,
    #[param(flatten)]
    domain: Domain,
}

impl Shader<Color> for WhiteNoiseTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        Ok(at_point!(self.domain, state, point => match self.output {
            Output::Fac => Color::grey(random(point)),
            Output::Color => random_triple(point).into(),
        }))
    }
}
