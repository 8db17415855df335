use scene_core::prelude::*;

use super::patches::{Patches, Vertex};

/// A box. Each side shows the whole of a texture.
#[derive(Configurable)]
#[block(name = "cube", version = 1, role = Geometry)]
struct Cube {
    /// Width, height and depth.
    #[param(default = Vec3::splat(2.0), min = 0.0, unit = "m", uniform)]
    size: Vec3,
    /// Swaps front and back.
    flip_normals: bool,
}

/// Each side's normal, and which way is up on it.
const SIDES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::NEG_Z),
    (Vec3::NEG_Y, Vec3::Z),
    (Vec3::Z, Vec3::Y),
    (Vec3::NEG_Z, Vec3::Y),
];

impl Geometry for Cube {
    fn shape(&self) -> Result<Shape> {
        let sides = SIDES.into_iter().try_fold(Patches::default(), |sides, (normal, up)| {
            sides.with_grid([1, 1], |uv| {
                let offset = up.cross(normal) * (uv.x - 0.5) + up * (uv.y - 0.5);
                Vertex { position: (normal * 0.5 + offset) * self.size, normal, uv }
            })
        })?;
        Ok(sides.flat(self.flip_normals)?.into())
    }
}
