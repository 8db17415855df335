use scene_core::prelude::*;

use super::sockets::{Coordinates, Output, nudged};

/// Cubes of two colours.
#[derive(Configurable)]
#[block(name = "cycles_checker_texture", role = Shader<Color>)]
struct CheckerTexture {
    /// Which result it gives. The number is 1 for the first colour.
    output: Output,
    #[param(flatten)]
    vector: Coordinates,
    /// The first colour.
    #[param(default = 0.8, condition = output == "color")]
    color1: Input<Color>,
    /// The second.
    #[param(default = 0.2, condition = output == "color")]
    color2: Input<Color>,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
}

impl Shader<Color> for CheckerTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let cell = nudged(self.vector.eval(state)? * self.scale.eval(state)?).floor().as_ivec3();
        let is_odd = (cell.x ^ cell.y ^ cell.z) & 1 == 1;
        match self.output {
            Output::Fac => Ok(Color::grey(is_odd.into())),
            Output::Color => if is_odd { &self.color1 } else { &self.color2 }.eval(state),
        }
    }
}
