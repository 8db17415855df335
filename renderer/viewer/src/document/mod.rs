//! The scene that is being edited, with its history.

mod address;
mod addresses;
mod bearings;
mod carry;
mod change;
mod covered;
mod draft;
mod edit;
mod flat;
mod history;
mod hop;
mod mirror;
mod rewrite;
mod transaction;
mod value_hash;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use address::{
    Address, Key, dotted, gone, is_root, links, name_of, spot_of, stored, strays, title,
    visit_leaves,
};
pub use addresses::Addresses;
pub use change::Change;
use covered::Covered;
pub use draft::Draft;
use draft::Reviver;
pub use edit::{Action, Edit, Step};
use history::{Gesture, History};
pub use hop::{Hop, Part};
pub use mirror::Mirror;
pub use rewrite::Rewrite;
use scene_core::view::RenderView;
use scene_core::{BlockId, Error, Result, Scene, Snapshot, Value};
pub use transaction::Transaction;

use crate::host::Finish;

const MOST_FAULTS: usize = 100;

/// The error of a block that refuses its values.
pub struct Fault {
    pub block: BlockId,
    pub error: Error,
}

pub struct Document {
    scene: Scene,
    /// The scene file, or the model.
    file: PathBuf,
    history: History,
    gesture: Option<Gesture>,
    reviver: Reviver,
    /// The last snapshot in which no block in use had an error.
    snapshot: Option<Snapshot>,
    /// An edit that a block's `init` refuses is kept, since it may be the first of two that belong
    /// together, such as a new image and then its path.
    faults: Vec<Fault>,
    /// Whether a fault has kept the snapshot from following the scene.
    is_stuck: bool,
    /// What the host has yet to do, once the scene has no error.
    finish: Option<Finish>,
    /// Goes up whenever positional addresses may have changed their meaning. The page sends it back
    /// with each edit, so that a stale one is refused.
    layout: u64,
    covered: Covered,
    /// The parameters that the user has saved since the files were opened, and before that.
    saved: HashSet<Address>,
    saved_earlier: HashSet<Address>,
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
            is_stuck: false,
            gesture: None,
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

    /// The steps that have not been undone, first to last.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.history.done.iter().flat_map(|command| &command.steps)
    }

    /// The titles of the commands that Undo and Redo would act on.
    pub fn titles(&self) -> [Option<String>; 2] {
        [&self.history.done, &self.history.undone].map(|all| all.last().map(|it| it.title()))
    }

    /// What leads from the files as last saved to the scene as it is.
    pub fn unsaved(&self) -> &[Arc<Change>] {
        &self.history.unsaved
    }

    pub fn mark_saved(&mut self) {
        self.history.mark_saved();
        self.gesture = None;
        let edits = self.steps().map(|step| &step.edit).filter(|it| !it.action.is_of_block());
        self.saved = edits.map(Edit::whole).filter(|at| !at.is_stray()).collect();
    }

    /// The constant that was at `at` before a block was connected there.
    pub fn covered_at(&self, at: &Address) -> Option<&Draft> {
        self.covered.under(self.steps(), at)
    }

    /// The file that edits of this address are saved in.
    pub fn file_of(&self, address: &Address) -> &Path {
        address.root_id(&self.scene).map_or(&self.file, |root| self.file_of_root(root))
    }

    pub fn file_of_root(&self, root: BlockId) -> &Path {
        let is_source = |file: &&Path| self.scene.sources().iter().any(|source| source == file);
        let own = spot_of(&self.scene, root).map(|(file, _)| file).filter(is_source);
        own.filter(|_| root != self.scene.settings()).unwrap_or(&self.file)
    }

    /// Initialises what has changed. Gives the new snapshot, unless a block that is in use refuses.
    pub fn settle(&mut self) -> Option<&Snapshot> {
        let whole = self.scene.snapshot();
        let faults = self.scene.refusals().iter().flat_map(|(block, errors)| {
            errors.clone().into_each().map(|error| Fault { block: *block, error })
        });
        self.faults = faults.take(MOST_FAULTS).collect();
        let snapshot = whole.or_else(|_| self.scene.snapshot_of_used([]));
        self.is_stuck = snapshot.is_err();
        Some(self.snapshot.insert(snapshot.ok()?))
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
        self.gesture = None;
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
            }
        }
    }
}
