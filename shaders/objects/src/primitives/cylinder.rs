use scene_core::prelude::*;

use super::patches::{Patches, Vertex, around_y};

/// A cylinder along the Y axis.
#[derive(Configurable)]
#[block(name = "cylinder", version = 1, role = Geometry)]
struct Cylinder {
    /// The distance from the axis to the wall.
    #[param(default = 1.0, min = 0.0, unit = "m")]
    radius: f32,
    /// The distance from end to end.
    #[param(default = 2.0, min = 0.0, unit = "m")]
    height: f32,
    /// Closes the ends.
    #[param(default = true)]
    caps: bool,
    /// How many flat pieces make the wall.
    #[param(default = 128, min = 3, max = 4096, soft_max = 256)]
    segments: u32,
    /// Swaps front and back.
    flip_normals: bool,
}

impl Geometry for Cylinder {
    fn shape(&self) -> Result<Shape> {
        let mut patches = Patches::default().with_grid([self.segments, 1], |uv| {
            let normal = around_y(uv.x);
            let position = normal * self.radius + Vec3::Y * ((uv.y - 0.5) * self.height);
            Vertex { position, normal, uv }
        })?;
        if self.caps {
            let top = Vec3::Y * (0.5 * self.height);
            patches = patches.with_disk(top, Vec3::Y, self.radius, self.segments)?;
            // Mirrored, not turned over, so that its rim meets the wall exactly.
            patches = patches.with_mirrored_disk(self.segments);
        }
        Ok(patches.smooth(self.flip_normals)?.into())
    }
}
