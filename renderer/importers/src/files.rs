//! Finding and reading the files that another file names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use scene_core::__private::udim;
use scene_core::{Error, ErrorKind, Result, Source};
use unicode_normalization::UnicodeNormalization;

use crate::limits::{self, Limit};
use crate::report::{in_file, quoted, unsupported};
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

/// The absolute path of the file that `written` means in `folder`.
///
/// Either slash separates folders, and neither letter case nor the form of an accent need match. An
/// absolute path that leads nowhere was written on another machine, so its endings are tried in
/// `folder`, longest first. A name with `<UDIM>` gives a path with that.
pub(crate) fn find(folder: &Path, written: &str) -> Result<PathBuf> {
    if written.split_once("://").is_some_and(|(scheme, _)| scheme.len() > 1) {
        let message = format!("{} is an address, and only local files are read", quoted(written));
        return Err(unsupported(message).with_help("save it beside the model, and name it there"));
    }
    if let Some((before, after)) = udim::split(written) {
        return find_tiles(folder, before, after)?.ok_or_else(|| {
            let (written, folder) = (quoted(written), folder.display());
            Error::new(ErrorKind::Io, format!("cannot find any tile of {written} in {folder}"))
                .with_io_kind(std::io::ErrorKind::NotFound)
        });
    }
    let folder = std::path::absolute(folder.join(".")).map_err(|e| unreadable(folder, &e))?;
    let name = written.replace('\\', "/");
    // Windows would look for `//host/share` on the network.
    if !name.starts_with("//") && folder.join(&name).is_file() {
        return Ok(folder.join(&name));
    }
    let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_absolute = name.starts_with('/') || name.as_bytes().get(1) == Some(&b':');
    for start in 0..if is_absolute { parts.len() } else { 1 } {
        if let Some(found) = follow(&folder, &parts[start..])? {
            return Ok(found);
        }
    }
    let message = format!("cannot find {} in {}", quoted(written), folder.display());
    Err(Error::new(ErrorKind::Io, message).with_io_kind(std::io::ErrorKind::NotFound))
}

/// The path, with `<UDIM>` in it, of the set that has a tile in its first hundred rows.
fn find_tiles(folder: &Path, before: &str, after: &str) -> Result<Option<PathBuf>> {
    if after.contains(['/', '\\']) || udim::split(after).is_some() {
        return Err(unsupported("`<UDIM>` may stand only once, and in the file's own name"));
    }
    let before_in_name = before.rsplit(['/', '\\']).next().unwrap_or_default();
    Ok((udim::FIRST..udim::FIRST + 1000).find_map(|number| {
        let path = find(folder, &format!("{before}{number}{after}")).ok()?;
        // The name on disk may be spelt otherwise, but it has the same digits.
        let earlier = before_in_name.matches(|it: char| it.is_ascii_digit()).count();
        let name = path.file_name()?.to_str()?;
        let (start, _) = name.match_indices(|it: char| it.is_ascii_digit()).nth(earlier)?;
        Some(path.with_file_name(format!("{}<UDIM>{}", &name[..start], name.get(start + 4..)?)))
    }))
}

/// Walks down `parts` by their [`spelling`].
fn follow(folder: &Path, parts: &[&str]) -> Result<Option<PathBuf>> {
    let mut path = folder.to_owned();
    for part in parts {
        if path.join(part).exists() {
            path.push(part);
            continue;
        }
        let alike = Listings::names_like(&path, part);
        let has_same_case =
            |name: &&OsString| text::escaped(name.as_encoded_bytes()).nfc().eq(part.nfc());
        if let Some(name) = alike.iter().find(has_same_case) {
            path.push(name);
            continue;
        }
        let mut alike = alike.into_iter();
        let Some(name) = alike.next() else { return Ok(None) };
        if alike.next().is_some() {
            let (part, folder) = (quoted(part), path.display());
            let message = format!("{part} fits several names in {folder} that differ only in case");
            return Err(Error::new(ErrorKind::Io, message));
        }
        path.push(name);
    }
    Ok(path.is_file().then_some(path))
}

/// What all names that macOS takes for the same have in common.
fn spelling(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// A folder's names, by their [`spelling`].
type Listing = HashMap<String, Vec<OsString>>;

thread_local! {
    static LISTINGS: RefCell<HashMap<PathBuf, Listing>> = RefCell::default();
}

/// While a file is opened each folder is listed once, however many names are looked for in it.
pub(crate) struct Listings(());

impl Listings {
    pub fn keep() -> Self {
        LISTINGS.take();
        Self(())
    }

    fn names_like(folder: &Path, name: &str) -> Vec<OsString> {
        let list = || {
            let mut listing = Listing::new();
            for name in folder.read_dir().into_iter().flatten().flatten().map(|it| it.file_name()) {
                listing
                    .entry(spelling(&text::escaped(name.as_encoded_bytes())))
                    .or_default()
                    .push(name);
            }
            listing
        };
        LISTINGS.with_borrow_mut(|listings| {
            let listing = listings.entry(folder.to_owned()).or_insert_with(list);
            listing.get(&spelling(name)).cloned().unwrap_or_default()
        })
    }
}

impl Drop for Listings {
    fn drop(&mut self) {
        LISTINGS.take();
    }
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
