//! Tells which block each error is of. A message knows an unnamed one only by its type and place.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use scene_core::{BlockId, Error, Place, Scene, Snapshot};

use super::address::name_of;

const MOST_FAULTS: usize = 100;

pub struct Fault {
    pub error: Error,
    pub block: Option<BlockId>,
}

/// What points to the block at fault where there is no place.
pub struct Clues<'a> {
    pub earlier: &'a [Fault],
    /// The blocks that have been edited, the latest last.
    pub touched: &'a [BlockId],
    pub snapshot: Option<&'a Snapshot>,
}

fn spot(place: &Place) -> (&Path, usize) {
    (place.source().path(), place.bytes().start)
}

impl Clues<'_> {
    pub fn blame(&self, scene: &Scene, errors: Error) -> Vec<Fault> {
        let errors: Vec<_> = errors.into_each().take(MOST_FAULTS).collect();
        let labels: HashSet<_> = errors.iter().filter_map(Error::block).collect();
        let mut by_label: HashMap<String, Vec<BlockId>> = HashMap::new();
        for (id, block) in scene.blocks().filter_map(|id| Some((id, scene.block(id).ok()?))) {
            let type_name = block.factory().name();
            let label = match name_of(scene, id) {
                Some(name) => format!("`{name}` ({type_name})"),
                None => format!("an unnamed `{type_name}`"),
            };
            if labels.contains(&*label) {
                by_label.entry(label).or_default().push(id);
            }
        }
        let recency: HashMap<_, _> = self.touched.iter().copied().zip(0usize..).collect();
        let mut blamed = HashSet::new();
        let blame = |error: Error| {
            let suspects = error.block().and_then(|label| by_label.get(label));
            let had_it: Vec<_> = (self.earlier.iter())
                .filter(|fault| fault.error.message() == error.message())
                .filter_map(|fault| fault.block)
                .collect();
            let suspicion = |id: &BlockId| {
                let is_still_so = had_it.contains(id) && self.touched.last() != Some(id);
                let is_new = self.snapshot.is_none_or(|snapshot| snapshot.get(*id).is_err());
                let is_there = is_written_at(scene, *id, &error);
                (is_there, !blamed.contains(id), is_still_so, recency.get(id), is_new)
            };
            let block = suspects.and_then(|all| all.iter().copied().max_by_key(suspicion));
            blamed.extend(block);
            Fault { error, block }
        };
        errors.into_iter().map(blame).collect()
    }
}

/// Whether the error has the place of the block or of its parameter, or like the block has none.
fn is_written_at(scene: &Scene, id: BlockId, error: &Error) -> bool {
    let Ok(block) = scene.block(id) else { return false };
    let of_param = error.param().and_then(|name| block.place_of(name));
    of_param.or(block.place()).map(spot) == error.place().map(spot)
}
