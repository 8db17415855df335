//! The block types of this process.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use pyo3::prelude::*;
use renderer::scene_core::{self, Registry, Result, describe, plugin};

use crate::errors::Outcome;
use crate::pool::lock;

static REGISTRY: LazyLock<Mutex<Result<Registry>>> = LazyLock::new(|| renderer::registry().into());

pub fn registry() -> Result<Registry> {
    lock(&REGISTRY).clone()
}

/// The regist tables, as `raymason info --json` prints them.
#[pyfunction]
pub fn tables() -> Outcome<String> {
    Ok(describe::json(registry()?.factories()))
}

/// Gives the names of the types that it adds.
#[pyfunction]
pub fn load_plugin(path: PathBuf) -> Outcome<Vec<String>> {
    Ok(lock(&REGISTRY).as_mut().map_err(|error| error.clone())?.load_plugin(path)?)
}

#[pyfunction]
pub fn plugins_in(search_path: OsString) -> Outcome<Vec<PathBuf>> {
    Ok(plugin::libraries_in(&search_path)?)
}

#[pyfunction]
pub fn nearest_name(name: &str, candidates: Vec<String>) -> Option<String> {
    scene_core::__private::nearest_name(name, candidates.iter().map(String::as_str))
        .map(str::to_owned)
}
