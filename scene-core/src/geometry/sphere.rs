//! The analytic sphere and its UV mapping.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::error::{Error, Result};
use crate::math::{Bounds, Point};

/// An exact sphere with its poles on the Y axis. Its front is outside, unless it is flipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    center: Point,
    radius: f32,
    flipped: bool,
}

impl Sphere {
    /// A sphere of finite size.
    pub fn new(center: Point, radius: f32) -> Result<Self> {
        if !center.is_finite() {
            return Err(Error::invalid("the centre is not finite").with_param("center"));
        }
        if !(radius.is_finite() && radius >= 0.0) {
            return Err(Error::invalid(format!("{radius} is not a length")).with_param("radius"));
        }
        Ok(Self { center, radius, flipped: false })
    }

    /// Swaps front and back.
    pub fn flipped(self) -> Self {
        Self { flipped: !self.flipped, ..self }
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Point {
        self.center
    }

    /// The distance from the middle to the surface.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the front is inside.
    #[inline]
    pub fn is_flipped(&self) -> bool {
        self.flipped
    }

    /// The smallest box that holds the sphere.
    pub fn bounds(&self) -> Bounds {
        let reach = Vec3::splat(self.radius);
        Bounds { min: self.center - reach, max: self.center + reach }
    }

    /// The texture coordinates in a unit `direction` from the centre.
    ///
    /// u goes once round, from +X through -Z. v goes from the pole at -Y to the one at +Y.
    #[inline]
    pub fn uv(direction: Vec3) -> Vec2 {
        let turns = (-direction.z).atan2(direction.x) / TAU;
        let from_axis = direction.x.hypot(direction.z);
        Vec2::new(turns - turns.floor(), from_axis.atan2(-direction.y) / PI)
    }

    /// The unit direction that has these texture coordinates.
    pub fn direction(uv: Vec2) -> Vec3 {
        let ((sin_u, cos_u), (sin_v, cos_v)) = ((uv.x * TAU).sin_cos(), (uv.y * PI).sin_cos());
        Vec3::new(sin_v * cos_u, -cos_v, -sin_v * sin_u)
    }

    /// How a point on a sphere of radius 1 moves with u and with v.
    #[inline]
    pub fn derivatives(direction: Vec3) -> [Vec3; 2] {
        let east = Vec3::new(direction.z, 0.0, -direction.x);
        [east * TAU, direction.cross(east.normalize_or(Vec3::NEG_Z)) * PI]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_and_derivatives_agree() {
        for uv in [Vec2::new(0.1, 0.3), Vec2::new(0.8, 0.9)] {
            let direction = Sphere::direction(uv);
            assert!(Sphere::uv(direction).abs_diff_eq(uv, 1e-6));
            let [along_u, along_v] = Sphere::derivatives(direction);
            for (step, slope) in [(Vec2::X * 1e-3, along_u), (Vec2::Y * 1e-3, along_v)] {
                let moved = Sphere::direction(uv + step) - Sphere::direction(uv - step);
                assert!((moved / 2e-3).abs_diff_eq(slope, 1e-2));
            }
            assert!(along_u.cross(along_v).dot(direction) > 0.0);
        }
    }
}
