//! Dispersion in glass, with one wavelength for each sample.
//!
//! A path takes that wavelength's colour only if it meets glass that disperses, so no other light
//! gets coloured noise.

use scene_core::Color;

use super::path::{CameraSample, PathState, fork};

/// From 0 for blue to 1 for red.
fn hue(camera: &CameraSample) -> f32 {
    camera.sampler.fork(fork::WAVELENGTH).number()
}

/// Each channel's mean over all hues is one.
pub(super) fn wavelength_color(camera: &CameraSample) -> Color {
    let shift = (3.0 * hue(camera) - 1.5).clamp(-1.0, 1.0);
    Color::new(shift.max(0.0), 1.0 - shift.abs(), (-shift).max(0.0)) * 3.0
}

/// By Cauchy's equation, as glTF's KHR_materials_dispersion has it.
#[inline]
pub(super) fn dispersed_ior(ior: f32, dispersion: f32, path: &PathState) -> f32 {
    if dispersion == 0.0 {
        return ior;
    }
    let nanometres = 415.0 + 250.0 * hue(path.camera);
    let change = (ior - 1.0) * dispersion / 20.0 * (523_655.0 / (nanometres * nanometres) - 1.5168);
    (ior + change).max(0.1)
}
