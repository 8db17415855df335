//! Walks a [`Tree`] with one ray, testing eight boxes at a time.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use scene_core::glam::Vec3A;

use super::aabb::MARGIN;
use super::lanes::Lanes;
use super::query::Query;
use super::tree::{Child, KeySpan, MAX_DEPTH, Node, Tree, WIDTH};

/// A ray in a tree's own space, where its direction need not be of unit length.
#[derive(Clone, Copy)]
pub(super) struct LocalRay {
    pub origin: Vec3A,
    pub direction: Vec3A,
    pub time: f32,
}

impl LocalRay {
    /// One over the direction, kept finite for a ray that runs along an axis.
    #[inline(always)]
    pub fn inverse_direction(&self) -> Vec3A {
        (1.0 / self.direction).clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20))
    }
}

/// Blends two keys. This form keeps the rounding in proportion to the blended sizes.
#[inline(always)]
pub(super) fn blend<V: Lanes>(from: V, to: V, weight: f32) -> V {
    from.mul_add(V::splat(1.0 - weight), to * V::splat(weight))
}

/// A ray, ready to be tested against the boxes of one tree.
struct BoxTest<'a, V, const MOVING: bool> {
    from: &'a [Node],
    to: &'a [Node],
    weight: f32,
    /// For each axis, how many bytes into a node the planes lie by which the ray enters.
    entry_rows: [usize; 3],
    scale: [V; 3],
    entry_shift: [V; 3],
    exit_shift: [V; 3],
}

const ROW: usize = size_of::<[f32; WIDTH]>();

#[inline(always)]
fn splat_each<V: Lanes>(vector: Vec3A) -> [V; 3] {
    [V::splat(vector.x), V::splat(vector.y), V::splat(vector.z)]
}

impl<'a, V: Lanes, const MOVING: bool> BoxTest<'a, V, MOVING> {
    #[inline(always)]
    fn new(tree: &'a Tree, span: KeySpan, ray: &LocalRay) -> Self {
        let scale = ray.inverse_direction();
        let shift = -ray.origin * scale;
        let margin = scale.abs() * (ray.origin.abs().max_element() * MARGIN);
        let backwards = scale.is_negative_bitmask() as usize;
        let entry_row = |axis: usize| (2 * axis + (backwards >> axis & 1)) * ROW;
        Self {
            from: tree.nodes(span.from),
            to: tree.nodes(span.to),
            weight: span.weight,
            entry_rows: [entry_row(0), entry_row(1), entry_row(2)],
            scale: splat_each(scale),
            entry_shift: splat_each(shift - margin),
            exit_shift: splat_each(shift + margin),
        }
    }

    #[inline(always)]
    fn planes(&self, node: Child, row: usize) -> V {
        // SAFETY: `Tree` vouches for its nodes' indexes, and `row` is one of the six of `planes`.
        let read = |nodes: &'a [Node]| unsafe {
            &*nodes.as_ptr().add(node.index()).byte_add(row).cast::<[f32; WIDTH]>()
        };
        if MOVING {
            blend(V::load(read(self.from)), V::load(read(self.to)), self.weight)
        } else {
            V::load(read(self.from))
        }
    }

    #[inline(always)]
    fn entry(&self, node: Child, axis: usize) -> V {
        self.planes(node, self.entry_rows[axis]).mul_add(self.scale[axis], self.entry_shift[axis])
    }

    #[inline(always)]
    fn exit(&self, node: Child, axis: usize) -> V {
        let planes = self.planes(node, self.entry_rows[axis] ^ ROW);
        planes.mul_add(self.scale[axis], self.exit_shift[axis])
    }

    /// A node's children, where the ray enters each, and which it meets within `reach`.
    #[inline(always)]
    fn visit(&self, node: Child, reach: V) -> (&'a [Child; WIDTH], V, u32) {
        let entries = [self.entry(node, 0), self.entry(node, 1), self.entry(node, 2)];
        let exits = [self.exit(node, 0), self.exit(node, 1), self.exit(node, 2), reach];
        let (entry, met) = V::overlap(entries, exits);
        // SAFETY: `Tree` vouches for its nodes' indexes.
        (unsafe { &self.from.get_unchecked(node.index()).children }, entry, met)
    }
}

/// Children that wait their turn. Each level of a tree leaves fewer than `WIDTH` here.
struct Stack<'a, T> {
    entries: &'a mut [MaybeUninit<T>; STACK_SIZE],
    len: usize,
}

const STACK_SIZE: usize = MAX_DEPTH * WIDTH;

