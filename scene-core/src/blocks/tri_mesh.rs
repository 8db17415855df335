use super::data_table::DataTable;
use crate::prelude::*;

/// Triangles over shared vertices. The front is where a triangle's corners run counter-clockwise.
#[derive(Configurable)]
#[block(name = "tri_mesh", version = 1, role = Geometry, init = Self::assemble)]
struct TriMesh {
    /// Where each vertex is.
    positions: Array<Point>,
    /// Three vertices for each triangle. Left out, each three positions make one.
    #[param(metadata(columns = 3))]
    indices: Option<Array<u32>>,
    /// The shading normal of each vertex. Left out, the mesh is flat unless it is `smooth`.
    normals: Array<Vec3>,
    /// The texture coordinates of each vertex.
    #[param(label = "UVs")]
    uvs: Array<Vec2>,
    /// The tangent of each vertex.
    tangents: Array<Vec3>,
    /// For each vertex, 1 if its bitangent is normal x tangent, or else -1. Left out, all are 1.
    tangent_signs: Array<f32>,
    /// For subdivision, the corners of each polygon. One of n corners is the next n - 2 triangles.
    polygons: Array<u32>,
    /// For each triangle or each polygon, the place of its material among its node's `materials`.
    material_indices: Array<u32>,
    /// Further attributes, such as vertex colours and more texture coordinates.
    tables: Vec<Ref<DataTable>>,
    /// Computes normals, if none are given.
    #[param(condition = !normals)]
    smooth: bool,
    /// Swaps front and back.
    flip_normals: bool,
    #[param(skip)]
    mesh: Option<Mesh>,
}

impl TriMesh {
    fn assemble(&mut self, _: &mut Init) -> Result<()> {
        let vertices = self.positions.len();
        if self.indices.is_none() && !vertices.is_multiple_of(3) {
            let error =
                Error::invalid(format!("{vertices} positions are not three for each triangle"));
            let help = "give `indices`, which may be empty for bare vertices";
            return Err(error.with_param("positions").with_help(help));
        }
        let indices = self.indices.clone().unwrap_or_else(|| (0..vertices as u32).collect());
        let mut mesh = Mesh::new(self.positions.clone(), indices)?;
        if !self.normals.is_empty() {
            mesh = mesh.with_normals(self.normals.clone())?;
        } else if self.smooth {
            mesh = mesh.with_smooth_normals();
        }
        if !self.uvs.is_empty() {
            mesh = mesh.with_uvs(self.uvs.clone())?;
        }
        if !(self.tangents.is_empty() && self.tangent_signs.is_empty()) {
            let given = Some(self.tangent_signs.clone()).filter(|signs| !signs.is_empty());
            let signs = given.unwrap_or_else(|| vec![1.0; vertices].into());
            mesh = mesh.with_tangents(self.tangents.clone(), signs)?;
        }
        if !self.polygons.is_empty() {
            mesh = mesh.with_polygons(self.polygons.clone())?;
        }
        if !self.material_indices.is_empty() {
            mesh = mesh.with_material_indices(self.material_indices.clone())?;
        }
        for table in &self.tables {
            let extended = mesh.with_attribute(table.name(), table.values().clone());
            mesh = extended.map_err(|error| error.with_param("tables"))?;
        }
        self.mesh = Some(if self.flip_normals { mesh.flipped() } else { mesh });
        Ok(())
    }
}

impl Geometry for TriMesh {
    fn shape(&self) -> Result<Shape> {
        self.mesh.clone().map(Shape::from).ok_or_else(|| Error::invalid("it is not initialised"))
    }
}
