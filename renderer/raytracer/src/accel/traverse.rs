//! Walks a [`Tree`] with one ray, testing eight boxes at a time.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use scene_core::Ray;
use scene_core::glam::Vec3A;

use super::aabb::MARGIN;
use super::query::{Query, RaySegment};
use super::tree::{Child, KeySpan, MAX_DEPTH, Node, Tree, WIDTH};
use crate::simd::*;

/// See [`LocalRay::inverse_direction`].
pub(super) const MOST_INVERSE: f32 = 1e20;

/// A ray in a tree's own space, where its direction need not be of unit length.
#[derive(Clone, Copy)]
pub(super) struct LocalRay {
    pub origin: Vec3A,
    pub direction: Vec3A,
    pub time: f32,
}

impl LocalRay {
    #[inline(always)]
    pub fn new(segment: &RaySegment) -> Self {
        let Ray { origin, direction } = segment.ray;
        Self { origin: origin.to_vec().into(), direction: direction.into(), time: segment.time }
    }

    /// A NaN would pass every box test, and visit the whole scene to hit nothing.
    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        (self.origin + self.direction).is_finite()
    }

    /// One over the direction, kept finite for a ray that runs along an axis.
    #[inline(always)]
    pub fn inverse_direction(&self) -> Vec3A {
        (1.0 / self.direction).clamp(Vec3A::splat(-MOST_INVERSE), Vec3A::splat(MOST_INVERSE))
    }
}

/// Blends two keys. This form keeps the rounding in proportion to the blended sizes.
#[inline(always)]
pub(super) fn blend<S: Simd>(from: Float<S>, to: Float<S>, weight: f32) -> Float<S> {
    from.mul_add(1.0 - weight, to * weight)
}

/// A ray, ready to be tested against boxes.
#[derive(Clone, Copy)]
pub(super) struct BoxTest {
    pub scale: [f32; 3],
    pub entry_shift: [f32; 3],
    pub exit_shift: [f32; 3],
    /// For each axis, how many bytes into a node the planes lie by which the ray enters.
    entry_rows: [u8; 3],
}

const ROW_BYTES: usize = size_of::<[f32; WIDTH]>();

impl BoxTest {
    #[inline(always)]
    pub fn new(ray: &LocalRay) -> Self {
        let scale = ray.inverse_direction();
        let shift = -ray.origin * scale;
        let margin = scale.abs() * (ray.origin.abs().max_element() * MARGIN);
        let backwards = scale.is_negative_bitmask() as usize;
        let entry_row = |axis: usize| ((2 * axis + (backwards >> axis & 1)) * ROW_BYTES) as u8;
        Self {
            scale: scale.to_array(),
            entry_shift: (shift - margin).to_array(),
            exit_shift: (shift + margin).to_array(),
            entry_rows: [entry_row(0), entry_row(1), entry_row(2)],
        }
    }

    /// Where the ray enters each child of a node, and which it meets within `reach`.
    ///
    /// Distances are compared as integers, which is quicker. That misorders only two negative
    /// numbers, and a negative entry loses to 0 while any negative exit is a miss.
    #[inline(always)]
    pub fn visit<S: Simd>(&self, simd: S, node: impl Boxes, reach: f32) -> (Uint<S>, Mask<S>) {
        let mut entry = splat(simd, 0.0).to_bits().cast_signed();
        let mut exit = splat(simd, reach).to_bits().cast_signed();
        for axis in 0..3 {
            let (row, scale) = (usize::from(self.entry_rows[axis]), self.scale[axis]);
            // SAFETY: `new` made the row one of the six, and this flip gives the other of its pair.
            let (near, far) = unsafe { (node.row(simd, row), node.row(simd, row ^ ROW_BYTES)) };
            entry = entry.max(near.mul_add(scale, self.entry_shift[axis]).to_bits().cast_signed());
            exit = exit.min(far.mul_add(scale, self.exit_shift[axis]).to_bits().cast_signed());
        }
        (entry.cast_unsigned(), !entry.simd_gt(exit))
    }
}

/// The boxes of a node's children at one time.
pub(super) trait Boxes: Copy {
    /// # Safety
    /// `offset` is where one of the six rows of [`Node::planes`] starts, in bytes.
    unsafe fn row<S: Simd>(self, simd: S, offset: usize) -> Float<S>;
}

impl Boxes for &Node {
    #[inline(always)]
    unsafe fn row<S: Simd>(self, simd: S, offset: usize) -> Float<S> {
        // SAFETY: the caller keeps the row within `planes`.
        Float::load_array_ref(simd, unsafe { &*self.planes.as_ptr().byte_add(offset) })
    }
}

/// Two keys of a node, and the share of the second.
impl Boxes for (&Node, &Node, f32) {
    #[inline(always)]
    unsafe fn row<S: Simd>(self, simd: S, offset: usize) -> Float<S> {
        // SAFETY: the caller's promise is handed on.
        unsafe { blend(self.0.row(simd, offset), self.1.row(simd, offset), self.2) }
    }
}

/// A ray in one tree.
struct Walk<'a, const MOVING: bool> {
    from: &'a [Node],
    to: &'a [Node],
    weight: f32,
    test: BoxTest,
}

impl<'a, const MOVING: bool> Walk<'a, MOVING> {
    /// A node's children, where the ray enters each, and a bit for each that it meets.
    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, at: Child, reach: f32) -> (&'a [Child; WIDTH], Uint<S>, u32) {
        // SAFETY: `Tree` vouches for its nodes' indexes, in every key.
        let (from, to) =
            unsafe { (self.from.get_unchecked(at.index()), self.to.get_unchecked(at.index())) };
        let (entry, met) = match MOVING {
            true => self.test.visit(simd, (from, to, self.weight), reach),
            false => self.test.visit(simd, from, reach),
        };
        (&from.children, entry, met.to_bitmask() as u32)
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
    fn new(child: Child, entry: u32) -> Self {
        Self(u64::from(entry) << 32 | u64::from(child.to_bits()))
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
fn nearest_first<S: Simd>(
    children: &[Child; WIDTH],
    entry: Uint<S>,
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
pub(super) fn traverse<S: Simd, Q: Query, const MOVING: bool>(
    simd: S,
    tree: &Tree,
    span: KeySpan,
    ray: &LocalRay,
    query: &mut Q,
    mut visit_leaf: impl FnMut(Child, &mut Q) -> bool,
) -> bool {
    let (from, to) = (tree.nodes(span.from), tree.nodes(span.to));
    let walk = Walk::<MOVING> { from, to, weight: span.weight, test: BoxTest::new(ray) };
    let mut reach = query.reach();
    let mut current = Child::ROOT;
    if Q::ORDERED {
        let mut stack = Stack { entries: &mut [const { MaybeUninit::uninit() }; _], len: 0 };
        loop {
            if current.is_leaf() {
                visit_leaf(current, query);
                reach = query.reach();
            } else {
                let (children, entry, met) = walk.visit(simd, current, reach);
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
            let (children, _, mut met) = walk.visit(simd, current, reach);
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
