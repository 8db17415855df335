//! Adds the types of a plugin to a registry.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::ffi::OsStr;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::library::{Entry, Library, may_be_plugin};
use super::record::Record;
use super::{c_shader, description, roles};
use crate::block::Registry;
use crate::error::{Error, Result};

impl Registry {
    /// Adds the block types of the plugin at `path`, and gives their names. After an error the
    /// registry is as it was, and a plugin that it has already adds nothing.
    ///
    /// **A plugin is trusted native code**, and this runs it. It is never unloaded. If the file has
    /// changed since an earlier call, its new code is loaded, and earlier blocks keep the old.
    pub fn load_plugin(&mut self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let path = path.as_ref();
        let grown = catch_unwind(std::panic::AssertUnwindSafe(|| self.with_plugin(path)))
            .unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
        let (grown, names) = grown.map_err(|error| {
            error.map_each(|cause| {
                let message = format!("cannot load the plugin {}: {cause}", path.display());
                cause
                    .io_kind()
                    .into_iter()
                    .fold(Error::new(cause.kind(), message), Error::with_io_kind)
            })
        })?;
        *self = grown;
        Ok(names)
    }

    fn with_plugin(&self, path: &Path) -> Result<(Self, Vec<String>)> {
        let Library { number, entry } = Library::open(path)?;
        let membership = roles::private(number, "plugin");
        let mut grown = self.clone();
        if self.factories().any(|factory| factory.plays_role(membership)) {
            return Ok((grown, Vec::new()));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let factories = match entry {
            Entry::Rust(plugin) => {
                let types = plugin.types(stem.strip_prefix(DLL_PREFIX).unwrap_or(&stem))?;
                let read = |record| description::read(record, plugin, number);
                Record::each(types).map(read).collect::<Result<_>>()?
            }
            Entry::C(plugin) => c_shader::factories(plugin)?,
        };
        if factories.is_empty() {
            return Err(Error::invalid("it has no block type"));
        }
        let names = factories.iter().map(|factory| factory.name().to_owned()).collect();
        // A scene would add the core types later, and find their names taken.
        let mut with_core = Self::new();
        crate::blocks::complete(&mut with_core);
        let library: Arc<Path> = std::path::absolute(path).unwrap_or_else(|_| path.into()).into();
        let refusals = factories.into_iter().filter_map(|mut factory| {
            factory.imply_foreign_role(membership);
            factory.depend_on_library(Arc::clone(&library));
            let is_core = with_core.factory(factory.name()).is_ok();
            if is_core { &mut with_core } else { &mut grown }.add_factory(factory).err()
        });
        Error::all(refusals)?;
        Ok((grown, names))
    }
}

/// The libraries on a search path such as the value of `RAYMASON_PLUGIN_PATH`, in its order.
///
/// An entry is a library, or a folder whose plugins are taken in the order of their names. Other
/// libraries there, such as those that the plugins need, are left out.
pub fn libraries_in(search_path: &OsStr) -> Result<Vec<PathBuf>> {
    let mut libraries = Vec::new();
    for entry in std::env::split_paths(search_path).filter(|entry| !entry.as_os_str().is_empty()) {
        if !entry.is_dir() {
            libraries.push(entry);
            continue;
        }
        let files = entry.read_dir().and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let mut files: Vec<PathBuf> =
            files.map_err(|cause| Error::io("cannot list the plugins in", &entry, &cause))?;
        files.retain(|file| file.extension().is_some_and(|ending| ending == DLL_EXTENSION));
        files.retain(|file| may_be_plugin(file));
        files.sort();
        libraries.append(&mut files);
    }
    Ok(libraries)
}
