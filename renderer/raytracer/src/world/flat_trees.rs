//! The trees over meshes that stand still. A scene starts with one.
//!
//! After an edit a tree is kept, and rays pass through those of its meshes that have moved or gone.
//! What is new gets a tree of its own. A ray meets the same triangles however they are shared out.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use scene_core::geometry::Mesh;
use scene_core::glam::Vec3A;
use scene_core::view::RenderView;

use super::flatten::still_mesh;
use super::pose::{Between, ToWorld};
use crate::accel::{Aabb, FlatTree, GONE, Quality, TriangleSource, TriangleTree};

/// Each costs every ray a little.
const MOST_TREES: usize = 3;
/// A tree is kept while it has so many triangles in use, and this share of its own.
const LEAST_TRIANGLES: usize = 1024;
const LEAST_SHARE: f64 = 0.25;
/// With so many samples for each of its triangles, a good tree costs a few percent of the render.
const SAMPLES_PER_TRIANGLE: u64 = 100;

fn quality_for(triangles: usize, samples: u64) -> Quality {
    if samples / SAMPLES_PER_TRIANGLE >= triangles as u64 { Quality::High } else { Quality::Low }
}

struct PlacedMesh {
    mesh: Mesh,
    to_world: ToWorld,
}

impl PlacedMesh {
    #[inline(always)]
    fn corners(&self, triangle: usize) -> [Vec3A; 3] {
        let mesh = Between::still(&self.mesh);
        self.to_world.corners(mesh.corners(mesh.vertices(triangle as u32)))
    }

    fn len(&self) -> usize {
        self.mesh.triangles().len()
    }

    fn bounds(&self) -> Aabb {
        let each = (0..self.len()).into_par_iter().with_min_len(4096);
        each.map(|at| Aabb::around(self.corners(at))).reduce(|| Aabb::EMPTY, Aabb::union)
    }

    /// The same for meshes that are the same, and seldom for others.
    fn key(&self) -> (usize, [u32; 3], [u32; 9]) {
        let first = if self.len() > 0 { self.corners(0) } else { [Vec3A::ZERO; 3] };
        let corners = bytemuck::cast(first.map(|corner| corner.to_array()));
        (self.len(), self.to_world.translation.to_array().map(f32::to_bits), corners)
    }

    fn is_same(&self, other: &Self) -> bool {
        fn same<T: bytemuck::Pod>(one: &[T], other: &[T]) -> bool {
            let bytes = bytemuck::cast_slice::<T, u8>;
            std::ptr::eq(one, other) || bytes(one) == bytes(other)
        }
        self.to_world == other.to_world
            && same(self.mesh.positions(), other.mesh.positions())
            && same(self.mesh.indices(), other.mesh.indices())
    }
}

/// What a tree was built from.
struct MeshSet {
    meshes: Vec<PlacedMesh>,
    bounds: Vec<Aabb>,
}

impl TriangleSource for MeshSet {
    fn keys(&self) -> usize {
        1
    }

    fn meshes(&self) -> usize {
        self.meshes.len()
    }

    fn triangles(&self, mesh: usize) -> usize {
        self.meshes[mesh].len()
    }

    #[inline(always)]
    fn corners(&self, _: usize, mesh: usize, triangle: usize) -> [Vec3A; 3] {
        self.meshes[mesh].corners(triangle)
    }
}

#[derive(Clone)]
struct Part {
    flat: FlatTree,
    contents: Arc<MeshSet>,
    quality: Quality,
}

impl Part {
    /// The meshes that some holder still has.
    fn in_use(&self) -> impl Iterator<Item = usize> {
        (0..self.flat.holders.len()).filter(|&mesh| self.flat.holders[mesh] != GONE)
    }

    fn triangles_in_use(&self) -> usize {
        self.in_use().map(|mesh| self.contents.triangles(mesh)).sum()
    }

