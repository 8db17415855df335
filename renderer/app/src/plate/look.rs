//! From linear light to the 8 bits that a display shows.

use scene_core::Vec3;
use scene_core::glam::Mat3;

/// How light that is brighter than a display can show is brought into its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewTransform {
    /// Khronos PBR Neutral: colours stay as they were given, and only highlights are compressed.
    #[default]
    Neutral,
    /// AgX: a film-like curve on which bright colours fade to white.
    Agx,
    /// Plain sRGB: whatever is over 1 is clipped.
    Srgb,
}

impl ViewTransform {
    pub(crate) const ALL: [Self; 3] = [Self::Neutral, Self::Agx, Self::Srgb];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Agx => "agx",
            Self::Srgb => "srgb",
        }
    }

    /// The display signal for a linear colour that is finite and not negative.
    fn signal(self, light: Vec3) -> Vec3 {
        match self {
            Self::Neutral => neutral(light).map(srgb),
            Self::Agx => agx(light),
            Self::Srgb => light.map(srgb),
        }
    }
}

/// The exposure and view transform of an 8-bit picture.
///
/// ```
/// use renderer::{Look, ViewTransform};
///
/// let look = Look::default().with_view_transform(ViewTransform::Srgb).with_exposure(1.0);
/// assert_eq!(look.encode([0.5, 0.0, 8.0], 0, 0), [255, 0, 255]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    gain: f32,
    view: ViewTransform,
}

impl Default for Look {
    fn default() -> Self {
        Self { gain: 1.0, view: ViewTransform::default() }
    }
}

impl Look {
    /// Doubles the light for each stop.
    pub fn with_exposure(self, stops: f32) -> Self {
        Self { gain: stops.exp2(), ..self }
    }

    /// Chooses the view transform.
    pub fn with_view_transform(self, view: ViewTransform) -> Self {
        Self { view, ..self }
    }

    /// The sRGB bytes for a linear colour, dithered according to its pixel.
    pub fn encode(&self, linear: [f32; 3], x: u32, y: u32) -> [u8; 3] {
        const BRIGHTEST: f32 = 1e12;
        let exposed =
            |light: f32| if light > 0.0 { (light * self.gain).min(BRIGHTEST) } else { 0.0 };
        let signal = self.view.signal(Vec3::from(linear.map(exposed)));
        let threshold = dither_threshold(x, y);
        signal.to_array().map(|signal| (signal * 255.0 + threshold) as u8)
    }

    pub(crate) fn describe(&self) -> String {
        format!("{}, exposure {:+.3}", self.view.name(), self.gain.log2())
    }
}

/// The R2 sequence of Roberts 2018 over the pixels: even like blue noise, with no table. It is
/// kept a little inside 0 to 1, so that a colour that is exactly a byte gives that byte everywhere.
fn dither_threshold(x: u32, y: u32) -> f32 {
    let fraction = x.wrapping_mul(0xc13f_a9a9).wrapping_add(y.wrapping_mul(0x91e1_0da5));
    0.01 + 0.98 * (fraction >> 8) as f32 / (1 << 24) as f32
}

fn srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// The Khronos PBR Neutral specification, 2024.
fn neutral(light: Vec3) -> Vec3 {
    const FRESNEL: f32 = 0.04;
    const KNEE: f32 = 0.8 - FRESNEL;
    const DESATURATION: f32 = 0.15;
    let least = light.min_element().min(2.0 * FRESNEL);
    let base = light - (least - least * least / (4.0 * FRESNEL));
    let peak = base.max_element();
    if peak <= KNEE {
        return base;
    }
    let shown = 1.0 - (1.0 - KNEE).powi(2) / (peak + 1.0 - 2.0 * KNEE);
    let saturation = 1.0 / (DESATURATION * (peak - shown) + 1.0);
    Vec3::ONE.lerp(base / peak, saturation) * shown
}

/// Sobotka's AgX, with Wrensch's polynomial in place of the table for its contrast curve.
fn agx(light: Vec3) -> Vec3 {
    const INSET: Mat3 = Mat3::from_cols(
        Vec3::new(0.842_479, 0.042_328, 0.042_376),
        Vec3::new(0.078_434, 0.878_469, 0.078_434),
        Vec3::new(0.079_224, 0.079_166, 0.879_143),
    );
    const CURVE: [f32; 7] = [15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232];
    const MIDDLE_GREY: f32 = 0.18;
    const STOPS_BELOW: f32 = 10.0;
    const STOPS_ABOVE: f32 = 6.5;
    let contrast = |light: f32| {
        let stops = (light / MIDDLE_GREY).log2().clamp(-STOPS_BELOW, STOPS_ABOVE);
        let along = (stops + STOPS_BELOW) / (STOPS_BELOW + STOPS_ABOVE);
        CURVE.iter().fold(0.0, |sum, coefficient| sum * along + coefficient)
    };
    INSET.inverse() * (INSET * light).map(contrast)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_byte(look: Look, grey: f32) -> f32 {
        let bytes = (0..4096).map(|at| f32::from(look.encode([grey; 3], at % 64, at / 64)[1]));
        bytes.sum::<f32>() / 4096.0
    }

    #[test]
    fn plain_srgb_gives_every_byte_back_at_every_pixel() {
        let look = Look::default().with_view_transform(ViewTransform::Srgb);
        for byte in 0..=255 {
            let signal = f32::from(byte) / 255.0;
            let light =
                if byte <= 10 { signal / 12.92 } else { ((signal + 0.055) / 1.055).powf(2.4) };
            assert!((0..300).all(|x| look.encode([light; 3], x, 5) == [byte; 3]), "{byte}");
        }
    }

    #[test]
    fn dithering_keeps_what_lies_between_two_bytes() {
        let look = Look::default().with_view_transform(ViewTransform::Srgb);
        assert!((mean_byte(look, 0.18) - 117.646).abs() < 0.02);
        assert_eq!(mean_byte(look.with_exposure(2.0), 0.045), mean_byte(look, 0.18));
    }

    #[test]
    fn neutral_follows_its_specification() {
        let base = Vec3::new(0.5, 0.2, 0.1);
        assert!(neutral(base + 0.04).abs_diff_eq(base, 1e-6));
        assert!(neutral(Vec3::splat(0.04)).abs_diff_eq(Vec3::splat(0.01), 1e-6));
        let red = neutral(Vec3::new(4.0, 0.0, 0.0));
        assert!(red.abs_diff_eq(Vec3::new(0.983_448, 0.306_379, 0.306_379), 1e-4), "{red}");
    }

    #[test]
    fn agx_puts_middle_grey_in_the_middle_and_fades_bright_colours() {
        let look = Look::default().with_view_transform(ViewTransform::Agx);
        assert!((mean_byte(look, 0.18) - 127.5).abs() < 1.5);
        assert!(look.encode([200.0, 0.0, 0.0], 0, 0).iter().all(|&byte| byte > 230));
    }

    #[test]
    fn every_view_rises_from_black_to_white() {
        for view in ViewTransform::ALL {
            let look = Look::default().with_view_transform(view);
            let ramp: Vec<f32> = (-14..8).map(|stop| mean_byte(look, 2f32.powi(stop))).collect();
            assert!(ramp.is_sorted(), "{view:?}: {ramp:?}");
            assert_eq!(look.encode([0.0, -1.0, f32::NAN], 3, 4), [0; 3]);
            assert!(look.encode([f32::INFINITY; 3], 3, 4).iter().all(|&byte| byte >= 254));
        }
    }
}
