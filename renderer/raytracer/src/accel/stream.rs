//! Walks a tree with many rays, a step of each in turn.
//!
//! One ray's steps wait for each other, and its branches cannot be foreseen. Here a step has no
//! branch: it files its ray under what the ray needs next, and the processor overlaps the steps of
//! many rays. Each ray still has a stack of its own, so the others do not change what it finds.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;

use super::packet::Waiting;
use super::query::{Query, RaySegment};
use super::traverse::{BoxTest, LocalRay};
use super::tree::{Child, KeySpan, Node, WIDTH};
use super::triangles::{Leaves, TriangleTest, TriangleTree};
use crate::simd::*;

/// So many rays are made ready together.
const BATCH: usize = 256;
/// So many are under way at once, which keeps their nodes in the nearest cache.
const IN_FLIGHT: usize = 48;
/// The sentinel at the bottom of every stack. No real leaf has these bits.
const DONE: Child = Child::from_bits(u32::MAX);

/// A ray on its way.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Walker {
    boxes: BoxTest,
    reach: f32,
    /// Where in the stacks the child lies that it visits next.
    top: u32,
    triangles: TriangleTest,
    /// Where its stack starts.
    bottom: u32,
}

/// A ray, and the child that it is about to visit.
#[derive(Clone, Copy)]
struct Step {
    ray: u32,
    child: Child,
}

/// A list of steps with a conditional push that does not branch.
struct Steps<'a> {
    steps: &'a mut [Step; BATCH],
    len: usize,
}

impl Steps<'_> {
    #[inline(always)]
    fn offer(&mut self, step: Step, is_taken: bool) {
        self.steps[self.len % BATCH] = step;
        self.len += usize::from(is_taken);
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Step {
        self.steps[index % BATCH]
    }
}

/// Room to trace many rays. It is used over and over.
#[derive(Default)]
pub(crate) struct RayStream {
    walkers: Vec<Walker>,
    /// The children that wait on each ray's stack.
    children: Vec<u32>,
    /// The bits of the distance at which the ray enters each.
    entries: Vec<u32>,
    /// The one stack of a packet.
    pub(super) packet_stack: Vec<Waiting>,
}

impl RayStream {
    /// Reports each segment's hits to its query, as being on `holders[mesh]`.
    #[inline(always)]
    pub(super) fn trace<S: Simd, Q: Query>(
        &mut self,
        simd: S,
        triangles: &TriangleTree,
        holders: &[u32],
        segments: &[RaySegment],
        queries: &mut [Q],
    ) {
        // A level adds fewer than `WIDTH` children to a stack, and a vector is stored on top of it.
        let stride = (triangles.tree.depth() + 2) * WIDTH + 2;
        if self.children.len() < BATCH * stride {
            self.children.resize(BATCH * stride, 0);
            self.entries.resize(BATCH * stride, 0);
        }
        for (segments, queries) in segments.chunks(BATCH).zip(queries.chunks_mut(BATCH)) {
            self.walkers.clear();
            for ((bottom, segment), query) in (0..).step_by(stride).zip(segments).zip(&*queries) {
                let ray = LocalRay::new(segment);
                (self.children[bottom as usize], self.entries[bottom as usize]) =
                    (DONE.to_bits(), 0);
                self.walkers.push(Walker {
                    boxes: BoxTest::new(&ray),
                    reach: if ray.is_finite() { query.reach() } else { 0.0 },
                    top: bottom,
                    triangles: TriangleTest::new(&ray),
                    bottom,
                });
            }
            let batch = Batch {
                nodes: triangles.tree.nodes(0),
                leaves: triangles.leaves(KeySpan::STILL),
                walkers: &mut self.walkers,
                children: &mut self.children,
                entries: &mut self.entries,
            };
            batch.run(simd, holders, segments, queries);
        }
    }
}

/// Up to [`BATCH`] rays in one tree.
///
/// The unchecked accesses rest on this: each step names one of the walkers and a child of the tree,
/// and a stack, which ends when [`DONE`] is taken off, has room for the tree's depth.
struct Batch<'a> {
    nodes: &'a [Node],
    leaves: Leaves<'a, false>,
    walkers: &'a mut [Walker],
    children: &'a mut [u32],
    entries: &'a mut [u32],
}

