use scene_core::prelude::*;

use super::patches::Patches;

/// A disk in the XY plane that faces +Z, textured as the square around it.
#[derive(Configurable)]
#[block(name = "disk", version = 1, role = Geometry)]
struct Disk {
    /// The distance from the centre to the rim.
    #[param(default = 1.0, min = 0.0, unit = "m")]
    radius: f32,
    /// How many straight pieces make the rim.
    #[param(default = 128, min = 3, max = 4096, soft_max = 256)]
    segments: u32,
    /// Swaps front and back.
    flip_normals: bool,
}

impl Geometry for Disk {
    fn shape(&self) -> Result<Shape> {
        let disk = Patches::default().with_disk(Vec3::ZERO, Vec3::Z, self.radius, self.segments)?;
        Ok(disk.flat(self.flip_normals)?.into())
    }
}
