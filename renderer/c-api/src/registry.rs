//! Registries, and the plugins that add to them.

use std::ffi::c_char;
use std::sync::{Arc, Mutex};

use scene_core::{Error, plugin};

use crate::handles::{REGISTRIES, RmRegistry, lock};
use crate::pointers::{out, text};
use crate::status::{RmStatus, guard};

/// Makes a registry of the built-in block types. It loads no plugin by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_registry_new(registry: *mut RmRegistry) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let registry = unsafe { out(registry, "registry") }?;
        let built_in = Arc::new(Mutex::new(renderer::registry()?));
        registry.write(REGISTRIES.insert(|_| built_in));
        Ok(())
    })
}

/// Frees a registry. The scenes that were made from it live on.
#[unsafe(no_mangle)]
pub extern "C" fn rm_registry_free(registry: RmRegistry) -> RmStatus {
    guard(|| REGISTRIES.remove(registry).map(drop))
}

/// Adds the types of a plugin, for scenes made after this. A plugin is trusted native code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_registry_load_plugin(
    registry: RmRegistry,
    path: *const c_char,
) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let path = unsafe { text(path, "path") }?;
        lock(&*REGISTRIES.get(registry)?).load_plugin(path)?;
        Ok(())
    })
}

/// Loads all or none of the libraries and folders in a list such as RAYMASON_PLUGIN_PATH.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_registry_load_search_path(
    registry: RmRegistry,
    search_path: *const c_char,
) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let libraries =
            plugin::libraries_in(unsafe { text(search_path, "search_path") }?.as_ref())?;
        let shared = REGISTRIES.get(registry)?;
        let mut registry = lock(&shared);
        let mut grown = registry.clone();
        Error::all(libraries.iter().filter_map(|path| grown.load_plugin(path).err()))?;
        *registry = grown;
        Ok(())
    })
}
