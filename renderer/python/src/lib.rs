//! `raymason._native`. The package's own modules give it a Pythonic face, and `_native.pyi` its types.
#![cfg(feature = "extension")]

mod arrays;
mod denoise;
mod errors;
mod handles;
mod picture;
mod pool;
mod preparing;
mod registry;
mod render;
mod scene;
mod site;
mod values;

use std::ffi::OsString;

use pyo3::prelude::*;

/// A failed allocation ends the process in any case. This allocator prints why.
#[global_allocator]
static ALLOCATOR: renderer::Allocator = renderer::Allocator;

/// Runs the `raymason` command, which takes the process over.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| renderer::main_of_script(words))
}

#[pyfunction]
fn set_texture_memory(bytes: u64) {
    renderer::textures::set_memory(bytes);
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        arrays::fingerprint,
        denoise::denoise,
        handles::{Link, Site},
        main,
        picture::{Meter, cryptomatte_key, save_picture},
        registry::{load_plugin, nearest_name, plugins_in, tables},
        render::Render,
        scene::Scene,
        set_texture_memory,
        site::entry_path,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        // Panics become exceptions, so they need not be printed. The hook belongs to this library's
        // own copy of `std`.
        std::panic::set_hook(Box::new(|_| {}));
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
