//! What Python holds of a block.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use renderer::scene_core::{Block, BlockId};

use crate::preparing::Document;

/// A connection, as it is found among a block's values.
#[pyclass(frozen, module = "raymason._native")]
pub struct Link(pub BlockId);

#[pymethods]
impl Link {
    #[getter]
    fn key(&self) -> u64 {
        self.0.to_number()
    }
}

/// Where a block's values are kept.
pub enum Home {
    /// It is in no scene yet.
    Draft(Mutex<Block>),
    Scene(Arc<Mutex<Document>>),
}

/// A handle to a block, in a scene or not. `site.rs` has its methods.
#[pyclass(frozen, module = "raymason._native")]
pub struct Site {
    pub id: BlockId,
    #[pyo3(get)]
    pub type_name: String,
    pub home: Home,
}