    fn is_worth_keeping(&self) -> bool {
        let (used, all) =
            (self.triangles_in_use(), self.contents.meshes.iter().map(PlacedMesh::len));
        used >= LEAST_TRIANGLES && used as f64 >= LEAST_SHARE * all.sum::<usize>() as f64
    }
}

#[derive(Default)]
pub(super) struct FlatTrees {
    parts: Vec<Part>,
    /// Whether one could not be taken over.
    pub has_built: bool,
}

impl FlatTrees {
    /// For a picture of so many `samples` in all.
    pub fn new(view: &RenderView, holders: &[u32], previous: &Self, samples: u64) -> Self {
        let placed = |&index: &u32| {
            let holder = view.holder(index as usize);
            let (mesh, to_world) = (still_mesh(holder)?.clone(), ToWorld::new(&holder.transform()));
            Some((index, PlacedMesh { mesh, to_world }))
        };
        let mut wanted: Vec<_> = holders.iter().filter_map(placed).collect();
        let mut parts = previous.lend_to(&wanted);
        parts.retain(|part| part.quality >= quality_for(part.triangles_in_use(), samples));
        let lent = |parts: &[Part]| parts.iter().map(|part| part.in_use().count()).sum::<usize>();
        let slots: usize = parts.iter().map(|part| part.flat.holders.len()).sum();
        if (lent(&parts), slots) != (wanted.len(), wanted.len()) {
            parts.retain(Part::is_worth_keeping);
        }
        if lent(&parts) == wanted.len() {
            return Self { parts, has_built: false };
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.triangles_in_use()));
        parts.truncate(MOST_TREES - 1);

        let mut covered: Vec<_> = parts.iter().flat_map(|part| &part.flat.holders).collect();
        covered.sort_unstable();
        wanted.retain(|(holder, _)| covered.binary_search(&holder).is_err());
        let (holders, meshes): (_, Vec<_>) = wanted.into_iter().unzip();
        let contents =
            MeshSet { bounds: meshes.par_iter().map(PlacedMesh::bounds).collect(), meshes };
        let quality = match previous.parts.is_empty() {
            true => Quality::High,
            false => quality_for(contents.meshes.iter().map(PlacedMesh::len).sum(), samples),
        };
        let Some(tree) = TriangleTree::with_quality(&contents, quality) else {
            return Self { parts, has_built: false };
        };
        parts.push(Part {
            flat: FlatTree { tree: tree.into(), holders },
            contents: contents.into(),
            quality,
        });
        Self { parts, has_built: true }
    }

    /// Its trees, with each mesh given to the holder that wants it.
    fn lend_to(&self, wanted: &[(u32, PlacedMesh)]) -> Vec<Part> {
        let mut parts = self.parts.clone();
        let mut offered = HashMap::<_, Vec<_>>::new();
        for (number, part) in parts.iter_mut().enumerate().rev() {
            part.flat.holders.fill(GONE);
            for (mesh, placed) in part.contents.meshes.iter().enumerate().rev() {
                offered.entry(placed.key()).or_default().push((number, mesh));
            }
        }
        for (holder, placed) in wanted.iter().filter(|_| !self.parts.is_empty()) {
            let Some(alike) = offered.get_mut(&placed.key()) else { continue };
            let is_it = |&mut (part, mesh): &mut (usize, usize)| {
                self.parts[part].contents.meshes[mesh].is_same(placed)
            };
            if let Some((part, mesh)) = alike.pop_if(is_it) {
                parts[part].flat.holders[mesh] = *holder;
            }
        }
        parts
    }

    pub fn trees(&self) -> Vec<FlatTree> {
        self.parts.iter().map(|part| part.flat.clone()).collect()
    }

    /// Of the meshes, and not of their trees, whose boxes depend on what went before.
    pub fn bounds(&self) -> Aabb {
        let each =
            self.parts.iter().flat_map(|it| it.in_use().map(|mesh| it.contents.bounds[mesh]));
        each.fold(Aabb::EMPTY, Aabb::union)
    }
}
