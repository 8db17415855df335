//! Rays.

use glam::Vec3;

use super::Point;
use crate::layout::Layout;

/// A half-line.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: Point,
    /// Where it goes, as a unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// A ray from `origin` along the unit vector `direction`.
    #[inline]
    pub const fn new(origin: Point, direction: Vec3) -> Self {
        Self { origin, direction }
    }

    /// The point `distance` along the ray.
    #[inline]
    pub fn at(&self, distance: f32) -> Point {
        self.origin + self.direction * distance
    }
}
