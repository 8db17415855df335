//! Arithmetic that has a result for every input, as that of Blender's nodes does.

use scene_core::prelude::*;

/// A value that a node gives or takes.
pub trait Safe: Copy {
    fn each(self, function: impl Fn(f32) -> f32) -> Self;

    /// With 0 for NaN and the largest float for infinity, since a renderer takes either for a fault.
    #[inline]
    fn finite(self) -> Self {
        self.each(|it| if it.is_nan() { 0.0 } else { it.clamp(f32::MIN, f32::MAX) })
    }

    #[inline]
    fn saturated(self) -> Self {
        self.each(|it| it.clamp(0.0, 1.0))
    }

    #[inline]
    fn non_negative(self) -> Self {
        self.each(|it| it.max(0.0))
    }
}

impl Safe for f32 {
    #[inline]
    fn each(self, function: impl Fn(f32) -> f32) -> Self {
        function(self)
    }
}

impl Safe for Color {
    #[inline]
    fn each(self, function: impl Fn(f32) -> f32) -> Self {
        self.map(function)
    }
}

impl Safe for Vec3 {
    #[inline]
    fn each(self, function: impl Fn(f32) -> f32) -> Self {
        self.map(function)
    }
}

#[inline]
pub fn zip(a: Vec3, b: Vec3, function: impl Fn(f32, f32) -> f32) -> Vec3 {
    Vec3::new(function(a.x, b.x), function(a.y, b.y), function(a.z, b.z))
}

#[inline]
pub fn divide(a: f32, b: f32) -> f32 {
    if b == 0.0 { 0.0 } else { a / b }
}

/// A negative base has only whole powers.
#[inline]
pub fn power(base: f32, exponent: f32) -> f32 {
    if base < 0.0 && exponent.fract() != 0.0 { 0.0 } else { base.powf(exponent) }
}

#[inline]
pub fn modulo(a: f32, b: f32) -> f32 {
    if b == 0.0 { 0.0 } else { a % b }
}

#[inline]
pub fn fraction(a: f32) -> f32 {
    a - a.floor()
}

#[inline]
pub fn sign(a: f32) -> f32 {
    if a == 0.0 { 0.0 } else { a.signum() }
}

#[inline]
pub fn snap(a: f32, step: f32) -> f32 {
    divide(a, step).floor() * step
}

#[inline]
pub fn wrap(a: f32, most: f32, least: f32) -> f32 {
    if most == least { least } else { a - snap(a - least, most - least) }
}

/// Between two ends in either order.
#[inline]
pub fn within(a: f32, one: f32, other: f32) -> f32 {
    a.max(one.min(other)).min(one.max(other))
}

/// Rises from 0 to 1 between 0 and 1, and is level at both.
#[inline]
pub fn smoothstep(a: f32) -> f32 {
    let a = a.saturated();
    a * a * (3.0 - 2.0 * a)
}
