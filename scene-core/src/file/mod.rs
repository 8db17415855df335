//! The scene file: TOML, with big arrays in a binary file beside it.

mod arrays;
mod assignment;
mod documents;
mod load;
mod read;
mod save;
mod text;
mod write;

#[cfg(feature = "describe")]
pub(crate) use text::{constant_text, float_text, key_text};

/// The newest format, which is the one that is written.
pub(crate) const FORMAT: i64 = 1;

/// Starts the label of an unnamed block that cannot be written inline.
const LABEL_MARK: char = '@';
