//! Geometry from a formula.

use std::f32::consts::TAU;

use scene_core::prelude::*;

const SIDES: u32 = 24;

/// A tube tied in a torus knot round the Z axis.
#[derive(Configurable)]
#[block(name = "knot", role = Geometry)]
pub struct Knot {
    /// How often it goes round the axis.
    #[param(default = 2, min = 1, max = 32)]
    turns: u32,
    /// How often it goes through the hole.
    #[param(default = 3, min = 1, max = 32)]
    twists: u32,
    /// The radius of the tube.
    #[param(default = 0.15, min = 0.0, unit = "m")]
    thickness: f32,
}

impl Knot {
    /// A point on the tube's middle line, and the torus's normal there.
    fn spine(&self, angle: f32) -> (Vec3, Vec3) {
        let outwards = Vec2::from_angle(angle * self.turns as f32).extend(0.0);
        let (sin, cos) = (angle * self.twists as f32).sin_cos();
        let normal = outwards * cos + Vec3::Z * sin;
        (outwards * 0.6 + normal * 0.25, normal)
    }
}

impl Geometry for Knot {
    fn shape(&self) -> Result<Shape> {
        let rings = 48 * (self.turns + self.twists);
        let (mut positions, mut indices) = (Vec::new(), Vec::new());
        for ring in 0..rings {
            let angle = TAU * ring as f32 / rings as f32;
            let (middle, normal) = self.spine(angle);
            let binormal = (self.spine(angle + 1e-3).0 - middle).cross(normal).normalize();
            for side in 0..SIDES {
                let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
                positions
                    .push(Point::from(middle + (normal * cos + binormal * sin) * self.thickness));
                let vertex =
                    |on: u32, round: u32| (ring + on) % rings * SIDES + (side + round) % SIDES;
                indices.extend([
                    vertex(0, 0),
                    vertex(0, 1),
                    vertex(1, 1),
                    vertex(0, 0),
                    vertex(1, 1),
                    vertex(1, 0),
                ]);
            }
        }
        Ok(Shape::Mesh(Mesh::new(positions, indices)?.with_smooth_normals()))
    }
}
