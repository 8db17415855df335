//! Small numerical helpers.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use scene_core::{Vec2, Vec3};

/// Within 4e-7 of `y.atan2(x)`: Abramowitz and Stegun 4.4.49.
#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    const TERMS: [f32; 8] = [
        -0.004_054_058,
        0.021_861_23,
        -0.055_909_887,
        0.096_420_04,
        -0.139_085_34,
        0.199_465_36,
        -0.333_298_56,
        0.999_999_3,
    ];
    let is_steep = y.abs() > x.abs();
    let (small, large) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let ratio = small / (large + f32::MIN_POSITIVE);
    let angle = ratio * TERMS[1..].iter().fold(TERMS[0], |sum, term| sum * (ratio * ratio) + term);
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

/// A uniform point in the unit disc, by Shirley and Chiu's concentric mapping.
#[inline]
pub fn sample_disc(random: Vec2) -> Vec2 {
    let Vec2 { x, y } = random * 2.0 - 1.0;
    if x.abs() > y.abs() {
        return Vec2::from_angle(FRAC_PI_4 * y / x) * x;
    }
    if y == 0.0 { Vec2::ZERO } else { Vec2::from_angle(FRAC_PI_2 - FRAC_PI_4 * x / y) * y }
}

/// The direction that is `local` in a frame whose Z is `axis`.
#[inline]
pub fn from_local(axis: Vec3, local: Vec3) -> Vec3 {
    let (x, y) = axis.any_orthonormal_pair();
    x * local.x + y * local.y + axis * local.z
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn atan2_is_exact_all_round() {
        for step in -999..1000 {
            let angle = step as f32 * PI / 1000.0;
            assert!((atan2(3.0 * angle.sin(), 3.0 * angle.cos()) - angle).abs() < 1e-6);
        }
        assert_eq!(atan2(0.0, 0.0), 0.0);
    }
}
