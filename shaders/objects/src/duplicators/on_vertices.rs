use std::collections::HashSet;

use scene_core::AnyRole;
use scene_core::prelude::*;

use crate::surface::mesh_of;
use crate::weld;

/// Places an object on each vertex of a mesh. Vertices in one place, as on a seam, get one copy.
#[derive(Configurable)]
#[block(name = "on_vertices", version = 1, role = Duplicator)]
struct OnVertices {
    /// What is placed: a node, geometry, light or duplicator.
    #[param(holds)]
    object: Ref<AnyRole>,
    /// The mesh, which needs no triangles and is not itself shown.
    mesh: Ref<dyn Geometry>,
    /// Turns each copy's +Y to the vertex's normal.
    align: bool,
    /// The size of each copy.
    #[param(default = 1.0, min = 0.0)]
    scale: f32,
}

impl Duplicator for OnVertices {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        let mut mesh = mesh_of(&self.mesh, "mesh")?;
        if self.align && mesh.normals().is_none() {
            mesh = mesh.with_smooth_normals();
        }
        let mut taken = HashSet::with_capacity(mesh.positions().len());
        let mut vertices: Vec<_> = mesh.positions().iter().enumerate().collect();
        vertices.retain(|(_, point)| taken.insert(weld::key(point.to_array())));
        out.reserve(self.object.instance(), vertices.len() as u64)?;
        let normals = mesh.normals().filter(|_| self.align);
        for (vertex, point) in vertices {
            let up = normals.map_or(Vec3::Y, |normals| normals[vertex].normalize_or(Vec3::Y));
            let rotation = Quat::from_rotation_arc(Vec3::Y, up);
            let transform =
                Transform::from_parts(Vec3::splat(self.scale), rotation, point.to_vec());
            out.place(
                self.object.instance(),
                Placement::new(vertex as u64).with_transform(transform),
            )?;
        }
        Ok(())
    }
}
