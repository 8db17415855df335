//! Errors and warnings, as values that know their place.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::place::Place;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No parameter, block or block type has this name.
    UnknownName,
    /// A value or a block of the wrong type.
    WrongType,
    /// A value out of range, not finite, or not one of the choices.
    OutOfRange,
    /// Values that do not make sense together, or a missing one.
    Invalid,
    /// A name or id that is taken.
    Clash,
    /// A connection that would make a block depend on itself.
    Cycle,
    /// A handle to a block that has gone.
    StaleHandle,
    /// A file that is not well formed.
    Syntax,
    /// Well-formed input that this version cannot use.
    Unsupported,
    /// Input past a stated limit.
    Limit,
    /// A file that cannot be read or written.
    Io,
    /// A block's own code panicked.
    Panic,
}

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    block: Option<String>,
    param: Option<String>,
    help: Option<String>,
    others: Vec<Error>,
    io_kind: Option<std::io::ErrorKind>,
    /// Whether it is an I/O error whose message lacks the path.
    is_nameless: bool,
}

/// One or more failures. It displays each with its place and the text at fault.
#[derive(Clone)]
pub struct Error(Box<Details>);

impl Error {
    /// A failure described by `message`, which starts in lower case and has no full stop.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            place: None,
            block: None,
            param: None,
            help: None,
            others: Vec::new(),
            io_kind: None,
            is_nameless: false,
        }))
    }

    /// A failure of kind [`ErrorKind::Invalid`], which is how an `init` usually refuses.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// A failure to do `action`, such as "cannot read", to the file at `path`.
    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        if path.as_os_str().is_empty() {
            let mut error =
                Self::new(ErrorKind::Io, format!("{action} a file, since no path is given"));
            error.0.is_nameless = true;
            return error.with_io_kind(std::io::ErrorKind::NotFound);
        }
        Self::new(ErrorKind::Io, format!("{action} {}: {cause}", path.display()))
            .with_io_kind(cause.kind())
    }

    /// Says how a file failed, as in the system's own errors.
    pub fn with_io_kind(mut self, kind: std::io::ErrorKind) -> Self {
        self.0.io_kind = Some(kind);
        self
    }

    /// How a file failed, if that is known.
    pub fn io_kind(&self) -> Option<std::io::ErrorKind> {
        self.0.io_kind
    }

    /// The failure that a caught panic stands for.
    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        Self::new(ErrorKind::Panic, format!("panicked: {}", text.unwrap_or("no message")))
    }

    /// `Ok` if there are no `errors`, or else one error that holds them all.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        for mut error in errors {
            let nested = std::mem::take(&mut error.0.others);
            first.0.others.push(error);
            first.0.others.extend(nested);
        }
        Err(first)
    }

    /// Gives `place` to each failure that has none yet.
    pub fn with_place(self, place: impl Into<Option<Place>>) -> Self {
        let place = place.into();
        self.edit_each(|details| details.place = details.place.take().or_else(|| place.clone()))
    }

    /// Names the block at fault, in each failure that names none yet.
    pub fn with_block(self, label: impl fmt::Display) -> Self {
        self.edit_each(|details| _ = details.block.get_or_insert_with(|| label.to_string()))
    }

    /// Names the parameter at fault. An `init` that does so gets that value's place in its file.
    pub fn with_param(self, name: &str) -> Self {
        self.edit_each(|details| _ = details.param.get_or_insert_with(|| name.to_owned()))
    }

    /// Prefixes each failure's parameter with `outer`, or sets it to `outer` if it has none. A
    /// failure that already names a block is left alone.
    pub(crate) fn within(self, outer: &str) -> Self {
        self.edit_each(|details| {
            if !outer.is_empty() && details.block.is_none() {
                let inner = details.param.as_ref().map(|inner| format!("{outer}.{inner}"));
                details.param = inner.or_else(|| Some(outer.to_owned()));
            }
        })
    }

    pub(crate) fn nameless_cause(&self) -> Option<std::io::ErrorKind> {
        self.0.io_kind.filter(|_| self.0.is_nameless && self.0.others.is_empty())
    }

    /// Adds advice on how to mend it.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn map_each(mut self, change: impl Fn(Self) -> Self) -> Self {
        let others = std::mem::take(&mut self.0.others);
        let mut first = change(self);
        first.0.others = others.into_iter().map(change).collect();
        first
    }

    fn edit_each(mut self, edit: impl Fn(&mut Details)) -> Self {
        edit(&mut self.0);
        self.0.others.iter_mut().for_each(|other| edit(&mut other.0));
        self
    }

    /// The kind of the first failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What the first failure is, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where the first failure was written.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The block at fault in the first failure.
    pub fn block(&self) -> Option<&str> {
        self.0.block.as_deref()
    }

    /// The parameter at fault in the first failure.
    pub fn param(&self) -> Option<&str> {
        self.0.param.as_deref()
    }

    /// Advice on the first failure.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Each failure by itself.
    pub fn into_each(mut self) -> impl Iterator<Item = Self> {
        let others = std::mem::take(&mut self.0.others);
        std::iter::once(self).chain(others)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Details { message, place, block, param, help, others, .. } = &*self.0;
        if let Some(place) = place {
            write!(out, "{place}: ")?;
        }
        match (block, param) {
            (Some(block), Some(param)) => write!(out, "`{param}` of {block}: ")?,
            (Some(block), None) => write!(out, "{block}: ")?,
            (None, Some(param)) => write!(out, "`{param}`: ")?,
            (None, None) => {}
        }
        out.write_str(message)?;
        if let Some(place) = place {
            place.write_excerpt(out)?;
        }
        if let Some(help) = help {
            write!(out, "\n  help: {help}")?;
        }
        others.iter().try_for_each(|other| write!(out, "\n{other}"))
    }
}

// As `Display`, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

/// From an `init`, it is given the path at fault where that can be told. [`Error::io`] always has it.
impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, cause.to_string());
        (error.0.io_kind, error.0.is_nameless) = (Some(cause.kind()), true);
        error
    }
}

/// Runs a block's own code, and turns a panic in it into an error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))
}

/// Something that a user should know, although the work goes on.
#[derive(Clone, Debug)]
pub struct Warning(Error);

impl Warning {
    /// A warning described by `message`, which starts in lower case and has no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Error::invalid(message))
    }

    /// Gives it `place`, if it has none yet.
    pub fn with_place(self, place: impl Into<Option<Place>>) -> Self {
        Self(self.0.with_place(place))
    }

    /// Names the block that it is about, if it names none yet.
    pub fn with_block(self, label: impl fmt::Display) -> Self {
        Self(self.0.with_block(label))
    }

    /// Adds advice on how to mend it.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self(self.0.with_help(help))
    }

    /// What it says, without its place.
    pub fn message(&self) -> &str {
        self.0.message()
    }

    /// Where its cause was written.
    pub fn place(&self) -> Option<&Place> {
        self.0.place()
    }
}

impl From<Error> for Warning {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, out)
    }
}
