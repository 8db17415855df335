//! The types that shaders give and inputs take, and the implicit conversions between them.

use glam::{Vec2, Vec3};

use crate::config::{Field, InputKind};
use crate::math::Color;

/// What an input can take: a [`ShaderOutput`], `Vec2` or `bool`. Sealed.
///
/// A number becomes a grey, or a vector with that number on each axis. A colour becomes its
/// luminance, and a vector the mean of its coordinates. Colours and vectors swap channel for axis,
/// and a 2D vector takes the first two. A switch is on where the number is a half or more.
pub trait InputValue: Copy + Default + Send + Sync + Field + Convert {}

impl<T: Copy + Default + Send + Sync + Field + Convert> InputValue for T {}

/// What a shader can give: `f32`, [`Color`] or `Vec3`. Sealed.
pub trait ShaderOutput: InputValue + Output {}

/// Seals [`ShaderOutput`].
pub trait Output {}

impl Output for f32 {}
impl Output for Color {}
impl Output for Vec3 {}

impl ShaderOutput for f32 {}
impl ShaderOutput for Color {}
impl ShaderOutput for Vec3 {}

/// Seals [`InputValue`]. Each type converts to the others by way of a `Vec3` or a number.
pub trait Convert: Sized {
    const KIND: InputKind;
    fn to_vec3(self) -> Vec3;
    fn from_vec3(vector: Vec3) -> Self;
    fn to_number(self) -> f32;
    fn convert<S: Convert>(source: S) -> Self {
        Self::from_vec3(source.to_vec3())
    }
}

impl Convert for f32 {
    const KIND: InputKind = InputKind::Float;
    #[inline]
    fn to_vec3(self) -> Vec3 {
        Vec3::splat(self)
    }
    #[inline]
    fn from_vec3(vector: Vec3) -> Self {
        vector.x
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
    fn to_vec3(self) -> Vec3 {
        self.to_array().into()
    }
    #[inline]
    fn from_vec3(vector: Vec3) -> Self {
        vector.to_array().into()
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
    fn to_vec3(self) -> Vec3 {
        self
    }
    #[inline]
    fn from_vec3(vector: Vec3) -> Self {
        vector
    }
    #[inline]
    fn to_number(self) -> f32 {
        (self / 3.0).element_sum()
    }
}

impl Convert for Vec2 {
    const KIND: InputKind = InputKind::Vector2;
    #[inline]
    fn to_vec3(self) -> Vec3 {
        self.extend(0.0)
    }
    #[inline]
    fn from_vec3(vector: Vec3) -> Self {
        vector.truncate()
    }
    #[inline]
    fn to_number(self) -> f32 {
        (self / 2.0).element_sum()
    }
}

impl Convert for bool {
    const KIND: InputKind = InputKind::Bool;
    #[inline]
    fn to_vec3(self) -> Vec3 {
        Vec3::splat(self.into())
    }
    #[inline]
    fn from_vec3(vector: Vec3) -> Self {
        vector.x >= 0.5
    }
    #[inline]
    fn to_number(self) -> f32 {
        self.into()
    }
    #[inline]
    fn convert<S: Convert>(source: S) -> Self {
        source.to_number() >= 0.5
    }
}
