//! Offsets in world space, for a `diced_mesh`.

use scene_core::prelude::*;

use super::tangent::uv_frame;
use crate::inputs::{Normal, normal_to_object};
use crate::safe::Safe;

/// What a height is measured in.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Units {
    /// The object's space, so that it grows with the object.
    Object,
    /// Metres.
    World,
}

/// An offset along the normal.
#[derive(Configurable)]
#[block(name = "cycles_displacement", role = Shader<Vec3>)]
struct Displacement {
    /// What the height is measured in.
    space: Units,
    /// The height.
    height: Input<f32>,
    /// The height that moves nothing.
    #[param(default = 0.5)]
    midlevel: Input<f32>,
    /// How far a height of 1 is.
    #[param(default = 0.01)]
    scale: Input<f32>,
    #[param(flatten)]
    normal: Normal,
}

impl Shader<Vec3> for Displacement {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let height =
            (self.height.eval(state)? - self.midlevel.eval(state)?) * self.scale.eval(state)?;
        let direction = match (self.space, self.normal.eval(state)?) {
            (Units::Object, normal) => {
                state.object_to_world().vector(normal_to_object(state, normal))
            }
            (Units::World, normal) => normal,
        };
        Ok((direction * height).finite())
    }
}

/// The space that an offset is in.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Space {
    /// Along u, outwards and along v, at the object's scale.
    Tangent,
    /// The object's.
    Object,
    /// The world's.
    World,
}

/// An offset in any direction.
#[derive(Configurable)]
#[block(name = "cycles_vector_displacement", role = Shader<Vec3>)]
struct VectorDisplacement {
    /// The space that it is in.
    space: Space,
    /// The offset.
    vector: Input<Color>,
    /// What moves nothing, on each axis.
    midlevel: Input<f32>,
    /// How far an offset of 1 is.
    #[param(default = 0.01)]
    scale: Input<f32>,
}

impl Shader<Vec3> for VectorDisplacement {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let given = Vec3::from(self.vector.eval(state)?.to_array());
        let offset = (given - self.midlevel.eval(state)?) * self.scale.eval(state)?;
        let own = match self.space {
            Space::World => return Ok(offset.finite()),
            Space::Object => offset,
            Space::Tangent => {
                let [tangent, bitangent, normal] = uv_frame(state, "");
                tangent * offset.x + normal * offset.y + bitangent * offset.z
            }
        };
        Ok(state.object_to_world().vector(own).finite())
    }
}
