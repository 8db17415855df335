//! Everything that rays can meet.

use std::sync::Arc;

use fearless_simd::Level;

use super::instances::{Instance, InstanceTree, Motion, Prototype};
use super::packet;
use super::query::{Any, Closest, Filtered, Hit, Occluder, Query, RaySegment};
use super::stream::RayStream;
use super::traverse::LocalRay;
use super::tree::TreeSize;
use super::triangles::TriangleTree;
use crate::simd::*;

/// Whether rays that follow each other in a list also run side by side.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Coherence {
    High,
    Low,
}

/// Triangles that stand still, in world space.
#[derive(Clone)]
pub(crate) struct FlatTree {
    pub tree: Arc<TriangleTree>,
    /// The holder of each of its meshes, which may be [`GONE`](super::GONE).
    pub holders: Vec<u32>,
}

/// Trees of triangles in world space, and one of instances.
pub(crate) struct TopLevelBvh {
    /// More than one only after an edit.
    pub flat: Vec<FlatTree>,
    pub upper: Option<Arc<InstanceTree>>,
    /// In the order of the boxes that `upper` was built from.
    pub instances: Vec<Instance>,
    pub prototypes: Vec<Prototype>,
    /// The instructions to trace with.
    pub level: Level,
}

impl TopLevelBvh {
    pub fn tree_size(&self) -> TreeSize {
        let upper = self.upper.as_ref().map_or(0, |upper| upper.bytes());
        let own = TreeSize { primitives: 0, bytes: upper + size_of_val(&self.instances[..]) };
        let flat = self.flat.iter().map(|flat| flat.tree.tree_size());
        flat.chain(self.prototypes.iter().map(Prototype::tree_size)).fold(own, |sum, part| {
            TreeSize { primitives: sum.primitives + part.primitives, bytes: sum.bytes + part.bytes }
        })
    }

    pub fn closest(&self, motion: &dyn Motion, segment: &RaySegment) -> Option<Hit> {
        let mut query = Closest::new(segment);
        self.trace(motion, segment, &mut query);
        query.hit
    }

    pub fn any(&self, motion: &dyn Motion, segment: &RaySegment) -> Option<Occluder> {
        let mut query = Any::new(segment);
        self.trace(motion, segment, &mut query);
        query.occluder
    }

    /// Shows `blocks` each crossing once, until it returns true. Says whether it did.
    pub fn any_that(
        &self,
        motion: &dyn Motion,
        segment: &RaySegment,
        blocks: &mut dyn FnMut(&Hit) -> bool,
    ) -> bool {
        self.trace(motion, segment, &mut Filtered::new(segment.reach, blocks))
    }

    /// As [`Self::closest`] for many rays, which is quicker.
    pub fn closest_of_each(
        &self,
        motion: &dyn Motion,
        (segments, coherence): (&[RaySegment], Coherence),
        stream: &mut RayStream,
        answers: &mut Vec<Closest>,
    ) {
        answers.clear();
        answers.extend(segments.iter().map(Closest::new));
        match coherence {
            Coherence::High => vectorized!(self.level, simd => for flat in &self.flat {
                for (segments, answers) in segments.chunks(LANES).zip(answers.chunks_mut(LANES)) {
                    packet::trace(simd, (&flat.tree, &flat.holders), segments, answers, &mut stream.packet_stack);
                }
            }),
            Coherence::Low => self.stream_through_flat(segments, stream, answers),
        }
        self.trace_instances(motion, segments, answers);
    }

    /// As [`Self::any`] for many rays, which is quicker.
    pub fn any_of_each(
        &self,
        motion: &dyn Motion,
        segments: &[RaySegment],
        stream: &mut RayStream,
        answers: &mut Vec<Any>,
    ) {
        answers.clear();
        answers.extend(segments.iter().map(Any::new));
        self.stream_through_flat(segments, stream, answers);
        self.trace_instances(motion, segments, answers);
    }

    /// Says whether the query stopped the search.
    #[inline(always)]
    fn trace(&self, motion: &dyn Motion, segment: &RaySegment, query: &mut impl Query) -> bool {
        let ray = &LocalRay::new(segment);
        if !(ray.is_finite() && query.reach() > 0.0) {
            return false;
        }
        vectorized!(self.level, simd => {
            for flat in &self.flat {
                if flat.tree.trace(simd, ray, &flat.holders, query) {
                    return true;
                }
            }
            let Some(upper) = &self.upper else { return false };
            upper.trace(simd, &self.instances, &self.prototypes, motion, ray, query)
        })
    }

    fn stream_through_flat(
        &self,
        segments: &[RaySegment],
        stream: &mut RayStream,
        queries: &mut [impl Query],
    ) {
        for flat in &self.flat {
            vectorized!(self.level, simd => stream.trace(simd, &flat.tree, &flat.holders, segments, queries));
        }
    }

    fn trace_instances(
        &self,
        motion: &dyn Motion,
        segments: &[RaySegment],
        queries: &mut [impl Query],
    ) {
        let Some(upper) = &self.upper else { return };
        vectorized!(self.level, simd => for (segments, queries) in segments.chunks(LANES).zip(queries.chunks_mut(LANES)) {
            // Where instances are a few things in a room, most rays miss them all.
            let lanes = match upper.still_root() {
                Some(root) => packet::meeting(simd, root, segments, queries),
                None => first_lanes(simd, segments.len()),
            };
            for lane in lanes_of(lanes) {
                let (ray, query) = (&LocalRay::new(&segments[lane]), &mut queries[lane]);
                if ray.is_finite() && query.reach() > 0.0 {
                    upper.trace(simd, &self.instances, &self.prototypes, motion, ray, query);
                }
            }
        })
    }
}
