//! How far rounding can misplace a surface, and so where rays start and end.
//!
//! Every bound is a share of the numbers that took part, so the scale of a scene does not matter.

use scene_core::glam::Vec3A;
use scene_core::{Point, Ray, Vec3};

use super::pose::{Pose, ToWorld};
use super::surface::{SurfacePoint, interpolate};
use crate::accel::{Aabb, ROUNDING};

/// A primitive is vast beside a point if it reaches so many times as far from the origin. The
/// kernel has turned to doubles for its triangles by then.
const VAST: f32 = 6.0;
/// A clearance that is this share of the ray's length is far too small for the ray to show.
const UNSEEN: f32 = 1e-5;
/// Bounds allow for rays that graze a surface down to this cosine.
const LEAST_COSINE: f32 = 1.0 / 256.0;

/// How far off its surface a ray starts, given the size of the point's coordinates and of the
/// largest number that placed the primitive. It exceeds the error of the point, the error of the
/// next test, and the margin of the primitive's box, which the ray therefore never enters.
#[inline(always)]
pub(super) fn clearance(point: f32, primitive: f32) -> f32 {
    (16.0 * point + 12.0 * primitive) * ROUNDING
}

#[inline(always)]
pub(super) fn is_vast(point: f32, primitive: f32) -> bool {
    primitive > VAST * point
}

#[inline(always)]
fn size(point: Point) -> f32 {
    point.to_vec().abs().max_element()
}

/// A point on a surface, pushed off it along the unit `normal`. This takes the primitive to be
/// not much larger than its distance from the origin; a [`SurfacePoint`] knows better.
#[inline]
pub(crate) fn lift(point: Point, normal: Vec3) -> Point {
    point + normal * clearance(size(point), size(point))
}

/// How far wrong the `distance` along `ray` to a surface may be: met head on, and at a graze.
#[inline(always)]
pub(crate) fn rounding_along(ray: &Ray, distance: f32) -> [f32; 2] {
    let head_on = 12.0 * ROUNDING * (size(ray.origin) + distance);
    [head_on, head_on / LEAST_COSINE]
}

/// All that a ray needs in order to leave a point of a surface.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    pub point: Point,
    /// Along the geometric normal, as far as a ray has to start from the surface.
    pub clearance: Vec3,
}

impl SurfacePoint<'_> {
    #[inline(always)]
    pub fn footing(&self) -> Footing {
        Footing { point: self.point, clearance: self.geometric_normal * self.clearance }
    }

    /// How much further than `distance` along `ray` something may be, and yet lie in this surface.
    #[inline]
    pub fn thickness_along(&self, ray: &Ray, distance: f32) -> f32 {
        let cosine = self.geometric_normal.dot(ray.direction).abs();
        (self.clearance + rounding_along(ray, distance)[0]) / cosine.max(LEAST_COSINE)
    }

    /// Makes the point as precise as the `ray` that met it at `distance`, however large its triangle.
    #[inline(always)]
    pub fn refine(&mut self, ray: &Ray, distance: f32) {
        // Rays that leave a refined point cost more, since they start within the triangle's box.
        if self.is_on_vast_primitive & (self.clearance > UNSEEN * distance) {
            self.put_on_plane(ray, distance);
        }
    }

    /// In doubles. The point's error then goes with its own coordinates, and not with the corners'.
    #[inline(never)]
    fn put_on_plane(&mut self, ray: &Ray, distance: f32) {
        let Pose::Mesh(mesh) = self.placements.pose(self.holder, self.time) else { return };
        if mesh.deforms() {
            return;
        }
        let placed = self.placements.at(self.holder, self.time);
        let to_world = ToWorld::new(&placed.transform);
        let own_corners = mesh.corners(mesh.vertices(self.primitive));
        let corners = to_world.corners(own_corners);
        let extent = Aabb::around(corners).magnitude();
        let [a, b, c] = match placed.is_flattened {
            true => corners.map(Vec3A::as_dvec3),
            false => {
                let (linear, shift) = (placed.transform.linear().as_dmat3(), to_world.translation);
                own_corners.map(|corner| linear * corner.as_dvec3() + shift.as_dvec3())
            }
        };
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        let is_ray_finer = size(ray.origin) + distance < extent / VAST;
        let rough = if is_ray_finer { ray.at(distance) } else { self.point }.to_vec().as_dvec3();
        self.point = (rough - normal * normal.dot(rough - a)).as_vec3().into();

        // What the kernel's rounding still goes with, in the space where it tests the triangle.
        let felt = |point: f32, extent: f32| extent.min(VAST * point + ROUNDING * extent);
        let primitive = if placed.is_flattened {
            felt(size(self.point), extent)
        } else {
            let own_point = interpolate(own_corners, self.weights).abs().max_element();
            let stretch = to_world.linear.transpose() * Vec3A::from(self.geometric_normal);
            stretch.abs().element_sum() * felt(own_point, Aabb::around(own_corners).magnitude())
                + to_world.magnitude(0.0)
                + ROUNDING * extent
        };
        self.clearance = clearance(size(self.point), primitive);
    }
}

impl Footing {
    /// The point, pushed off the surface on the side that `direction` leaves by.
    #[inline(always)]
    pub fn origin_towards(&self, direction: Vec3) -> Point {
        self.point + self.clearance * 1f32.copysign(self.clearance.dot(direction))
    }

    #[inline(always)]
    pub fn spawn(&self, direction: Vec3) -> Ray {
        Ray::new(self.origin_towards(direction), direction)
    }
}
