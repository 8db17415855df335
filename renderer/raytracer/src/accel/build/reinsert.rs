//! Improves a binary tree by taking subtrees out and putting them back where they add least area.
//!
//! After Bittner, Hapala and Havran, "Fast Insertion-Based Optimization of Bounding Volume
//! Hierarchies" (2013). Only the largest nodes are tried, which are those that most rays meet, so
//! the time does not grow with the scene.

use super::binary::{BinaryNode, Content};
use crate::accel::tree::MAX_DEPTH;

const ROUNDS: usize = 2;
const NODES_A_ROUND: usize = 20_000;

pub(super) fn improve(nodes: &mut [BinaryNode]) {
    let count = nodes.len();
    let mut tree = Editor { nodes, parents: vec![0; count], heights: vec![0; count] };
    // The builder put each child after its parent.
    (0..count).rev().for_each(|index| tree.adopt(index));
    let mut pending = Vec::new();
    for _ in 0..ROUNDS {
        for index in tree.largest(NODES_A_ROUND) {
            tree.reinsert(index, &mut pending);
        }
    }
}

struct Editor<'a> {
    nodes: &'a mut [BinaryNode],
    parents: Vec<u32>,
    heights: Vec<u8>,
}

/// A node to search from, the area that its ancestors would gain, and its depth.
type Candidate = (usize, f32, usize);

impl Editor<'_> {
    /// The nodes with the largest parents, in that order. A small node in a large parent is as
    /// likely to be misplaced as a large one.
    fn largest(&self, count: usize) -> Vec<usize> {
        let by_area = |index: usize| (self.nodes[index].bounds().half_area().to_bits(), index);
        let mut frontier = std::collections::BinaryHeap::from([by_area(0)]);
        let mut found = Vec::new();
        while found.len() < count
            && let Some((_, index)) = frontier.pop()
        {
            if let Content::Children(children) = self.nodes[index].content() {
                found.extend(children);
                frontier.extend(children.map(by_area));
            }
        }
        found
    }

    /// Makes a node its children's parent, and fits its box and height to them.
    fn adopt(&mut self, index: usize) {
        if let Content::Children([first, second]) = self.nodes[index].content() {
            let bounds = self.nodes[first].bounds().union(self.nodes[second].bounds());
            self.nodes[index] = BinaryNode::new(bounds, Content::Children([first, second]));
            self.heights[index] = 1 + self.heights[first].max(self.heights[second]);
            (self.parents[first], self.parents[second]) = (index as u32, index as u32);
        } else {
            self.heights[index] = 0;
        }
    }

    /// Fits the ancestors of a node that has changed, and returns the area that they lost.
    fn refit_above(&mut self, mut index: usize) -> f32 {
        let mut lost = 0.0;
        while index != 0 {
            index = self.parents[index] as usize;
            let before = (self.nodes[index].bounds(), self.heights[index]);
            self.adopt(index);
            if before == (self.nodes[index].bounds(), self.heights[index]) {
                break;
            }
            lost += before.0.half_area() - self.nodes[index].bounds().half_area();
        }
        lost
    }

    fn reinsert(&mut self, moved: usize, pending: &mut Vec<Candidate>) {
        let parent = self.parents[moved] as usize;
        let Content::Children([first, second]) = self.nodes[parent].content() else { return };
        // The sibling takes the parent's place, which frees its own.
        let free = if first == moved { second } else { first };
        let parent_area = self.nodes[parent].bounds().half_area();
        self.nodes[parent] = self.nodes[free];
        self.adopt(parent);
        let saved = parent_area + self.refit_above(parent);

        let target = self.cheaper_place(moved, saved, pending).unwrap_or(parent);
        self.nodes[free] = self.nodes[target];
        self.adopt(free);
        let pair = Content::Children([free, moved]);
        self.nodes[target] = BinaryNode::new(self.nodes[free].bounds(), pair);
        self.adopt(target);
        self.refit_above(target);
    }

    /// The node beside which `moved` adds least area, if that is less than `least`.
    fn cheaper_place(
        &self,
        moved: usize,
        mut least: f32,
        pending: &mut Vec<Candidate>,
    ) -> Option<usize> {
        // Bounds the search where many boxes coincide, and none can be ruled out.
        const MAX_STEPS: usize = 512;
        let bounds = self.nodes[moved].bounds();
        let (own_area, mut best) = (bounds.half_area(), None);
        pending.clear();
        pending.push((0, 0.0, 1));
        for _ in 0..MAX_STEPS {
            let Some((index, above, depth)) = pending.pop() else { break };
            let other = self.nodes[index].bounds();
            let cost = above + other.union(bounds).half_area();
            let height = usize::from(self.heights[index].max(self.heights[moved]));
            if cost < least && depth + 1 + height <= MAX_DEPTH {
                (least, best) = (cost, Some(index));
            }
            let above = cost - other.half_area();
            if let Content::Children(children) = self.nodes[index].content()
                && above + own_area < least
            {
                pending.extend(children.map(|child| (child, above, depth + 1)));
            }
        }
        best
    }
}
