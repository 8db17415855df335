//! A scene file's text as it was on disk, from which the file can be brought back.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use scene_core::__private::Destination;
use scene_core::{Error, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Text {
    path: OsString,
    pub content: String,
    /// Its permissions, on Unix.
    mode: Option<u32>,
}

impl Text {
    /// For a file that has been read or written just now.
    pub fn new(path: &Path, content: String) -> Self {
        Self { path: path.into(), content, mode: mode_of(path) }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let content = fs::read_to_string(path);
        Ok(Self::new(path, content.map_err(|cause| Error::io("cannot read", path, &cause))?))
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    /// The same, for a program in any folder.
    pub fn absolute(&self) -> Self {
        let path = std::path::absolute(self.path()).map_or_else(|_| self.path.clone(), Into::into);
        Self { path, ..self.clone() }
    }

    pub fn is_on_disk(&self) -> bool {
        fs::read(self.path()).is_ok_and(|bytes| bytes == self.content.as_bytes())
    }

    pub fn is_missing(&self) -> bool {
        self.path().metadata().is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound)
    }

    /// Writes the file again if it has gone, and says whether it had.
    pub fn bring_back(&self) -> Result<bool> {
        if !self.is_missing() {
            return Ok(false);
        }
        let folder = self.path().parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).map_err(|cause| Error::io("cannot make", folder, &cause))?;
        Destination::new(self.path()).write(|out| {
            // Before there is anything to read in it. Some file systems have no permissions.
            self.mode.into_iter().for_each(|mode| set_mode(out.get_ref(), mode));
            io::Write::write_all(out, self.content.as_bytes())
        })?;
        Ok(true)
    }
}

#[cfg(unix)]
fn mode_of(path: &Path) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(&path.metadata().ok()?))
}

/// Its owner may write it, since it is brought back to be saved.
#[cfg(unix)]
pub fn set_mode(file: &fs::File, mode: u32) {
    _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode & 0o777 | 0o200));
}

#[cfg(not(unix))]
fn mode_of(_: &Path) -> Option<u32> {
    None
}

#[cfg(not(unix))]
pub fn set_mode(_: &fs::File, _: u32) {}
