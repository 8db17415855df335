//! The 8-wide tree as it lies in memory.

use bytemuck::{Pod, Zeroable};
use scene_core::glam::Vec3A;

use super::aabb::Aabb;

/// Children in a node, and primitives in a leaf.
pub(super) const WIDTH: usize = 8;

/// No path from the root is longer. The traversal's stack is sized by it.
pub(super) const MAX_DEPTH: usize = 96;

/// The most primitives in one tree. With the copies that splits make, they fit a [`Child`].
pub(crate) const MAX_PRIMITIVES: usize = 200_000_000;

/// A node, or a run of primitives.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;
    /// A leaf's primitives lie before this place.
    pub const MAX_PLACES: usize = 1 << 28;
    pub const ROOT: Self = Self(0);

    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn leaf(first: usize, count: usize) -> Self {
        assert!(first + count <= Self::MAX_PLACES && (1..=WIDTH).contains(&count));
        Self(Self::LEAF | (first as u32) << 3 | (count as u32 - 1))
    }

    /// A leaf whose primitives have no places yet, with a number by which the builder finds them.
    pub fn pending_leaf(source: usize) -> Self {
        Self(Self::LEAF | source as u32)
    }

    pub fn pending_source(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }

    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// Which node this is, if it is no leaf.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The place of a leaf's first primitive.
    #[inline(always)]
    pub fn first(self) -> usize {
        ((self.0 & !Self::LEAF) >> 3) as usize
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        (self.0 & 7) as usize + 1
    }

    /// The places of a leaf's primitives.
    #[inline(always)]
    pub fn places(self) -> std::ops::Range<usize> {
        self.first()..self.first() + self.count()
    }
}

/// Eight boxes side by side, in four cache lines.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Node {
    /// Low x, high x, low y, high y, low z, high z.
    pub planes: [[f32; WIDTH]; 6],
    pub children: [Child; WIDTH],
    /// How many slots are used. The others have empty boxes.
    pub len: u32,
}

impl Node {
    pub fn empty() -> Self {
        // An unused slot leads to a real primitive, so that no ray can read out of bounds.
        let children = [Child::leaf(0, 1); WIDTH];
        let mut node = Self { planes: [[0.0; WIDTH]; 6], children, len: 0 };
        (0..WIDTH).for_each(|slot| node.set_bounds(slot, Aabb::EMPTY));
        node
    }

    pub fn slots(&self) -> std::ops::Range<usize> {
        0..self.len as usize
    }

    pub fn bounds(&self, slot: usize) -> Aabb {
        let corner = |side: usize| {
            Vec3A::from_array(std::array::from_fn(|axis| self.planes[2 * axis + side][slot]))
        };
        Aabb { min: corner(0), max: corner(1) }
    }

    pub fn set_bounds(&mut self, slot: usize, bounds: Aabb) {
        for axis in 0..3 {
            self.planes[2 * axis][slot] = bounds.min[axis];
            self.planes[2 * axis + 1][slot] = bounds.max[axis];
        }
    }

    fn whole_bounds(&self) -> Aabb {
        self.slots().map(|slot| self.bounds(slot)).fold(Aabb::EMPTY, Aabb::union)
    }
}

/// The two keys, of several that are evenly spaced over the shutter, between which a time lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeySpan {
    pub from: usize,
    pub to: usize,
    /// The share of `to`.
    pub weight: f32,
}

impl KeySpan {
    pub const STILL: Self = Self { from: 0, to: 0, weight: 0.0 };

    #[inline]
    pub fn at(time: f32, keys: usize) -> Self {
        if keys < 2 {
            return Self::STILL;
        }
        let position = time.clamp(0.0, 1.0) * (keys - 1) as f32;
        let from = (position as usize).min(keys - 2);
        Self { from, to: from + 1, weight: position - from as f32 }
    }
}

/// How much a tree holds, and the memory that it takes.
#[derive(Clone, Copy, Default)]
pub(crate) struct TreeSize {
    pub primitives: usize,
    pub bytes: usize,
}

/// A tree that is not empty, with one set of boxes for each key of its motion.
///
/// Traversal relies on this: every key has the same children, a child node comes after its parent,
/// and no path is longer than [`MAX_DEPTH`].
#[derive(Debug, PartialEq)]
pub(super) struct Tree {
    keys: Vec<Vec<Node>>,
    /// The most nodes on a path from the root.
    depth: usize,
}

impl Tree {
    pub fn new(nodes: Vec<Node>) -> Self {
        let mut depths = vec![1_u8; nodes.len()];
        assert!(!nodes.is_empty());
        for (index, node) in nodes.iter().enumerate() {
            for child in node.children.iter().filter(|child| !child.is_leaf()) {
                assert!(child.index() > index && usize::from(depths[index]) < MAX_DEPTH);
                depths[child.index()] = depths[child.index()].max(depths[index] + 1);
            }
        }
        Self { keys: vec![nodes], depth: depths.into_iter().max().map_or(1, usize::from) }
    }

    /// The same branches, with each leaf replaced by another.
    pub fn with_leaves(mut self, replace: impl Fn(Child) -> Child) -> Self {
        for node in self.keys.iter_mut().flatten() {
            let used = node.slots();
            for leaf in node.children[used].iter_mut().filter(|child| child.is_leaf()) {
                *leaf = replace(*leaf);
                assert!(leaf.is_leaf());
            }
        }
        self
    }

    /// The same branches, with boxes for each of `keys` from `bounds(key, place)`.
    pub fn refitted(self, keys: usize, bounds: impl Fn(usize, usize) -> Aabb + Sync) -> Self {
        use rayon::prelude::*;
        let refit = |key| {
            let mut nodes = self.keys[0].clone();
            for index in (0..nodes.len()).rev() {
                for slot in nodes[index].slots() {
                    let child = nodes[index].children[slot];
                    let fitted = if child.is_leaf() {
                        let boxes = child.places().map(|place| bounds(key, place));
                        // Padded once more, for the rounding of the blend.
                        boxes.fold(Aabb::EMPTY, Aabb::union).padded()
                    } else {
                        nodes[child.index()].whole_bounds()
                    };
                    nodes[index].set_bounds(slot, fitted);
                }
            }
            nodes
        };
        Self { keys: (0..keys).into_par_iter().map(refit).collect(), depth: self.depth }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    #[inline(always)]
    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub fn nodes(&self, key: usize) -> &[Node] {
        &self.keys[key]
    }

    pub fn leaves(&self) -> impl Iterator<Item = Child> {
        let used = self.keys[0].iter().flat_map(|node| &node.children[node.slots()]);
        used.copied().filter(|child| child.is_leaf())
    }

    /// Up to eight boxes that together hold everything, over the whole shutter.
    pub fn cover(&self) -> impl Iterator<Item = Aabb> {
        self.keys[0][0].slots().map(|slot| {
            self.keys.iter().map(|nodes| nodes[0].bounds(slot)).fold(Aabb::EMPTY, Aabb::union)
        })
    }

    pub fn bytes(&self) -> usize {
        self.keys.iter().map(|nodes| size_of_val(&nodes[..])).sum()
    }
}
