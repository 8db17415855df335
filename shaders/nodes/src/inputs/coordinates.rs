use scene_core::prelude::*;

use super::spaces::{generated, normal_to_object, object_point, world_to_camera};
use crate::safe::Safe;

/// A system of coordinates.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Output {
    /// The attribute `generated`, or else the object's own space.
    Generated,
    /// The normal in the object's space.
    Normal,
    /// The first texture coordinates.
    Uv,
    /// The object's own space.
    Object,
    /// The camera's space, which looks along +Z.
    Camera,
    /// The direction in which a mirror would send the ray.
    Reflection,
}

/// Where the shading point is.
#[derive(Configurable)]
#[block(name = "cycles_texture_coordinate", role = Shader<Vec3>)]
struct TextureCoordinate {
    /// The coordinates that it gives.
    output: Output,
    /// From the world to another object's space, in place of that of the one which is being shaded.
    #[param(condition = output == "object")]
    to_object: Option<Transform>,
}

impl Shader<Vec3> for TextureCoordinate {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let vector = match self.output {
            Output::Generated => generated(state),
            Output::Normal => normal_to_object(state, state.normal()),
            Output::Uv => state.uv().extend(0.0),
            Output::Object => self
                .to_object
                .map_or_else(|| object_point(state), |it| it.point(state.point()).to_vec()),
            Output::Camera => world_to_camera(state).point(state.point()).to_vec(),
            Output::Reflection => {
                2.0 * state.view().project_onto_normalized(state.normal()) - state.view()
            }
        };
        Ok(vector.finite())
    }
}
