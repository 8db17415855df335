use scene_core::prelude::*;

use crate::inputs::{normal_to_object, normal_to_world, radial_tangent};

/// Unit vectors along u, along v and the shading normal, square to each other in the object's space.
pub fn uv_frame(state: &State, uv_map: &str) -> [Vec3; 3] {
    let (normal, given) = (normal_to_object(state, state.normal()), state.tangents(uv_map));
    let [along_u, along_v] =
        [given.tangent, given.bitangent].map(|it| state.world_to_object().vector(it));
    let tangent = along_u.reject_from_normalized(normal).normalize_or_zero();
    let bitangent = normal.cross(tangent);
    [tangent, bitangent * bitangent.dot(along_v).signum(), normal]
}

/// What a tangent follows.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Direction {
    /// Circles round an axis.
    Radial,
    /// The u of a UV map.
    UvMap,
}

/// An axis of the object.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Axis {
    /// The first.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// A direction in the surface, for brushed metal.
#[derive(Configurable)]
#[block(name = "cycles_tangent", role = Shader<Vec3>)]
struct Tangent {
    /// What it follows.
    direction_type: Direction,
    /// The axis that it goes round.
    #[param(default = Axis::Z, condition = direction_type == "radial")]
    axis: Axis,
    /// The texture coordinates. Empty means the geometry's first.
    #[param(label = "UV map", condition = direction_type == "uv_map")]
    uv_map: String,
}

impl Shader<Vec3> for Tangent {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        Ok(match self.direction_type {
            Direction::Radial => radial_tangent(state, self.axis as usize),
            Direction::UvMap => {
                let tangent = normal_to_world(state, uv_frame(state, &self.uv_map)[0]);
                tangent.reject_from_normalized(state.normal()).normalize_or_zero()
            }
        })
    }
}
