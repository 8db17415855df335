mod cage;
mod catmull_clark;
mod refined;

use std::sync::OnceLock;

use scene_core::prelude::*;

use self::refined::Refined;

use crate::surface::{SurfaceSample, mesh_of};

/// A Catmull-Clark surface over a mesh, which a shader can displace.
///
/// Vertices in one place count as one, so seams neither crease nor tear. Texture coordinates and
/// attributes are interpolated linearly. The mesh's normals and tangents are not used.
#[derive(Configurable)]
#[block(name = "subdivision", version = 1, role = Geometry)]
struct Subdivision {
    /// The cage. Its `polygons` say which triangles are quads and other polygons.
    mesh: Ref<dyn Geometry>,
    /// How often each face is split into four.
    #[param(default = 2, max = 12, soft_max = 6)]
    levels: u32,
    /// Rounds the surface off. Without it, faces are only split, for displacement.
    #[param(default = true)]
    smooth: bool,
    /// How far each vertex moves along its normal, in units of `displacement_scale`.
    displacement: Input<f32>,
    /// How far a displacement of 1 is.
    #[param(default = 1.0, unit = "m", condition = displacement)]
    displacement_scale: f32,
    #[param(skip)]
    shape: OnceLock<Result<Shape>>,
}

impl Subdivision {
    fn subdivide(&self) -> Result<Mesh> {
        let mut refined = Refined::new(&mesh_of(&self.mesh, "mesh")?, self.levels, self.smooth)?;
        let mesh = refined.mesh()?;
        if self.displacement.constant() == Some(0.0) {
            return Ok(mesh);
        }
        let height = |(vertex, &point): (usize, &Point)| {
            let normal =
                mesh.normals().map_or(Vec3::Y, |normals| normals[vertex].normalize_or(Vec3::Y));
            let uv = mesh.uvs().map_or(Vec2::ZERO, |uvs| uvs[vertex]);
            let height =
                SurfaceSample { point, normal, uv }.shade(&self.displacement, "displacement")?;
            Ok(height * self.displacement_scale)
        };
        let heights: Result<Vec<f32>> = mesh.positions().iter().enumerate().map(height).collect();
        refined.displace(&heights?);
        refined.mesh()
    }
}

impl Geometry for Subdivision {
    fn shape(&self) -> Result<Shape> {
        self.shape.get_or_init(|| self.subdivide().map(Shape::from)).clone()
    }
}
