//! Axis-aligned bounding boxes.

use glam::Vec3;

use super::{Point, Transform};
use crate::layout::Layout;

/// A box with sides along the axes. The default is empty.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Point,
    /// The highest corner.
    pub max: Point,
}

impl Bounds {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self {
        min: Point::new(f32::INFINITY, f32::INFINITY, f32::INFINITY),
        max: Point::new(f32::NEG_INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY),
    };

    /// The smallest box that holds all `points`.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// This box, grown to hold `point`.
    #[inline]
    pub fn including(self, point: Point) -> Self {
        self.union(Self { min: point, max: point })
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.to_vec().min(other.min.to_vec()).into(),
            max: self.max.to_vec().max(other.max.to_vec()).into(),
        }
    }

    /// Whether the box holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.size().min_element() < 0.0
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> Point {
        self.min.lerp(self.max, 0.5)
    }

    /// The diagonal, from the lowest corner to the highest.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The eight corners.
    pub fn corners(&self) -> [Point; 8] {
        std::array::from_fn(|corner| {
            let side = |bit: usize| if corner & bit == 0 { self.min } else { self.max };
            Point::new(side(1).x, side(2).y, side(4).z)
        })
    }

    /// The smallest box that holds this one after `transform`.
    pub fn transformed(&self, transform: &Transform) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        Self::around(self.corners().map(|corner| transform.point(corner)))
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}
