//! A point on a surface, with what every bounce needs of it.

use scene_core::geometry::{Curves, Implicit, Mesh, Sphere};
use scene_core::glam::{Vec3A, Vec4};
use scene_core::{Point, Vec2, Vec3};

use super::placement::{Placed, Placements};
use super::pose::{Between, Pose, ToWorld, front_normal, mirror_sign, unit};
use super::rounding::{clearance, is_vast};
use crate::accel::{Aabb, Hit, implicit_clearance};

/// A point on a surface. Its normals are on the front, wherever the ray came from.
#[derive(Clone, Copy)]
pub(crate) struct SurfacePoint<'w> {
    pub point: Point,
    pub geometric_normal: Vec3,
    /// The shading normal.
    pub normal: Vec3,
    pub uv: Vec2,
    pub holder: u32,
    pub primitive: u32,
    pub(super) placements: &'w Placements,
    pub(super) time: f32,
    pub(super) weights: Vec2,
    pub(super) outward: Vec3,
    /// How far off the surface a ray has to start.
    pub clearance: f32,
    /// Whether the primitive reaches much further from the origin than the point is.
    pub(super) is_on_vast_primitive: bool,
}

/// The part of a [`SurfacePoint`] that depends on the kind of shape.
struct Local {
    point: Vec3A,
    geometric_normal: Vec3A,
    normal: Vec3A,
    uv: Vec2,
    /// The size of the largest number that placed the primitive.
    magnitude: f32,
}

impl<'w> SurfacePoint<'w> {
    #[inline(always)]
    pub(super) fn new(placements: &'w Placements, hit: &Hit, time: f32) -> Self {
        let placed = placements.at(hit.holder, time);
        let local = match placements.pose(hit.holder, time) {
            Pose::Mesh(mesh) => on_triangle(&mesh, &placed, hit),
            Pose::Sphere(sphere) => on_sphere(&sphere, &placed, hit),
            Pose::Curves(curves) => on_curve(&curves, &placed, hit),
            Pose::Implicit(implicit) => on_implicit(implicit, &placed, hit),
            Pose::Nothing => unreachable!("only shapes are hit"),
        };
        let own = local.point.abs().max_element();
        Self {
            point: local.point.to_array().into(),
            geometric_normal: local.geometric_normal.into(),
            normal: local.normal.into(),
            uv: local.uv,
            holder: hit.holder,
            primitive: hit.primitive,
            placements,
            time,
            weights: hit.weights,
            outward: hit.outward,
            clearance: clearance(own, local.magnitude),
            is_on_vast_primitive: is_vast(own, local.magnitude),
        }
    }
}

/// The value at `weights` of corners 1 and 2.
#[inline(always)]
pub(super) fn interpolate<V>([a, b, c]: [V; 3], weights: Vec2) -> V
where
    V: Copy
        + std::ops::Add<Output = V>
        + std::ops::Sub<Output = V>
        + std::ops::Mul<f32, Output = V>,
{
    a + ((b - a) * weights.x + (c - a) * weights.y)
}

#[inline(always)]
fn on_triangle(mesh: &Between<Mesh>, placed: &Placed, hit: &Hit) -> Local {
    let to_world = ToWorld::new(&placed.transform);
    let vertices = mesh.vertices(hit.primitive);
    let own_corners = mesh.corners(vertices);
    let corners = to_world.corners(own_corners);
    let (geometric_normal, magnitude) = if placed.is_flattened {
        (front_normal(corners, placed.is_mirrored), Aabb::around(corners).magnitude())
    } else {
        // Far from the origin, the placed corners have lost digits that the ray test still has.
        let normal = to_world.cofactor(front_normal(own_corners, placed.is_mirrored));
        let magnitude = to_world.magnitude(Aabb::around(own_corners).magnitude());
        (unit(normal).unwrap_or(Vec3A::Y), magnitude)
    };
    Local {
        point: interpolate(corners, hit.weights),
        geometric_normal,
        normal: smooth_normal(mesh, placed, vertices, hit)
            .and_then(unit)
            .unwrap_or(geometric_normal),
        uv: uv_at(mesh.from, vertices, hit),
        magnitude,
    }
}

/// In the world, and of any length.
#[inline(always)]
pub(super) fn smooth_normal(
    mesh: &Between<Mesh>,
    placed: &Placed,
    [a, b, c]: [usize; 3],
    hit: &Hit,
) -> Option<Vec3A> {
    mesh.from.normals()?;
    let own = interpolate([mesh.normal(a), mesh.normal(b), mesh.normal(c)], hit.weights);
    Some(ToWorld::new(&placed.transform).cofactor(own) * mirror_sign(placed.is_mirrored))
}

#[inline(always)]
pub(super) fn uv_at(mesh: &Mesh, [a, b, c]: [usize; 3], hit: &Hit) -> Vec2 {
    mesh.uvs().map_or(hit.weights, |uvs| interpolate([uvs[a], uvs[b], uvs[c]], hit.weights))
}

fn on_sphere(sphere: &Between<Sphere>, placed: &Placed, hit: &Hit) -> Local {
    on_ball(sphere.ball(), placed, hit.outward, sphere.from.is_flipped(), Sphere::uv(hit.outward))
}

#[inline(never)]
fn on_implicit(implicit: &Implicit, placed: &Placed, hit: &Hit) -> Local {
    let (to_world, (point, outward)) = (ToWorld::new(&placed.transform), hit.implicit_place());
    let normal = unit(to_world.cofactor(outward.into())).unwrap_or(Vec3A::Y)
        * mirror_sign(placed.is_mirrored);
    // Its tolerance counts as the rounding of a larger number.
    let stretch = (to_world.linear.transpose() * normal).length();
    let as_rounding = stretch * implicit_clearance(implicit) / clearance(0.0, 1.0);
    Local {
        point: to_world.point(point.into()),
        geometric_normal: normal,
        normal,
        uv: hit.weights,
        magnitude: to_world.magnitude(point.abs().max_element()) + as_rounding,
    }
}

fn on_curve(curves: &Between<Curves>, placed: &Placed, hit: &Hit) -> Local {
    let (first, along) = (hit.primitive as usize, hit.weights.x);
    let [start, end] = curves.segment(first);
    let uv = curves.from.uvs().map_or(hit.weights, |uvs| uvs[first].lerp(uvs[first + 1], along));
    let local = on_ball(start.lerp(end, along), placed, hit.outward, false, uv);
    let magnitude = ToWorld::new(&placed.transform).magnitude((end - start).abs().max_element());
    Local { magnitude: local.magnitude.max(magnitude), ..local }
}

/// The point in the direction `outward` from the centre of a `ball`, whose radius is in `w`.
#[inline(always)]
fn on_ball(ball: Vec4, placed: &Placed, outward: Vec3, is_flipped: bool, uv: Vec2) -> Local {
    let to_world = ToWorld::new(&placed.transform);
    let (center, outward) = (Vec3A::from_vec4(ball), Vec3A::from(outward));
    let normal = unit(to_world.cofactor(outward)).unwrap_or(Vec3A::Y)
        * mirror_sign(placed.is_mirrored != is_flipped);
    Local {
        point: to_world.point(center + outward * ball.w),
        geometric_normal: normal,
        normal,
        uv,
        magnitude: to_world.magnitude(center.abs().max_element() + ball.w),
    }
}