impl<T: Copy> Stack<'_, T> {
    #[inline(always)]
    fn push(&mut self, entry: T) {
        // SAFETY: `Tree` vouches that it is no deeper than `MAX_DEPTH`, so there is room.
        unsafe { self.entries.get_unchecked_mut(self.len) }.write(entry);
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: every entry up to the old length has been written.
        Some(unsafe { self.entries.get_unchecked(self.len).assume_init() })
    }

    #[inline(always)]
    fn above(&mut self, base: usize) -> &mut [T] {
        // SAFETY: callers give an earlier length, and every entry up to `len` has been written.
        unsafe { self.entries.get_unchecked_mut(base..self.len).assume_init_mut() }
    }
}

/// A child and its entry distance in one number, which sorts by distance without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting(u64);

impl Waiting {
    #[inline(always)]
    fn new(child: Child, entry: f32) -> Self {
        Self(u64::from(entry.to_bits()) << 32 | u64::from(child.to_bits()))
    }

    #[inline(always)]
    fn child(self) -> Child {
        Child::from_bits(self.0 as u32)
    }

    #[inline(always)]
    fn is_beyond(self, reach: f32) -> bool {
        (self.0 >> 32) as u32 > reach.to_bits()
    }
}

#[inline(always)]
fn take_lowest(mask: &mut u32) -> usize {
    let lane = mask.trailing_zeros() as usize;
    *mask &= *mask - 1;
    lane % WIDTH
}

#[inline(always)]
fn near_and_far(a: Waiting, b: Waiting) -> (Waiting, Waiting) {
    (Waiting(a.0.min(b.0)), Waiting(a.0.max(b.0)))
}

/// Returns the nearest of the children in `met`, and stacks the others with the farthest lowest.
#[inline(always)]
fn nearest_first<V: Lanes>(
    children: &[Child; WIDTH],
    entry: V,
    mut met: u32,
    stack: &mut Stack<Waiting>,
) -> Child {
    let lane = take_lowest(&mut met);
    if met == 0 {
        return children[lane];
    }
    let entry = entry.to_array();
    let waiting = |lane: usize| Waiting::new(children[lane], entry[lane]);
    let (first, second) = near_and_far(waiting(lane), waiting(take_lowest(&mut met)));
    if met == 0 {
        stack.push(second);
        return first.child();
    }
    let (first, other) = near_and_far(first, waiting(take_lowest(&mut met)));
    let (second, third) = near_and_far(second, other);
    let base = stack.len;
    stack.push(third);
    stack.push(second);
    let mut first = first;
    while met != 0 {
        let mut carried;
        (first, carried) = near_and_far(first, waiting(take_lowest(&mut met)));
        for place in stack.above(base) {
            (carried, *place) = near_and_far(carried, *place);
        }
        stack.push(carried);
    }
    first.child()
}

/// Gives `visit_leaf` each leaf that the ray meets, until it returns true. Says whether it did.
#[inline(always)]
pub(super) fn traverse<V: Lanes, Q: Query, const MOVING: bool>(
    tree: &Tree,
    span: KeySpan,
    ray: &LocalRay,
    query: &mut Q,
    mut visit_leaf: impl FnMut(Child, &mut Q) -> bool,
) -> bool {
    let test = BoxTest::<V, MOVING>::new(tree, span, ray);
    let mut reach = V::splat(query.reach());
    let mut current = Child::ROOT;
    if Q::ORDERED {
        let mut stack = Stack { entries: &mut [const { MaybeUninit::uninit() }; _], len: 0 };
        loop {
            if current.is_leaf() {
                visit_leaf(current, query);
                reach = V::splat(query.reach());
            } else {
                let (children, entry, met) = test.visit(current, reach);
                if met != 0 {
                    current = nearest_first(children, entry, met, &mut stack);
                    continue;
                }
            }
            current = loop {
                let Some(next) = stack.pop() else { return false };
                if !next.is_beyond(query.reach()) {
                    break next.child();
                }
            };
        }
    }
    let mut stack = Stack { entries: &mut [const { MaybeUninit::uninit() }; _], len: 0 };
    loop {
        if current.is_leaf() {
            if visit_leaf(current, query) {
                return true;
            }
        } else {
            let (children, _, mut met) = test.visit(current, reach);
            if met != 0 {
                current = children[take_lowest(&mut met)];
                while met != 0 {
                    stack.push(current);
                    current = children[take_lowest(&mut met)];
                }
                continue;
            }
        }
        let Some(next) = stack.pop() else { return false };
        current = next;
    }
}
