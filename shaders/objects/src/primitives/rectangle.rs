use scene_core::prelude::*;

use super::patches::{Patches, Vertex};

/// A rectangle in the XY plane that faces +Z.
#[derive(Configurable)]
#[block(name = "rectangle", version = 1, role = Geometry)]
struct Rectangle {
    /// Width and height.
    #[param(default = Vec2::splat(2.0), min = 0.0, unit = "m", uniform)]
    size: Vec2,
    /// How many quads lie along each side.
    #[param(default = 1, min = 1, max = 4096, soft_max = 256)]
    segments: u32,
    /// Swaps front and back.
    flip_normals: bool,
}

impl Geometry for Rectangle {
    fn shape(&self) -> Result<Shape> {
        let vertex = |uv: Vec2| {
            let position = ((uv - 0.5) * self.size).extend(0.0);
            Vertex { position, normal: Vec3::Z, uv }
        };
        let grid = Patches::default().with_grid([self.segments; 2], vertex)?;
        Ok(grid.flat(self.flip_normals)?.into())
    }
}
