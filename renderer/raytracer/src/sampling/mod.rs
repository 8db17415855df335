//! Random numbers, and the arithmetic that turns them into points and directions.

mod lanes;
mod sobol;
mod solid_angle;

use scene_core::Vec3;
use scene_core::glam::Vec3A;

pub(crate) use lanes::{Choice, LANES, Lanes, Vectors, prefetch, widest};
pub(crate) use sobol::{Points, Sampler, mix};
pub(crate) use solid_angle::{Cone, SphericalRectangle, SphericalTriangle};

/// The largest `f32` below one.
pub(crate) const BELOW_ONE: f32 = 1.0 - f32::EPSILON / 2.0;

/// Stretches the part of the unit interval that `random` fell in, so that it can be used again.
#[inline]
pub(crate) fn reuse(random: f32, start: f32, width: f32) -> f32 {
    ((random - start) / width).clamp(0.0, BELOW_ONE)
}

/// The direction whose cosine to `axis` is `1 - drop`, and which is `turn` of the way round it.
#[inline(always)]
pub(crate) fn around(axis: Vec3, drop: f32, turn: f32) -> Vec3 {
    let axis = Vec3A::from(axis);
    let (across, along) = axis.any_orthonormal_pair();
    let (sine, cosine) = sin_cos_of_turn(turn);
    let radius = (drop * (2.0 - drop)).max(0.0).sqrt();
    (axis * (1.0 - drop) + (across * cosine + along * sine) * radius).into()
}

/// The sine and cosine of `turn` circles less half a circle, by Taylor series of the half angle.
#[inline]
fn sin_cos_of_turn(turn: f32) -> (f32, f32) {
    let half = (turn - 0.5) * std::f32::consts::PI;
    let x = half * half;
    let series = |terms: [f32; 6]| {
        let pair = |at: usize| terms[at] + terms[at + 1] * x;
        pair(0) + x * x * (pair(2) + x * x * pair(4))
    };
    let sine =
        half * series([1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -2.47e-8]);
    let cosine = series([1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -2.705e-7]);
    (2.0 * sine * cosine, cosine * cosine - sine * sine)
}

/// Moves the items that pass `test` to the front, and counts them.
pub(crate) fn partition<T>(items: &mut [T], test: impl Fn(&T) -> bool) -> usize {
    let mut passed = 0;
    for index in 0..items.len() {
        if test(&items[index]) {
            items.swap(passed, index);
            passed += 1;
        }
    }
    passed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agree_with_the_library() {
        for step in 0..=1000 {
            let turn = step as f32 / 1000.0;
            let (sine, cosine) = ((turn - 0.5) * std::f32::consts::TAU).sin_cos();
            let found = sin_cos_of_turn(turn);
            assert!((found.0 - sine).abs() < 2e-6 && (found.1 - cosine).abs() < 2e-6, "{turn}");
        }
    }
}
