use scene_core::geometry;
use scene_core::prelude::*;

use super::patches::{Patches, Vertex};

/// A sphere with its poles on the Y axis.
#[derive(Configurable)]
#[block(name = "sphere", version = 1, role = Geometry)]
struct Sphere {
    /// The distance from the centre to the surface.
    #[param(default = 1.0, min = 0.0, unit = "m")]
    radius: f32,
    /// The middle.
    center: Point,
    /// Makes it a mesh, with this many segments around and half as many from pole to pole.
    /// Unset, the sphere is exact.
    #[param(min = 3, max = 4096, soft_max = 256)]
    segments: Option<u32>,
    /// Swaps front and back.
    flip_normals: bool,
}

impl Geometry for Sphere {
    fn shape(&self) -> Result<Shape> {
        let exact = geometry::Sphere::new(self.center, self.radius)?;
        let exact = if self.flip_normals { exact.flipped() } else { exact };
        Ok(match self.segments {
            Some(segments) => tessellate(&exact, segments)?.into(),
            None => exact.into(),
        })
    }
}

/// A mesh whose vertices lie on `sphere`, with its normals and texture coordinates.
pub fn tessellate(sphere: &geometry::Sphere, segments: u32) -> Result<Mesh> {
    let vertex = |uv: Vec2| {
        let normal = if uv.y.fract() == 0.0 {
            Vec3::Y * (2.0 * uv.y - 1.0)
        } else {
            geometry::Sphere::direction(uv.fract())
        };
        Vertex { position: sphere.center().to_vec() + normal * sphere.radius(), normal, uv }
    };
    let cells = [segments, segments.div_ceil(2)];
    Patches::default().with_poles(cells, [true; 2], vertex)?.smooth(sphere.is_flipped())
}
