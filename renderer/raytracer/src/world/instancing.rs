//! The holders that are traced in their own space: instances, spheres, curves, and all that moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use scene_core::geometry::{Mesh, Shape};
use scene_core::glam::{Vec3A, Vec4};
use scene_core::view::{Holder, Original};

use super::placement::Placements;
use super::pose::Between;
use crate::accel::{Aabb, CurveTree, Instance, Prototype, TriangleSource, TriangleTree};

/// All that the upper level needs.
pub(super) struct Instancing {
    pub prototypes: Vec<Prototype>,
    pub instances: Vec<Instance>,
    /// Each instance's box, once if none moves, or else at both ends of the shutter.
    pub boxes: Vec<Vec<Aabb>>,
    pub trees_built: usize,
}

impl Instancing {
    pub fn new(placements: &Placements) -> Self {
        let view = &placements.view;
        let placed = |holder: u32| &placements.holders[holder as usize];
        let mut holders: Vec<u32> = view.shapes().map(|holder| holder.index() as u32).collect();
        holders.retain(|&holder| !placed(holder).is_flattened);
        let mut is_needed = vec![false; view.originals().len()];
        holders.iter().for_each(|&holder| is_needed[placed(holder).original as usize] = true);

        let trees_built = AtomicUsize::new(0);
        let found: Vec<Option<Prototype>> = (is_needed.par_iter().enumerate())
            .map(|(index, needed)| needed.then(|| prototype(view.original(index), &trees_built))?)
            .collect();
        let (mut prototypes, mut covers, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for (index, prototype) in found.into_iter().enumerate() {
            numbers.push(prototype.is_some().then_some(prototypes.len()));
            covers.extend(prototype.iter().map(|it| cover(view.original(index), it)));
            prototypes.extend(prototype);
        }
        let number = |holder: u32| numbers[placed(holder).original as usize];
        holders.retain(|&holder| number(holder).is_some());

        let instance = |&holder: &u32| Instance {
            to_object: (!placements.changes(holder))
                .then(|| placements.prototype_to_world(holder, 0.0).inverse())
                .flatten(),
            prototype: number(holder).unwrap_or_default() as u32,
            holder,
        };
        let instances: Vec<Instance> = holders.par_iter().map(instance).collect();
        let ends = instances.par_iter().map(|instance| {
            sweep(view.holder(instance.holder as usize), &covers[instance.prototype as usize])
        });
        let boxes = if holders.iter().any(|&holder| placed(holder).is_moving) {
            let (opening, closing) = ends.unzip();
            vec![opening, closing]
        } else {
            vec![ends.map(|(opening, _)| opening).collect()]
        };
        Self { prototypes, instances, boxes, trees_built: trees_built.into_inner() }
    }
}

/// What the raytracer attaches to an original. The view keeps it while the shape is unchanged.
struct OwnTree(Option<Prototype>);

fn prototype(original: Original, trees_built: &AtomicUsize) -> Option<Prototype> {
    let keys = original.shape_keys();
    match keys {
        [Shape::Sphere(_), ..] => return Some(Prototype::UnitSphere),
        [Shape::Implicit(implicit), ..] => {
            return Some(Prototype::Implicit(implicit.clone(), original.source().serial()));
        }
        _ => {}
    }
    let own = original.data(|| {
        trees_built.fetch_add(1, Ordering::Relaxed);
        OwnTree(mesh_tree(keys).or_else(|| curve_tree(keys)))
    });
    own.0.clone()
}

struct MeshKeys<'a>(Vec<Between<'a, Mesh>>);

impl TriangleSource for MeshKeys<'_> {
    fn keys(&self) -> usize {
        self.0.len()
    }

    fn meshes(&self) -> usize {
        1
    }

    fn triangles(&self, _: usize) -> usize {
        self.0[0].from.triangles().len()
    }

    #[inline]
    fn corners(&self, key: usize, _: usize, triangle: usize) -> [Vec3A; 3] {
        self.0[key].corners(self.0[0].vertices(triangle as u32))
    }
}

fn mesh_tree(keys: &[Shape]) -> Option<Prototype> {
    let meshes = keys.iter().map(|key| match key {
        Shape::Mesh(mesh) => Some(Between::still(mesh)),
        _ => None,
    });
    let tree = TriangleTree::build(&MeshKeys(meshes.collect::<Option<_>>()?))?;
    Some(Prototype::Triangles(Arc::new(tree)))
}

/// A segment goes by the number of its first point.
fn curve_tree(keys: &[Shape]) -> Option<Prototype> {
    let keys = keys.iter().map(|key| match key {
        Shape::Curves(curves) => Some(Between::still(curves)),
        _ => None,
    });
    let keys: Vec<_> = keys.collect::<Option<_>>()?;
    let mut is_start = vec![false; keys[0].from.points().len()];
    keys[0].from.segments().for_each(|start| is_start[start as usize] = true);
    let segment = |key: usize, start: usize| match is_start[start] {
        true => keys[key].segment(start),
        false => [Vec4::ZERO; 2],
    };
    Some(Prototype::Curves(Arc::new(CurveTree::build(keys.len(), is_start.len(), segment)?)))
}

/// Boxes in the object's space that hold it over the whole shutter.
fn cover(original: Original, prototype: &Prototype) -> Vec<Aabb> {
    prototype.cover().unwrap_or_else(|| {
        let keys = original.shape_keys().iter().map(|key| Aabb::from_bounds(key.bounds()));
        vec![keys.fold(Aabb::EMPTY, Aabb::union)]
    })
}

/// Boxes for both ends of the shutter, whose blend holds the holder at each time.
///
/// Between two keys every point moves in a straight line, so it is enough to hold each key.
fn sweep(holder: Holder, cover: &[Aabb]) -> (Aabb, Aabb) {
    let place = |transform| {
        cover.iter().fold(Aabb::EMPTY, |all, part| all.union(part.transformed(&transform)))
    };
    let opening = place(holder.transform());
    if !holder.is_moving() {
        return (opening, opening);
    }
    let closing = place(holder.transform_at(1.0));
    let last = (holder.transform_keys().len() - 1) as f32;
    let (mut below, mut above) = (Vec3A::ZERO, Vec3A::ZERO);
    for (key, transform) in holder.transform_keys().enumerate() {
        let (needed, blended) = (place(transform), opening.lerp(closing, key as f32 / last));
        below = below.min(needed.min - blended.min);
        above = above.max(needed.max - blended.max);
    }
    let widen = |bounds: Aabb| Aabb { min: bounds.min + below, max: bounds.max + above };
    (widen(opening), widen(closing))
}
