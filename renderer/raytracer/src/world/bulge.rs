//! The curved surface that a triangle's smooth normals stand for.

use scene_core::glam::Vec3A;
use scene_core::{Vec2, Vec3};

use super::frame::World;
use super::pose::{Pose, ToWorld, unit};
use super::surface::SurfacePoint;
use crate::accel::Hit;

/// A place on a triangle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Facet {
    pub holder: u32,
    pub primitive: u32,
    /// Of corners 1 and 2.
    pub weights: Vec2,
}

impl Facet {
    #[inline(always)]
    pub fn of(hit: &Hit) -> Self {
        Self { holder: hit.holder, primitive: hit.primitive, weights: hit.weights }
    }
}

impl SurfacePoint<'_> {
    #[inline(always)]
    pub fn facet(&self) -> Facet {
        Facet { holder: self.holder, primitive: self.primitive, weights: self.weights }
    }
}

impl World {
    /// The step from a place on a triangle to above the curved surface, on the `side` that a vector
    /// points to. It is zero where that side is flat or hollow.
    ///
    /// Hanika, "Hacking the Shadow Terminator" (Ray Tracing Gems II, 2021): the mean of the steps
    /// up to the tangent plane of each corner.
    pub fn bulge(&self, facet: &Facet, time: f32, side: Vec3) -> Vec3 {
        let Pose::Mesh(mesh) = self.placements.pose(facet.holder, time) else { return Vec3::ZERO };
        let to_world = ToWorld::new(&self.object_to_world(facet.holder, time));
        let vertices = mesh.vertices(facet.primitive);
        let ([a, b, c], Vec2 { x, y }) = (mesh.corners(vertices), facet.weights);
        let corners = [Vec3A::ZERO, to_world.linear * (b - a), to_world.linear * (c - a)];
        let point = corners[1] * x + corners[2] * y;
        let step = |corner: usize| {
            let normal = unit(to_world.cofactor(mesh.normal(vertices[corner]))).unwrap_or_default();
            let normal = normal * normal.dot(side.into()).signum();
            normal * normal.dot(corners[corner] - point).max(0.0)
        };
        (step(0) * (1.0 - x - y) + step(1) * x + step(2) * y).into()
    }
}
