//! Reading and replacing whole files, with errors that name them.

use std::io::{BufWriter, Write};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::place::Source;

impl Source {
    /// Reads a UTF-8 file of at most `most_bytes`.
    pub fn read(path: &Path, most_bytes: u64) -> Result<Self> {
        let unreadable = |cause| Error::io("cannot read", path, &cause);
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Error::new(ErrorKind::Io, format!("{} is not a file", path.display())));
        }
        if metadata.len() > most_bytes {
            let message = format!("{} is over the limit of {most_bytes} bytes", path.display());
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(Self::new(path, std::fs::read_to_string(path).map_err(unreadable)?))
    }
}

/// Writes the file at `path` whole or not at all: a failure leaves what was there.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let attempt = || -> std::io::Result<()> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        // Opened like any new file, since a temporary one would be readable by its owner alone.
        let mut file = tempfile::Builder::new()
            .make_in(target.parent().unwrap_or(&target), |path| std::fs::File::create_new(path))?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::new(file.as_file_mut());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        file.persist(target)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::io("cannot write", path, &cause))
}
