mod camera;
mod displace;
mod split;
mod vertices;

use std::sync::OnceLock;

use scene_core::prelude::*;

use self::camera::DicingCamera;
use self::displace::{Displacement, displace};
use self::split::Dicer;
use self::vertices::Vertices;
use crate::surface::mesh_of;

/// A mesh that is cut as finely as a camera needs it, and displaced in any direction.
///
/// Vertices in one place count as one, so seams do not tear. Its shaders see the world, the
/// texture coordinates with their tangents, and all attributes.
#[derive(Configurable)]
#[block(name = "diced_mesh", version = 1, role = Geometry)]
struct DicedMesh {
    /// The mesh. One without normals stays flat-shaded.
    mesh: Ref<dyn Geometry>,
    /// From the mesh's space to the world.
    to_world: Transform,
    /// The camera that it is cut for. Left out, it is only displaced.
    camera: Option<DicingCamera>,
    /// Whether new vertices follow the curve that the faces suggest, and do not stay on them.
    #[param(condition = camera)]
    smooth: bool,
    /// How the faces of each material index move. The last holds for those that follow.
    displacements: Vec<Displacement>,
    #[param(skip)]
    shape: OnceLock<Result<Shape>>,
}

impl DicedMesh {
    fn dice(&self) -> Result<Mesh> {
        let cage = mesh_of(&self.mesh, "mesh")?;
        let mut vertices = Vertices::of(&cage);
        let material = |face: usize| cage.material_indices().map_or(0, |all| all[face]);
        let mut faces: Vec<_> =
            cage.triangles().iter().enumerate().map(|(at, &it)| (it, material(at))).collect();
        if let Some(camera) = &self.camera {
            let edge_test = camera.edge_test(&self.to_world, &cage);
            faces = Dicer::new(&mut vertices, edge_test, self.smooth).dice(&faces)?;
        }
        let undisplaced = displace(&mut vertices, &faces, &self.displacements, &self.to_world)?;
        let mut mesh = vertices.mesh(&cage, &faces)?;
        if let Some(positions) = undisplaced {
            mesh = mesh.with_attribute("undisplaced", positions)?;
        }
        match cage.material_indices() {
            Some(_) => mesh.with_material_indices(Array::from_iter(faces.iter().map(|it| it.1))),
            None => Ok(mesh),
        }
    }
}

impl Geometry for DicedMesh {
    fn shape(&self) -> Result<Shape> {
        self.shape.get_or_init(|| self.dice().map(Shape::from)).clone()
    }
}
