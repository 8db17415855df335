//! Maps from the unit square to other shapes.

use std::f32::consts::FRAC_PI_4;

use scene_core::{Vec2, Vec3};

/// The largest number below 1.
pub const BELOW_ONE: f32 = 1.0 - f32::EPSILON / 2.0;

/// Shirley and Chiu 1997, "A Low Distortion Map Between Disk and Square". Its angles stay within
/// 45 degrees, where short series are as exact as an `f32`.
#[inline]
pub fn disc(random: Vec2) -> Vec2 {
    let square = random * 2.0 - 1.0;
    let is_wide = square.x.abs() > square.y.abs();
    let (radius, side) = if is_wide { (square.x, square.y) } else { (square.y, square.x) };
    let angle = if radius == 0.0 { 0.0 } else { FRAC_PI_4 * side / radius };
    let a2 = angle * angle;
    let sin = angle * (1.0 + a2 * (-1.0 / 6.0 + a2 * (1.0 / 120.0 - a2 * (1.0 / 5080.0))));
    let cos = 1.0 + a2 * (-0.5 + a2 * (1.0 / 24.0 + a2 * (-1.0 / 720.0 + a2 * (1.0 / 40600.0))));
    (if is_wide { Vec2::new(cos, sin) } else { Vec2::new(sin, cos) }) * radius
}

/// A direction about Z, with density `z / pi`.
#[inline]
pub fn cosine_hemisphere(random: Vec2) -> Vec3 {
    let point = disc(random);
    point.extend((1.0 - point.length_squared()).max(1e-10).sqrt())
}

/// An even direction about Z whose Z is at least `1 - height`.
#[inline]
pub fn cap(random: Vec2, height: f32) -> Vec3 {
    let point = disc(random);
    let z = 1.0 - point.length_squared() * height;
    (point * (height * (1.0 + z)).max(0.0).sqrt()).extend(z)
}

/// Point `index` of `count` that cover the square evenly: a golden-ratio lattice.
pub fn lattice(index: usize, count: usize) -> Vec2 {
    let turn = (index as u32).wrapping_mul(0x9e37_79b9).wrapping_add(0x4f1b_bcdc);
    Vec2::new((index as f32 + 0.5) / count as f32, (turn >> 8) as f32 / (1 << 24) as f32)
}
