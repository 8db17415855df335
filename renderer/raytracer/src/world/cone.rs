//! The side of one segment of a curve, which is a cone between the spheres at its ends.

use std::f32::consts::TAU;

use scene_core::glam::Vec4;
use scene_core::{Transform, Vec2, Vec3};

/// A place on it is named by how far along the segment the touching sphere lies, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    pub axis: Vec3,
    /// The cosine between the axis and every normal, which is positive where it narrows.
    pub taper: f32,
    /// The length of a line along its side.
    pub slant: f32,
    /// Of its rims.
    radii: [f32; 2],
}

impl Cone {
    /// From the centre and, in `w`, the radius of each end. `None` if one sphere holds the other.
    pub fn new([start, end]: [Vec4; 2]) -> Option<Self> {
        let (axis, length) = (end - start).truncate().normalize_and_length();
        let taper = (start.w - end.w) / length;
        let upright = (1.0 - taper * taper).sqrt();
        let radii = [start.w, end.w].map(|radius| radius * upright);
        (upright > 0.0).then_some(Self { axis, taper, slant: length * upright, radii })
    }

    /// In the world. One that a transform flattens is taken to be round, with the same section.
    pub(super) fn placed([start, end]: [Vec4; 2], to_world: &Transform) -> Option<Self> {
        let own = (end - start).truncate();
        let axis = to_world.vector(own);
        let width = (to_world.linear().determinant().abs() * own.length() / axis.length()).sqrt();
        Self::new([Vec3::ZERO.extend(start.w * width), axis.extend(end.w * width)])
    }

    pub fn radius_at(&self, along: f32) -> f32 {
        self.radii[0] + (self.radii[1] - self.radii[0]) * along
    }

    /// The area that it would have if it were as thick all over as at one place.
    pub fn area_at(&self, along: f32) -> f32 {
        TAU * self.radius_at(along) * self.slant
    }

    /// The normal at a share of a `turn` about the axis.
    pub fn normal_at(&self, turn: f32) -> Vec3 {
        let ((first, second), Vec2 { x, y }) =
            (self.axis.any_orthonormal_pair(), Vec2::from_angle((turn - 0.5) * TAU));
        (first * x + second * y) * (1.0 - self.taper * self.taper).sqrt() + self.axis * self.taper
    }

    /// The inverse of [`Self::normal_at`].
    pub fn turn_of(&self, normal: Vec3) -> f32 {
        let (first, second) = self.axis.any_orthonormal_pair();
        second.dot(normal).atan2(first.dot(normal)) / TAU + 0.5
    }
}
