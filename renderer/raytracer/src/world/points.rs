//! Points on shapes that no ray has led to.

use std::f32::consts::{PI, TAU};

use scene_core::geometry::Shape;
use scene_core::view::Holder;
use scene_core::{Bounds, Ray, Vec2, Vec3};

use super::{Hit, RaySegment, SurfacePoint, World};
use crate::sampling::{Sampler, square_to_triangle};

/// A point that was chosen by its place in a square.
pub(crate) struct ShapePoint<'w> {
    pub surface: SurfacePoint<'w>,
    /// The Jacobian from the square to the surface here: one over the density by area.
    pub area: f32,
}

pub(crate) fn on_sphere<'w>(
    world: &'w World,
    holder: u32,
    square: Vec2,
    time: f32,
) -> ShapePoint<'w> {
    let (height, turn) = (2.0 * square.x - 1.0, Vec2::from_angle((square.y - 0.5) * TAU));
    let outward = (turn * (1.0 - height * height).max(0.0).sqrt()).extend(height);
    let surface = world.surface(&Hit::on_sphere(holder, outward), time);
    let area = 4.0 * PI * world.sphere_radius(holder, time).powi(2);
    ShapePoint { surface, area: area * stretch(world, &surface) }
}

/// On the side of a `segment`. The square runs along it, and then around.
pub(crate) fn on_curve<'w>(
    world: &'w World,
    (holder, segment): (u32, u32),
    square: Vec2,
    time: f32,
) -> Option<ShapePoint<'w>> {
    let cone = world.own_cone(holder, segment, time)?;
    let hit = Hit::on_triangle(holder, segment, square.with_y(0.0));
    let surface = world.surface(&Hit { outward: cone.normal_at(square.y), ..hit }, time);
    Some(ShapePoint { surface, area: cone.area_at(square.x) * stretch(world, &surface) })
}

/// What its holder's transform multiplies an area by, at a point.
fn stretch(world: &World, surface: &SurfacePoint) -> f32 {
    let linear = world.object_to_world(surface.holder, surface.time).linear();
    linear.determinant().abs() / linear.transpose_mul_vec3(surface.geometric_normal).length()
}

/// The axis of its own space that a surface faces most.
pub(crate) fn facing(world: &World, holder: u32, normal: Vec3, time: f32) -> usize {
    world.object_to_world(holder, time).linear().transpose_mul_vec3(normal).abs().max_position()
}

/// Where a line along an `axis` of its box meets a surface that faces that way, by a `choice` among them.
pub(crate) fn on_implicit<'w>(
    world: &'w World,
    (holder, bounds): (u32, &Bounds),
    (axis, square, choice): (usize, Vec2, f32),
    time: f32,
) -> Option<ShapePoint<'w>> {
    let to_world = world.object_to_world(holder, time);
    let [depth, across, along] =
        [0, 1, 2].map(|step| to_world.vector(Vec3::AXES[(axis + step) % 3] * bounds.size()));
    let start = to_world.point(bounds.min) + (across * square.x + along * square.y - depth * 0.01);
    let ray = Ray::new(start, depth.try_normalize()?);
    let (mut count, mut choice, mut chosen) = (0.0, choice, None);
    world.occluded_by(&RaySegment::new(ray, time, 1.02 * depth.length()), &mut |hit| {
        let surface = (hit.holder == holder).then(|| world.surface(hit, time));
        if surface.is_some_and(|it| facing(world, holder, it.geometric_normal, time) == axis) {
            count += 1.0;
            (choice, chosen) = match choice * count {
                scaled @ ..1.0 => (scaled, surface),
                scaled => ((scaled - 1.0) / (count - 1.0), chosen),
            };
        }
        false
    });
    let surface = chosen?;
    let area = across.cross(along).dot(ray.direction) / surface.geometric_normal.dot(ray.direction);
    Some(ShapePoint { surface, area: 3.0 * count * area.abs() })
}

/// Some point of a shape, for no more work than it takes to find one.
fn any_point<'w>(world: &'w World, holder: Holder, sampler: Sampler) -> Option<SurfacePoint<'w>> {
    let (index, choice) = (holder.index() as u32, sampler.number());
    match holder.shape()? {
        Shape::Mesh(mesh) if !mesh.triangles().is_empty() => {
            let triangle = (f64::from(choice) * mesh.triangles().len() as f64) as u32;
            let hit = Hit::on_triangle(index, triangle, square_to_triangle(sampler.pair()));
            Some(world.surface(&hit, 0.5))
        }
        Shape::Sphere(_) => Some(on_sphere(world, index, sampler.pair(), 0.5).surface),
        Shape::Curves(curves) if curves.points().len() > 1 => {
            // It may be the gap between two curves, which has their attributes too.
            let segment = (f64::from(choice) * (curves.points().len() - 1) as f64) as u32;
            Some(on_curve(world, (index, segment), sampler.pair(), 0.5)?.surface)
        }
        Shape::Implicit(implicit) => {
            let place = (((3.0 * choice) as usize).min(2), sampler.pair(), (3.0 * choice).fract());
            Some(on_implicit(world, (index, &implicit.bounds()), place, 0.5)?.surface)
        }
        _ => None,
    }
}

/// Up to `count` points that are spread over `holders`, each with random numbers of its own.
pub(crate) fn probes<'w>(
    world: &'w World,
    holders: &[Holder],
    count: u32,
) -> impl Iterator<Item = (SurfacePoint<'w>, Sampler)> {
    (0..count).filter_map(move |probe| {
        let holder = holders[probe as usize * holders.len() / count as usize];
        let sampler = Sampler::new(0, probe);
        Some((any_point(world, holder, sampler)?, sampler.fork(0)))
    })
}
