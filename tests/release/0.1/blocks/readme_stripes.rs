use scene_core::prelude::*;

/// Draws stripes across the texture coordinates.
#[derive(Configurable)]
#[block(name = "stripes", role = Shader<Color>)]
pub struct Stripes {
    /// How many stripes there are.
    #[param(default = 8.0, min = 0.0)]
    count: f32,
    /// The colour of the stripes, or any shader.
    #[param(default = Color::WHITE)]
    color: Input<Color>,
}

impl Shader<Color> for Stripes {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let is_painted = (state.uv().x * self.count).rem_euclid(1.0) < 0.5;
        if is_painted { self.color.eval(state) } else { Ok(Color::BLACK) }
    }
}
