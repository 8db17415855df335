//! The sum over lights that `lambert` and `toon` share.

use std::f32::consts::FRAC_1_PI;

use scene_core::prelude::*;

/// What a white matte surface gives back of the direct light, with each cosine passed through `shape`.
pub fn direct_light(state: &State, normal: Vec3, shape: impl Fn(f32) -> f32) -> Color {
    let lit = state.lights().map(|light| light.color * shape(normal.dot(light.direction).max(0.0)));
    lit.sum::<Color>() * FRAC_1_PI
}
