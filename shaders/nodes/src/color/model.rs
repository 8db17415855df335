//! Conversion between RGB, HSV and HSL.

use scene_core::prelude::*;

use crate::safe::{Safe, divide, fraction};

/// What three numbers of a colour mean.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum ColorModel {
    /// Red, green and blue.
    Rgb,
    /// Hue, saturation and value.
    Hsv,
    /// Hue, saturation and lightness.
    Hsl,
}

impl ColorModel {
    #[inline]
    pub fn separate(self, color: Color) -> [f32; 3] {
        let (most, least) = (color.max_channel(), color.min_channel());
        match self {
            Self::Rgb => color.to_array(),
            Self::Hsv if most == 0.0 => [0.0; 3],
            Self::Hsv => [hue(color), (most - least) / most, most],
            Self::Hsl => {
                let lightness = (0.5 * (most + least)).min(1.0);
                let room = if lightness > 0.5 { 2.0 - most - least } else { most + least };
                [hue(color), divide(most - least, room), lightness]
            }
        }
    }

    #[inline]
    pub fn combine(self, [first, second, third]: [f32; 3]) -> Color {
        match self {
            Self::Rgb => Color::new(first, second, third),
            Self::Hsv => Color::WHITE.lerp(pure(fraction(first)), second) * third,
            Self::Hsl => (pure(first) - 0.5) * ((1.0 - (2.0 * third - 1.0).abs()) * second) + third,
        }
    }
}

/// In turns from red.
fn hue(color: Color) -> f32 {
    let (Color { r, g, b }, most) = (color, color.max_channel());
    let (primary, lean) = if r == most {
        (0.0, g - b)
    } else if g == most {
        (2.0, b - r)
    } else {
        (4.0, r - g)
    };
    let turns = (primary + divide(lean, most - color.min_channel())) / 6.0;
    if turns < 0.0 { turns + 1.0 } else { turns }
}

/// The most vivid colour of a hue.
fn pure(hue: f32) -> Color {
    let from = |sixths: f32| (6.0 * hue - sixths).abs();
    Color::new(from(3.0) - 1.0, 2.0 - from(2.0), 2.0 - from(4.0)).saturated()
}
