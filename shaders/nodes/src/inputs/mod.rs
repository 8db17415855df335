//! What a node can learn of the point that is being shaded.

mod coordinates;
mod facing;
mod geometry;
mod light_path;
mod normal;
mod spaces;

pub use normal::Normal;
pub use spaces::{
    generated, normal_to_object, normal_to_world, pixel_width, radial_tangent, world_to_camera,
};
