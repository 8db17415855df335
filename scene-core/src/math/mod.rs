//! The value types that are our own. Vectors are glam's.

mod bounds;
mod channels;
mod color;
mod point;
mod ray;
pub(crate) mod spectrum;
mod transform;

pub use bounds::Bounds;
pub use channels::Channels;
pub use color::Color;
pub use point::Point;
pub use ray::Ray;
pub use transform::Transform;
