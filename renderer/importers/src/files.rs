//! Opens and reads files, within limits and with errors that name them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use scene_core::{Error, ErrorKind, Result, Source};

use crate::limits::{self, Limit};
use crate::report::in_file;
use crate::text;

/// Opens a regular file, since a pipe or a device might never end.
pub(crate) fn open(path: &Path, limit: Limit) -> Result<File> {
    let metadata = path.metadata().map_err(|cause| unreadable(path, &cause))?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, format!("{} is not a file", path.display())));
    }
    if metadata.len() > limit.most {
        return Err(in_file(path, limit.exceeded()));
    }
    File::open(path).map_err(|cause| unreadable(path, &cause))
}

pub(crate) fn unreadable(path: &Path, cause: &std::io::Error) -> Error {
    Error::io("cannot read", path, cause)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    read_all(path, open(path, limits::FILE_BYTES)?)
}

pub(crate) fn read_all(path: &Path, mut reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(|cause| unreadable(path, &cause))?;
    Ok(bytes)
}

/// The file's name without its extension.
pub(crate) fn stem_of(file: &Path) -> String {
    text::escaped(file.file_stem().unwrap_or_default().as_encoded_bytes())
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The true path of a file that is about to be read from within the `open` ones.
pub(crate) fn enter(path: &Path, open: &[PathBuf]) -> Result<PathBuf> {
    let identity = path.canonicalize().map_err(|cause| unreadable(path, &cause))?;
    let Some(first) = open.iter().position(|outer| *outer == identity) else { return Ok(identity) };
    let chain = open[first..].iter().chain([&identity]).map(|file| file.display().to_string());
    let message =
        format!("a file includes itself in a loop: {}", Vec::from_iter(chain).join(" -> "));
    Err(Error::new(ErrorKind::Cycle, message))
}

/// The content of `path`, which may have `declared` an encoding other than UTF-8.
pub(crate) fn source(
    path: &Path,
    bytes: &[u8],
    declared: Option<&'static Encoding>,
) -> Result<Source> {
    Ok(Source::new(path, text::escaped(&read_all(path, text::decoded(bytes, declared))?)))
}
