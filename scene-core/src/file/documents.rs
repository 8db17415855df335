//! Finds and parses a scene file and all that it includes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use typed_arena::Arena;

use super::context::{Context, Item};
use super::{FORMAT, brackets};
use crate::disk::read_source;
use crate::error::{Error, ErrorKind, Result};
use crate::place::{Place, Source};

pub(super) const MOST_ERRORS: usize = 100;
const MOST_INCLUDE_DEPTH: usize = 32;
const SECTIONS: [&str; 5] = ["format", "include", "types", "settings", "blocks"];

pub(super) struct Document<'a> {
    pub context: Context,
    pub root: DeTable<'a>,
}

impl Document<'_> {
    pub fn check_sections(&self) -> Result<()> {
        self.context.check_keys(&self.root, &SECTIONS)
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
        let Document { context, root } = &document;
        self.open.push(identity(context.source.path()));
        let includes = root.get("include").map(|item| match item.get_ref() {
            DeValue::Array(items) => &items[..],
            _ => std::slice::from_ref(item),
        });
        let failures = includes.unwrap_or_default().iter().filter_map(|item| {
            self.include(context, item)
                .err()
                .map(|error| error.with_place(context.place(item.span())))
        });
        let result = Error::all(failures);
        self.open.pop();
        self.documents.push(document);
        result
    }

    fn include(&mut self, context: &Context, item: &Item) -> Result<()> {
        let folder = context.source.path().parent().unwrap_or(Path::new(""));
        let path = folder.join(context.string(item)?.replace('\\', "/"));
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
        self.visit(parse(self.texts.alloc(read_source(&path)?))?)
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn parse(source: &Source) -> Result<Document<'_>> {
    let document = parse_toml(source)?;
    check_format(&document.context, &document.root).map(|()| document)
}

pub(super) fn parse_toml(source: &Source) -> Result<Document<'_>> {
    let context = Context::new(source, source.path().parent().unwrap_or(Path::new("")))?;
    let (root, errors) = DeTable::parse_recoverable(source.text());
    let mut errors: Vec<_> = errors.iter().map(|error| context.syntax_error(error)).collect();
    errors.sort_by_key(|error| error.place().map(|place| place.bytes().start));
    if !errors.is_empty()
        && let Some(bytes) = brackets::unclosed(source.text())
    {
        let (bracket, place) = (&source.text()[bytes.clone()], context.place(bytes));
        let message = format!("this `{bracket}` is never closed");
        errors.retain(|error| error.place().is_some_and(|it| it.line() <= place.line()));
        errors.push(Error::new(ErrorKind::Syntax, message).with_place(place));
    }
    // One mistake often causes more errors on its line, so keep the first of each line.
    errors.dedup_by_key(|error| error.place().map(Place::line));
    Error::all(errors.into_iter().take(MOST_ERRORS))?;
    Ok(Document { context, root: root.into_inner() })
}

fn check_format(context: &Context, root: &DeTable) -> Result<()> {
    let Some(item) = root.get("format") else {
        let error = Error::new(ErrorKind::Syntax, "a scene file says which format it has");
        return Err(error
            .with_place(context.place(0..0))
            .with_help(format!("put `format = {FORMAT}` on the first line")));
    };
    let error = match context.integer::<i64>(item)? {
        1..=FORMAT => return Ok(()),
        format @ ..1 => Error::new(ErrorKind::Syntax, format!("there is no format {format}")),
        format => Error::new(
            ErrorKind::Unsupported,
            format!("the file has format {format}, and this version of Raymason reads up to format {FORMAT}"),
        )
        .with_help("open it with a newer Raymason"),
    };
    Err(error.with_place(context.place(item.span())))
}
