//! Keeps unsaved edits on disk as they are made, and offers back those of a viewer that has ended.

mod journal;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use journal::Journal;
use scene_core::{Error, ErrorKind, Result};
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::document::Change;
use crate::paths::folder_of;
use crate::random::random_name;
use crate::save::Text;

const MOST_QUOTES: usize = 20;

#[derive(Default)]
pub struct Autosave {
    folder: Option<PathBuf>,
    /// This viewer's journal, and the number of the load whose scene texts it holds.
    own: Option<(Journal, u64)>,
    /// Those that other viewers have left, the latest last. Each is offered in turn.
    left: Vec<Journal>,
    /// Those that the user has asked for, until the files have opened.
    accepted: Vec<Journal>,
    /// Those that have been replayed. They are removed once this viewer's journal has their
    /// changes.
    spent: Vec<Journal>,
    trouble: Option<Error>,
}

/// The user's own place for what a program must remember.
pub fn usual_folder() -> Option<PathBuf> {
    let named = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let state = named("XDG_STATE_HOME").or_else(|| named("LOCALAPPDATA").filter(|_| cfg!(windows)));
    let state = state.or_else(|| Some(env::home_dir()?.join(".local/state")))?;
    Some(state.join("raymason/unsaved"))
}

/// What the names of a file's journals start with, however it is reached and even if it has gone.
fn prefix_of(file: &Path) -> String {
    let path = folder_of(file).join(file.file_name().unwrap_or_default());
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    let real: PathBuf = path.ancestors().find_map(real).unwrap_or_default().components().collect();
    format!("{:016x}-", xxh3_64(real.as_os_str().as_encoded_bytes()))
}

impl Autosave {
    /// Looks in `folder` for what has been left of `file`.
    pub fn new(folder: Option<PathBuf>, file: &Path) -> Self {
        let prefix = prefix_of(file);
        let entries = folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let own = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        let mut left: Vec<_> = own.filter_map(|entry| Journal::adopt(entry.path())).collect();
        left.sort_by_cached_key(Journal::last_changed);
        Self { folder, left, ..Self::default() }
    }

    /// Why the unsaved edits are not on disk.
    pub fn trouble(&self) -> Option<&Error> {
        self.trouble.as_ref()
    }

    /// Keeps `changes`, which were made on the `texts` that `file` had at this `load`.
    pub fn keep(
        &mut self,
        file: &Path,
        changes: &[Arc<Change>],
        load: u64,
        texts: impl FnOnce() -> Vec<Text>,
    ) {
        let kept = match changes {
            [] => self.own.take().map_or(Ok(()), |(journal, _)| journal.remove()),
            _ => self.write(file, changes, load, texts),
        };
        self.trouble =
            kept.and_then(|()| self.spent.drain(..).try_for_each(|it| it.remove())).err();
    }

    fn write(
        &mut self,
        file: &Path,
        changes: &[Arc<Change>],
        load: u64,
        texts: impl FnOnce() -> Vec<Text>,
    ) -> Result<()> {
        // Somebody may have cleared the folder.
        self.own.take_if(|(journal, _)| !journal.folder().is_dir());
        let (journal, texts_load) = match &mut self.own {
            Some(own) => own,
            None => {
                let folder = self.folder.as_ref();
                let folder =
                    folder.ok_or_else(|| Error::new(ErrorKind::Io, "there is no home folder"))?;
                let name =
                    random_name().map_err(|cause| Error::io("cannot write in", folder, &cause))?;
                self.own.insert((Journal::create(folder.join(prefix_of(file) + &name))?, 0))
            }
        };
        if *texts_load != load {
            journal.set_texts(&texts())?;
            *texts_load = load;
        }
        journal.set_changes(changes)
    }

    /// What the page says of the edits that are next on offer.
    pub fn offer(&self) -> Option<Json> {
        let journal = self.left.last()?;
        let quotes = journal.changes.iter().take(MOST_QUOTES).map(|change| change.quote());
        let time =
            journal.last_changed().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
        Some(json!({
            "number": self.left.len(),
            "count": journal.changes.len(),
            "edits": quotes.collect::<Json>(),
            "time": time.map(|time| time.as_secs()),
        }))
    }

    /// A second click, or a second page, must not answer an offer that the user has not seen.
    fn offered(&self, number: usize) -> Result<&Journal> {
        let journal = self.left.last().filter(|_| number == self.left.len());
        journal.ok_or_else(|| Error::invalid("those edits are no longer on offer"))
    }

    pub fn accept(&mut self, number: usize, brings_files_back: bool) -> Result<()> {
        let journal = self.offered(number)?;
        if brings_files_back {
            journal.texts()?.iter().try_for_each(|text| text.bring_back().map(drop))?;
        }
        self.accepted.extend(self.left.pop());
        Ok(())
    }

    pub fn discard(&mut self, number: usize) -> Result<()> {
        self.offered(number)?.remove()?;
        self.left.pop();
        Ok(())
    }

    /// The changes that the user has asked for, which the caller now makes.
    pub fn take_accepted(&mut self) -> Vec<Arc<Change>> {
        let changes = self.accepted.iter().flat_map(|journal| journal.changes.clone()).collect();
        self.spent.append(&mut self.accepted);
        changes
    }

    /// Unlocks its journals without removing them, so that the next viewer offers them.
    pub fn close(&mut self) {
        *self = Self::default();
    }
}
