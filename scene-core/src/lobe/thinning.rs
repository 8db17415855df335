//! Makes room in a full `Lobes` without bias, by merging or by Russian roulette.
//!
//! Layers make the entries a forest, stored depth first. Sibling branches add up, so one of two can
//! be kept at random, with its weight divided by its probability.

use std::ops::Range;

use super::entry::{Entry, EntryKind};
use super::model::Model;

/// Joins two branches, and gives the number of entries that are left. The last `open_layers` that
/// were begun may still grow, so they stay. `None` if no two branches lie side by side.
#[cold]
pub(super) fn thin(entries: &mut [Entry], open_layers: u32, random: f32) -> Option<usize> {
    let pairs = (0..entries.len()).filter_map(|start| neighbours(entries, start, open_layers));
    let (first, second) =
        pairs.min_by(|a, b| added_variance(entries, a).total_cmp(&added_variance(entries, b)))?;
    let dropped = if can_merge(entries, &first, &second) {
        entries[first.start].lobe.weight += entries[second.start].lobe.weight;
        second
    } else {
        let total = importance(entries, &first) + importance(entries, &second);
        let keeps_first = random * total < importance(entries, &first);
        let (kept, dropped) = if keeps_first { (first, second) } else { (second, first) };
        let chance = importance(entries, &kept) / total;
        for entry in &mut entries[kept] {
            entry.lobe.weight /= chance;
        }
        dropped
    };
    entries.copy_within(dropped.end.., dropped.start);
    Some(entries.len() - dropped.len())
}

/// An entry, and all that lie beneath it.
type Branch = Range<usize>;

fn branch(entries: &[Entry], start: usize) -> Branch {
    let beneath = entries[start + 1..].iter().take_while(|it| it.depth > entries[start].depth);
    start..start + 1 + beneath.count()
}

/// The branch at `start` and the next one under the same layer, if that is finished.
fn neighbours(entries: &[Entry], start: usize, open_layers: u32) -> Option<(Branch, Branch)> {
    let (first, depth) = (branch(entries, start), entries[start].depth);
    entries.get(first.end).filter(|next| next.depth == depth && next.kind != EntryKind::Base)?;
    let second = branch(entries, first.end);
    (second.end < entries.len() || depth >= open_layers).then_some((first, second))
}

/// Above zero, since a sink holds no black lobe.
fn importance(entries: &[Entry], branch: &Branch) -> f32 {
    entries[branch.clone()].iter().map(|it| it.lobe.weight.max_channel()).fold(0.0, f32::max)
}

/// Roughly the variance that joining two branches adds.
fn added_variance(entries: &[Entry], (first, second): &(Branch, Branch)) -> f32 {
    match can_merge(entries, first, second) {
        true => 0.0,
        false => importance(entries, first) * importance(entries, second),
    }
}

/// Whether two branches are lobes that differ only in their weights.
fn can_merge(entries: &[Entry], first: &Branch, second: &Branch) -> bool {
    let ([one], [other]) = (&entries[first.clone()], &entries[second.clone()]) else {
        return false;
    };
    let is_alike = matches!(
        (one.lobe.model, other.lobe.model),
        (Model::Diffuse, Model::Diffuse) | (Model::Translucent, Model::Translucent)
    );
    is_alike
        && [one.kind, other.kind] == [EntryKind::Lobe; 2]
        && one.lobe.normal == other.lobe.normal
}
