//! Cameras. Each looks down -Z with Y up.

mod axis;
mod orthographic;
mod perspective;
