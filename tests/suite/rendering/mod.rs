//! The raytracer, on scenes whose answer is known.

mod adaptive;
mod caustics;
mod coplanar;
mod edits;
mod faults;
mod film;
mod filtering;
mod furnaces;
mod layers;
mod learning;
mod lighting;
mod lights;
mod limits;
mod media;
mod motion;
mod normals;
mod panes;
mod precision;
mod progress;
mod reference;
mod sampling;
mod scenes;
mod shaders;
