//! A temporary file beside its target, which it replaces by an atomic rename.
//!
//! A draft's name follows from its target's, so one that a killed process left is found again
//! without reading the folder. A lock tells those from the drafts that are still being written.

use std::fs::{self, File, Metadata, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

const MOST_WRITERS: u32 = 1000;

pub struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// Starts a draft of `target`, with the access rights of `model` or else those of any new file.
    pub fn new(target: PathBuf, model: Option<&Metadata>) -> io::Result<Self> {
        if !target.parent().is_some_and(Path::is_dir) {
            return Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"));
        }
        // Of a fixed length, so that a draft's name fits wherever the file's does.
        let hash = xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
        for number in 0..MOST_WRITERS {
            let path = target.with_file_name(format!(".raymason-{hash:016x}-{number}.draft"));
            remove_if_abandoned(&path);
            let file = match create(&path, model.is_some()) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => continue,
                other => other?,
            };
            // Another writer may have taken it for abandoned before it was locked.
            if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && is_at(&file, &path) {
                model.into_iter().for_each(|model| copy_rights(model, &file));
                return Ok(Self { file, path, target });
            }
        }
        Err(io::Error::other("too many drafts of it are in the way"))
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts it in its target's place.
    pub fn publish(self) -> io::Result<()> {
        // On some network file systems a lock is local to one machine, so a writer on another may
        // have removed this draft.
        if !is_at(&self.file, &self.path) {
            return Err(io::Error::other("another program is writing it too"));
        }
        fs::rename(&self.path, &self.target)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Where there are no locks, no draft is removed.
fn remove_if_abandoned(path: &Path) {
    if path.symlink_metadata().is_ok_and(|found| found.is_file())
        && let Ok(draft) = File::options().write(true).open(path)
        && draft.try_lock().is_ok()
        && is_at(&draft, path)
    {
        _ = fs::remove_file(path);
    }
}

#[cfg(unix)]
use unix::{copy_rights, create, is_at};
#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    use super::*;

    /// A private draft cannot be opened by others before it has its rights.
    pub fn create(path: &Path, is_private: bool) -> io::Result<File> {
        let mode = if is_private { 0o600 } else { 0o666 };
        File::options().read(true).write(true).create_new(true).mode(mode).open(path)
    }

    pub fn is_at(file: &File, path: &Path) -> bool {
        let inode = |metadata: Metadata| (metadata.dev(), metadata.ino());
        path.symlink_metadata()
            .is_ok_and(|there| file.metadata().ok().map(inode) == Some(inode(there)))
    }

    /// Failures are ignored, since some network file systems have no owners or modes.
    pub fn copy_rights(model: &Metadata, file: &File) {
        let has_group = fchown(file, Some(model.uid()), Some(model.gid()))
            .or_else(|_| fchown(file, None, Some(model.gid())))
            .is_ok();
        // If the group could not be kept, the new group gets only the rights of "others".
        let mode = model.mode() & 0o777 | 0o200;
        let mode = if has_group { mode } else { mode & !0o070 | (mode & 0o007) << 3 };
        _ = file.set_permissions(fs::Permissions::from_mode(mode));
    }
}

#[cfg(not(unix))]
use other::{copy_rights, create, is_at};
#[cfg(not(unix))]
mod other {
    use super::*;

    pub fn create(path: &Path, _: bool) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn is_at(_: &File, path: &Path) -> bool {
        path.exists()
    }

    /// A new file inherits its folder's rights.
    pub fn copy_rights(_: &Metadata, _: &File) {}
}
