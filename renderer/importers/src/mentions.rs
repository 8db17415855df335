//! Guesses the files that a model names when it cannot be parsed, so that no output replaces them.

use std::collections::BTreeSet;
use std::path::Path;

use scene_core::__private::FileList;

use crate::{files, search};

/// No file system takes a longer path.
const LONGEST: usize = 4096;

/// The files that exist and whose names stand in the text: quoted, as a word, or ending a line.
pub(crate) fn in_file(path: &Path) -> Option<FileList> {
    let (bytes, _listings) = (files::read(path).ok()?, search::Listings::keep());
    let text = String::from_utf8_lossy(&bytes);
    let pieces = text.split(['"', '\'', '\n']).map(str::trim).filter(|it| it.len() < LONGEST);
    let names = pieces.flat_map(|piece| {
        let argument = piece.split_once(char::is_whitespace).map(|(_, rest)| rest.trim());
        piece.split_whitespace().chain([piece]).chain(argument)
    });
    let has_extension = |name: &&str| {
        name.rsplit_once('.').is_some_and(|(_, extension)| {
            extension.starts_with(char::is_alphabetic)
                && extension.chars().all(|it| it.is_ascii_alphanumeric())
        })
    };
    let names: BTreeSet<_> = names.filter(has_extension).collect();
    let found = names.into_iter().flat_map(|name| search::find(files::folder_of(path), name));
    Some(FileList::new([], &Vec::from_iter(found)))
}
