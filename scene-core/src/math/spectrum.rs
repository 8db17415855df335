//! Spectra as colours.
//!
//! The colour-matching functions are the multi-lobe fit of Wyman, Sloan and Shirley, "Simple
//! Analytic Approximations to the CIE XYZ Color Matching Functions", 2013.

use glam::{DMat3, DVec3};

use super::color::Color;

impl Color {
    /// The colour of a black body at so many kelvin, with a luminance of 1. About 6500 is white.
    pub fn from_temperature(kelvin: f32) -> Self {
        let kelvin = f64::from(kelvin.clamp(500.0, 1e6));
        let color = color_of(|wavelength| planck(wavelength, kelvin) / planck(560.0, kelvin));
        color / color.luminance()
    }
}

/// Radiance in watts per square metre, steradian and nanometre.
pub fn planck(nanometres: f64, kelvin: f64) -> f64 {
    1.191_042_972e20 / (nanometres.powi(5) * (1.438_776_877e7 / (nanometres * kelvin)).exp_m1())
}

/// Scaled so that a flat spectrum of one has a luminance of one.
pub fn color_of(spectrum: impl Fn(f64) -> f64) -> Color {
    const XYZ_TO_RGB: [[f64; 3]; 3] = [
        [3.240_479, -0.969_256, 0.055_648],
        [-1.537_150, 1.875_991, -0.204_043],
        [-0.498_535, 0.041_556, 1.057_311],
    ];
    let wavelengths = (360..830).step_by(2).map(|wavelength| f64::from(wavelength) + 1.0);
    let (xyz, white) = wavelengths.fold((DVec3::ZERO, 0.0), |(xyz, white), wavelength| {
        let response = observer(wavelength);
        (xyz + response * spectrum(wavelength), white + response.y)
    });
    let rgb = DMat3::from_cols_array_2d(&XYZ_TO_RGB) * xyz / white;
    Color::from(rgb.max(DVec3::ZERO).as_vec3().to_array())
}

fn observer(wavelength: f64) -> DVec3 {
    let lobe = |height: f64, peak: f64, below: f64, above: f64| {
        let distance = (wavelength - peak) * if wavelength < peak { below } else { above };
        height * (-0.5 * distance * distance).exp()
    };
    DVec3::new(
        lobe(0.362, 442.0, 0.0624, 0.0374) + lobe(1.056, 599.8, 0.0264, 0.0323)
            - lobe(0.065, 501.1, 0.0490, 0.0382),
        lobe(0.821, 568.8, 0.0213, 0.0247) + lobe(0.286, 530.9, 0.0613, 0.0322),
        lobe(1.217, 437.0, 0.0845, 0.0278) + lobe(0.681, 459.0, 0.0385, 0.0725),
    )
}
