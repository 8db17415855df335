//! Reads single TOML items, with errors that point into their text.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::config::{Value, with_suggestion};
use crate::error::{Error, ErrorKind, Result};
use crate::place::{Place, Source};

pub(super) type Item<'a> = Spanned<DeValue<'a>>;

/// A text, and the folder that its paths are relative to.
pub(super) struct Context {
    pub source: Source,
    pub folder: PathBuf,
}

impl Context {
    pub fn new(source: &Source, folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(Path::new(".").join(folder));
        let folder = folder
            .map_err(|cause| Error::io("cannot find the folder of", source.path(), &cause))?;
        Ok(Self { source: source.clone(), folder })
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        self.source.place(bytes)
    }

    /// A path as it was written, perhaps on Windows.
    pub fn path(&self, written: &str) -> PathBuf {
        if written.is_empty() {
            PathBuf::new()
        } else {
            self.folder.join(written.replace('\\', "/"))
        }
    }

    pub fn expected(&self, what: &str, item: &Item) -> Error {
        let message = format!("expected {what}, found {}", description(item.get_ref()));
        Error::new(ErrorKind::WrongType, message).with_place(self.place(item.span()))
    }

    pub fn table<'a, 'i>(&self, item: &'a Item<'i>) -> Result<&'a DeTable<'i>> {
        item.get_ref().as_table().ok_or_else(|| self.expected("a table", item))
    }

    pub fn string<'a>(&self, item: &'a Item) -> Result<&'a str> {
        item.get_ref().as_str().ok_or_else(|| self.expected("a string", item))
    }

    pub fn integer<N: TryFrom<i64>>(&self, item: &Item) -> Result<N> {
        let written =
            item.get_ref().as_integer().ok_or_else(|| self.expected("a whole number", item))?;
        let number = i64::from_str_radix(written.as_str(), written.radix()).ok();
        number.and_then(|number| number.try_into().ok()).ok_or_else(|| {
            Error::new(ErrorKind::OutOfRange, "the number is out of range")
                .with_place(self.place(item.span()))
        })
    }

    /// A string, a switch or a number as it stands, with no parameter to give it a meaning.
    pub fn scalar(&self, item: &Item) -> Result<Value> {
        let not_a_number = || self.expected("a number", item);
        match item.get_ref() {
            DeValue::String(text) => Ok(Value::from(&**text)),
            DeValue::Boolean(switch) => Ok(Value::Bool(*switch)),
            DeValue::Integer(_) => self.integer(item).map(Value::Int),
            DeValue::Float(float) => {
                float.as_str().parse().map(Value::Float).map_err(|_| not_a_number())
            }
            _ => Err(not_a_number()),
        }
    }

    /// Refuses each key of `table` that is not `known`.
    pub fn check_keys(&self, table: &DeTable, known: &[&str]) -> Result<()> {
        let unknown = table.keys().filter(|key| !known.contains(&&**key.get_ref()));
        Error::all(unknown.map(|key| {
            let error = Error::new(
                ErrorKind::UnknownName,
                format!("there is no key `{}` here", key.get_ref()),
            );
            with_suggestion(error, key.get_ref(), known.iter().copied())
                .with_place(self.place(key.span()))
        }))
    }

    /// The item at `key` of the table in `item`, which must have it.
    pub fn required<'a, 'i>(&self, item: &'a Item<'i>, key: &str) -> Result<&'a Item<'i>> {
        let missing =
            || Error::invalid(format!("`{key}` is missing")).with_place(self.place(item.span()));
        self.table(item)?.get(key).ok_or_else(missing)
    }

    pub fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let place = self.place(error.span().unwrap_or_default());
        Error::new(ErrorKind::Syntax, error.message().trim_end()).with_place(place)
    }
}

fn description(value: &DeValue) -> &'static str {
    match value {
        DeValue::String(_) => "a string",
        DeValue::Integer(_) => "an int",
        DeValue::Float(_) => "a float",
        DeValue::Boolean(_) => "a switch",
        DeValue::Datetime(_) => "a date",
        DeValue::Array(_) => "a list",
        DeValue::Table(_) => "a table",
    }
}

/// Whether it is `{ none = true }`. With quotes around `none`, that is a key like any other.
pub(super) fn is_none(table: &DeTable) -> bool {
    let is_bare_none = |(key, item): (&toml::Spanned<_>, &Item)| {
        key.get_ref() == "none"
            && key.span().len() == "none".len()
            && item.get_ref().as_bool() == Some(true)
    };
    table.len() == 1 && table.iter().all(is_bare_none)
}
