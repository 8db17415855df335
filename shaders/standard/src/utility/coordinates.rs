use scene_core::prelude::*;

use crate::inputs::{Space, read_uv};

/// A vector that the shading point knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Kind {
    /// The texture coordinates, and zero.
    Uv,
    /// The position in the world.
    Position,
    /// The position in the object's own space.
    ObjectPosition,
    /// The shading normal in the world, on the viewer's side.
    Normal,
    /// The direction to the viewer in the world.
    View,
}

/// Where the shading point is, or which way it faces.
#[derive(Configurable)]
#[block(name = "coordinates", role = Shader<Vec3>)]
struct Coordinates {
    /// The vector to give.
    kind: Kind,
    /// For `uv`, the name of the texture coordinates. Empty means the geometry's first.
    #[param(label = "UV set", condition = kind == "uv")]
    uv_set: String,
}

impl Shader<Vec3> for Coordinates {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        Ok(match self.kind {
            Kind::Uv => read_uv(state, &self.uv_set)?.extend(0.0),
            Kind::Position => state.point().to_vec(),
            Kind::ObjectPosition => Space::Object.point(state).to_vec(),
            Kind::Normal => state.normal(),
            Kind::View => state.view(),
        })
    }
}
