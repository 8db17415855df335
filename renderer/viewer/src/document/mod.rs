//! The scene that is being edited, with its history.

mod address;
mod draft;
mod edit;
mod history;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use address::{Address, Hop, Key, links, name_of, stored};
pub use draft::Draft;
use draft::Reviver;
use edit::text_at;
pub use edit::{Action, Edit, Step};
use history::{History, Unsaved};
use scene_core::{BlockId, Error, Result, Scene, Snapshot, Value, Warning};

pub struct Document {
    scene: Scene,
    /// The scene file, or the model.
    file: PathBuf,
    history: History,
    reviver: Reviver,
    /// The last snapshot that every block agreed to.
    snapshot: Option<Snapshot>,
    /// Why there is no newer one. An edit that a block's `init` refuses is kept, since it may be the
    /// first of two that belong together, such as a new image and then its path.
    refusals: Vec<Error>,
    edited_since_snapshot: HashSet<BlockId>,
}

/// The folder that the paths in `file` are relative to.
pub fn folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    std::path::absolute(&folder).unwrap_or(folder)
}

impl Document {
    pub fn new(scene: Scene, file: PathBuf) -> Self {
        Self {
            scene,
            file,
            history: History::default(),
            reviver: Reviver::default(),
            snapshot: None,
            refusals: Vec::new(),
            edited_since_snapshot: HashSet::new(),
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()
    }

    pub fn refusals(&self) -> &[Error] {
        &self.refusals
    }

    /// The refusals of one block.
    pub fn refusals_of(&self, id: BlockId) -> impl Iterator<Item = &Error> {
        let type_name = self.scene.block(id).map_or("", |block| block.factory().name());
        let label = name_of(&self.scene, id).map(|name| format!("`{name}` ({type_name})"));
        // A message tells unnamed blocks apart only by their type and place.
        let place = self.scene.block(id).ok().and_then(|block| block.place());
        let is_new = self.snapshot.as_ref().is_some_and(|snapshot| snapshot.get(id).is_err());
        let is_suspect = is_new || self.edited_since_snapshot.contains(&id);
        self.refusals.iter().filter(move |error| match &label {
            Some(label) => error.block() == Some(label),
            None => {
                let is_there = place
                    .zip(error.place())
                    .is_some_and(|(own, blamed)| own.line() == blamed.line());
                (is_suspect || is_there)
                    && error.block() == Some(&format!("an unnamed `{type_name}`"))
            }
        })
    }

    /// The steps that stand, first to last.
    pub fn steps(&self) -> &[Arc<Step>] {
        &self.history.done
    }

    pub fn next_redo(&self) -> Option<&Arc<Step>> {
        self.history.undone.last()
    }

    pub fn is_saved(&self) -> bool {
        self.history.is_saved()
    }

    pub fn mark_saved(&mut self) {
        self.history.mark_saved();
    }

    /// The file that edits of this address are saved in.
    pub fn file_of(&self, address: &Address) -> &Path {
        let id = address.root_id(&self.scene).ok().filter(|&id| id != self.scene.settings());
        let place = id.and_then(|id| self.scene.block(id).ok()?.place());
        place
            .filter(|_| !self.scene.sources().is_empty())
            .map_or(&self.file, |place| place.source().path())
    }

    pub fn edit(&mut self, edit: Edit, gesture: Option<String>) -> Result<()> {
        let folder = folder_of(self.file_of(&edit.at));
        let step = edit.record(&mut self.scene, &mut self.reviver, &folder)?;
        self.note_edited(&step.edit.at);
        self.history.push(step, gesture);
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        let step = self
            .history
            .done
            .last()
            .cloned()
            .ok_or_else(|| Error::invalid("there is nothing to undo"))?;
        step.inverse.apply(&mut self.scene, &mut self.reviver)?;
        self.note_edited(&step.inverse.at);
        self.history.step_back();
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let step =
            self.next_redo().cloned().ok_or_else(|| Error::invalid("there is nothing to redo"))?;
        step.edit.apply(&mut self.scene, &mut self.reviver)?;
        self.note_edited(&step.edit.at);
        self.history.step_forward();
        Ok(())
    }

    fn note_edited(&mut self, address: &Address) {
        let hops = address.hops(&self.scene).unwrap_or_default();
        self.edited_since_snapshot.extend(hops.last().and_then(|hop| hop.owner));
    }

    /// Initialises what has changed. Gives the new snapshot, unless a block refuses.
    pub fn settle(&mut self) -> Option<&Snapshot> {
        match self.scene.snapshot() {
            Ok(snapshot) => {
                self.refusals.clear();
                self.edited_since_snapshot.clear();
                Some(self.snapshot.insert(snapshot))
            }
            Err(error) => {
                self.refusals = error.into_each().collect();
                None
            }
        }
    }

    /// The files that blocks read, and those that they failed to read.
    pub fn assets(&self) -> Vec<PathBuf> {
        let mut files = self.snapshot.as_ref().map(Snapshot::files).unwrap_or_default();
        if !self.refusals.is_empty() {
            let blocks = self.scene.blocks().filter_map(|id| self.scene.block(id).ok());
            let values =
                blocks.flat_map(|block| block.values()).flat_map(|(_, value)| value.elements());
            files.extend(values.filter_map(|value| match value {
                Value::Path(path) => Some(path.to_path_buf()),
                _ => None,
            }));
        }
        files
    }

    /// Has the blocks that read one of `changed` read it again.
    pub fn refresh(&mut self, changed: &[PathBuf]) {
        for instance in self.snapshot.iter().flat_map(Snapshot::blocks) {
            if instance.files().iter().any(|file| changed.contains(file)) {
                // It may have been disconnected since.
                _ = self.scene.refresh(instance.id());
                self.edited_since_snapshot.insert(instance.id());
            }
        }
    }

    /// Makes the unsaved edits of `old` again. Where the file has changed the same value, the file
    /// wins, and a warning quotes the edit.
    pub fn take_over(&mut self, old: &Self) -> Vec<Warning> {
        let mut dropped: Vec<(Address, Warning)> = Vec::new();
        for Unsaved { edit, at, from, to } in old.history.unsaved() {
            let now = text_at(&self.scene, &at, &folder_of(self.file_of(&at)));
            dropped.retain(|(earlier, _)| *earlier != at);
            let outcome = match now {
                _ if now == from => self.edit(edit, None),
                Some(_) if now == to => Ok(()),
                Some(now) => Err(Error::invalid(format!("the file now says {now}"))),
                None => Err(Error::invalid("the file no longer has it")),
            };
            if let Err(error) = outcome {
                let value = to.map(|to| format!(" = {to}")).unwrap_or_default();
                let message =
                    format!("the unsaved edit {at}{value} was dropped: {}", error.message());
                dropped.push((at, Warning::new(message)));
            }
        }
        dropped.into_iter().map(|(_, warning)| warning).collect()
    }
}
