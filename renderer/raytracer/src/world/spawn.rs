//! Rays that leave a surface without meeting it again through rounding.

use scene_core::{Point, Ray, Vec3};

use super::surface::{CLEARANCE_OF_POINT, CLEARANCE_OF_PRIMITIVE, SurfacePoint};

/// A point on a surface, pushed off it along the unit `normal`. This takes the primitive to be
/// not much larger than its distance from the origin; a [`SurfacePoint`] knows better.
#[inline]
pub(crate) fn lift(point: Point, normal: Vec3) -> Point {
    point + normal * (4.0 * blur(point))
}

/// How far rounding may move a point of a small primitive.
#[inline]
fn blur(point: Point) -> f32 {
    point.to_vec().abs().max_element() * (CLEARANCE_OF_POINT + CLEARANCE_OF_PRIMITIVE)
}

/// The ray from `origin` to `target`, and a reach that falls short by `gap` and by its own rounding.
#[inline]
fn between(origin: Point, target: Point, gap: f32) -> (Ray, f32) {
    let offset = target - origin;
    let length = offset.length();
    let direction = if length > 0.0 { offset / length } else { Vec3::Y };
    (Ray::new(origin, direction), length * (1.0 - 1e-4) - gap)
}

impl SurfacePoint<'_> {
    /// This point, pushed off the surface on the side that `direction` leaves by.
    #[inline]
    pub fn origin_towards(&self, direction: Vec3) -> Point {
        let side = self.geometric_normal.dot(direction);
        self.point + self.geometric_normal * self.clearance.copysign(side)
    }

    #[inline]
    pub fn spawn(&self, direction: Vec3) -> Ray {
        Ray::new(self.origin_towards(direction), direction)
    }

    /// A shadow ray and its reach, which stops just short of `target`.
    #[inline]
    pub fn spawn_to(&self, target: Point) -> (Ray, f32) {
        between(self.origin_towards(target - self.point), target, 4.0 * blur(target))
    }

    /// A shadow ray and its reach, with both ends off their surfaces, at any angle.
    #[inline]
    pub fn spawn_to_surface(&self, target: &SurfacePoint) -> (Ray, f32) {
        let offset = target.point - self.point;
        // Seen from afar, the target is also blurred by the rounding of the ray's origin.
        let clearance = target.clearance + blur(self.point);
        let side = -target.geometric_normal.dot(offset);
        let end = target.point + target.geometric_normal * clearance.copysign(side);
        between(self.origin_towards(offset), end, 0.0)
    }
}
