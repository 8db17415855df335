//! The one way to write a file.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use crate::error::{Error, Result};

const MOST_LINKS: usize = 40;

/// A file that is replaced whole or not at all, through any symbolic link, and only if the user may
/// write it. It keeps its permissions, and its owner and group where the system allows.
#[derive(Clone, Copy, Debug)]
pub struct Destination<'a> {
    path: &'a Path,
    principal: Option<&'a Path>,
}

impl<'a> Destination<'a> {
    /// The file at `path`, which need not be there yet.
    pub fn new(path: &'a Path) -> Self {
        Self { path, principal: None }
    }

    /// It holds the same data as `principal`, so it gets that file's permissions.
    pub fn companion_of(self, principal: &'a Path) -> Self {
        Self { principal: Some(principal), ..self }
    }

    /// The path that it was given.
    pub fn path(self) -> &'a Path {
        self.path
    }

    /// Fails now if [`write`](Self::write) could not start.
    pub fn check(self) -> Result<()> {
        self.draft().map(drop).map_err(|cause| Error::io("cannot write", self.path, &cause))
    }

    /// Replaces the file with what `fill` writes. After a failure all is as it was.
    pub fn write(self, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
        let replace = || {
            let draft = self.draft()?;
            let mut out = BufWriter::with_capacity(1 << 18, draft.file());
            fill(&mut out)?;
            out.into_inner()?.sync_all()?;
            draft.publish()
        };
        replace().map_err(|cause| Error::io("cannot write", self.path, &cause))
    }

    /// Replaces the file with `bytes`.
    pub fn write_all(self, bytes: &[u8]) -> Result<()> {
        self.write(|out| io::Write::write_all(out, bytes))
    }

    /// Removes the file that [`write`](Self::write) would replace.
    pub fn remove(self) -> Result<()> {
        let remove = || std::fs::remove_file(behind_links(self.path)?);
        remove().map_err(|cause| Error::io("cannot remove", self.path, &cause))
    }

    fn draft(self) -> io::Result<Draft> {
        let target = behind_links(self.path)?;
        let old = replaceable(&target)?;
        let principal = self.principal.and_then(|path| path.metadata().ok());
        Draft::new(target, principal.or(old).as_ref())
    }
}

/// Where the links at `path` end, even if nothing is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path = path.parent().unwrap_or(&path).join(next);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// What is at `path` now, unless it must not be replaced.
fn replaceable(path: &Path) -> io::Result<Option<Metadata>> {
    match path.metadata() {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
        // Root could write it all the same, but read-only says that it is to be kept.
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        // A rename needs only write access to the folder, so test access to the file by opening it.
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// The first of `a.png`, `a-2.png`, `a-3.png` and so on at which there is nothing, or something that
/// `is_spare` says may be replaced.
pub fn vacant_path(first: &Path, is_spare: impl Fn(&Path) -> bool) -> PathBuf {
    let mut path = first.to_owned();
    for number in 2u64.. {
        if path.symlink_metadata().is_err() || is_spare(&path) {
            break;
        }
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path =
            first.with_file_name(name).with_added_extension(first.extension().unwrap_or_default());
    }
    path
}
