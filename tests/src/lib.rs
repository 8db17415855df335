//! What the integration suites share.

use importers as _;
use objects as _;
use scene_core::Registry;
use show_edges as _;
use standard as _;

/// Every built-in block type, and those that the suite defines.
pub fn registry() -> Registry {
    Registry::linked().unwrap()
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
    #[doc = include_str!("../../docs/tutorial.md")]
    mod tutorial {}
}
