//! Where rays leave a surface, so that rounding cannot make them meet it again.

use scene_core::glam::Vec3A;
use scene_core::{Point, Ray, Vec3};

use super::pose::{Pose, ToWorld};
use super::rounding::{LEAST_COSINE, UNSEEN, VAST, clearance, rounding_along, size};
use super::surface::{SurfacePoint, interpolate};
use crate::accel::{Aabb, ROUNDING};

/// All that a ray needs in order to leave a point of a surface.
#[derive(Clone, Copy)]
pub(crate) struct RayOffset {
    pub point: Point,
    /// Along the geometric normal, as far as a ray has to start from the surface.
    pub clearance: Vec3,
}

impl SurfacePoint<'_> {
    #[inline(always)]
    pub fn ray_offset(&self) -> RayOffset {
        RayOffset { point: self.point, clearance: self.geometric_normal * self.clearance }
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

        // The magnitude that still bounds the kernel's rounding, in the space where it tests the
        // triangle.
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

impl RayOffset {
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
