//! Finds the file that a model names, though the name may have been written on another system.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use scene_core::__private::udim;
use scene_core::{Error, ErrorKind, Result};
use unicode_normalization::UnicodeNormalization;

use crate::files::unreadable;
use crate::report::{quoted, unsupported};
use crate::text;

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

/// Walks down `parts` by their [`folded`] form.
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

/// A name in lower case and NFC, so that names which macOS takes for the same are equal.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// A folder's names, by their [`folded`] form.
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
                    .entry(folded(&text::escaped(name.as_encoded_bytes())))
                    .or_default()
                    .push(name);
            }
            listing
        };
        LISTINGS.with_borrow_mut(|listings| {
            let listing = listings.entry(folder.to_owned()).or_insert_with(list);
            listing.get(&folded(name)).cloned().unwrap_or_default()
        })
    }
}

impl Drop for Listings {
    fn drop(&mut self) {
        LISTINGS.take();
    }
}
