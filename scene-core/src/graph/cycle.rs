//! Finds the path that a new connection would close into a cycle.

use std::collections::HashMap;
use std::collections::hash_map::Entry as MapEntry;

use super::entries::Entries;
use crate::block::{Block, BlockId};
use crate::config::Value;
use crate::error::{Error, ErrorKind, Result};
use crate::place::Place;

/// Refuses to let `dependant` depend on `target` if `target` already depends on it.
///
/// The search runs from both ends in turn and stops with the shorter, so that a long chain costs
/// little to extend at either end.
pub(super) fn refuse_cycle(entries: &Entries, dependant: BlockId, target: BlockId) -> Result<()> {
    let (dependant, target) = (dependant.index(), target.index());
    let mut down = Search::new(target);
    let mut up = Search::new(dependant);
    let path = loop {
        let Some(lower) = down.stack.pop() else { return Ok(()) };
        if lower == dependant {
            break down.path_back_from(lower).into_iter().rev().collect();
        }
        down.reach(lower, entries[lower].block.links().map(|(_, linked)| linked.index()));

        let Some(upper) = up.stack.pop() else { return Ok(()) };
        if upper == target {
            break up.path_back_from(upper);
        }
        up.reach(upper, entries[upper].dependants.keys().map(|&index| index as usize));
    };
    let labels =
        std::iter::once(dependant).chain(path).map(|index| entries[index].label().to_string());
    Err(cycle_error(labels.collect()))
}

/// Refuses a graph that has a cycle, at the place of a connection in it.
pub(super) fn check_acyclic(entries: &Entries) -> Result<()> {
    // Depth-first search: `None` is unvisited, `Some(false)` on the current path, `Some(true)`
    // done.
    let mut is_done = vec![None; entries.iter().last().map_or(0, |entry| entry.id.index() + 1)];
    for start in entries.iter() {
        let mut path = Vec::new();
        let mut next = Some(start.id.index());
        loop {
            if let Some(index) = next.filter(|&index| is_done[index].is_none()) {
                is_done[index] = Some(false);
                path.push((index, entries[index].block.links()));
            }
            let Some((current, links)) = path.last_mut() else { break };
            let (current, link) = (*current, links.next());
            next = link.map(|(_, target)| target.index());
            match link {
                None => {
                    is_done[current] = Some(true);
                    path.pop();
                }
                Some((_, target)) if is_done[target.index()] == Some(false) => {
                    let cycle = path
                        .iter()
                        .map(|(index, _)| *index)
                        .skip_while(|&index| index != target.index());
                    let labels = cycle
                        .chain([target.index()])
                        .map(|index| entries[index].label().to_string());
                    let place = place_of_link(&entries[current].block, target).cloned();
                    return Err(cycle_error(labels.collect()).with_place(place));
                }
                Some(_) => {}
            }
        }
    }
    Ok(())
}

fn place_of_link(block: &Block, target: BlockId) -> Option<&Place> {
    let is_linked = |(_, leaf): (_, &Value)| leaf.as_link() == Some(target);
    let (param, _) = block.values().find(|(param, value)| param.leaves(value).any(is_linked))?;
    block.place_of(param.name())
}

/// The error for a path of blocks that ends where it began.
fn cycle_error(mut labels: Vec<String>) -> Error {
    const SHOWN_AT_EACH_END: usize = 10;
    if labels.len() > 2 * SHOWN_AT_EACH_END + 1 {
        let hidden = SHOWN_AT_EACH_END..labels.len() - SHOWN_AT_EACH_END;
        let summary = format!("{} more", hidden.len());
        labels.splice(hidden, [summary]);
    }
    Error::new(ErrorKind::Cycle, format!("this would make a cycle: {}", labels.join(" -> ")))
}

struct Search {
    stack: Vec<usize>,
    reached_from: HashMap<usize, usize>,
}

impl Search {
    fn new(start: usize) -> Self {
        Self { stack: vec![start], reached_from: HashMap::new() }
    }

    fn reach(&mut self, from: usize, neighbours: impl Iterator<Item = usize>) {
        for neighbour in neighbours {
            if let MapEntry::Vacant(unseen) = self.reached_from.entry(neighbour) {
                unseen.insert(from);
                self.stack.push(neighbour);
            }
        }
    }

    fn path_back_from(&self, end: usize) -> Vec<usize> {
        std::iter::successors(Some(end), |index| self.reached_from.get(index).copied()).collect()
    }
}
