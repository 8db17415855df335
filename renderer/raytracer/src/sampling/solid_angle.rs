//! Directions drawn evenly from the solid angle of a triangle or a rectangle, one in each lane.
//!
//! Each shape is given relative to the point that looks at it.

use std::f32::consts::{PI, TAU};

use scene_core::glam::Vec3A;
use scene_core::{Vec2, Vec3};

use crate::simd::*;

/// The solid angle of a flat convex polygon: Van Oosterom and Strackee's, summed over a fan as a
/// product of complex numbers.
#[inline]
pub(crate) fn polygon_solid_angle<const N: usize>(corners: [Vec3; N]) -> f32 {
    let corners = corners.map(|corner| Vec3A::from(corner).normalize());
    let half = corners[1..].array_windows().fold(Vec2::X, |product, &[b, c]| {
        let a = corners[0];
        product.rotate(Vec2::new(1.0 + a.dot(b) + b.dot(c) + c.dot(a), a.dot(b.cross(c)).abs()))
    });
    2.0 * half.y.abs().atan2(half.x)
}

/// After Arvo, "Stratified Sampling of Spherical Triangles" (1995), but the cut along the edge is
/// solved from the half-area formula, so no interior angle is needed.
pub(crate) struct SphericalTriangle<S: Simd> {
    corners: [Vector<S>; 3],
    pub solid_angle: Float<S>,
}

impl<S: Simd> SphericalTriangle<S> {
    #[inline(always)]
    pub fn new([a, b, c]: [Vector<S>; 3]) -> Self {
        let corners @ [a, b, c] = [a.normalize(), b.normalize(), c.normalize()];
        let half = atan2(a.dot(b.cross(c)).abs(), 1.0 + a.dot(b) + b.dot(c) + c.dot(a));
        Self { corners, solid_angle: 2.0 * half }
    }

    #[inline(always)]
    pub fn sample(&self, [x, y]: [Float<S>; 2]) -> Vector<S> {
        let [a, b, c] = self.corners;
        let along = c.reject(a).normalize();
        let (sine, cosine) = sin_cos(0.5 * x * self.solid_angle);
        // The tangent of half the arc from `a` to the cut is `rise / run`.
        let rise = sine * (1.0 + a.dot(b));
        let run = cosine * a.dot(b.cross(along)).abs() - sine * b.dot(along);
        let cut = (a * (run * run - rise * rise) + along * (2.0 * rise * run)).normalize();
        let drop = y * 0.5 * (cut - b).length_squared();
        b * (1.0 - drop) + cut.reject(b).normalize() * (drop * (2.0 - drop)).max(0.0).sqrt()
    }
}

type Complex<S> = [Float<S>; 2];

#[inline(always)]
fn product<S: Simd>([a, b]: Complex<S>, [c, d]: Complex<S>) -> Complex<S> {
    [a * c - b * d, a * d + b * c]
}

/// After Ureña, Fajardo and King, "An Area-Preserving Parametrization for Spherical Rectangles"
/// (2013), with the sums of corner angles kept as products of complex numbers.
pub(crate) struct SphericalRectangle<S: Simd> {
    /// The first corner, in the frame of the edges.
    low: [Float<S>; 2],
    size: [Float<S>; 2],
    height: Float<S>,
    /// The strip up to the first corner.
    start: Complex<S>,
    pub solid_angle: Float<S>,
}

impl<S: Simd> SphericalRectangle<S> {
    /// The rectangle that spans two square `edges` from `corner`.
    #[inline(always)]
    pub fn new(corner: Vector<S>, [x, y]: [Vector<S>; 2]) -> Self {
        let (width, length) = (x.length(), y.length());
        let (x, y) = (x * (1.0 / width), y * (1.0 / length));
        // In units of the distance, so that products of four lengths stay in range.
        let scale = 1.0 / (corner.length() + width.max(length));
        let (corner, size) = (corner * scale, [width * scale, length * scale]);
        let (low, height) = ([corner.dot(x), corner.dot(y)], corner.dot(x.cross(y)).abs());
        let sides = [low[1], low[1] + size[1]];
        let (start, end) = (strip(low[0], sides, height), strip(low[0] + size[0], sides, height));
        let [cosine, sine] = product(end, [start[0], -start[1]]);
        let angle = atan2(sine, cosine);
        let solid_angle = angle.simd_lt(-1e-3).select(angle + TAU, angle.max(0.0));
        Self { low, size, height, start, solid_angle }
    }

