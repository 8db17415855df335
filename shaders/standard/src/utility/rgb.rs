use scene_core::prelude::*;

/// A colour, or a vector, from three numbers.
#[derive(Configurable)]
#[block(name = "rgb", role = Shader<Color>)]
struct Rgb {
    /// Red, or x.
    red: Input<f32>,
    /// Green, or y.
    green: Input<f32>,
    /// Blue, or z.
    blue: Input<f32>,
}

impl Shader<Color> for Rgb {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        Ok(Color::new(self.red.eval(state)?, self.green.eval(state)?, self.blue.eval(state)?))
    }

    fn varies(&self) -> bool {
        false
    }
}
