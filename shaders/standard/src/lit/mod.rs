//! Colour shaders that light themselves through the shading state.

mod direct;
mod lambert;
mod occlusion;
mod toon;
