//! Interference in a thin film.
//!
//! Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of Varying
//! Iridescence". Here each of red, green and blue is one Gaussian band of the spectrum, so that
//! no channel goes negative, and the base is taken as a dielectric of the same head-on reflectance.

use std::f32::consts::TAU;

use scene_core::Color;
use scene_core::lobe::Fresnel;
use scene_core::lobe::raw::Film;

/// In nanometres.
const WAVELENGTHS: Color = Color::new(615.0, 540.0, 452.0);
/// The standard deviation of a band, over its wavelength.
const BANDWIDTH: f32 = 0.04;

/// What `film` reflects at this `cosine` when it lies on a base with the indices `base_ior`.
pub fn reflectance(film: &Film, base_ior: Color, cosine: f32) -> Color {
    let inner2 = 1.0 - (1.0 - cosine * cosine) / (film.ior * film.ior);
    if inner2 <= 0.0 {
        return Color::WHITE;
    }
    let inner = inner2.sqrt();
    let top = Fresnel::dielectric_reflectance(cosine, film.ior);
    let through = 1.0 - top;
    let detour = 2.0 * film.ior * film.thickness * inner;
    base_ior.zip(WAVELENGTHS, |base_ior, wavelength| {
        let bottom = Fresnel::dielectric_reflectance(inner, base_ior / film.ior);
        let bounced = through * through * bottom / (1.0 - top * bottom).max(1e-6);
        // The phase shifts by half a wave on reflection from a denser medium.
        let turned = if (film.ior < 1.0) == (base_ior > film.ior) { 1.0 } else { -1.0 };
        let phase = TAU * detour / wavelength;
        let blur = (-0.5 * (phase * BANDWIDTH).powi(2)).exp();
        let (ratio, cos) = (turned * (top * bottom).sqrt() * blur, phase.cos());
        // The whole series of fringes, with each order blurred once more than the last.
        let fringes = (ratio * cos - ratio * ratio) / (1.0 - ratio * (2.0 * cos - ratio)).max(1e-6);
        (top + bounced + 2.0 * (bounced - through) * fringes).clamp(0.0, 1.0)
    })
}
