//! Walks a tree with eight rays that run side by side, as those of the camera do.
//!
//! After Wald et al., "Interactive Rendering with Coherent Ray Tracing" (2001). A box is tested against
//! all the rays at once, and a leaf against each ray that meets its box. Shadow rays gain nothing by it,
//! even those to the sun.

use super::query::{Closest, Query, RaySegment};
use super::traverse::{BoxTest, LocalRay};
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

/// [`BoxTest`] for eight rays.
struct PacketTest<S: Simd> {
    scale: [Float<S>; 3],
    entry_shift: [Float<S>; 3],
    exit_shift: [Float<S>; 3],
    is_backwards: [Mask<S>; 3],
}

impl<S: Simd> PacketTest<S> {
    #[inline(always)]
    fn new(simd: S, tests: &[BoxTest; LANES]) -> Self {
        let zero = [splat(simd, 0.0); 3];
        let mut test = Self {
            scale: zero,
            entry_shift: zero,
            exit_shift: zero,
            is_backwards: [Mask::splat(simd, false); 3],
        };
        for axis in 0..3 {
            test.scale[axis] = gather(simd, |lane| tests[lane].scale[axis]);
            test.entry_shift[axis] = gather(simd, |lane| tests[lane].entry_shift[axis]);
            test.exit_shift[axis] = gather(simd, |lane| tests[lane].exit_shift[axis]);
            test.is_backwards[axis] = test.scale[axis].simd_lt(0.0);
        }
        test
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
    let first = LocalRay::new(&segments[0]);
    let (mut rays, mut boxes, mut tests) =
        ([first; LANES], [BoxTest::new(&first); LANES], [TriangleTest::new(&first); LANES]);
    let mut reaches = [-1.0; LANES];
    for (lane, segment) in segments.iter().enumerate().take(LANES) {
        let ray = LocalRay::new(segment);
        (rays[lane], boxes[lane], tests[lane]) = (ray, BoxTest::new(&ray), TriangleTest::new(&ray));
        reaches[lane] = if ray.is_finite() { queries[lane].reach().min(f32::MAX) } else { -1.0 };
    }
    let (test, mut reach) = (PacketTest::new(simd, &boxes), Float::load_array(simd, reaches));
    stack.clear();
    stack.push(Waiting { entries: [0.0; LANES], nearest: 0.0, child: Child::ROOT });
    while let Some(Waiting { entries, child, .. }) = stack.pop() {
        let active = Float::load_array(simd, entries).simd_le(reach);
        if !active.any_true() {
            continue;
        }
        if child.is_leaf() {
            for lane in lanes_of(active) {
                leaves.visit(simd, child, (&tests[lane], &rays[lane]), holders, &mut queries[lane]);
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
