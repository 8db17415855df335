//! View transforms: how light that is brighter than a display can show is brought into its range.

use scene_core::glam::Mat3;
use scene_core::{Color, Vec3};

/// How light that is brighter than a display can show is brought into its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewTransform {
    /// Khronos PBR Neutral. It takes off the 4% of gloss that most materials have, so that a glossy
    /// one shows its base colour and a dark matte one looks darker. Highlights fade to white.
    #[default]
    Neutral,
    /// Sobotka's AgX Base: a film-like curve on which bright colours fade to white.
    Agx,
    /// Plain sRGB: whatever is over 1 is clipped.
    Srgb,
}

impl ViewTransform {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Neutral, Self::Agx, Self::Srgb];

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Agx => "agx",
            Self::Srgb => "srgb",
        }
    }

    /// The display signal for a linear colour that is finite and not negative.
    pub(super) fn signal(self, light: Vec3) -> Vec3 {
        match self {
            Self::Neutral => neutral(light).map(Color::encode_srgb),
            Self::Agx => agx(light),
            Self::Srgb => light.map(Color::encode_srgb),
        }
    }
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

/// The view "AgX Base sRGB" of Sobotka's OpenColorIO configuration, 2022. Its curve gives the display
/// signal itself, and the inset is not undone.
fn agx(light: Vec3) -> Vec3 {
    const INSET: Mat3 = Mat3::from_cols(
        Vec3::new(0.842_479, 0.042_328, 0.042_376),
        Vec3::new(0.078_434, 0.878_469, 0.078_434),
        Vec3::new(0.079_224, 0.079_166, 0.879_143),
    );
    (INSET * light).map(|light| agx_contrast((light / 0.18).log2()))
}

/// The sigmoid that AgX's table is made from, for light that is `stops` above middle grey.
fn agx_contrast(stops: f32) -> f32 {
    const RANGE: [f32; 2] = [-10.0, 6.5];
    const SLOPE: f32 = 2.0 / (RANGE[1] - RANGE[0]);
    let (end, power) = if stops < 0.0 { (RANGE[0], 3.0) } else { (RANGE[1], 3.25) };
    let straight = SLOPE * stops.clamp(RANGE[0], RANGE[1]);
    // It bends just enough to reach black or white at the end of the range.
    let bend = 2f32.powf(power) - (SLOPE * end).abs().powf(-power);
    0.5 + straight / (1.0 + bend * straight.abs().powf(power)).powf(1.0 / power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neutral_follows_its_specification() {
        let base = Vec3::new(0.5, 0.2, 0.1);
        assert!(neutral(base + 0.04).abs_diff_eq(base, 1e-6));
        assert!(neutral(Vec3::splat(0.04)).abs_diff_eq(Vec3::splat(0.01), 1e-6));
        let red = neutral(Vec3::new(4.0, 0.0, 0.0));
        assert!(red.abs_diff_eq(Vec3::new(0.983_448, 0.306_379, 0.306_379), 1e-4), "{red}");
    }

    #[test]
    fn agx_follows_sobotkas_table_and_matrix() {
        // Rows of AgX_Default_Contrast.spi1d, which has 4096.
        for (row, signal) in [
            (0.0, 0.0),
            (500.0, 0.010_793),
            (1500.0, 0.107_262),
            (3500.0, 0.918_010),
            (4095.0, 1.0),
        ] {
            assert!((agx_contrast(row / 4095.0 * 16.5 - 10.0) - signal).abs() < 1e-5, "{row}");
        }
        assert_eq!((agx(Vec3::X * 0.5) * 255.0).round(), Vec3::new(165.0, 42.0, 42.0));
    }
}
