use scene_core::prelude::*;

use super::patches::{Patches, Vertex, around_y, circle};

/// A ring around the Y axis.
#[derive(Configurable)]
#[block(name = "torus", version = 1, role = Geometry)]
struct Torus {
    /// The distance from the axis to the middle of the tube.
    #[param(default = 1.0, min = 0.0, unit = "m")]
    radius: f32,
    /// Half the thickness of the tube.
    #[param(default = 0.25, min = 0.0, unit = "m")]
    tube_radius: f32,
    /// How many segments go around the axis. Half as many go around the tube.
    #[param(default = 64, min = 5, max = 4096, soft_max = 256)]
    segments: u32,
    /// Swaps front and back.
    flip_normals: bool,
}

impl Geometry for Torus {
    fn shape(&self) -> Result<Shape> {
        let ring =
            Patches::default().with_grid([self.segments, self.segments.div_ceil(2)], |uv| {
                let (outward, tube) = (around_y(uv.x), -circle(uv.y));
                let normal = outward * tube.x + Vec3::Y * tube.y;
                Vertex { position: outward * self.radius + normal * self.tube_radius, normal, uv }
            })?;
        Ok(ring.smooth(self.flip_normals)?.into())
    }
}
