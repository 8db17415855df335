//! Sunlight that is scattered once by air and dust, after Nishita et al., "Display of the Earth Taking
//! into Account Atmospheric Scattering" (1993). The figures are those of Cycles' Sky Texture.

use std::array::from_fn;
use std::f64::consts::PI;

use scene_core::__private::{color_of, planck};
use scene_core::Color;
use scene_core::glam::DVec3;

const GROUND: f64 = 6360e3;
const TOP: f64 = 6420e3;
const DUST_SCATTERING: f64 = 2e-5;
const DUST_ANISOTROPY: f64 = 0.76;
/// From 380 to 780 nm.
const BANDS: usize = 21;
/// The absorption of ozone in each band, in a million kilometres.
const OZONE: [f64; BANDS] = [
    3.251, 5.854, 19.77, 73.10, 200.8, 403.8, 635.5, 967.1, 1548.0, 2090.0, 2461.0, 2736.0, 2151.0,
    1591.0, 1124.0, 735.3, 464.5, 331.0, 225.1, 148.8, 168.3,
];

/// Vectors of three amounts are of air, dust and ozone.
pub struct Atmosphere {
    eye: DVec3,
    sun: DVec3,
    amounts: DVec3,
    /// For each band, the sun's irradiance and the extinction of each of the three.
    bands: [(f64, DVec3); BANDS],
}

impl Atmosphere {
    /// The sun stands over +X.
    pub fn new(elevation: f64, altitude: f64, amounts: DVec3) -> Self {
        let sun_solid_angle = PI * (696_340.0f64 / 149.6e6).powi(2);
        let bands = from_fn(|band| {
            let wavelength = 380.0 + 20.0 * band as f64;
            let air = 5.4248e-5 * (380.0 / wavelength).powi(4);
            let extinction = DVec3::new(air, 1.11 * DUST_SCATTERING, OZONE[band] * 1e-9);
            (planck(wavelength, 5778.0) * sun_solid_angle, extinction)
        });
        let eye = DVec3::Z * (GROUND + altitude.clamp(1.0, TOP - GROUND - 1.0));
        Self { eye, sun: DVec3::new(elevation.cos(), 0.0, elevation.sin()), amounts, bands }
    }

    fn densities(&self, point: DVec3) -> DVec3 {
        let height = point.length() - GROUND;
        let ozone = (1.0 - (height - 25e3).abs() / 15e3).max(0.0);
        DVec3::new((-height / 8e3).exp(), (-height / 1.2e3).exp(), ozone) * self.amounts
    }

    /// How much of each lies between `point` and the sun, unless the ground does.
    fn towards_sun(&self, point: DVec3) -> Option<DVec3> {
        const STEPS: u32 = 12;
        let ahead = point.dot(self.sun);
        if self.sun.z < 0.0 && ahead * ahead >= point.length_squared() - GROUND * GROUND {
            return None;
        }
        // The steps grow as the air thins.
        let length = distance_to_top(point, self.sun);
        let shares = (0..STEPS).map(|step| (f64::from(step) + 0.5) / f64::from(STEPS));
        let sum: DVec3 =
            shares.map(|it| self.densities(point + self.sun * (length * it * it)) * it).sum();
        Some(sum * (2.0 * length / f64::from(STEPS)))
    }

    pub fn sky(&self, direction: DVec3) -> Color {
        const STEPS: u32 = 32;
        let (cosine, g) = (direction.dot(self.sun), DUST_ANISOTROPY);
        let air_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let dust_phase = 2.0 * air_phase * (1.0 - g * g)
            / ((2.0 + g * g) * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
        let stride = distance_to_top(self.eye, direction) / f64::from(STEPS);
        let (mut passed, mut spectrum) = (DVec3::ZERO, [0.0; BANDS]);
        for step in 0..STEPS {
            let point = self.eye + direction * (stride * (f64::from(step) + 0.5));
            let here = self.densities(point) * stride;
            passed += here;
            let Some(above) = self.towards_sun(point) else { continue };
            for (sum, (irradiance, extinction)) in spectrum.iter_mut().zip(self.bands) {
                let scattered =
                    here.x * extinction.x * air_phase + here.y * DUST_SCATTERING * dust_phase;
                *sum += irradiance * scattered * (-extinction.dot(passed + above)).exp();
            }
        }
        color(spectrum)
    }

    /// On a surface that faces the sun.
    pub fn sun_irradiance(&self) -> Color {
        self.towards_sun(self.eye).map_or(Color::BLACK, |above| {
            color(
                self.bands
                    .map(|(irradiance, extinction)| irradiance * (-extinction.dot(above)).exp()),
            )
        })
    }
}

fn distance_to_top(point: DVec3, direction: DVec3) -> f64 {
    let ahead = point.dot(direction);
    (ahead * ahead + TOP * TOP - point.length_squared()).sqrt() - ahead
}

fn color(spectrum: [f64; BANDS]) -> Color {
    /// The area under the eye's curve of luminance, in nanometres.
    const LUMINANCE_WIDTH: f32 = 106.857;
    let at = |wavelength: f64| {
        let place = ((wavelength - 380.0) / 20.0).clamp(0.0, BANDS as f64 - 1.001);
        let (band, fraction) = (place as usize, place.fract());
        spectrum[band] * (1.0 - fraction) + spectrum[band + 1] * fraction
    };
    color_of(at) * LUMINANCE_WIDTH
}