    /// How far along each edge the point lies.
    #[inline(always)]
    pub fn sample(&self, random: [Float<S>; 2]) -> [Float<S>; 2] {
        let Self { low, size, height, .. } = *self;
        let sides = [low[1], low[1] + size[1]];
        let (sine, cosine) = sin_cos(random[0] * self.solid_angle - PI);
        let [cosine, sine] = product(self.start, [-cosine, -sine]);
        let [below, above] = sines(sides, height);
        let slope = above * cosine - below;
        let spread = slope * slope + sine * sine * (above * above - 1.0);
        let x = (height * sine / spread.max(1e-20).sqrt()).max(low[0]).min(low[0] + size[0]);
        let distance = x.mul_add(x, height * height).sqrt();
        let [below, above] = sines(sides, distance);
        let sine = below + random[1] * (above - below);
        let y = sine * distance / (1.0 - sine * sine).max(1e-12).sqrt();
        [((x - low[0]) / size[0]).max(0.0).min(1.0), ((y - low[1]) / size[1]).max(0.0).min(1.0)]
    }
}

/// A unit complex number whose argument is the signed solid angle between 0 and `x`, and between
/// two `sides` in y.
#[inline(always)]
fn strip<S: Simd>(x: Float<S>, [bottom, top]: [Float<S>; 2], height: Float<S>) -> Complex<S> {
    let across = x.mul_add(x, height * height);
    let upper = [height * top.mul_add(top, across).sqrt(), x * top];
    let lower = [height * bottom.mul_add(bottom, across).sqrt(), -x * bottom];
    let [real, imaginary] = product(upper, lower);
    let scale = 1.0 / real.mul_add(real, imaginary * imaginary).max(1e-36).sqrt();
    [real * scale, imaginary * scale]
}

/// The sines of the angles at which two `sides` are seen from a `distance`.
#[inline(always)]
fn sines<S: Simd>([bottom, top]: [Float<S>; 2], distance: Float<S>) -> [Float<S>; 2] {
    let squared = distance * distance;
    [bottom / bottom.mul_add(bottom, squared).sqrt(), top / top.mul_add(top, squared).sqrt()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sampling::Sampler;

    const COUNT: u32 = 4096;

    fn points() -> impl Iterator<Item = Vec2> {
        (0..COUNT).map(|index| Sampler::new(7, index).pair())
    }

    /// Lambert's closed form for the integral of the direction over a polygon.
    fn vector_irradiance(corners: &[Vec3]) -> Vec3 {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let sum: Vec3 = edges.map(|(a, b)| a.cross(*b).normalize() * a.angle_between(*b)).sum();
        0.5 * sum * sum.dot(corners.iter().sum()).signum()
    }

    fn assert_integrates(corners: &[Vec3], solid_angle: f32, sample: impl Fn(Vec2) -> Vec3) {
        let found = points().map(sample).sum::<Vec3>() * solid_angle / COUNT as f32;
        let expected = vector_irradiance(corners);
        assert!(found.distance(expected) < 3e-3 * expected.length(), "{found} is not {expected}");
    }

    const CORNERS: [Vec3; 4] = [
        Vec3::new(-1.0, -0.5, 0.05),
        Vec3::new(0.3, 0.2, -1.0),
        Vec3::new(-4.0, -0.2, 2.0),
        Vec3::new(-0.2, -3.0, 0.7),
    ];

    fn splats<S: Simd>(simd: S, random: Vec2) -> [Float<S>; 2] {
        [splat(simd, random.x), splat(simd, random.y)]
    }

    #[test]
    fn triangles_integrate_to_the_closed_form() {
        for corner in CORNERS {
            let corners =
                [corner, corner + Vec3::new(3.0, 0.2, 0.0), corner + Vec3::new(0.5, 2.0, 0.1)];
            vectorized!(simd => {
                let triangle = SphericalTriangle::new(corners.map(|it| Vector::splat(simd, it)));
                assert!((triangle.solid_angle[0] - polygon_solid_angle(corners)).abs() < 1e-5);
                let sample = |random| triangle.sample(splats(simd, random)).get(0);
                assert_integrates(&corners, triangle.solid_angle[0], sample);
            });
        }
    }

    #[test]
    fn rectangles_integrate_to_the_closed_form() {
        let [x, y] = [Vec3::X * 3.0, Vec3::Y];
        for corner in CORNERS {
            let corners = [corner, corner + x, corner + x + y, corner + y];
            vectorized!(simd => {
                let edges = [x, y].map(|edge| Vector::splat(simd, edge));
                let rectangle = SphericalRectangle::new(Vector::splat(simd, corner), edges);
                assert!((rectangle.solid_angle[0] - polygon_solid_angle(corners)).abs() < 1e-5);
                assert_integrates(&corners, rectangle.solid_angle[0], |random| {
                    let [along_x, along_y] = rectangle.sample(splats(simd, random));
                    (corner + x * along_x[0] + y * along_y[0]).normalize()
                });
            });
        }
    }
}
