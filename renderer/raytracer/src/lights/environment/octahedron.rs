//! The octahedral map from each hemisphere to a unit square.
//!
//! It needs no sines, and the horizon lies along the squares' edges.

use scene_core::{Vec2, Vec3};

use crate::simd::*;

/// A place on the square of the upper hemisphere or, if `is_below`, on that of the lower.
#[derive(Clone, Copy)]
pub(super) struct OctahedralPoint {
    pub uv: Vec2,
    pub is_below: bool,
}

impl OctahedralPoint {
    /// The place of a unit vector, and the area of the square for each steradian there.
    #[inline(always)]
    pub fn of(direction: Vec3) -> (Self, f32) {
        let scale = direction.abs().element_sum().recip();
        let uv =
            Vec2::new(direction.x + direction.z, direction.x - direction.z) * (0.5 * scale) + 0.5;
        (Self { uv, is_below: direction.y < 0.0 }, 0.5 * scale * scale * scale)
    }

    pub fn direction(self) -> Vec3 {
        let (x, z) = (self.uv.x + self.uv.y - 1.0, self.uv.x - self.uv.y);
        let y = (1.0 - x.abs() - z.abs()).max(1e-7);
        Vec3::new(x, if self.is_below { -y } else { y }, z).normalize()
    }
}

/// The direction at a place in each lane, on the side of the horizon that has the sign of `side`,
/// and the area of the square for each steradian there.
#[inline(always)]
pub(super) fn directions<S: Simd>([u, v]: [Float<S>; 2], side: Float<S>) -> (Vector<S>, Float<S>) {
    let (x, z) = (u + v - 1.0, u - v);
    let point = Vector { x, y: (1.0 - x.abs() - z.abs()).max(1e-7).copysign(side), z };
    let length = point.length();
    (point * (1.0 / length), 0.5 * length * length * length)
}
