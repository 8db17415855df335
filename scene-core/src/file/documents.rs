//! Finds and parses a scene file and all that it includes.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use typed_arena::Arena;

use super::{FORMAT, brackets};
use crate::config::{Value, with_suggestion};
use crate::error::{Error, ErrorKind, Result};
use crate::place::{Place, Source};

pub(super) const MOST_FILE_BYTES: u64 = 1 << 30;
pub(super) const MOST_ERRORS: usize = 100;
const MOST_INCLUDE_DEPTH: usize = 32;
const SECTIONS: [&str; 5] = ["format", "include", "types", "settings", "blocks"];

pub(super) type Item<'a> = Spanned<DeValue<'a>>;

/// A text, and the folder that its paths are relative to.
pub(super) struct Origin {
    pub source: Source,
    pub folder: PathBuf,
}

impl Origin {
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

pub(super) struct Document<'a> {
    pub origin: Origin,
    pub root: DeTable<'a>,
}

impl Document<'_> {
    pub fn check_sections(&self) -> Result<()> {
        self.origin.check_keys(&self.root, &SECTIONS)
    }
}

/// The documents of a scene, each once and after those that it includes.
/// The included files' text is kept in `texts`.
pub(super) fn gather<'a>(
    source: &'a Source,
    texts: &'a Arena<Source>,
) -> Result<Vec<Document<'a>>> {
    let mut gatherer =
        Gatherer { texts, documents: Vec::new(), open: Vec::new(), seen: HashSet::new() };
    gatherer.visit(parse(source)?)?;
    Ok(gatherer.documents)
}

struct Gatherer<'a> {
    texts: &'a Arena<Source>,
    documents: Vec<Document<'a>>,
    open: Vec<PathBuf>,
    seen: HashSet<PathBuf>,
}

impl<'a> Gatherer<'a> {
    fn visit(&mut self, document: Document<'a>) -> Result<()> {
        let Document { origin, root } = &document;
        self.open.push(identity(origin.source.path()));
        let includes = root.get("include").map(|item| match item.get_ref() {
            DeValue::Array(items) => &items[..],
            _ => std::slice::from_ref(item),
        });
        let failures = includes.unwrap_or_default().iter().filter_map(|item| {
            self.include(origin, item)
                .err()
                .map(|error| error.with_place(origin.place(item.span())))
        });
        let result = Error::all(failures);
        self.open.pop();
        self.documents.push(document);
        result
    }

    fn include(&mut self, origin: &Origin, item: &Item) -> Result<()> {
        let folder = origin.source.path().parent().unwrap_or(Path::new(""));
        let path = folder.join(origin.string(item)?.replace('\\', "/"));
        if self.open.contains(&identity(&path)) {
            return Err(Error::new(
                ErrorKind::Cycle,
                format!("{} ends up including itself", path.display()),
            ));
        }
        if self.open.len() > MOST_INCLUDE_DEPTH {
            let message =
                format!("includes are nested deeper than the limit of {MOST_INCLUDE_DEPTH}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if !self.seen.insert(identity(&path)) {
            return Ok(());
        }
        self.visit(parse(self.texts.alloc(Source::read(&path, MOST_FILE_BYTES)?))?)
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn parse(source: &Source) -> Result<Document<'_>> {
    let document = parse_toml(source)?;
    check_format(&document.origin, &document.root).map(|()| document)
}

pub(super) fn parse_toml(source: &Source) -> Result<Document<'_>> {
    let origin = Origin::new(source, source.path().parent().unwrap_or(Path::new("")))?;
    let (root, errors) = DeTable::parse_recoverable(source.text());
    let mut errors: Vec<_> = errors.iter().map(|error| origin.syntax_error(error)).collect();
    errors.sort_by_key(|error| error.place().map(|place| place.bytes().start));
    if !errors.is_empty()
        && let Some(bytes) = brackets::unclosed(source.text())
    {
        let (bracket, place) = (&source.text()[bytes.clone()], origin.place(bytes));
        let message = format!("this `{bracket}` is never closed");
        errors.retain(|error| error.place().is_some_and(|it| it.line() <= place.line()));
        errors.push(Error::new(ErrorKind::Syntax, message).with_place(place));
    }
    // One slip often upsets the rest of its line.
    errors.dedup_by_key(|error| error.place().map(Place::line));
    Error::all(errors.into_iter().take(MOST_ERRORS))?;
    Ok(Document { origin, root: root.into_inner() })
}

fn check_format(origin: &Origin, root: &DeTable) -> Result<()> {
    let Some(item) = root.get("format") else {
        let error = Error::new(ErrorKind::Syntax, "a scene file says which format it has");
        return Err(error
            .with_place(origin.place(0..0))
            .with_help(format!("put `format = {FORMAT}` on the first line")));
    };
    let error = match origin.integer::<i64>(item)? {
        1..=FORMAT => return Ok(()),
        format @ ..1 => Error::new(ErrorKind::Syntax, format!("there is no format {format}")),
        format => Error::new(
            ErrorKind::Unsupported,
            format!("the file has format {format}, and this version of Raymason reads up to format {FORMAT}"),
        )
        .with_help("open it with a newer Raymason"),
    };
    Err(error.with_place(origin.place(item.span())))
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
