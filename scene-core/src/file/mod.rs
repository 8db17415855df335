//! The scene file: TOML, with big arrays in a binary file beside it.

mod arrays;
mod assignment;
mod brackets;
mod context;
mod documents;
mod fingerprint;
mod load;
mod migrate;
mod plain;
mod read;
mod save;
mod scope;
mod text;
mod write;

pub(crate) use plain::{edit_with_text, set_from_toml};
#[cfg(feature = "describe")]
pub(crate) use text::{constant_text, float_text, key_text, name_text};

/// The newest format, which is the one that is written.
pub(crate) const FORMAT: i64 = 1;

/// Starts the label of an unnamed block that cannot be written inline.
const LABEL_MARK: char = '@';

/// Separates a type's name from a version, where a file has blocks of several versions.
const VERSION_MARK: char = '@';
