//! The curved surface that a triangle's smooth normals stand for.

use scene_core::glam::Vec3A;
use scene_core::{Vec2, Vec3};

use super::frame::World;
use super::place::SurfaceCoords;
use super::pose::{Pose, ToWorld, unit};

impl World {
    /// The step from a place on a triangle to above the curved surface, on the `side` that a vector
    /// points to. It is zero where that side is flat or hollow.
    ///
    /// Hanika, "Hacking the Shadow Terminator" (Ray Tracing Gems II, 2021): the mean of the steps
    /// up to the tangent plane of each corner.
    pub fn bulge(&self, coords: &SurfaceCoords, time: f32, side: Vec3) -> Vec3 {
        let Pose::Mesh(mesh) = self.placements.pose(coords.holder, time) else { return Vec3::ZERO };
        let to_world = ToWorld::new(&self.object_to_world(coords.holder, time));
        let vertices = mesh.vertices(coords.primitive);
        let ([a, b, c], Vec2 { x, y }) = (mesh.corners(vertices), coords.weights);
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
