//! The shapes that a renderer is given.
//!
//! A shape is checked when it is made, so a renderer may index and trace it without checks of its
//! own. Its buffers are shared: a clone copies no vertex.

mod attributes;
mod curves;
mod implicit;
mod mesh;
mod shape;
mod sphere;

pub use curves::Curves;
pub use implicit::{Crossing, Implicit};
pub use mesh::Mesh;
pub use shape::Shape;
pub use sphere::Sphere;
