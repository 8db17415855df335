//! Preetham et al. 1999, "A Practical Analytic Model for Daylight". The sun's colour is taken at
//! three wavelengths, without ozone and water vapour.

use std::f32::consts::PI;

use scene_core::glam::Mat3;
use scene_core::{Color, Vec3};

/// Turns thousands of lux into scene units, in which a white card at noon is about 1.
const SCALE: f32 = 1.0 / 36.0;
/// Thousands of lux above the atmosphere.
const SOLAR_ILLUMINANCE: f32 = 128.0;

#[derive(Default)]
pub struct Daylight {
    /// Towards the sun.
    pub sun: Vec3,
    /// On a card that faces the sun.
    pub sun_irradiance: Color,
    /// Perez's five coefficients, each for luminance and the two chromaticities.
    perez: [Vec3; 5],
    zenith: Vec3,
}

impl Daylight {
    /// `sun` is a unit vector that is not below the horizon.
    pub fn new(sun: Vec3, turbidity: f32) -> Self {
        let angle = sun.y.clamp(0.0, 1.0).acos();
        let perez = [
            ([0.1787, -0.0193, -0.0167], [-1.4630, -0.2592, -0.2608]),
            ([-0.3554, -0.0665, -0.0950], [0.4275, 0.0008, 0.0092]),
            ([-0.0227, -0.0004, -0.0079], [5.3251, 0.2125, 0.2102]),
            ([0.1206, -0.0641, -0.0441], [-2.5771, -0.8989, -1.6537]),
            ([-0.0670, -0.0033, -0.0109], [0.3703, 0.0452, 0.0529]),
        ]
        .map(|(slope, offset)| Vec3::from(slope) * turbidity + Vec3::from(offset));
        let air_mass = (angle.cos() + 0.15 * (93.885 - angle.to_degrees()).powf(-1.253)).recip();
        let haze = 0.04608 * turbidity - 0.04586;
        let sun_irradiance = Color::new(0.615, 0.55, 0.465).map(|micrometres| {
            let depth = 0.008_735 * micrometres.powf(-4.08) + haze * micrometres.powf(-1.3);
            (-air_mass * depth).exp() * SOLAR_ILLUMINANCE * SCALE
        });
        let mut made = Self { sun, sun_irradiance, perez, zenith: Vec3::ONE };
        made.zenith = zenith(angle, turbidity) / made.pattern(Vec3::Y);
        made
    }

    /// The sky's radiance, without the sun's disc, in a direction above the horizon.
    pub fn sky(&self, direction: Vec3) -> Color {
        const XYZ_TO_RGB: Mat3 = Mat3::from_cols_array(&[
            3.240_97, -0.969_244, 0.055_63, -1.537_383, 1.875_968, -0.203_977, -0.498_611,
            0.041_555, 1.056_972,
        ]);
        let [luminance, x, y] = (self.zenith * self.pattern(direction)).to_array();
        let xyz = Vec3::new(x, y, 1.0 - x - y) * (luminance * SCALE / y);
        Color::from((XYZ_TO_RGB * xyz).max(Vec3::ZERO).to_array())
    }

    fn pattern(&self, direction: Vec3) -> Vec3 {
        let [a, b, c, d, e] = self.perez;
        let cosine = direction.dot(self.sun).clamp(-1.0, 1.0);
        let gradient = 1.0 + a * (b / direction.y.max(0.01)).exp();
        gradient * (1.0 + c * (d * cosine.acos()).exp() + e * (cosine * cosine))
    }
}

/// Luminance and chromaticity straight up, with the sun `angle` radians from there.
fn zenith(angle: f32, turbidity: f32) -> Vec3 {
    let chi = (4.0 / 9.0 - turbidity / 120.0) * (PI - 2.0 * angle);
    let luminance = (4.0453 * turbidity - 4.9710) * chi.tan() - 0.2155 * turbidity + 2.4192;
    let fit = |rows: [[f32; 4]; 3]| {
        let cubic = |row: &[f32; 4]| row.iter().fold(0.0, |sum, term| sum * angle + term);
        rows.iter().fold(0.0, |sum, row| sum * turbidity + cubic(row))
    };
    let x = fit([
        [0.00166, -0.00375, 0.00209, 0.0],
        [-0.02903, 0.06377, -0.03202, 0.00394],
        [0.11693, -0.21196, 0.06052, 0.25886],
    ]);
    let y = fit([
        [0.00275, -0.00610, 0.00317, 0.0],
        [-0.04214, 0.08970, -0.04153, 0.00516],
        [0.15346, -0.26756, 0.06670, 0.26688],
    ]);
    Vec3::new(luminance, x, y)
}
