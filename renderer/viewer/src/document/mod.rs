//! The scene that is being edited, with its history.

mod address;
mod addresses;
mod bearings;
mod carry;
mod change;
mod covered;
mod draft;
mod edit;
mod faults;
mod flat;
mod history;
mod hop;
mod likeness;
mod mirror;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use address::{Address, Key, dotted, links, name_of, stored, strays, visit_leaves};
pub use addresses::Addresses;
pub use change::Change;
use change::Start;
use covered::Covered;
pub use draft::Draft;
use draft::Reviver;
pub use edit::{Action, Edit, Step};
use faults::{Clues, Fault};
use history::History;
pub use hop::{Hop, Part};
pub use mirror::Mirror;
use scene_core::view::RenderView;
use scene_core::{BlockId, Error, Result, Scene, Snapshot, Value};

use crate::host::Finish;

pub struct Document {
    scene: Scene,
    /// The scene file, or the model.
    file: PathBuf,
    history: History,
    reviver: Reviver,
    /// The last snapshot that every block in use agreed to.
    snapshot: Option<Snapshot>,
    /// An edit that a block's `init` refuses is kept, since it may be the first of two that belong
    /// together, such as a new image and then its path.
    faults: Vec<Fault>,
    /// The blocks that have changed since there was no fault, the latest last.
    touched: Vec<BlockId>,
    /// What the host has yet to do, once the scene has no error.
    finish: Option<Finish>,
    /// Goes up whenever unnamed blocks may have moved.
    layout: u64,
    covered: Covered,
    /// The parameters that the user has saved since the files were opened, and before that.
    saved: HashSet<Address>,
    saved_earlier: HashSet<Address>,
}

/// The folder that the paths in `file` are relative to.
pub fn folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    std::path::absolute(&folder).unwrap_or(folder)
}

impl Document {
    pub fn new(scene: Scene, file: PathBuf, finish: Option<Finish>) -> Self {
        Self {
            scene,
            file,
            history: History::default(),
            reviver: Reviver::default(),
            snapshot: None,
            faults: Vec::new(),
            touched: Vec::new(),
            finish,
            layout: 0,
            covered: Covered::default(),
            saved: HashSet::new(),
            saved_earlier: HashSet::new(),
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

    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub fn layout(&self) -> u64 {
        self.layout
    }

    /// The steps that stand, first to last.
    pub fn steps(&self) -> &[Arc<Step>] {
        &self.history.done
    }

    pub fn next_redo(&self) -> Option<&Arc<Step>> {
        self.history.undone.last()
    }

    /// What leads from the files as last saved to the scene as it is.
    pub fn unsaved(&self) -> &[Arc<Change>] {
        &self.history.unsaved
    }

    pub fn mark_saved(&mut self) {
        self.history.mark_saved();
        let edited = self.steps().iter().map(|step| step.edit.whole());
        self.saved = edited.filter(|at| !at.is_stray()).collect();
    }

    /// The constant that was at `at` before a block was connected there.
    pub fn covered_at(&self, at: &Address) -> Option<&Draft> {
        self.covered.under(self.steps(), at)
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
        let start = match self.history.continued_by(&edit, gesture.as_deref()) {
            Some(earlier) => earlier.start.clone(),
            None => Start::of(&self.scene, &edit, &folder)?,
        };
        let step = edit.clone().record(&mut self.scene, &mut self.reviver, &folder)?;
        self.note(&edit, edit.shifts());
        self.history.push(step, Change::new(&self.scene, edit, start, &folder), gesture);
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        let step = self.steps().last().cloned();
        let step = step.ok_or_else(|| Error::invalid("there is nothing to undo"))?;
        let change = self.apply(&step.inverse, step.edit.shifts())?;
        self.history.step_back(change);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let step =
            self.next_redo().cloned().ok_or_else(|| Error::invalid("there is nothing to redo"))?;
        let change = self.apply(&step.edit, step.edit.shifts())?;
        self.history.step_forward(change);
        Ok(())
    }

    fn apply(&mut self, edit: &Edit, shifts: bool) -> Result<Change> {
        let folder = folder_of(self.file_of(&edit.at));
        let start = Start::of(&self.scene, edit, &folder)?;
        edit.apply(&mut self.scene, &mut self.reviver)?;
        self.note(edit, shifts);
        Ok(Change::new(&self.scene, edit.clone(), start, &folder))
    }

    fn note(&mut self, edit: &Edit, shifts: bool) {
        self.layout += u64::from(shifts);
        let owner = edit.whole().last_hop(&self.scene).ok().and_then(|hop| hop.owner);
        let value = edit.at.value(&self.scene).unwrap_or_default();
        self.touched
            .extend(owner.into_iter().chain(value.elements().last().and_then(Value::as_link)));
    }

    /// Initialises what has changed. Gives the new snapshot, unless a block that is in use refuses.
    pub fn settle(&mut self) -> Option<&Snapshot> {
        let snapshot = match self.scene.snapshot() {
            Ok(snapshot) => {
                self.faults.clear();
                self.touched.clear();
                snapshot
            }
            Err(errors) => {
                let (earlier, touched) = (&self.faults[..], &self.touched[..]);
                let clues = Clues { earlier, touched, snapshot: self.snapshot.as_ref() };
                self.faults = clues.blame(&self.scene, errors);
                self.scene.snapshot_of_used([]).ok()?
            }
        };
        Some(self.snapshot.insert(snapshot))
    }

    pub fn is_unfinished(&self) -> bool {
        self.finish.is_some()
    }

    /// Lets the host do what an error kept it from, if that has been mended.
    pub fn finish(&mut self) -> Result<()> {
        if self.finish.is_none() || self.check().is_err() {
            return Ok(());
        }
        self.layout += 1;
        self.finish.take().map_or(Ok(()), |finish| finish(&mut self.scene))
    }

    /// Whatever would keep the scene from opening if it were a file.
    pub fn check(&mut self) -> Result<()> {
        RenderView::new(&self.scene.snapshot()?, 0.0).map(drop)
    }

    /// The files that blocks read, and those that they failed to read.
    pub fn assets(&self) -> Vec<PathBuf> {
        let mut files = self.snapshot.as_ref().map(Snapshot::files).unwrap_or_default();
        if !self.faults.is_empty() {
            let blocks = self.scene.blocks().filter_map(|id| self.scene.block(id).ok());
            files.extend(blocks.flat_map(|block| block.leaves()).filter_map(
                |(_, value)| match value {
                    Value::Path(path) => Some(path.to_path_buf()),
                    _ => None,
                },
            ));
        }
        files
    }

    /// Has the blocks that read one of `changed` read it again.
    pub fn refresh(&mut self, changed: &HashSet<PathBuf>) {
        for instance in self.snapshot.iter().flat_map(Snapshot::blocks) {
            if instance.files().iter().any(|file| changed.contains(file)) {
                // It may have been disconnected since.
                _ = self.scene.refresh(instance.id());
                self.touched.push(instance.id());
            }
        }
    }
}
