//! Directions drawn evenly from the solid angle of a sphere, a triangle or a rectangle.
//!
//! Each shape is given relative to the point that looks at it.

use std::f32::consts::TAU;

use scene_core::{Vec2, Vec3};

use super::around;

/// The directions that meet a sphere from outside.
pub(crate) struct Cone {
    axis: Vec3,
    /// One less the cosine of the half angle.
    drop: f32,
}

impl Cone {
    /// `None` from inside the sphere, or so near it that rounding could put the point inside.
    #[inline]
    pub fn new(center: Vec3, radius: f32) -> Option<Self> {
        let inverse = center.length_squared().recip();
        let sine_squared = radius * radius * inverse;
        (sine_squared < 0.999).then(|| Self {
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

/// Van Oosterom and Strackee's solid angle of three unit vectors, as a complex number whose
/// argument is half of it.
#[inline]
fn half_area([a, b, c]: [Vec3; 3]) -> Vec2 {
    Vec2::new(1.0 + a.dot(b) + b.dot(c) + c.dot(a), a.dot(b.cross(c)).abs())
}

/// After Arvo, "Stratified Sampling of Spherical Triangles" (1995), but the cut along the edge is
/// solved from the half-area formula, so no interior angle is needed.
pub(crate) struct SphericalTriangle {
    corners: [Vec3; 3],
    solid_angle: f32,
}

impl SphericalTriangle {
    #[inline]
    pub fn new(corners: [Vec3; 3]) -> Self {
        let corners = corners.map(Vec3::normalize);
        Self { corners, solid_angle: 2.0 * half_area(corners).to_angle() }
    }

    #[inline]
    pub fn solid_angle(&self) -> f32 {
        self.solid_angle
    }

    pub fn sample(&self, random: Vec2) -> Vec3 {
        let [a, b, c] = self.corners;
        let along = c.reject_from_normalized(a).normalize_or_zero();
        let (sine, cosine) = (0.5 * random.x * self.solid_angle).sin_cos();
        // The tangent of half the arc from `a` to the cut is `rise / run`.
        let rise = sine * (1.0 + a.dot(b));
        let run = cosine * a.dot(b.cross(along)).abs() - sine * b.dot(along);
        let cut = (a * (run * run - rise * rise) + along * (2.0 * rise * run)).normalize_or(a);
        let drop = random.y * 0.5 * cut.distance_squared(b);
        let side = cut.reject_from_normalized(b).normalize_or_zero();
        b * (1.0 - drop) + side * (drop * (2.0 - drop)).max(0.0).sqrt()
    }
}

/// After Ureña, Fajardo and King, "An Area-Preserving Parametrization for Spherical Rectangles"
/// (2013), with the sums of corner angles kept as products of complex numbers.
pub(crate) struct SphericalRectangle {
    /// The first corner, in the frame of the edges.
    low: Vec2,
    size: Vec2,
    height: f32,
    solid_angle: f32,
}

impl SphericalRectangle {
    /// The rectangle that spans two square `edges` from `corner`.
    #[inline]
    pub fn new(corner: Vec3, edges: [Vec3; 2]) -> Self {
        let size = Vec2::new(edges[0].length(), edges[1].length());
        let (x, y) = (edges[0] / size.x, edges[1] / size.y);
        // In units of the distance, so that products of four lengths stay in range.
        let scale = (corner.length() + size.max_element()).recip();
        let (corner, size) = (corner * scale, size * scale);
        let low = Vec2::new(corner.dot(x), corner.dot(y));
        let mut it = Self { low, size, height: corner.dot(x.cross(y)).abs(), solid_angle: 0.0 };
        let (near, far) = (it.strip(low.x), it.strip(low.x + size.x));
        let angle = far.rotate(Vec2::new(near.x, -near.y)).to_angle();
        it.solid_angle = if angle < -1e-3 { angle + TAU } else { angle.max(0.0) };
        it
    }

    /// A unit complex number whose argument is the signed solid angle between 0 and `x`.
    #[inline]
    fn strip(&self, x: f32) -> Vec2 {
        let quadrant =
            |y: f32| Vec2::new(self.height * Vec3::new(x, y, self.height).length(), x * y);
        quadrant(self.low.y + self.size.y).rotate(quadrant(-self.low.y)).normalize_or(Vec2::X)
    }

    #[inline]
    pub fn solid_angle(&self) -> f32 {
        self.solid_angle
    }

    /// How far along each edge the point lies.
    pub fn sample(&self, random: Vec2) -> Vec2 {
        let (bottom, top) = (self.low.y, self.low.y + self.size.y);
        let sines = |distance: f32| [bottom, top].map(|y| y / Vec2::new(y, distance).length());
        let angle = self.strip(self.low.x).rotate(Vec2::from_angle(random.x * self.solid_angle));
        let [below, above] = sines(self.height);
        let slope = above * angle.x - below;
        let spread = slope * slope + angle.y * angle.y * (above * above - 1.0);
        let x = self.height * angle.y / spread.max(1e-20).sqrt();
        let x = x.max(self.low.x).min(self.low.x + self.size.x);
        let distance = Vec2::new(x, self.height).length();
        let [below, above] = sines(distance);
        let sine = below + random.y * (above - below);
        let y = sine * distance / (1.0 - sine * sine).max(1e-12).sqrt();
        ((Vec2::new(x, y) - self.low) / self.size).max(Vec2::ZERO).min(Vec2::ONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sampling::Sampler;

    const COUNT: u32 = 4096;

    fn points() -> impl Iterator<Item = Vec2> {
        (0..COUNT).map(|index| Vec2::from_slice(&Sampler::new(7, index).point()))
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

    #[test]
    fn triangles_integrate_to_the_closed_form() {
        for corner in CORNERS {
            let corners =
                [corner, corner + Vec3::new(3.0, 0.2, 0.0), corner + Vec3::new(0.5, 2.0, 0.1)];
            let triangle = SphericalTriangle::new(corners);
            assert_integrates(&corners, triangle.solid_angle(), |random| triangle.sample(random));
        }
    }

    #[test]
    fn rectangles_integrate_to_the_closed_form() {
        let [x, y] = [Vec3::X * 3.0, Vec3::Y];
        for corner in CORNERS {
            let rectangle = SphericalRectangle::new(corner, [x, y]);
            let corners = [corner, corner + x, corner + x + y, corner + y];
            assert_integrates(&corners, rectangle.solid_angle(), |random| {
                let along = rectangle.sample(random);
                (corner + x * along.x + y * along.y).normalize()
            });
        }
    }
}
