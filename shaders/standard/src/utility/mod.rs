//! Shaders that read the geometry, or that combine and reshape other shaders.

mod attribute;
mod bevel;
mod bump;
mod channel;
mod coordinates;
mod fresnel;
mod mapping;
mod math;
mod mix;
mod mixer;
mod normal_map;
mod ramp;
mod rgb;
