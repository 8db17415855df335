//! The scene file: TOML, with big arrays in a binary file beside it.

mod arrays;
mod assignment;
mod brackets;
mod documents;
mod load;
mod local;
mod migrate;
mod plain;
mod read;
mod save;
mod text;
mod write;

pub(crate) use plain::{edit_with_text, read_source, set_from_toml};
#[cfg(feature = "describe")]
pub(crate) use text::{constant_text, float_text, key_text, name_text};

/// The newest format, which is the one that is written.
pub(crate) const FORMAT: i64 = 1;

/// Starts the label of an unnamed block that cannot be written inline.
const LABEL_MARK: char = '@';

/// Parts a type's name from a version, where a file has blocks of several.
const VERSION_MARK: char = '@';
