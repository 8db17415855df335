//! Maps from the unit square to discs, triangles and directions.
//!
//! Throughout the crate, `drop` is one less a cosine, which keeps its precision at small angles.

use std::f32::consts::{FRAC_PI_4, TAU};

use scene_core::{Vec2, Vec3};

use crate::simd::*;

/// The direction whose cosine to `axis` is `1 - drop`, and which is `turn` of the way round it.
#[inline]
pub(crate) fn around(axis: Vec3, drop: f32, turn: f32) -> Vec3 {
    let (across, along) = axis.any_orthonormal_pair();
    let (sine, cosine) = ((turn - 0.5) * TAU).sin_cos();
    let radius = (drop * (2.0 - drop)).max(0.0).sqrt();
    axis * (1.0 - drop) + (across * cosine + along * sine) * radius
}

/// [`around`] in each lane.
#[inline(always)]
pub(crate) fn around_each<S: Simd>(axis: Vector<S>, drop: Float<S>, turn: Float<S>) -> Vector<S> {
    let [across, along] = axis.tangents();
    let (sine, cosine) = sin_cos((turn - 0.5) * TAU);
    let radius = (drop * (2.0 - drop)).max(0.0).sqrt();
    axis * (1.0 - drop) + (across * cosine + along * sine) * radius
}

/// Shirley and Chiu, "A Low Distortion Map Between Disk and Square" (1997).
#[inline(always)]
pub(crate) fn disc<S: Simd>([x, y]: [Float<S>; 2]) -> [Float<S>; 2] {
    let (x, y) = (x.mul_add(2.0, -1.0), y.mul_add(2.0, -1.0));
    let is_wide = x.abs().simd_gt(y.abs());
    let (radius, side) = (is_wide.select(x, y), is_wide.select(y, x));
    let (sine, cosine) = sin_cos(FRAC_PI_4 * side / radius.abs().max(1e-20).copysign(radius));
    [is_wide.select(cosine, sine) * radius, is_wide.select(sine, cosine) * radius]
}

/// Barycentrics, by Heitz, "A Low-Distortion Map Between Triangle and Square" (2019).
#[inline]
pub(crate) fn square_to_triangle(square: Vec2) -> Vec2 {
    square - 0.5 * square.min_element()
}

#[inline]
pub(crate) fn triangle_to_square(barycentrics: Vec2) -> Vec2 {
    barycentrics + barycentrics.min_element()
}

/// The directions that meet a sphere from outside.
pub(crate) struct Cone {
    axis: Vec3,
    /// One less the cosine of the half angle.
    drop: f32,
}

impl Cone {
    /// Not from inside the sphere, or so near it that rounding could put the viewer inside.
    #[inline(always)]
    pub fn exists(center: Vec3, radius: f32) -> bool {
        radius * radius < 0.999 * center.length_squared()
    }

    /// `center` is relative to the viewer.
    #[inline]
    pub fn new(center: Vec3, radius: f32) -> Option<Self> {
        let inverse = center.length_squared().recip();
        let sine_squared = radius * radius * inverse;
        Self::exists(center, radius).then(|| Self {
            axis: center * inverse.sqrt(),
            drop: sine_squared / (1.0 + (1.0 - sine_squared).sqrt()),
        })
    }

    #[inline]
    pub fn solid_angle(&self) -> f32 {
        TAU * self.drop
    }

    #[inline]
    pub fn sample(&self, random: Vec2) -> Vec3 {
        around(self.axis, self.drop * random.x, random.y)
    }
}
