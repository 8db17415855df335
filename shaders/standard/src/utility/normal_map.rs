use scene_core::prelude::*;

use crate::inputs::{read_uv, tangent_frame};

/// The normal that a tangent-space picture describes: red along u, green along v, blue outwards.
#[derive(Configurable)]
#[block(name = "normal_map", role = Shader<Vec3>)]
struct NormalMap {
    /// The picture, which is read as data.
    #[param(default = Color::new(0.5, 0.5, 1.0), min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// Multiplies the slope.
    #[param(default = 1.0, soft_min = 0.0, soft_max = 4.0)]
    strength: Input<f32>,
    /// The texture coordinates whose tangents are used. Empty means the geometry's first.
    #[param(label = "UV set")]
    uv_set: String,
    /// Whether green points down the picture, as in maps made for DirectX.
    flip_green: bool,
}

impl Shader<Vec3> for NormalMap {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let state = &state.for_data();
        read_uv(state, &self.uv_set)?;
        let Color { r, g, b } = self.color.eval(state)? * 2.0 - 1.0;
        let (tangent, bitangent) = tangent_frame(state, &self.uv_set);
        let slope = tangent * r + bitangent * if self.flip_green { -g } else { g };
        // From behind, the whole normal is reversed and not only its blue part.
        let strength = self.strength.eval(state)? * if state.is_front() { 1.0 } else { -1.0 };
        Ok((slope * strength + state.normal() * b.max(0.0)).normalize_or(state.normal()))
    }
}
