//! The elementary functions, which `fearless_simd` leaves to its users.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use fearless_simd::prelude::*;

use super::lanes::{Float, splat};

/// The polynomial with these `terms`, the highest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(terms: [f32; N], x: Float<S>) -> Float<S> {
    let mut sum = splat(x.simd, terms[0]);
    for &term in &terms[1..] {
        sum = sum.mul_add(x, term);
    }
    sum
}

/// For powers that are not far above zero. Good to five digits, and never denormal.
#[inline(always)]
pub(crate) fn exp<S: Simd>(power: Float<S>) -> Float<S> {
    // Adding this rounds to a whole number and leaves it in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = power.max(-40.0) * LOG2_E;
    let rounded = power + ROUNDER;
    let terms = [0.009_582_853, 0.055_906_425, 0.240_240_99, 0.693_124_2, 1.0];
    let fraction = polynomial(terms, power - (rounded - ROUNDER));
    Float::from_bits(fraction.to_bits() + (rounded.to_bits() << 23))
}

/// For positive normal numbers.
#[inline(always)]
pub(crate) fn ln<S: Simd>(value: Float<S>) -> Float<S> {
    // The mantissa is taken between the roots of a half and of two, where atanh's series is short.
    let above_root = value.to_bits() - std::f32::consts::FRAC_1_SQRT_2.to_bits();
    let exponent = above_root.cast_signed() >> 23;
    let mantissa = Float::from_bits(value.to_bits() - (exponent.cast_unsigned() << 23));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = polynomial([2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0], ratio * ratio);
    exponent.to_float::<Float<S>>().mul_add(LN_2, ratio * series)
}

/// For angles within half a circle of zero, by Taylor series of the half angle.
#[inline(always)]
pub(crate) fn sin_cos<S: Simd>(angle: Float<S>) -> (Float<S>, Float<S>) {
    let half = angle * 0.5;
    let square = half * half;
    let odd = [-2.47e-8, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    let even = [-2.705e-7, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
    let (sine, cosine) = (half * polynomial(odd, square), polynomial(even, square));
    (2.0 * sine * cosine, cosine * cosine - sine * sine)
}

/// Abramowitz and Stegun 4.4.49.
#[inline(always)]
pub(crate) fn atan2<S: Simd>(y: Float<S>, x: Float<S>) -> Float<S> {
    #[rustfmt::skip]
    const TERMS: [f32; 8] = [
        -0.004_054_058, 0.021_861_23, -0.055_909_887, 0.096_420_04,
        -0.139_085_34, 0.199_465_36, -0.333_298_56, 0.999_999_3,
    ];
    let ratio = x.abs().min(y.abs()) / (x.abs().max(y.abs()) + f32::MIN_POSITIVE);
    let angle = ratio * polynomial(TERMS, ratio * ratio);
    let angle = y.abs().simd_gt(x.abs()).select(FRAC_PI_2 - angle, angle);
    x.simd_lt(0.0).select(PI - angle, angle).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::vectorized;

    #[test]
    fn the_series_agree_with_the_library() {
        for step in -999..1000 {
            let (angle, power) = (step as f32 * PI / 1000.0, (step - 1000) as f32 * 0.015);
            let [sine, cosine, turned, grown, shrunk] = vectorized!(simd => {
                let (sine, cosine) = sin_cos(splat(simd, angle));
                let turned = atan2(splat(simd, 3.0 * angle.sin()), splat(simd, 3.0 * angle.cos()));
                let (grown, shrunk) = (exp(splat(simd, power)), ln(splat(simd, power.exp())));
                [sine[0], cosine[1], turned[2], grown[3], shrunk[7]]
            });
            assert!((sine - angle.sin()).abs() < 2e-6 && (cosine - angle.cos()).abs() < 2e-6);
            assert!((turned - angle).abs() < 1e-6, "{angle}");
            assert!((grown / power.exp() - 1.0).abs() < 2e-5, "{power}");
            assert!((shrunk / power - 1.0).abs() < 1e-5, "{power}");
        }
    }
}
