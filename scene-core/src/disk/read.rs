//! Reading a whole text file, with errors that name it.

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
