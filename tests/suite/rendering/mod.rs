//! The raytracer, on scenes whose answer is known.

mod faults;
mod furnaces;
mod layers;
mod learning;
mod lights;
mod motion;
mod progress;
mod scenes;
mod shaders;
