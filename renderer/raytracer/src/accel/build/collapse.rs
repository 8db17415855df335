//! Makes a binary tree 8-wide at the least expected cost.
//!
//! By the dynamic programme of Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on
//! GPUs Through Compressed Wide BVHs" (2017). Only the choices are stored: the costs live on the
//! call stack.

use super::binary::{BinaryNode, Content};
use super::reference::{LeafCosts, Name};
use crate::accel::tree::{Child, Node, WIDTH};

/// The best use of each number of slots for one binary node.
#[derive(Clone, Copy, Default)]
struct Choice {
    /// In a single slot, whether it is a leaf rather than a node.
    is_leaf: bool,
    /// Given `2 + index` slots, how many go to the first child. 0: it takes one slot as a whole.
    first_share: [u8; WIDTH - 1],
}

/// The wide nodes, and the primitive at each place.
pub(super) fn collapse(
    binary: &[BinaryNode],
    names: &[Name],
    costs: &LeafCosts,
) -> (Vec<Node>, Vec<Name>) {
    let choices = vec![Choice::default(); binary.len()];
    let mut collapse = Collapse { binary, costs, choices };
    let (_, references) = collapse.choose(0);
    let mut nodes = vec![Node::empty()];
    collapse.emit(0, 0, &mut nodes);
    nodes.shrink_to_fit();

    // So far each leaf holds the index of its binary node. Replace that with its range of
    // primitives.
    let mut placed = Vec::with_capacity(references);
    for node in &mut nodes {
        let used = node.slots();
        for leaf in node.children[used].iter_mut().filter(|child| child.is_leaf()) {
            let first = placed.len();
            collapse.place(leaf.pending_source(), names, first, &mut placed);
            *leaf = Child::leaf(first, placed.len() - first);
        }
    }
    (nodes, placed)
}

struct Collapse<'a> {
    binary: &'a [BinaryNode],
    costs: &'a LeafCosts,
    choices: Vec<Choice>,
}

impl Collapse<'_> {
    /// The least cost of a subtree in at most `1 + index` slots, and its number of references.
    fn choose(&mut self, index: usize) -> ([f32; WIDTH], usize) {
        let area = self.binary[index].bounds().half_area();
        let LeafCosts { fixed, each, capacity, .. } = *self.costs;
        let leaf_cost = |count: usize| area * (fixed + each * count as f32);
        let [first, second] = match self.binary[index].content() {
            Content::Children(children) => children,
            Content::References(range) => {
                self.choices[index].is_leaf = true;
                return ([leaf_cost(range.len()); WIDTH], range.len());
            }
        };
        let ((first, first_count), (second, second_count)) =
            (self.choose(first), self.choose(second));
        let count = first_count + second_count;

        let mut costs = [0.0; WIDTH];
        let mut choice = Choice::default();
        for slots in 2..=WIDTH {
            let (mut least, mut best) = (first[0] + second[slots - 2], 1);
            for share in 2..slots {
                let cost = first[share - 1] + second[slots - share - 1];
                best = if cost < least { share } else { best };
                least = if cost < least { cost } else { least };
            }
            (costs[slots - 1], choice.first_share[slots - 2]) = (least, best as u8);
        }
        let as_node = area + costs[WIDTH - 1];
        choice.is_leaf = count <= capacity && leaf_cost(count) <= as_node;
        costs[0] = if choice.is_leaf { leaf_cost(count) } else { as_node };
        // The share of a full node is kept, since that is how a node's own children are found.
        for slots in 2..WIDTH {
            if costs[0] <= costs[slots - 1] {
                (costs[slots - 1], choice.first_share[slots - 2]) = (costs[0], 0);
            }
        }
        self.choices[index] = choice;
        (costs, count)
    }

    /// Lists the binary nodes that stand for a subtree in at most `slots` slots.
    fn spread(&self, index: usize, slots: usize, list: &mut impl FnMut(usize)) {
        let share = slots.checked_sub(2).map_or(0, |at| self.choices[index].first_share[at]);
        match self.binary[index].content() {
            Content::Children([first, second]) if share > 0 => {
                self.spread(first, share.into(), list);
                self.spread(second, slots - usize::from(share), list);
            }
            _ => list(index),
        }
    }

    /// Fills the wide node `target` from the binary node `source`. Siblings lie side by side.
    fn emit(&self, source: usize, target: usize, nodes: &mut Vec<Node>) {
        let (mut sources, mut len) = ([(0.0, 0); WIDTH], 0);
        self.spread(source, WIDTH, &mut |index| {
            sources[len] = (self.binary[index].bounds().half_area(), index);
            len += 1;
        });
        // A shadow ray takes the last slot first, and big things are likeliest to stop it.
        let sources = &mut sources[..len];
        sources.sort_by(|a, b| a.0.total_cmp(&b.0));
        nodes[target].len = len as u32;
        for (slot, &(_, index)) in sources.iter().enumerate() {
            nodes[target].set_bounds(slot, self.binary[index].bounds());
            nodes[target].children[slot] = if self.choices[index].is_leaf {
                Child::pending_leaf(index)
            } else {
                nodes.push(Node::empty());
                Child::node(nodes.len() - 1)
            };
        }
        for (slot, &(_, index)) in sources.iter().enumerate() {
            let child = nodes[target].children[slot];
            if !child.is_leaf() {
                self.emit(index, child.index(), nodes);
            }
        }
    }

    /// Adds a subtree's primitives to the leaf that starts at `first`, each of them once.
    fn place(&self, index: usize, names: &[Name], first: usize, placed: &mut Vec<Name>) {
        match self.binary[index].content() {
            Content::Children(children) => {
                children.into_iter().for_each(|child| self.place(child, names, first, placed));
            }
            Content::References(range) => {
                for name in &names[range] {
                    if !placed[first..].contains(name) {
                        placed.push(*name);
                    }
                }
            }
        }
    }
}
