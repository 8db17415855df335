//! The unsaved edits of one viewer on disk: a private folder, with a file for each.
//!
//! The folder is locked for as long as a viewer has it, and the system lets go however that ends.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use scene_core::__private::Destination;
use scene_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::document::Change;
use crate::save::{Text, set_mode};

const TEXTS: &str = "files.json";

pub struct Journal {
    folder: PathBuf,
    /// `None` where a folder cannot be locked.
    lock: Option<File>,
    /// What the numbered files hold.
    pub changes: Vec<Arc<Change>>,
}

fn name_of(index: usize) -> String {
    format!("{index}.json")
}

impl Journal {
    pub fn create(folder: PathBuf) -> Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(&folder);
        made.map_err(|cause| Error::io("cannot make", &folder, &cause))?;
        let lock = File::open(&folder).ok().filter(|lock| lock.lock().is_ok());
        Ok(Self { folder, lock, changes: Vec::new() })
    }

    /// The journal in `folder`, unless a running viewer has it or it holds nothing.
    pub fn adopt(folder: PathBuf) -> Option<Self> {
        let lock = File::open(&folder).ok();
        if lock.as_ref().is_some_and(|it| matches!(it.try_lock(), Err(TryLockError::WouldBlock))) {
            return None;
        }
        let mut journal = Self { folder, lock, changes: Vec::new() };
        let changes = (0..).map_while(|index| journal.read(&name_of(index)).ok());
        journal.changes = changes.map(Arc::new).collect();
        (!journal.changes.is_empty()).then_some(journal)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn last_changed(&self) -> Option<SystemTime> {
        self.folder.metadata().ok()?.modified().ok()
    }

    /// The scene files that the changes were made on.
    pub fn texts(&self) -> Result<Vec<Text>> {
        let path = self.folder.join(TEXTS);
        self.read(TEXTS).map_err(|cause| Error::io("cannot read", &path, &cause))
    }

    pub fn set_texts(&self, texts: &[Text]) -> Result<()> {
        self.write(TEXTS, texts)
    }

    /// Writes only what differs, which is always the end of the list.
    pub fn set_changes(&mut self, changes: &[Arc<Change>]) -> Result<()> {
        let is_kept = |&index: &usize| Arc::ptr_eq(&self.changes[index], &changes[index]);
        let last_kept = (0..self.changes.len().min(changes.len())).rfind(is_kept);
        for (index, change) in changes.iter().enumerate().skip(last_kept.map_or(0, |it| it + 1)) {
            self.write(&name_of(index), &**change)?;
            self.changes.splice(index..self.changes.len().min(index + 1), [Arc::clone(change)]);
        }
        while self.changes.len() > changes.len() {
            Destination::new(&self.folder.join(name_of(self.changes.len() - 1))).remove()?;
            self.changes.pop();
        }
        Ok(())
    }

    pub fn remove(&self) -> Result<()> {
        match fs::remove_dir_all(&self.folder) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::io("cannot remove", &self.folder, &cause))
            }
            _ => Ok(()),
        }
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> io::Result<T> {
        Ok(serde_json::from_reader(BufReader::new(File::open(self.folder.join(name))?))?)
    }

    fn write(&self, name: &str, content: &(impl Serialize + ?Sized)) -> Result<()> {
        Destination::new(&self.folder.join(name)).write(|out| {
            set_mode(out.get_ref(), 0o600);
            Ok(serde_json::to_writer(out, content)?)
        })
    }
}

impl Drop for Journal {
    /// A child process inherits the lock between fork and exec, so closing the file might not
    /// release it.
    fn drop(&mut self) {
        self.lock.iter().for_each(|lock| _ = lock.unlock());
    }
}
