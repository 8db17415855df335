//! The `Configurable` trait, and the context that an `init` hook is given.

use std::path::{Path, PathBuf};

use super::params::Params;
use super::route::Edit;
use super::rows::Rows;
use super::table::Table;
use super::value::Value;
use crate::block::Registry;
use crate::error::{Error, Result, Warning};
use crate::file_list::FileList;

/// A struct whose fields can be set by name. Derive it, or write the first two methods.
///
/// A name may be a path, such as `layers.0.weight`. A refused call changes nothing.
///
/// ```
/// use scene_core::prelude::*;
///
/// #[derive(Configurable)]
/// struct Server {
///     /// How many requests are served at once.
///     #[param(default = 4, min = 1, max = 64)]
///     workers: u32,
///     /// Folders to serve.
///     roots: Vec<String>,
/// }
///
/// let mut server = Server::with_defaults();
/// server.set("workers", 8)?;
/// server.push("roots", "public")?;
/// assert!(server.set("workers", 0).is_err());
/// assert_eq!((server.workers, server.roots.len()), (8, 1));
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(note = "add `#[derive(Configurable)]` to the struct `{Self}`")]
pub trait Configurable: Sized + 'static {
    /// The struct before anything is set.
    fn with_defaults() -> Self;

    /// Declares the parameters.
    fn regist(table: &mut Table<Self>);

    /// The help for the type as a whole.
    fn doc() -> &'static str {
        ""
    }

    /// The hook that runs once configuration is done. It may refuse.
    fn on_init(&mut self, _init: &mut Init) -> Result<()> {
        Ok(())
    }

    /// The hook that runs once for each [`on_init`](Self::on_init) that succeeded.
    fn on_exit(&mut self) {}

    /// The derive's fast path for numbers. On `false`, `set` goes through the table.
    #[doc(hidden)]
    #[inline]
    fn __set_number(&mut self, _name: &str, _value: &Value) -> bool {
        false
    }

    /// The rows of the regist table.
    fn params() -> &'static Params {
        Rows::of::<Self>().params()
    }

    /// Sets a parameter, or the whole of a list.
    #[inline]
    fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        if self.__set_number(name, &value) {
            // A number owns nothing, and the call to drop a `Value` would double the cost.
            std::mem::forget(value);
            return Ok(());
        }
        Rows::of::<Self>().edit(self, name, Edit::Set(value))
    }

    /// Adds an element to the end of a list.
    fn push(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        Rows::of::<Self>().edit(self, name, Edit::Push(value.into()))
    }

    /// The value of a parameter.
    fn get(&self, name: &str) -> Result<Value> {
        Rows::of::<Self>().get(self, name)
    }

    /// Puts a parameter back to its default, or takes an entry out of a map.
    fn reset(&mut self, name: &str) -> Result<()> {
        Rows::of::<Self>().edit(self, name, Edit::Reset)
    }

    /// Empties a list or a map.
    fn clear(&mut self, name: &str) -> Result<()> {
        let empty = Rows::of::<Self>().param_at(self, name)?.empty_value();
        Rows::of::<Self>().edit(self, name, Edit::Set(empty))
    }

    /// As [`set`](Self::set), from the text of a flag or an environment variable.
    ///
    /// The value is written as in TOML. A string needs no quotes, and a switch may also be `yes`,
    /// `no`, `on`, `off`, `1` or `0`.
    #[cfg(feature = "file")]
    fn set_text(&mut self, name: &str, text: &str) -> Result<()> {
        crate::file::edit_with_text(Rows::of::<Self>(), self, name, text, Edit::Set)
    }

    /// As [`set_text`](Self::set_text), adding an element to a list.
    #[cfg(feature = "file")]
    fn push_text(&mut self, name: &str, text: &str) -> Result<()> {
        crate::file::edit_with_text(Rows::of::<Self>(), self, name, text, Edit::Push)
    }

    /// Sets each parameter that a TOML text has. The error holds all its mistakes, with their places.
    ///
    /// A path in it is relative to the source's.
    #[cfg(feature = "file")]
    fn set_from_toml(&mut self, source: &crate::Source) -> Result<()> {
        crate::file::set_from_toml(Rows::of::<Self>(), self, &mut Self::with_defaults(), source)
    }

    /// The defaults, with what a TOML file sets. [`init`](Self::init) is still to be called.
    #[cfg(feature = "file")]
    fn from_toml_file(path: impl AsRef<Path>) -> Result<Self> {
        let mut loaded = Self::with_defaults();
        loaded.set_from_toml(&crate::disk::read_source(path.as_ref())?)?;
        Ok(loaded)
    }

    /// Refuses each value that `set` would have, in a struct that was filled in some other way.
    fn check_values(&self) -> Result<()> {
        Rows::of::<Self>().check_values(self)
    }

    /// Says that configuration is done: checks that required parameters are set, and runs the hooks.
    ///
    /// A scene does this for its blocks.
    fn init(&mut self) -> Result<Vec<Warning>> {
        let (rows, mut init) = (Rows::of::<Self>(), Init::new(Registry::new()));
        rows.check_required(self)?;
        rows.init(self, &mut init)?;
        Ok(init.warnings)
    }

    /// Runs the exit hooks, to match an [`init`](Self::init) that succeeded.
    fn exit(&mut self) {
        Rows::of::<Self>().exit(self);
    }
}

/// What an `init` hook can ask for and report.
pub struct Init {
    registry: Registry,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) shared_files: Option<FileList>,
    pub(crate) round: u64,
}

impl Init {
    pub(crate) fn new(registry: Registry) -> Self {
        Self { registry, warnings: Vec::new(), files: Vec::new(), shared_files: None, round: 0 }
    }

    /// The registry of the block's scene. Empty outside a scene.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Tells the user something, and goes on.
    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// Records that the block read this file, so that a change to it is noticed.
    pub fn depends_on_file(&mut self, path: impl AsRef<Path>) {
        self.files.push(path.as_ref().to_owned());
    }

    /// Reads a whole file, and [depends on it](Self::depends_on_file). The error names the file.
    pub fn read(&mut self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let path = path.as_ref();
        self.depends_on_file(path);
        std::fs::read(path).map_err(|cause| Error::io("cannot read", path, &cause))
    }

    /// Records all the block's files at once, in a list that many blocks may share.
    #[doc(hidden)]
    pub fn depends_on_files(&mut self, files: &FileList) {
        self.shared_files = Some(files.clone());
    }

    /// A number that the blocks of one snapshot have in common, and no others. Zero outside a scene.
    #[doc(hidden)]
    pub fn round(&self) -> u64 {
        self.round
    }
}
