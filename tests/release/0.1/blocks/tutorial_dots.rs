use scene_core::prelude::*;

/// Round dots in a grid.
#[derive(Configurable)]
#[block(name = "dots", role = Shader<Color>)]
pub struct Dots {
    /// How many dots there are across the texture.
    #[param(default = 12.0, min = 0.0)]
    count: f32,
    /// The radius of a dot, as a share of its cell.
    #[param(default = 0.3, min = 0.0, max = 0.5)]
    radius: Input<f32>,
    /// The colour of the dots.
    #[param(default = Color::WHITE)]
    dot: Input<Color>,
    /// The colour between them.
    ground: Input<Color>,
}

impl Shader<Color> for Dots {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let from_centre = (state.uv() * self.count).fract_gl() - 0.5;
        let is_in_dot = from_centre.length() < self.radius.eval(state)?;
        if is_in_dot { self.dot.eval(state) } else { self.ground.eval(state) }
    }
}
