//! Reading a whole text file, with errors that name it.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::place::Source;

const MOST_FILE_BYTES: u64 = 1 << 30;

/// Reads a scene file or another TOML file.
pub(crate) fn read_source(path: &Path) -> Result<Source> {
    Source::read(path, MOST_FILE_BYTES)
}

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
        let text =
            String::from_utf8(std::fs::read(path).map_err(unreadable)?).map_err(|cause| {
                let at = cause.utf8_error().valid_up_to();
                let shown = Self::new(path, String::from_utf8_lossy(cause.as_bytes()));
                Error::new(ErrorKind::Syntax, "this is not UTF-8 text")
                    .with_place(shown.place(at..at + 3))
                    .with_help("save the file as UTF-8, not in a code page or as UTF-16")
            })?;
        Ok(Self::new(path, text))
    }
}
