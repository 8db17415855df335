use glam::Vec3;

use crate::config::{InputKind, Single};
use crate::math::Color;

/// What a shader can give and an input can take: `f32`, [`Color`] or `Vec3`. Sealed.
///
/// A number becomes a grey, or a vector with that number on each axis. A colour becomes its
/// luminance, and a vector the mean of its coordinates. Colours and vectors swap channel for axis.
pub trait ShaderOutput: Copy + Default + Send + Sync + Single + Convert {}

impl ShaderOutput for f32 {}
impl ShaderOutput for Color {}
impl ShaderOutput for Vec3 {}

pub trait Convert: Sized {
    const KIND: InputKind;
    fn spread(self) -> Vec3;
    fn unspread(spread: Vec3) -> Self;
    fn to_number(self) -> f32;
    fn convert<S: Convert>(source: S) -> Self {
        Self::unspread(source.spread())
    }
}

impl Convert for f32 {
    const KIND: InputKind = InputKind::Float;
    #[inline]
    fn spread(self) -> Vec3 {
        Vec3::splat(self)
    }
    #[inline]
    fn unspread(spread: Vec3) -> Self {
        spread.x
    }
    #[inline]
    fn to_number(self) -> f32 {
        self
    }
    #[inline]
    fn convert<S: Convert>(source: S) -> Self {
        source.to_number()
    }
}

impl Convert for Color {
    const KIND: InputKind = InputKind::Color;
    #[inline]
    fn spread(self) -> Vec3 {
        self.to_array().into()
    }
    #[inline]
    fn unspread(spread: Vec3) -> Self {
        spread.to_array().into()
    }
    // A grey is its own luminance exactly, so that a number survives a trip through a colour.
    #[inline]
    fn to_number(self) -> f32 {
        if self.r == self.g && self.g == self.b { self.r } else { self.luminance() }
    }
}

impl Convert for Vec3 {
    const KIND: InputKind = InputKind::Vector;
    #[inline]
    fn spread(self) -> Vec3 {
        self
    }
    #[inline]
    fn unspread(spread: Vec3) -> Self {
        spread
    }
    #[inline]
    fn to_number(self) -> f32 {
        (self / 3.0).element_sum()
    }
}
