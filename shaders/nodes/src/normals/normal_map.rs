use scene_core::prelude::*;

use super::tangent::uv_frame;
use crate::inputs::normal_to_world;
use crate::safe::Safe;

/// The space that a normal map is in.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Space {
    /// Along u, along v and outwards.
    Tangent,
    /// The object's.
    Object,
    /// The world's.
    World,
    /// The object's, with y and z reversed.
    BlenderObject,
    /// The world's, with y and z reversed.
    BlenderWorld,
}

/// The normal that a colour stands for.
#[derive(Configurable)]
#[block(name = "cycles_normal_map", role = Shader<Vec3>)]
struct NormalMap {
    /// The space that it is in.
    space: Space,
    /// The texture coordinates whose tangents are used. Empty means the geometry's first.
    #[param(label = "UV map", condition = space == "tangent")]
    uv_map: String,
    /// How much of the change is made.
    #[param(default = 1.0, soft_min = 0.0, soft_max = 10.0)]
    strength: Input<f32>,
    /// Each axis from -1 to 1, as a channel from 0 to 1.
    #[param(default = Color::new(0.5, 0.5, 1.0))]
    color: Input<Color>,
}

impl Shader<Vec3> for NormalMap {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let given = Vec3::from(self.color.eval(&state.for_data())?.to_array()) * 2.0 - 1.0;
        let (own, strength) = (state.normal(), self.strength.eval(state)?);
        let (side, reversed) =
            (if state.is_front() { 1.0 } else { -1.0 }, given * Vec3::new(1.0, -1.0, -1.0));
        let outwards = match self.space {
            Space::Tangent => {
                let [tangent, bitangent, normal] = uv_frame(state, &self.uv_map);
                let lean = (tangent * given.x + bitangent * given.y) * (strength * side);
                let mapped = lean + normal * (1.0 + (given.z - 1.0) * strength.saturated());
                return Ok(normal_to_world(state, mapped).normalize_or(own));
            }
            Space::Object => normal_to_world(state, given),
            Space::World => given.normalize_or_zero(),
            Space::BlenderObject => normal_to_world(state, reversed),
            Space::BlenderWorld => reversed.normalize_or_zero(),
        };
        Ok(own.lerp(outwards * side, strength.max(0.0)).normalize_or(own))
    }
}
