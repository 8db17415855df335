//! Positions, as a type apart from vectors.

use std::ops::{Add, AddAssign, Sub};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::layout::Layout;

/// A position. Unlike a vector, it moves under translation. The default is the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Layout)]
#[repr(C)]
pub struct Point {
    /// To the right.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// Towards a camera that has not been turned.
    pub z: f32,
}

impl Point {
    /// Zero on each axis.
    pub const ORIGIN: Self = Self::new(0.0, 0.0, 0.0);

    /// A point from its coordinates.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The vector from the origin to this point.
    #[inline]
    pub const fn to_vec(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    /// The coordinates in the order x, y, z.
    #[inline]
    pub const fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }

    /// How far away `other` is.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// This point at `amount` 0, and `other` at 1.
    #[inline]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        self + (other - self) * amount
    }

    /// Whether no coordinate is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.to_vec().is_finite()
    }
}

impl From<Vec3> for Point {
    #[inline]
    fn from(vector: Vec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl From<[f32; 3]> for Point {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl Add<Vec3> for Point {
    type Output = Self;
    #[inline]
    fn add(self, offset: Vec3) -> Self {
        Self::from(self.to_vec() + offset)
    }
}

impl AddAssign<Vec3> for Point {
    #[inline]
    fn add_assign(&mut self, offset: Vec3) {
        *self = *self + offset;
    }
}

impl Sub<Vec3> for Point {
    type Output = Self;
    #[inline]
    fn sub(self, offset: Vec3) -> Self {
        Self::from(self.to_vec() - offset)
    }
}

impl Sub for Point {
    type Output = Vec3;
    #[inline]
    fn sub(self, other: Self) -> Vec3 {
        self.to_vec() - other.to_vec()
    }
}
