//! The upper of two levels: placed copies of shapes that each have a tree of their own.

use std::sync::Arc;

use scene_core::Transform;
use scene_core::geometry::Implicit;
use scene_core::glam::{Mat3A, Vec3A};

use super::aabb::Aabb;
use super::build::{self, Built, Plan, Reference};
use super::curves::CurveTree;
use super::query::Query;
use super::traverse::{LocalRay, traverse};
use super::tree::{Child, KeySpan, Node, Tree, TreeSize};
use super::triangles::TriangleTree;
use super::{implicit, sphere};
use crate::simd::*;

/// A shape in its own space.
#[derive(Clone)]
pub(crate) enum Prototype {
    Triangles(Arc<TriangleTree>),
    Curves(Arc<CurveTree>),
    UnitSphere,
    /// With the serial of its block.
    Implicit(Implicit, u64),
}

impl Prototype {
    /// A few boxes that hold a tree over the whole shutter. Under rotation they fit better than
    /// one.
    pub fn cover(&self) -> Option<Vec<Aabb>> {
        match self {
            Self::Triangles(triangles) => Some(triangles.tree.cover().collect()),
            Self::Curves(curves) => Some(curves.tree.cover().collect()),
            Self::UnitSphere | Self::Implicit(..) => None,
        }
    }

    pub(super) fn tree_size(&self) -> TreeSize {
        match self {
            Self::Triangles(triangles) => triangles.tree_size(),
            Self::Curves(curves) => curves.tree_size(),
            Self::UnitSphere | Self::Implicit(..) => TreeSize { primitives: 1, bytes: 0 },
        }
    }
}

/// One placed copy, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Instance {
    /// From the world to the prototype. `None` where that depends on the time: see [`Motion`].
    pub to_object: Option<Transform>,
    pub prototype: u32,
    pub holder: u32,
}

/// Places the instances that move, or that come or go during the shutter.
pub(crate) trait Motion {
    /// The map from the world to a holder's own space, or `None` while it is not there.
    fn to_object(&self, holder: u32, time: f32) -> Option<Transform>;
}

/// A tree over the boxes of instances. It depends on nothing else, so equal boxes can share it.
pub(crate) struct InstanceTree {
    /// Each leaf is one instance, and its place is that instance's index.
    tree: Tree,
    boxes: Vec<Vec<Aabb>>,
}

impl InstanceTree {
    /// `boxes[key][instance]`, whose blend holds the instance at each time. `None` without any.
    pub fn build(boxes: Vec<Vec<Aabb>>) -> Option<Self> {
        let (first, last) = (boxes.first()?, boxes.last()?);
        let reference = |name @ [_, index]: build::Name| {
            Some(Reference::new(first[index as usize].lerp(last[index as usize], 0.5), name))
        };
        let plan =
            Plan { leaves: build::INSTANCE_LEAVES, hull: None, quality: build::Quality::High };
        let Built { tree, names, .. } = build::build(&[first.len()], reference, &plan)?;
        let mut tree = tree.with_leaves(|leaf| Child::leaf(names[leaf.first()][1] as usize, 1));
        if boxes.len() > 1 {
            tree = tree.refitted(boxes.len(), |key, index| boxes[key][index]);
        }
        Some(Self { tree, boxes })
    }

    pub fn is_built_from(&self, boxes: &[Vec<Aabb>]) -> bool {
        self.boxes == boxes
    }

    pub fn bounds(&self) -> Aabb {
        self.tree.cover().fold(Aabb::EMPTY, Aabb::union)
    }

    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.boxes.len() * size_of_val(&self.boxes[0][..])
    }

    /// The boxes at the top of the tree, unless they move.
    #[inline(always)]
    pub(super) fn still_root(&self) -> Option<&Node> {
        (self.tree.key_count() == 1).then(|| &self.tree.nodes(0)[Child::ROOT.index()])
    }

    /// Says whether the query stopped the search.
    #[inline(always)]
    pub(super) fn trace<S: Simd, Q: Query>(
        &self,
        simd: S,
        instances: &[Instance],
        prototypes: &[Prototype],
        motion: &dyn Motion,
        ray: &LocalRay,
        query: &mut Q,
    ) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                let span = KeySpan::at(ray.time, self.tree.key_count());
                let visit = |leaf: Child, query: &mut Q| {
                    let instance = &instances[leaf.first()];
                    instance.trace(simd, prototypes, motion, ray, query)
                };
                match self.tree.key_count() {
                    1 => traverse::<S, Q, false>(simd, &self.tree, span, ray, query, visit),
                    _ => traverse::<S, Q, true>(simd, &self.tree, span, ray, query, visit),
                }
            },
        )
    }
}

impl Instance {
    #[inline(always)]
    fn trace<S: Simd, Q: Query>(
        &self,
        simd: S,
        prototypes: &[Prototype],
        motion: &dyn Motion,
        ray: &LocalRay,
        query: &mut Q,
    ) -> bool {
        let Some(to_object) = self.to_object.or_else(|| motion.to_object(self.holder, ray.time))
        else {
            return false;
        };
        let linear = Mat3A::from(to_object.linear());
        let origin = linear * ray.origin + Vec3A::from(to_object.translation());
        let ray = LocalRay { origin, direction: linear * ray.direction, time: ray.time };
        match &prototypes[self.prototype as usize] {
            Prototype::Triangles(triangles) => triangles.trace(simd, &ray, &[self.holder], query),
            Prototype::Curves(curves) => curves.trace(simd, &ray, self.holder, query),
            Prototype::UnitSphere => sphere::trace(&ray, self.holder, query),
            Prototype::Implicit(surface, block) => {
                lobes::timed(*block, || implicit::trace(surface, &ray, self.holder, query))
            }
        }
    }
}
