//! From linear light to the 8 bits that a display shows.

use scene_core::Vec3;

use super::ViewTransform;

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
