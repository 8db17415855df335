//! Keeps joints and morph targets in step with a mesh whose vertices were split for tangents.

use scene_core::Result;

use crate::mesh::gather;
use crate::report::malformed;

/// From the vertices of a primitive in the file to those of its mesh.
pub(super) struct VertexRemap {
    /// How many the file has.
    pub vertices: usize,
    /// For each of the mesh's vertices, the file's. `None` if none was split.
    pub sources: Option<Vec<u32>>,
}

impl VertexRemap {
    pub fn apply<T: Copy>(&self, name: &str, values: Vec<T>) -> Result<Vec<T>> {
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
