//! Files that are replaced whole or not at all.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use scene_core::{Error, Result};
use tempfile::NamedTempFile;

const DRAFT_SUFFIX: &str = ".draft";

/// Replaces the file at `path` with what `fill` writes. On failure the old file stays.
pub fn write(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let replace = || {
        let target = Target::of(path)?;
        let draft = target.draft()?;
        let mut writer = BufWriter::with_capacity(1 << 18, draft.as_file());
        fill(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        draft.persist(&target.path)?;
        Ok(())
    };
    replace().map_err(|cause| Error::io("cannot write", path, &cause))
}

/// Fails now if [`write()`] could not start.
pub fn check_writable(path: &Path) -> Result<()> {
    let draft = Target::of(path).and_then(|target| target.draft());
    draft.map(drop).map_err(|cause| Error::io("cannot write", path, &cause))
}

/// Clears away the drafts of `path` that a killed process left. This reads its whole folder.
pub fn remove_abandoned_drafts(path: &Path) {
    Target::of(path).iter().for_each(Target::remove_abandoned_drafts);
}

/// Refuses `outputs` that would replace one of the `inputs`.
pub fn check_spares<'a>(
    outputs: impl IntoIterator<Item = PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let existing: HashSet<_> = outputs.into_iter().flat_map(fs::canonicalize).collect();
    match inputs
        .into_iter()
        .find(|input| input.canonicalize().is_ok_and(|real| existing.contains(&real)))
    {
        Some(input) => {
            Err(Error::invalid(format!("cannot write {}: it is an input", input.display())))
        }
        None => Ok(()),
    }
}

/// The file that a path stands for, behind any symbolic link.
struct Target {
    path: PathBuf,
    permissions: Option<fs::Permissions>,
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        match path.metadata() {
            Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Ok(old) => {
                Ok(Self { path: path.canonicalize()?, permissions: Some(old.permissions()) })
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Ok(Self { path: std::path::absolute(path)?, permissions: None })
            }
            Err(cause) => Err(cause),
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Of a fixed length, so that a draft's name fits wherever the file's does.
    fn draft_prefix(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().as_encoded_bytes();
        format!(".raymason-{:016x}-", xxhash_rust::xxh3::xxh3_64(name))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        if !self.folder().is_dir() {
            return Err(io::Error::other("its folder does not exist"));
        }
        let draft = tempfile::Builder::new()
            .prefix(&self.draft_prefix())
            .suffix(DRAFT_SUFFIX)
            .make_in(self.folder(), |path| File::create_new(path))?;
        // The lock marks the draft as in use. Where there are no locks, no draft is cleared away.
        _ = draft.as_file().try_lock();
        if let Some(permissions) = &self.permissions {
            // Some shared file systems have no permissions to keep.
            _ = draft.as_file().set_permissions(permissions.clone());
        }
        Ok(draft)
    }

    fn remove_abandoned_drafts(&self) {
        let prefix = self.draft_prefix();
        let is_draft = |name: OsString| {
            name.to_str()
                .is_some_and(|name| name.starts_with(&prefix) && name.ends_with(DRAFT_SUFFIX))
        };
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            if is_draft(entry.file_name())
                && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
            {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.png");
        write(&path, |file| file.write_all(b"old")).unwrap();
        let failure = write(&path, |file| {
            file.write_all(&[7; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.unwrap_err().message().contains("picture.png"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_abandoned_drafts_are_cleared_away() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.png");
        let target = Target::of(&path).unwrap();
        let in_use = target.draft().unwrap();
        let (_, abandoned) = target.draft().unwrap().keep().unwrap();
        remove_abandoned_drafts(&path);
        assert!(in_use.path().exists());
        assert!(!abandoned.exists());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        write(&link, |file| file.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
