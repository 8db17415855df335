//! Mitsuba's spectra as colours. A black body at 6504 K stands in for the illuminant D65.

use scene_core::__private::{color_of, planck};
use scene_core::Color;

/// The two colours that a spectrum can mean.
#[derive(Clone, Copy)]
pub(super) struct Spectrum {
    /// As light. A flat spectrum is a little pink, since the white of Rec. 709 is not flat.
    pub emitted: Color,
    /// As a surface under white light.
    pub reflected: Color,
}

impl Spectrum {
    pub fn of_color(color: Color) -> Self {
        Self { emitted: color, reflected: color }
    }

    pub fn flat(level: f32) -> Self {
        Self { emitted: color_of(|_| level.into()), reflected: Color::grey(level) }
    }

    pub fn black_body(kelvin: f64, scale: f64) -> Self {
        Self::of_color(color_of(|wavelength| scale * planck(wavelength, kelvin)))
    }

    /// Straight lines between pairs of wavelength and value, and zero beyond them.
    pub fn sampled(samples: &[(f32, f32)]) -> Option<Self> {
        if samples.len() < 2 || !samples.is_sorted_by(|a, b| a.0 < b.0) {
            return None;
        }
        let value = |wavelength: f64| {
            let after = samples.partition_point(|sample| f64::from(sample.0) < wavelength);
            let Some(&[(from, low), (to, high)]) = samples.get(after.wrapping_sub(1)..after + 1)
            else {
                return 0.0;
            };
            f64::from(low + (high - low) * (wavelength as f32 - from) / (to - from))
        };
        let daylight = |wavelength| planck(wavelength, 6504.0);
        let lit = color_of(|wavelength| value(wavelength) * daylight(wavelength));
        let reflected = lit.zip(color_of(daylight), |lit, white| (lit / white).min(1.0));
        Some(Self { emitted: color_of(value), reflected })
    }
}
