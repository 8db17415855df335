//! Which rows of a primitive's accessors its mesh keeps, and what its sets of UVs are called.

use crate::mesh::gather;
use crate::report::malformed;
use scene_core::Result;

/// The name that a mesh has for `TEXCOORD_n`.
pub(super) fn uv_set_name(set: u32) -> Option<String> {
    (set > 0).then(|| format!("uv{set}"))
}

/// Carries lists of the file's vertices over to the mesh's, which tangents may have split.
pub(super) struct Rows {
    pub vertices: usize,
    pub sources: Option<Vec<u32>>,
}

impl Rows {
    pub fn follow<T: Copy>(&self, name: &str, values: Vec<T>) -> Result<Vec<T>> {
        if values.len() != self.vertices {
            return Err(malformed(format!(
                "{name} has {} values for {} vertices",
                values.len(),
                self.vertices
            )));
        }
        Ok(self.sources.as_ref().map(|sources| gather(&values, sources)).unwrap_or(values))
    }
}
