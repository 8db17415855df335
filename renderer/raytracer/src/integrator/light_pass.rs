//! The places of a sample's light passes. The light groups come last.

pub const DIFFUSE: usize = 0;
pub const SPECULAR: usize = 1;
pub const TRANSMISSION: usize = 2;
pub const VOLUME: usize = 3;
pub const GROUPS: usize = 4;
