use std::path::{Path, PathBuf};

use super::param::Params;
use super::table::Table;
use super::value::Value;
use crate::block::Registry;
use crate::error::{Error, Result, Warning};
use crate::file_list::FileList;

/// A struct whose fields can be set by name. Derive it, or write the first two methods.
///
/// A refused call changes nothing.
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

    /// The derive's short cut for numbers. `false` leaves the call to the table.
    #[doc(hidden)]
    #[inline]
    fn __set_number(&mut self, _name: &str, _value: &Value) -> bool {
        false
    }

    /// The rows of the regist table.
    fn params() -> &'static Params {
        Table::<Self>::shared().params()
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
        set_by_table(self, name, value)
    }

    /// Adds an element to the end of a list.
    fn push(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let (table, index) = find::<Self>(name)?;
        table.append(self, index, table.params()[index].accept_pushed(value.into())?)
    }

    /// The value of a parameter.
    fn get(&self, name: &str) -> Result<Value> {
        let (table, index) = find::<Self>(name)?;
        Ok(table.load(self, index))
    }

    /// Puts a parameter back to its default.
    fn reset(&mut self, name: &str) -> Result<()> {
        let (table, index) = find::<Self>(name)?;
        table.store(self, index, table.params()[index].default_value().clone())
    }

    /// Empties a list.
    fn clear(&mut self, name: &str) -> Result<()> {
        set_by_table(self, name, Value::List(Vec::new()))
    }

    /// Says that configuration is done: checks that required parameters are set, and runs the hooks.
    ///
    /// A scene does this for its blocks.
    fn init(&mut self) -> Result<Vec<Warning>> {
        let table = Table::<Self>::shared();
        let required = table.params().iter().enumerate().filter(|(_, param)| param.is_required());
        let missing = required.filter(|&(index, _)| table.load(self, index) == Value::None);
        Error::all(missing.map(|(_, param)| param.missing()))?;
        let mut init = Init::new(Registry::new());
        table.run_init(self, &mut init)?;
        Ok(init.warnings)
    }

    /// Runs the exit hooks, to match an [`init`](Self::init) that succeeded.
    fn exit(&mut self) {
        Table::<Self>::shared().run_exit(self);
    }
}

fn find<T: Configurable>(name: &str) -> Result<(&'static Table<T>, usize)> {
    let table = Table::<T>::shared();
    table.check()?;
    Ok((table, table.params().index_of(name)?))
}

#[inline(never)]
fn set_by_table<T: Configurable>(owner: &mut T, name: &str, value: Value) -> Result<()> {
    let (table, index) = find::<T>(name)?;
    table.store(owner, index, table.params()[index].accept(value)?)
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
