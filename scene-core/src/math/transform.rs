//! Affine transforms.

use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Quat, Vec3};

use super::Point;
use crate::layout::Layout;

/// An affine map of space. `a * b` applies `b` first. The default is the identity.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Layout)]
#[repr(C)]
pub struct Transform {
    linear: Mat3,
    translation: Vec3,
}

impl Transform {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self::new(Mat3::IDENTITY, Vec3::ZERO);

    /// Applies `linear`, then moves by `translation`.
    #[inline]
    pub const fn new(linear: Mat3, translation: Vec3) -> Self {
        Self { linear, translation }
    }

    /// Moves by `offset`.
    pub const fn from_translation(offset: Vec3) -> Self {
        Self::new(Mat3::IDENTITY, offset)
    }

    /// Turns about the origin.
    pub fn from_rotation(rotation: Quat) -> Self {
        Self::new(Mat3::from_quat(rotation), Vec3::ZERO)
    }

    /// Stretches along each axis.
    pub fn from_scale(scale: Vec3) -> Self {
        Self::new(Mat3::from_diagonal(scale), Vec3::ZERO)
    }

    /// Scales, then turns, then moves.
    pub fn from_parts(scale: Vec3, rotation: Quat, translation: Vec3) -> Self {
        Self::new(Mat3::from_quat(rotation) * Mat3::from_diagonal(scale), translation)
    }

    /// Stands at `eye` with -Z towards `target` and +Y towards `up`.
    ///
    /// `None` if the two points are the same, or the line between them runs along `up`.
    pub fn looking_at(eye: Point, target: Point, up: Vec3) -> Option<Self> {
        let back = (eye - target).try_normalize()?;
        let right = up.cross(back).try_normalize()?;
        Some(Self::new(Mat3::from_cols(right, back.cross(right), back), eye.to_vec()))
    }

    /// Reads a 4x4 matrix row by row. `None` unless its last row is 0, 0, 0, 1.
    pub fn from_rows(rows: &[f32; 16]) -> Option<Self> {
        let matrix = Mat4::from_cols_array(rows).transpose();
        (rows[12..] == [0.0, 0.0, 0.0, 1.0])
            .then(|| Self::new(Mat3::from_mat4(matrix), matrix.w_axis.truncate()))
    }

    /// The 4x4 matrix, row by row.
    pub fn to_rows(&self) -> [f32; 16] {
        let mut matrix = Mat4::from_mat3(self.linear);
        matrix.w_axis = self.translation.extend(1.0);
        matrix.transpose().to_cols_array()
    }

    /// The part that turns, scales and shears.
    #[inline]
    pub const fn linear(&self) -> Mat3 {
        self.linear
    }

    /// Where the origin goes.
    #[inline]
    pub const fn translation(&self) -> Vec3 {
        self.translation
    }

    /// Maps a position.
    #[inline]
    pub fn point(&self, point: Point) -> Point {
        Point::from(self.linear * point.to_vec() + self.translation)
    }

    /// Maps a direction or an offset.
    #[inline]
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.linear * vector
    }

    /// Maps a normal so that it stays square to its surface and on the same side. Of unit length.
    #[inline]
    pub fn normal(&self, normal: Vec3) -> Vec3 {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.linear;
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        (cofactors * normal).normalize_or_zero() * x.dot(cofactors.x_axis).signum()
    }

    /// The map back, or `None` if this one flattens space.
    pub fn inverse(&self) -> Option<Self> {
        // In doubles, because the determinant of a tiny scale underflows a float.
        let linear = self.linear.as_dmat3().inverse();
        let translation = -(linear * self.translation.as_dvec3());
        Some(Self::new(linear.as_mat3(), translation.as_vec3())).filter(Self::is_finite)
    }

    /// Whether the map turns left hands into right ones.
    pub fn is_mirrored(&self) -> bool {
        self.linear.as_dmat3().determinant() < 0.0
    }

    /// Whether no number in it is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        self.linear.is_finite() && self.translation.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Transform {
    type Output = Self;
    #[inline]
    fn mul(self, first: Self) -> Self {
        Self::new(self.linear * first.linear, self.linear * first.translation + self.translation)
    }
}