impl Batch<'_> {
    #[inline(always)]
    fn run<S: Simd, Q: Query>(
        mut self,
        simd: S,
        holders: &[u32],
        segments: &[RaySegment],
        queries: &mut [Q],
    ) {
        let room = || [Step { ray: 0, child: DONE }; BATCH];
        let mut at_nodes = Steps { steps: &mut room(), len: 0 };
        let mut at_leaves = Steps { steps: &mut room(), len: 0 };
        let mut at_hits = Steps { steps: &mut room(), len: 0 };
        let mut started = 0;
        loop {
            while started < self.walkers.len() && at_nodes.len + at_leaves.len < IN_FLIGHT {
                let step = Step { ray: started as u32, child: Child::ROOT };
                at_nodes.offer(step, self.walkers[started].reach > 0.0);
                started += 1;
            }
            if at_nodes.len + at_leaves.len + at_hits.len == 0 {
                return;
            }
            // Each list is filled again from its start while it is read.
            for index in 0..std::mem::take(&mut at_nodes.len) {
                let step = at_nodes.get(index);
                self.visit_node::<S, Q>(simd, step);
                self.advance(step.ray, true, &mut at_nodes, &mut at_leaves);
            }
            for index in 0..std::mem::take(&mut at_leaves.len) {
                let step = at_leaves.get(index);
                // SAFETY: see `Batch`.
                let test = unsafe { &self.walkers.get_unchecked(step.ray as usize).triangles };
                let is_missed = self.leaves.candidates(simd, step.child, test) == 0;
                at_hits.offer(step, !is_missed);
                self.advance(step.ray, is_missed, &mut at_nodes, &mut at_leaves);
            }
            for index in 0..std::mem::take(&mut at_hits.len) {
                let Step { ray, child } = at_hits.get(index);
                let (query, local) =
                    (&mut queries[ray as usize], LocalRay::new(&segments[ray as usize]));
                let test = &self.walkers[ray as usize].triangles;
                let is_over = self.leaves.visit(simd, child, (test, &local), holders, query);
                if Q::ORDERED {
                    self.shorten(simd, ray, query.reach());
                }
                self.advance(ray, !is_over, &mut at_nodes, &mut at_leaves);
            }
        }
    }

    /// Stacks the children that the ray meets. The nearest goes on top, if the order matters.
    #[inline(always)]
    fn visit_node<S: Simd, Q: Query>(&mut self, simd: S, step: Step) {
        // SAFETY: see `Batch`.
        let (walker, node) = unsafe {
            (
                self.walkers.get_unchecked_mut(step.ray as usize),
                self.nodes.get_unchecked(step.child.index()),
            )
        };
        let (entry, met) = walker.boxes.visit(simd, node, walker.reach);
        let children = Uint::load_array(simd, bytemuck::cast(node.children));
        let (above, count) = (walker.top as usize + 1, count(met) as u32);
        walker.top += count;
        // SAFETY: see `Batch`.
        let (stacked, entries) = unsafe {
            (
                self.children.get_unchecked_mut(above..above + WIDTH),
                self.entries.get_unchecked_mut(above..above + WIDTH),
            )
        };
        if !Q::ORDERED {
            return children.compress(met).store_slice(stacked);
        }
        // The lane goes into the lowest bits of its distance, so that the least names its lane.
        let lanes = lane_numbers(simd);
        let keys = met.select((entry & !7) | lanes, lanes | !7);
        let nearest = keys.reduce_min();
        let others = met & !keys.simd_eq(nearest);
        children.compress(others).store_slice(stacked);
        keys.compress(others).store_slice(entries);
        let last = count.wrapping_sub(1) as usize % WIDTH;
        (stacked[last], entries[last]) =
            (node.children[nearest as usize % WIDTH].to_bits(), nearest);
    }

    /// Takes the children that lie beyond a new `reach` off a ray's stack.
    #[inline(always)]
    fn shorten<S: Simd>(&mut self, simd: S, ray: u32, reach: f32) {
        let walker = &mut self.walkers[ray as usize];
        let (mut read, end) = (walker.bottom as usize + 1, walker.top as usize + 1);
        let mut written = read;
        loop {
            let children = Uint::from_slice(simd, &self.children[read..][..WIDTH]);
            let entries = Uint::from_slice(simd, &self.entries[read..][..WIDTH]);
            let is_near = entries.simd_le(reach.to_bits() | 7) & first_lanes(simd, end - read);
            children.compress(is_near).store_slice(&mut self.children[written..][..WIDTH]);
            entries.compress(is_near).store_slice(&mut self.entries[written..][..WIDTH]);
            written += count(is_near);
            read += WIDTH;
            if read >= end {
                break;
            }
        }
        (walker.reach, walker.top) = (reach, written as u32 - 1);
    }

    /// Takes the next child off a ray's stack and files the step, if the ray `goes_on`.
    #[inline(always)]
    fn advance(&mut self, ray: u32, goes_on: bool, at_nodes: &mut Steps, at_leaves: &mut Steps) {
        // SAFETY: see `Batch`.
        let walker = unsafe { self.walkers.get_unchecked_mut(ray as usize) };
        // SAFETY: see `Batch`.
        let child = Child::from_bits(unsafe { *self.children.get_unchecked(walker.top as usize) });
        walker.top = walker.top.wrapping_sub(goes_on.into());
        at_nodes.offer(Step { ray, child }, goes_on & !child.is_leaf());
        at_leaves.offer(Step { ray, child }, goes_on & child.is_leaf() & (child != DONE));
        let node = self.nodes.as_ptr().wrapping_add(child.index());
        prefetch(select_unpredictable(child.is_leaf(), self.leaves.address(child).cast(), node));
    }
}
