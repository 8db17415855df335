//! Copies a mesh without the data that a deformer replaces.

use scene_core::prelude::*;

/// The positions, texture coordinates, polygons and materials of `mesh`, joined by `indices`. The rest
/// is left for the caller to give anew.
pub fn stripped(mesh: &Mesh, indices: Array<u32>) -> Result<Mesh> {
    let mut new = Mesh::new(mesh.positions().clone(), indices)?;
    if let Some(uvs) = mesh.uvs() {
        new = new.with_uvs(uvs.clone())?;
    }
    if let Some(indices) = mesh.material_indices() {
        new = new.with_material_indices(indices.clone())?;
    }
    mesh.polygons().into_iter().try_fold(new, |new, polygons| new.with_polygons(polygons.clone()))
}
