//! The blend modes of the Mix node.

use scene_core::prelude::*;

use super::ColorModel::Hsv;
use crate::safe::Safe;

/// How `b` is laid over `a`.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum Blend {
    /// In its place.
    Mix,
    /// The lesser of each channel.
    Darken,
    /// Their product.
    Multiply,
    /// Darkens, and keeps white.
    Burn,
    /// The greater of each channel.
    Lighten,
    /// Lightens, as two projectors would.
    Screen,
    /// Lightens, and keeps black.
    Dodge,
    /// Their sum.
    Add,
    /// Multiplies the dark and screens the light.
    Overlay,
    /// A gentler overlay.
    SoftLight,
    /// Adds what is above a half, and takes what is below.
    LinearLight,
    /// How far they are apart.
    Difference,
    /// A gentler difference.
    Exclusion,
    /// `a - b`.
    Subtract,
    /// `a / b`.
    Divide,
    /// Only its hue.
    Hue,
    /// Only its saturation.
    Saturation,
    /// Its hue and saturation.
    Color,
    /// Only its value.
    Value,
}

impl Blend {
    /// With a `share` of the effect.
    #[inline]
    pub fn apply(self, a: Color, b: Color, share: f32) -> Color {
        let screen = || 1.0 - (1.0 - a) * (1.0 - b);
        let whole = match self {
            Self::Mix => b,
            Self::Darken => a.zip(b, f32::min),
            Self::Multiply => a * b,
            Self::Lighten => a.zip(b, f32::max),
            Self::Screen => screen(),
            Self::Add => a + b,
            Self::Overlay => {
                a.zip(
                    b,
                    |a, b| if a < 0.5 { 2.0 * a * b } else { 1.0 - 2.0 * (1.0 - a) * (1.0 - b) },
                )
            }
            Self::SoftLight => a * ((1.0 - a) * b + screen()),
            Self::LinearLight => a + 2.0 * b - 1.0,
            Self::Difference => (a - b).map(f32::abs),
            Self::Subtract => a - b,
            Self::Divide => a.zip(b, |a, b| if b == 0.0 { a } else { a / b }),
            Self::Hue | Self::Saturation | Self::Color | Self::Value => self.in_part(a, b),
            Self::Exclusion => return a.lerp(a + b - 2.0 * a * b, share).non_negative(),
            Self::Burn => {
                let burn = |a: f32, by: f32| {
                    if by > 0.0 { (1.0 - (1.0 - a) / by).saturated() } else { 0.0 }
                };
                return a.zip(Color::WHITE.lerp(b, share), burn);
            }
            Self::Dodge => {
                let dodge =
                    |a: f32, by: f32| if by > 0.0 { (a / by).min(1.0) } else { (a != 0.0).into() };
                return a.zip(1.0 - b * share, dodge);
            }
        };
        a * (1.0 - share) + whole * share
    }

    /// `a`, with some of the hue, saturation and value of `b`. A grey has no hue to give or keep.
    fn in_part(self, a: Color, b: Color) -> Color {
        let ([hue, saturation, value], other) = (Hsv.separate(a), Hsv.separate(b));
        match self {
            Self::Hue if other[1] != 0.0 => Hsv.combine([other[0], saturation, value]),
            Self::Color if other[1] != 0.0 => Hsv.combine([other[0], other[1], value]),
            Self::Saturation if saturation != 0.0 => Hsv.combine([hue, other[1], value]),
            Self::Value => Hsv.combine([hue, saturation, other[2]]),
            _ => a,
        }
    }
}
