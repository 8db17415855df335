//! A snapshot of no more than a render needs.

use std::collections::BTreeMap;

use super::scene::Scene;
use super::snapshot::{Members, Snapshot};
use crate::block::BlockId;
use crate::error::Result;
use crate::file_list::FileList;

impl Scene {
    /// As [`snapshot`](Self::snapshot), of the settings, the top level, the blocks in `also`, and all
    /// that these depend on. The others are not initialised, so their files are not read.
    pub fn snapshot_of_used(
        &mut self,
        also: impl IntoIterator<Item = BlockId>,
    ) -> Result<Snapshot> {
        let top_level =
            self.entries.iter().filter(|it| it.holders == 0 && it.block.factory().stands_alone());
        let roots = top_level.map(|entry| entry.id).chain([self.settings()]).chain(also);
        // How many connections lead to each used block from used ones.
        let mut uses: BTreeMap<BlockId, u32> = roots.map(|id| (id, 0)).collect();
        let mut pending: Vec<_> = uses.keys().copied().collect();
        while let Some(id) = pending.pop() {
            for target in self.dependencies(id)? {
                *uses.entry(target).or_insert_with(|| {
                    pending.push(target);
                    0
                }) += 1;
            }
        }
        self.entries.initialise(uses.keys().map(|id| id.index()).collect())?;

        let mut members = Members::default();
        for (id, &count) in &uses {
            let entry = &self.entries[id.index()];
            entry.instance.iter().for_each(|instance| instance.set_shared(count > 1));
            members.put(id.index(), entry.instance.clone(), entry.holders > 0);
        }
        let unused = self.entries.iter().filter(|entry| !uses.contains_key(&entry.id));
        let values = unused.flat_map(|entry| entry.block.leaves());
        let others = FileList::union([&self.input_files, &FileList::named_by(values)]);
        Snapshot::new(members, self.settings(), self.with_registry(others), 0.0)
    }
}
