//! The surface points of eight hits at once.
//!
//! It handles the usual hits, on triangles that stand still, and gives what [`SurfacePoint`] would.

use scene_core::glam::Vec3A;
use scene_core::{Point, Vec2, Vec3};

use super::frame::World;
use super::pose::{Between, ToWorld, mirror_sign};
use super::rounding::{clearance, needs_refining};
use super::surface::{SurfacePoint, interpolate, smooth_normal, uv_at};
use crate::accel::{Aabb, Hit};
use crate::simd::*;

/// What is read of a mesh for one hit. The default stands for a hit that is not usual.
#[derive(Clone, Copy, Default)]
pub(crate) struct TriangleHit {
    point: Vec3A,
    edges: [Vec3A; 3],
    /// Of any length, or zero.
    smooth_normal: Vec3A,
    pub uv: Vec2,
    /// The size of the largest number that placed the triangle.
    magnitude: f32,
    /// Negative if the triangle is mirrored.
    sign: f32,
}

/// The normals are on the front, wherever the rays came from.
pub(crate) struct SurfaceLanes<S: Simd> {
    pub point: Vector<S>,
    pub geometric_normal: Vector<S>,
    pub normal: Vector<S>,
    /// How far off the surface a ray has to start.
    pub clearance: Float<S>,
    /// The other lanes need [`World::surface_along`].
    pub is_usual: Mask<S>,
}

impl World {
    #[inline(always)]
    pub fn triangle_hit(&self, hit: &Hit) -> TriangleHit {
        let placed = &self.placements.holders[hit.holder as usize];
        let Some(mesh) = self.placements.still_mesh(placed).map(Between::still) else {
            return TriangleHit::default();
        };
        let (to_world, vertices) = (ToWorld::new(&placed.transform), mesh.vertices(hit.primitive));
        let own_corners = mesh.corners(vertices);
        let corners = to_world.corners(own_corners);
        let edges = |[a, b, c]: [Vec3A; 3]| [b - a, c - b, a - c];
        let (edges, magnitude) = if placed.is_flattened {
            (edges(corners), Aabb::around(corners).magnitude())
        } else {
            // Far from the origin, the placed corners have lost digits that the ray test still has.
            let ([ab, bc, ca], linear) = (edges(own_corners), to_world.linear);
            (
                [linear * ab, linear * bc, linear * ca],
                to_world.magnitude(Aabb::around(own_corners).magnitude()),
            )
        };
        TriangleHit {
            point: interpolate(corners, hit.weights),
            edges,
            smooth_normal: smooth_normal(&mesh, placed, vertices, hit).unwrap_or_default(),
            uv: uv_at(mesh.from, vertices, hit),
            magnitude,
            sign: mirror_sign(placed.is_mirrored),
        }
    }

    /// One lane of [`SurfaceLanes`] as a point of its own.
    #[inline(always)]
    pub fn usual_surface(
        &self,
        hit: &Hit,
        time: f32,
        (point, uv): (Point, Vec2),
        [geometric_normal, normal]: [Vec3; 2],
        clearance: f32,
    ) -> SurfacePoint<'_> {
        SurfacePoint {
            point,
            geometric_normal,
            normal,
            uv,
            holder: hit.holder,
            primitive: hit.primitive,
            placements: &self.placements,
            time,
            weights: hit.weights,
            outward: Vec3::ZERO,
            clearance,
            is_on_vast_primitive: false,
        }
    }
}

impl<S: Simd> SurfaceLanes<S> {
    /// For hits that lie at these `distances` along their rays.
    #[inline(always)]
    pub fn new(hits: &[TriangleHit; LANES], distances: Float<S>) -> Self {
        let simd = distances.simd;
        let point = Vector::gather(simd, |lane| Vec3::from(hits[lane].point));
        let ab = Vector::gather(simd, |lane| Vec3::from(hits[lane].edges[0]));
        let bc = Vector::gather(simd, |lane| Vec3::from(hits[lane].edges[1]));
        let ca = Vector::gather(simd, |lane| Vec3::from(hits[lane].edges[2]));
        let smooth = Vector::gather(simd, |lane| Vec3::from(hits[lane].smooth_normal));

        // The two shorter edges cancel least on a long thin triangle.
        let [of_ab, of_bc, of_ca] = [ab.length_squared(), bc.length_squared(), ca.length_squared()];
        let (is_ab, is_bc) = (of_ab.simd_gt(of_bc.max(of_ca)), of_bc.simd_gt(of_ca));
        let first = Vector::select(is_ab, bc, Vector::select(is_bc, ca, ab));
        let across = first.cross(Vector::select(is_ab, ca, Vector::select(is_bc, ab, bc)));
        let (of_across, of_smooth) = (across.length_squared(), smooth.length_squared());
        let geometric_normal = across * (gather(simd, |lane| hits[lane].sign) / of_across.sqrt());
        let is_smooth = (smooth.x.abs() + smooth.y.abs() + smooth.z.abs()).simd_ne(0.0);

        let (size, magnitude) = (point.largest_size(), gather(simd, |lane| hits[lane].magnitude));
        let clearance = size * clearance(1.0, 0.0) + magnitude * clearance(0.0, 1.0);
        Self {
            point,
            geometric_normal,
            normal: Vector::select(is_smooth, smooth * (1.0 / of_smooth.sqrt()), geometric_normal),
            clearance,
            is_usual: is_moderate(of_across)
                & (is_moderate(of_smooth) | !is_smooth)
                & !needs_refining([size, magnitude], clearance, distances),
        }
    }
}

/// Whether a vector with this `squared` length can be brought to unit length in floats.
#[inline(always)]
fn is_moderate<S: Simd>(squared: Float<S>) -> Mask<S> {
    squared.simd_gt(1e-30) & squared.simd_lt(1e30)
}
