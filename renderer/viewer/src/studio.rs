//! What the server's threads share: the document, its files and its picture.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use scene_core::{Error, Result, Warning};
use serde_json::{Value as Json, json};

use crate::document::{Document, Step};
use crate::host::{Display, Opened};
use crate::paint::Easel;
use crate::save::Files;
use crate::signal::{Signal, lock};

const MOST_MESSAGES: usize = 100;

pub struct Session {
    pub document: Document,
    pub files: Files,
    /// Beside the scene files: those whose change opens the scene again.
    pub other_files: Vec<PathBuf>,
    /// Why the files on disk cannot be opened.
    pub failure: Option<Error>,
    warnings: Vec<Warning>,
    /// Unsaved edits that the last reload could not keep.
    pub dropped: Vec<Warning>,
    loads: u64,
}

impl Session {
    pub fn new(Opened { scene, warnings, files }: Opened, file: &Path) -> Result<Self> {
        let other_files = [scene.sources(), &files].concat();
        let document = Document::new(scene, file.to_owned());
        let files = Files::of(&document)?;
        Ok(Self {
            document,
            files,
            other_files,
            failure: None,
            warnings,
            dropped: Vec::new(),
            loads: 1,
        })
    }

    /// Takes the place of `self`, and keeps its unsaved edits.
    pub fn replace(&mut self, mut new: Self) {
        new.dropped = std::mem::take(&mut self.dropped);
        new.dropped.extend(new.document.take_over(&self.document));
        new.loads += self.loads;
        *self = new;
    }

    /// Whether the scene is a model that has been saved as a scene file, which now stands for it.
    pub fn exported(&self, model: &Path) -> Option<&Path> {
        self.files.main().filter(|&main| main != model)
    }
}

pub struct Studio {
    session: Mutex<Session>,
    pub changes: Signal<()>,
    pub easel: Easel,
    pub display: Display,
}

impl Studio {
    pub fn new(session: Session, display: Display) -> Arc<Self> {
        Arc::new(Self {
            session: Mutex::new(session),
            changes: Signal::default(),
            easel: Easel::default(),
            display,
        })
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        lock(&self.session)
    }

    /// Starts the picture of the session's scene, unless a block refuses, and tells the page.
    pub fn restart(&self, session: &mut Session) {
        if let Some(snapshot) = session.document.settle() {
            self.easel.reorder(|order| order.snapshot = Some(snapshot.clone()));
        }
        self.announce();
    }

    /// Records why the files cannot be opened, and tells the page if that is news.
    pub fn fail(&self, session: &mut Session, failure: Error) {
        let text = failure.to_string();
        if session.failure.replace(failure).is_none_or(|old| old.to_string() != text) {
            self.announce();
        }
    }

    pub fn announce(&self) {
        self.changes.update(|()| ());
    }

    /// What the page shows around the blocks and the picture.
    pub fn state(&self) -> Json {
        let session = self.session();
        let (document, order) = (&session.document, self.easel.order());
        let errors = session.failure.iter().flat_map(|failure| failure.clone().into_each());
        let errors = errors.chain(document.refusals().iter().cloned());
        let of_blocks = document.snapshot().map(|snapshot| snapshot.warnings()).unwrap_or_default();
        let warnings = session.warnings.iter().chain(&of_blocks);
        let label = |step: &Arc<Step>| step.edit.at.to_string();
        let file = session.files.main().unwrap_or(document.file());
        json!({
            "version": self.changes.version(),
            "order": self.easel.order_number(),
            "loads": session.loads,
            "file": file.file_name().map(|name| name.to_string_lossy()),
            "isImported": session.files.main().is_none(),
            "isSaved": document.is_saved(),
            "undo": document.steps().last().map(label),
            "redo": document.next_redo().map(label),
            "errors": errors.take(MOST_MESSAGES).map(|error| error.to_string()).collect::<Json>(),
            "warnings": warnings.take(MOST_MESSAGES).map(Warning::to_string).collect::<Json>(),
            "dropped": session.dropped.iter().map(Warning::to_string).collect::<Json>(),
            "isAnimated": document.snapshot().is_some_and(|snapshot| snapshot.is_animated()),
            "frame": order.frame_number(),
            "isOrbiting": order.orbit.is_some(),
        })
    }
}
