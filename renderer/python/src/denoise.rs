//! Denoising, as run in the child process that `_denoise.py` starts.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use pyo3::prelude::*;
use renderer::Denoiser;

use crate::errors::{Outcome, caught};
use crate::picture::Parts;

/// Loads the library, and then cleans the picture that `read` gives, if any.
#[pyfunction]
pub fn denoise<'py>(
    library: Option<PathBuf>,
    threads: usize,
    read: Bound<'py, PyAny>,
) -> Outcome<Option<Parts<'py>>> {
    let denoiser = Denoiser::load(library.as_deref(), threads)?;
    let Some(parts) = read.call0()?.extract::<Option<Parts>>()? else { return Ok(None) };
    let picture = parts.into_picture()?;
    let clean = caught(|| denoiser.clean(&picture, &AtomicBool::new(false)))?;
    Ok(clean.map(|clean| Parts::of(read.py(), clean)))
}
