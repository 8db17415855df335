//! Builds a [`Tree`]: a binary tree from the top down, which is improved and then made 8-wide.

mod binary;
mod bins;
mod collapse;
mod reference;
mod reinsert;
mod spatial;
mod top_down;

use rayon::prelude::*;

use super::aabb::Aabb;
use super::tree::{Child, Tree, WIDTH};
pub(crate) use reference::Quality;
pub(super) use reference::{Hull, LeafCosts, Name, Plan, Reference};

/// One SIMD test takes a whole leaf, so each further triangle costs only its memory traffic.
pub(super) const TRIANGLE_LEAVES: LeafCosts =
    LeafCosts { capacity: WIDTH, batch: 4, fixed: 1.0, each: 0.05 };
pub(super) const CURVE_LEAVES: LeafCosts =
    LeafCosts { capacity: 4, batch: 1, fixed: 0.3, each: 0.6 };
pub(super) const INSTANCE_LEAVES: LeafCosts =
    LeafCosts { capacity: 1, batch: 1, fixed: 0.0, each: 1.0 };

/// A tree, and the primitive at each place. Places run in the order of [`Tree::leaves`].
pub(super) struct Built {
    pub tree: Tree,
    pub names: Vec<Name>,
    /// How many distinct primitives there are.
    pub primitives: usize,
}

/// Builds over `counts[group]` primitives in each group, leaving out those without a reference.
pub(super) fn build(
    counts: &[usize],
    reference: impl Fn(Name) -> Option<Reference> + Sync,
    plan: &Plan,
) -> Option<Built> {
    let total: usize = counts.iter().sum();
    // Room for the copies that spatial splits make. Small trees can afford more of them.
    let room = if plan.hull.is_some() { total / 4 + total.min(100_000) } else { 0 };
    let capacity = (total + room).min(Child::MAX_PLACES);
    let mut references = gather(counts, capacity, reference);
    let used = references.len();
    if used == 0 {
        return None;
    }
    references.resize(capacity, references[0]);
    let mut binary = top_down::build(&mut references, used, plan);
    let names: Vec<Name> = references.par_iter().map(Reference::name).collect();
    drop(references);
    if plan.quality == Quality::High {
        reinsert::improve(&mut binary);
    }
    let (nodes, names) = collapse::collapse(&binary, &names, &plan.leaves);
    Some(Built { tree: Tree::new(nodes), names, primitives: used })
}

fn gather(
    counts: &[usize],
    capacity: usize,
    reference: impl Fn(Name) -> Option<Reference> + Sync,
) -> Vec<Reference> {
    let mut starts = vec![0];
    starts.extend(counts.iter().scan(0, |end, count| {
        *end += count;
        Some(*end)
    }));
    let left_out = Reference::new(Aabb::EMPTY, [0, 0]);
    let mut references = Vec::with_capacity(capacity);
    references.par_extend((0..starts[counts.len()]).into_par_iter().with_min_len(1024).map(|at| {
        let group = starts.partition_point(|&start| start <= at) - 1;
        reference([group as u32, (at - starts[group]) as u32]).unwrap_or(left_out)
    }));
    references.retain(|reference| !reference.bounds().is_empty());
    references
}
