//! Walks a tree with eight rays that run side by side, as those of the camera do.
//!
//! After Wald et al., "Interactive Rendering with Coherent Ray Tracing" (2001). A box is tested against
//! all the rays at once, and a leaf against each ray that meets its box. Shadow rays gain nothing by it,
//! even those to the sun.

use super::aabb::MARGIN;
use super::query::{Closest, Query, RaySegment};
use super::traverse::{LocalRay, MOST_INVERSE};
use super::tree::{Child, KeySpan, Node};
use super::triangles::{TriangleTest, TriangleTree};
use crate::simd::*;

/// A child that waits its turn.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    /// Where each ray enters it, which is infinitely far for those that miss.
    entries: [f32; LANES],
    nearest: f32,
    child: Child,
}

/// [`BoxTest`](super::traverse::BoxTest) for eight rays.
struct PacketTest<S: Simd> {
    scale: [Float<S>; 3],
    entry_shift: [Float<S>; 3],
    exit_shift: [Float<S>; 3],
    is_backwards: [Mask<S>; 3],
}

impl<S: Simd> PacketTest<S> {
    /// For up to eight segments. It also gives how far each query looks, which is negative for
    /// a lane that has no finite ray.
    #[inline(always)]
    fn new(simd: S, segments: &[RaySegment], queries: &[impl Query]) -> (Self, Float<S>) {
        let last = segments.len() - 1;
        let origin = Vector::gather(simd, |lane| segments[lane.min(last)].ray.origin);
        let direction = Vector::gather(simd, |lane| segments[lane.min(last)].ray.direction);
        let (zero, margin) = ([splat(simd, 0.0); 3], origin.largest_size() * MARGIN);
        let mut test = Self {
            scale: zero,
            entry_shift: zero,
            exit_shift: zero,
            is_backwards: [Mask::splat(simd, false); 3],
        };
        let mut is_sound = first_lanes(simd, segments.len());
        let axes = [(origin.x, direction.x), (origin.y, direction.y), (origin.z, direction.z)];
        for (axis, (origin, direction)) in axes.into_iter().enumerate() {
            let scale = (1.0 / direction).max(-MOST_INVERSE).min(MOST_INVERSE);
            let (shift, margin) = (-origin * scale, scale.abs() * margin);
            (test.scale[axis], test.is_backwards[axis]) = (scale, scale.simd_lt(0.0));
            (test.entry_shift[axis], test.exit_shift[axis]) = (shift - margin, shift + margin);
            is_sound &= (origin + direction).is_finite();
        }
        let reach = gather(simd, |lane| queries[lane.min(last)].reach());
        (test, (is_sound & reach.simd_gt(0.0)).select(reach.min(f32::MAX), splat(simd, -1.0)))
    }

    /// Where each ray enters the box in a node's `slot`, and which meet it within their `reach`.
    #[inline(always)]
    fn visit(&self, node: &Node, slot: usize, reach: Float<S>) -> (Float<S>, Mask<S>) {
        let (mut entry, mut exit) = (splat(reach.simd, 0.0), reach);
        for axis in 0..3 {
            let (low, high) = (
                splat(reach.simd, node.planes[2 * axis][slot]),
                splat(reach.simd, node.planes[2 * axis + 1][slot]),
            );
            let (near, far) = (
                self.is_backwards[axis].select(high, low),
                self.is_backwards[axis].select(low, high),
            );
            entry = entry.max(near.mul_add(self.scale[axis], self.entry_shift[axis]));
            exit = exit.min(far.mul_add(self.scale[axis], self.exit_shift[axis]));
        }
        (entry, entry.simd_le(exit))
    }
}

/// Reports the hits of up to eight segments to their queries, as being on `holders[mesh]`.
#[inline(always)]
pub(super) fn trace<S: Simd>(
    simd: S,
    (triangles, holders): (&TriangleTree, &[u32]),
    segments: &[RaySegment],
    queries: &mut [Closest],
    stack: &mut Vec<Waiting>,
) {
    let (nodes, leaves) = (triangles.tree.nodes(0), triangles.leaves::<false>(KeySpan::STILL));
    let (test, mut reach) = PacketTest::new(simd, segments, queries);
    let mut reaches = reach.to_array();
    // A packet that meets no leaf, as one that sees only the sky, needs none of these.
    let mut tests = None;
    stack.clear();
    stack.push(Waiting { entries: [0.0; LANES], nearest: 0.0, child: Child::ROOT });
    while let Some(Waiting { entries, child, .. }) = stack.pop() {
        let active = Float::load_array(simd, entries).simd_le(reach);
        if !active.any_true() {
            continue;
        }
        if child.is_leaf() {
            let tests = tests.get_or_insert_with(
                #[inline(always)]
                || triangle_tests(segments),
            );
            for lane in lanes_of(active) {
                let ray = LocalRay::new(&segments[lane]);
                leaves.visit(simd, child, (&tests[lane], &ray), holders, &mut queries[lane]);
                reaches[lane] = queries[lane].reach().min(f32::MAX);
            }
            reach = gather(simd, |lane| reaches[lane]);
            continue;
        }
        let (node, base) = (&nodes[child.index()], stack.len());
        for slot in node.slots() {
            let (entry, met) = test.visit(node, slot % LANES, reach);
            if met.any_true() {
                let entries = met.select(entry, splat(simd, f32::INFINITY));
                let waiting = Waiting {
                    entries: entries.to_array(),
                    nearest: entries.reduce_min(),
                    child: node.children[slot % LANES],
                };
                let mut place = stack.len();
                stack.push(waiting);
                while place > base && stack[place - 1].nearest < waiting.nearest {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] = waiting;
            }
        }
    }
}

#[inline(always)]
fn triangle_tests(segments: &[RaySegment]) -> [TriangleTest; LANES] {
    let mut tests = [TriangleTest::default(); LANES];
    for (test, segment) in tests.iter_mut().zip(segments) {
        *test = TriangleTest::new(&LocalRay::new(segment));
    }
    tests
}

/// Those of up to eight segments that meet a child of a `node` within the reach of their queries.
#[inline(always)]
pub(super) fn meeting<S: Simd>(
    simd: S,
    node: &Node,
    segments: &[RaySegment],
    queries: &[impl Query],
) -> Mask<S> {
    let (test, reach) = PacketTest::new(simd, segments, queries);
    let mut met = Mask::splat(simd, false);
    for slot in node.slots() {
        met |= test.visit(node, slot % LANES, reach).1;
    }
    met
}
