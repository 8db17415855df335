//! What the integration suites share.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use importers as _;
use media as _;
use nodes as _;
use objects as _;
use scene_core::Registry;
use show_edges as _;
use standard as _;

/// Every built-in block type, and those that the suite defines.
pub fn registry() -> Registry {
    Registry::linked().unwrap()
}

/// The library that Cargo built from a folder of `plugins`.
pub fn plugin_path(name: &str) -> PathBuf {
    std::env::current_exe()
        .unwrap()
        .with_file_name(format!("{DLL_PREFIX}{name}_plugin{DLL_SUFFIX}"))
}

/// The [`registry`], with the types of these plugins in place of the linked ones.
pub fn with_plugins(names: &[&str]) -> Registry {
    let mut types = registry();
    for path in names.iter().map(|name| plugin_path(name)) {
        let offered = Registry::new().load_plugin(&path).unwrap();
        types.retain(|factory| !offered.iter().any(|name| name == factory.name()));
        types.load_plugin(&path).unwrap();
    }
    types
}

/// The Rust in these pages is compiled and run.
#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!("../../docs/configuration.md")]
    mod configuration {}
    #[doc = include_str!("../../docs/surfaces.md")]
    mod surfaces {}
    #[doc = include_str!("../../docs/testing.md")]
    mod testing {}
    #[doc = include_str!("../../docs/tutorial.md")]
    mod tutorial {}
}
