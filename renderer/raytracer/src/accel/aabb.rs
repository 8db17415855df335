//! Boxes in SIMD registers, and the margins that make box tests conservative.

use scene_core::glam::{Mat3A, Vec3A, Vec3Swizzles};
use scene_core::{Bounds, Transform};

/// The greatest relative error of one rounding.
pub(crate) const ROUNDING: f32 = f32::EPSILON / 2.0;

/// How far the ray tests may misplace a coordinate, as a share of its size.
///
/// A primitive's box grows by this share of its largest coordinate, and a ray widens every box by
/// the same share of its origin's. So the box test needs no arithmetic of its own to be safe.
pub(super) const MARGIN: f32 = 8.0 * ROUNDING;

/// The tests multiply two coordinates, and the product has to fit a float.
pub(crate) const MAX_COORDINATE: f32 = 1e17;

/// A box with sides along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    /// Finite, so that blending two empty boxes gives an empty box and no NaN.
    pub const EMPTY: Self = Self { min: Vec3A::splat(1e30), max: Vec3A::splat(-1e30) };

    #[inline]
    pub fn at(point: Vec3A) -> Self {
        Self { min: point, max: point }
    }

    #[inline]
    pub fn around([a, b, c]: [Vec3A; 3]) -> Self {
        Self::at(a).including(b).including(c)
    }

    #[inline]
    pub fn including(self, point: Vec3A) -> Self {
        self.union(Self::at(point))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        if shared.is_empty() { Self::EMPTY } else { shared }
    }

    #[inline]
    pub fn grown(self, distance: f32) -> Self {
        Self { min: self.min - distance, max: self.max + distance }
    }

    /// This box with room for the rounding of the ray tests.
    #[inline]
    pub fn padded(self) -> Self {
        self.grown(self.magnitude() * MARGIN)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The size of the largest coordinate.
    #[inline]
    pub fn magnitude(self) -> f32 {
        self.max.max(-self.min).max_element()
    }

    /// Half the surface area, which is in proportion to the chance that a ray meets the box.
    #[inline]
    pub fn half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.dot(size.yzx())
    }

    #[inline]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self { min: self.min.lerp(other.min, amount), max: self.max.lerp(other.max, amount) }
    }

    /// A box that holds this one after `transform`, with room for the rounding of that map and
    /// of its inverse.
    #[inline]
    pub fn transformed(self, transform: &Transform) -> Self {
        let linear = Mat3A::from(transform.linear());
        let translation = Vec3A::from(transform.translation());
        let center = linear * ((self.min + self.max) * 0.5) + translation;
        let half_size = linear.abs() * ((self.max - self.min) * 0.5);
        let reach = linear.abs() * self.max.max(-self.min) + translation.abs();
        Self { min: center - half_size, max: center + half_size }
            .grown(reach.max_element() * 2.0 * MARGIN)
    }

    pub fn from_bounds(bounds: Bounds) -> Self {
        Self { min: bounds.min.to_vec().into(), max: bounds.max.to_vec().into() }
    }

    pub fn to_bounds(self) -> Bounds {
        if self.is_empty() {
            return Bounds::EMPTY;
        }
        Bounds { min: self.min.to_array().into(), max: self.max.to_array().into() }
    }
}
