//! Replays unsaved edits on a scene that has just been loaded again.

use std::collections::HashMap;
use std::sync::Arc;

use scene_core::{Result, Scene, Warning};

use super::value_hash::ValueHasher;
use super::{Address, Change, Document, Edit};
use crate::paths::folder_of;

impl Document {
    /// Takes over the unsaved edits of `old`. `plain` loads the files without the host's changes.
    pub fn take_over(&mut self, old: &Self, plain: impl FnOnce() -> Option<Scene>) -> Vec<Warning> {
        self.layout = old.layout + 1;
        self.covered = old.covered.after(old.steps());
        self.saved_earlier = old.saved_earlier.union(&old.saved).cloned().collect();
        if !self.saved_earlier.is_empty()
            && let Some(plain) = plain()
        {
            for at in self.saved_earlier.clone() {
                // The file may no longer have it.
                _ = self.prefer_file(&plain, &at);
            }
        }
        self.make_again(old.unsaved())
    }

    /// Makes a value that the user has saved win over the host's, such as one from `--set`.
    fn prefer_file(&mut self, plain: &Scene, at: &Address) -> Result<()> {
        let hash = |scene| at.value(scene).map(|value| ValueHasher::new(scene).of(&value));
        if hash(plain)? == hash(&self.scene)? {
            return Ok(());
        }
        Edit::copying(plain, at)?.apply(&mut self.scene, &mut self.reviver)
    }

    /// Makes edits that were made on earlier files. Where the file has changed the same value, or
    /// its block cannot be told, the file wins, and a warning quotes the edit.
    pub fn make_again(&mut self, changes: &[Arc<Change>]) -> Vec<Warning> {
        let (mut dropped, mut last_at) = (Vec::new(), HashMap::new());
        for change in changes {
            let warning = self.make_one_again(change).err().map(|error| {
                let (quote, reason) = (change.quote(), error.message());
                let quote =
                    if change.label.is_some() { format!("\"{quote}\"") } else { quote.into() };
                Warning::new(format!("the unsaved edit {quote} was dropped: {reason}"))
            });
            // Of several dropped edits of one value, only the last gets a warning.
            if let [only] = &change.edits[..]
                && !only.edit.action.is_of_block()
                && let Some(earlier) = last_at.insert(&only.edit.at, dropped.len())
            {
                dropped[earlier] = None;
            }
            dropped.push(warning);
        }
        dropped.into_iter().flatten().collect()
    }

    fn make_one_again(&mut self, change: &Change) -> Result<()> {
        // The host adds its blocks only to a scene without errors. Earlier changes may have mended
        // those, and this one may edit such a block.
        if change.edits.iter().any(|it| it.edit.at.root_id(&self.scene).is_err()) {
            self.finish()?;
        }
        self.command(None, |transaction| {
            transaction.label.clone_from(&change.label);
            for portable in &change.edits {
                let edit = portable.edit_for(transaction.scene())?;
                let folder = folder_of(transaction.document().file_of(&edit.at));
                if portable.is_needed(transaction.scene(), &edit, &folder)? {
                    transaction.make(edit)?;
                }
            }
            Ok(())
        })
    }
}
