//! What an importer has to tell besides the scene.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use scene_core::{Error, ErrorKind, Place, Warning};

/// A damaged file can have a fault on every line.
pub(crate) const MOST_WARNINGS: usize = 100;

/// The warnings that a file gave, and the files that were read for it.
#[derive(Default)]
pub(crate) struct Report {
    pub warnings: Vec<Warning>,
    pub files: Vec<PathBuf>,
    /// The files that it names, whether or not they are used. No output may replace one.
    pub named: Vec<PathBuf>,
    said: HashSet<String>,
}

impl Report {
    /// Gives `message` once, at the place where it first applied.
    pub fn warn(&mut self, message: impl Into<String>, place: impl FnOnce() -> Option<Place>) {
        let message = message.into();
        if self.said.len() <= MOST_WARNINGS && self.said.insert(message.clone()) {
            self.warnings.push(match self.said.len() {
                ..=MOST_WARNINGS => Warning::new(message).with_place(place()),
                _ => Warning::new("further warnings about this file are left out"),
            });
        }
    }

    /// The render goes on without the texture, and the user is told.
    pub fn missing_texture(&mut self, error: &Error) {
        self.warn(format!("{}; the texture is left out", error.message()), || {
            error.place().cloned()
        });
    }

    pub fn absorb(&mut self, other: Self) {
        for warning in other.warnings {
            self.warn(warning.message(), || warning.place().cloned());
        }
        self.files.extend(other.files);
        self.named.extend(other.named);
    }
}

pub(crate) fn malformed(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Syntax, message)
}

pub(crate) fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

/// Puts `subject` before the message, unless the error has a place already.
pub(crate) fn about(subject: impl Display, error: Error) -> Error {
    if error.place().is_some() {
        return error;
    }
    let mut told = Error::new(error.kind(), format!("{subject}: {}", error.message()));
    if let Some(block) = error.block() {
        told = told.with_block(block);
    }
    if let Some(param) = error.param() {
        told = told.with_param(param);
    }
    match error.help() {
        Some(help) => told.with_help(help),
        None => told,
    }
}

/// Makes sure that `error` names a file.
pub(crate) fn in_file(path: &Path, error: Error) -> Error {
    let name = path.display().to_string();
    if error.message().contains(&name) { error } else { about(name, error) }
}

/// Text from a file, cut short and made printable, in backquotes.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const MOST_BYTES: usize = 200;
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(MOST_BYTES)]);
    let shown = shown.replace(char::is_control, "\u{fffd}");
    format!("`{shown}{}`", if text.len() > MOST_BYTES { "..." } else { "" })
}

/// The error for a name that is none of `choices`.
pub(crate) fn no_such(what: &str, name: &str, choices: impl IntoIterator<Item = String>) -> Error {
    let error = Error::new(ErrorKind::UnknownName, format!("there is no {what} {}", quoted(name)));
    let choices: Vec<_> = choices.into_iter().take(40).map(quoted).collect();
    if choices.is_empty() {
        error.with_help(format!("the file has no {what} at all"))
    } else {
        error.with_help(format!("choose from {}", choices.join(", ")))
    }
}
