//! Initialises what has changed, each block after those that it depends on.

use std::collections::HashSet;

use super::entries::{Entries, Entry};
use crate::block::{Identity, Recipe, unique_number};
use crate::config::Value;
use crate::error::{Error, Result};

impl Entries {
    /// Gives an instance to the blocks in these slots and to all that they depend on, or reports
    /// each block that refuses.
    pub fn initialise(&mut self, slots: Vec<usize>) -> Result<()> {
        let round = unique_number();
        self.refusals.clear();
        let mut failed = HashSet::new();
        let mut stack: Vec<_> = slots.into_iter().rev().map(|index| (index, false)).collect();
        while let Some((index, dependencies_were_tried)) = stack.pop() {
            let is_pending = |entry: &&Entry| entry.instance.is_none() && !failed.contains(&index);
            let Some(entry) = self.slot(index).filter(is_pending) else { continue };
            if !dependencies_were_tried {
                stack.push((index, true));
                stack.extend(entry.block.links().map(|(_, target)| (target.index(), false)));
                continue;
            }
            match self.recipe(entry, round).map(|recipe| recipe.build(0.0)) {
                Some(Ok(instance)) => self[index].instance = Some(instance),
                refusal => {
                    let id = entry.id;
                    self.refusals.extend(refusal.and_then(Result::err).map(|error| (id, error)));
                    failed.insert(index);
                }
            }
        }
        Error::all(self.refusals.iter().map(|(_, error)| error.clone()))
    }

    /// `None` if a dependency has refused, which has been reported already.
    fn recipe(&self, entry: &Entry, round: u64) -> Option<Recipe> {
        let block = &entry.block;
        let mut recipe = Recipe {
            identity: Identity {
                factory: block.shared_factory().clone(),
                id: entry.id,
                name: entry.name.clone(),
                place: block.place().cloned(),
            },
            registry: block.registry().clone(),
            places: block
                .rows()
                .filter_map(|(row, _)| Some((row, block.place_of_row(row)?.clone())))
                .collect(),
            values: block.rows().map(|(row, value)| (row, value.clone())).collect(),
            round,
        };
        let mut is_whole = true;
        let linked = recipe.edit_leaves(&mut |_, leaf| {
            if let Value::Link(target) = leaf {
                *leaf = self[target.index()].instance.clone().into();
                is_whole &= !leaf.is_none();
            }
            Ok(())
        });
        linked.ok().filter(|()| is_whole).map(|()| recipe)
    }
}
