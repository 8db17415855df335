//! Linear RGB colours, and the sRGB transfer function.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use crate::layout::Layout;

/// A linear Rec. 709 colour. The default is black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Layout)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
}

impl Color {
    /// No light.
    pub const BLACK: Self = Self::grey(0.0);
    /// One in each channel.
    pub const WHITE: Self = Self::grey(1.0);

    /// A colour from linear channels.
    #[inline]
    pub const fn new(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b }
    }

    /// The same value in each channel.
    #[inline]
    pub const fn grey(value: f32) -> Self {
        Self::new(value, value, value)
    }

    /// Reads `"#rrggbb"` as sRGB.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?;
        if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        let [_, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self::from([r, g, b].map(|byte| Self::decode_srgb(f32::from(byte) / 255.0))))
    }

    /// The linear value of one sRGB-encoded channel.
    #[inline]
    pub fn decode_srgb(encoded: f32) -> f32 {
        if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
    }

    /// The sRGB encoding of one linear channel.
    #[inline]
    pub fn encode_srgb(linear: f32) -> f32 {
        if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
    }

    /// How bright the colour looks.
    #[inline]
    pub fn luminance(self) -> f32 {
        0.212_671 * self.r + 0.715_16 * self.g + 0.072_169 * self.b
    }

    /// The mean of the channels.
    #[inline]
    pub fn average(self) -> f32 {
        (self.r + self.g + self.b) * (1.0 / 3.0)
    }

    /// The largest channel.
    #[inline]
    pub fn max_channel(self) -> f32 {
        self.r.max(self.g).max(self.b)
    }

    /// The smallest channel.
    #[inline]
    pub fn min_channel(self) -> f32 {
        self.r.min(self.g).min(self.b)
    }

    /// Whether every channel is zero.
    #[inline]
    pub fn is_black(self) -> bool {
        self == Self::BLACK
    }

    /// Whether no channel is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.r.is_finite() & self.g.is_finite() & self.b.is_finite()
    }

    /// Applies `function` to each channel.
    #[inline]
    pub fn map(self, function: impl Fn(f32) -> f32) -> Self {
        Self::new(function(self.r), function(self.g), function(self.b))
    }

    /// Combines two colours channel by channel.
    #[inline]
    pub fn zip(self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        Self::new(function(self.r, other.r), function(self.g, other.g), function(self.b, other.b))
    }

    /// This colour at `amount` 0, and `other` at 1.
    #[inline]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        self + (other - self) * amount
    }

    /// The channels in the order red, green, blue.
    #[inline]
    pub const fn to_array(self) -> [f32; 3] {
        [self.r, self.g, self.b]
    }
}

impl From<[f32; 3]> for Color {
    #[inline]
    fn from([r, g, b]: [f32; 3]) -> Self {
        Self::new(r, g, b)
    }
}

impl From<f32> for Color {
    #[inline]
    fn from(value: f32) -> Self {
        Self::grey(value)
    }
}

macro_rules! channelwise {
    ($($Op:ident $op:ident $OpAssign:ident $op_assign:ident),*) => {$(
        impl $Op for Color {
            type Output = Self;
            #[inline]
            fn $op(self, other: Self) -> Self {
                self.zip(other, f32::$op)
            }
        }
        impl $Op<f32> for Color {
            type Output = Self;
            #[inline]
            fn $op(self, other: f32) -> Self {
                self.$op(Self::grey(other))
            }
        }
        impl $Op<Color> for f32 {
            type Output = Color;
            #[inline]
            fn $op(self, other: Color) -> Color {
                Color::grey(self).$op(other)
            }
        }
        impl<T> $OpAssign<T> for Color where Self: $Op<T, Output = Self> {
            #[inline]
            fn $op_assign(&mut self, other: T) {
                *self = self.$op(other);
            }
        }
    )*};
}
channelwise!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign, Mul mul MulAssign mul_assign, Div div DivAssign div_assign);

impl Sum for Color {
    fn sum<I: Iterator<Item = Self>>(colors: I) -> Self {
        colors.fold(Self::BLACK, Add::add)
    }
}
