//! The scene on show, with its files and what is kept of its unsaved edits.

use std::path::{Path, PathBuf};

use scene_core::{Error, Registry, Result, Scene, Snapshot, Warning};

use crate::autosave::Autosave;
use crate::document::{Address, Addresses, Document, name_of};
use crate::host::Opened;
use crate::save::Files;

pub struct Session {
    /// Until the files have opened once, the document is empty and stands for nothing.
    pub is_open: bool,
    pub document: Document,
    pub files: Files,
    pub autosave: Autosave,
    /// Why the files on disk cannot be opened.
    pub failure: Option<Error>,
    pub warnings: Vec<Warning>,
    /// Unsaved edits that could not be made again.
    pub dropped: Vec<Warning>,
    pub loads: u64,
    /// The stops that the host has chosen.
    pub exposure: f32,
}

impl Session {
    pub fn new(registry: &Registry, file: &Path, autosave: Autosave) -> Self {
        Self {
            is_open: false,
            document: Document::new(Scene::new(registry.clone()), file.to_owned(), None),
            files: Files::awaiting(file),
            autosave,
            failure: None,
            warnings: Vec::new(),
            dropped: Vec::new(),
            loads: 0,
            exposure: 0.0,
        }
    }

    /// Shows what was opened from `file`, with the unsaved edits made again.
    pub fn load(&mut self, opened: Opened, file: &Path) -> Result<()> {
        let Opened { scene, warnings, files, finish, import, exposure } = opened;
        let registry = scene.registry().clone();
        let mut document = Document::new(scene, file.to_owned(), finish);
        let files = self.files.succeeded_by(&document, files, import)?;
        let dropped = document.take_over(&self.document, || files.plain(registry).ok());
        // They may be of blocks that the host adds once the errors are mended, so the old scene stays.
        if !dropped.is_empty() && document.is_unfinished() {
            document.check()?;
        }
        self.dropped.extend(dropped);
        (self.document, self.files, self.warnings) = (document, files, warnings);
        (self.is_open, self.failure, self.exposure) = (true, None, exposure);
        self.loads += 1;
        self.take_accepted();
        Ok(())
    }

    /// The file that Save writes, or the model that has none yet.
    pub fn file(&self) -> &Path {
        self.files.main().unwrap_or(self.document.file())
    }

    pub fn check_open(&self) -> Result<()> {
        if self.is_open {
            return Ok(());
        }
        let message = format!("{} has errors, and is not open", self.file().display());
        Err(Error::invalid(message).with_help("mend them in the file, and it loads by itself"))
    }

    /// Initialises what has changed, and gives the snapshot to render if there is a new one.
    pub fn settle(&mut self) -> Option<&Snapshot> {
        self.check_open().ok()?;
        let failures = self.document.finish().err().into_iter().flat_map(Error::into_each);
        self.warnings.extend(failures.map(Warning::from));
        self.document.settle()
    }

    /// Each error of a block, with where that is.
    pub fn faults(&self) -> Vec<(String, Option<Address>)> {
        let scene = self.document.scene();
        let mut addresses = Addresses::new(scene);
        let faults = self.document.faults().iter().map(|fault| {
            let (address, is_named) =
                (addresses.of(fault.block), name_of(scene, fault.block).is_some());
            match address.as_ref().filter(|at| !is_named && !at.is_stray()) {
                Some(at) => (format!("{at}: {}", fault.error), address),
                None => (fault.error.to_string(), address),
            }
        });
        faults.collect()
    }

    /// Writes the files that the edits concern, and gives their paths.
    pub fn save(&mut self) -> Result<Vec<PathBuf>> {
        self.check_open()?;
        if let Err(error) = self.document.check() {
            let first = self.faults().into_iter().next();
            let reason = first.map_or_else(|| error.to_string(), |(text, _)| text);
            return Err(Error::invalid(format!("not saved, as the scene has an error: {reason}")));
        }
        let written = self.files.save(&self.document)?;
        self.document.mark_saved();
        self.keep();
        Ok(written)
    }

    /// Puts the unsaved edits where they outlast this program.
    pub fn keep(&mut self) {
        let file = self.files.main().unwrap_or(self.document.file());
        self.autosave.keep(file, self.document.unsaved(), self.loads, || self.files.texts());
    }

    /// Takes up the edits on offer, now or once the files open. Files that are gone are written first.
    pub fn restore(&mut self, offer: usize) -> Result<()> {
        self.autosave.accept(offer, !self.is_open)?;
        self.take_accepted();
        Ok(())
    }

    fn take_accepted(&mut self) {
        if self.is_open {
            self.dropped.extend(self.document.make_again(&self.autosave.take_accepted()));
        }
    }
}
