//! Simple shapes, centred on the origin, with Y up.

mod cube;
mod cylinder;
mod disk;
mod patches;
mod rectangle;
mod sphere;
mod torus;

pub use sphere::tessellate;
