//! Decides which edges are too long for the dicing camera.

use scene_core::prelude::*;

/// What decides how finely a mesh is cut.
#[derive(Configurable)]
pub struct DicingCamera {
    /// From the world to the camera's space, which looks down -Z.
    to_camera: Transform,
    /// About how long an edge is, as a share of its distance: a pixel's angle, times the dicing rate.
    #[param(default = 0.01, min = 1e-9)]
    edge_length: f32,
    /// Whether `edge_length` and `reach` are in metres, at any distance.
    orthographic: bool,
    /// The slopes at which the picture ends, to the side and upwards. Left out, all is in view.
    reach: Option<Vec2>,
    /// How much longer edges get out of view.
    #[param(default = 4.0, min = 1.0, soft_max = 25.0, condition = reach)]
    offscreen_scale: f32,
    /// No edge is cut finer than the longest, halved so often.
    #[param(default = 6, max = 16)]
    max_subdivisions: u32,
}

/// Says which edges are too long. Both faces at an edge must get one answer, so it sees only the ends.
pub struct EdgeTest<'a> {
    camera: &'a DicingCamera,
    to_camera: Transform,
    shortest: f32,
}

impl DicingCamera {
    pub fn edge_test(&self, to_world: &Transform, cage: &Mesh) -> EdgeTest<'_> {
        let to_camera = self.to_camera * *to_world;
        let sides = cage
            .triangles()
            .iter()
            .map(|it| cage.corners(it))
            .flat_map(|[a, b, c]| [b - a, c - b, a - c]);
        let longest = sides.map(|side| to_camera.vector(side).length()).fold(0.0, f32::max);
        EdgeTest {
            camera: self,
            to_camera,
            shortest: 1.01 * longest / (1 << self.max_subdivisions) as f32,
        }
    }

    /// At a point in the camera's space.
    fn wanted_length(&self, point: Vec3) -> f32 {
        let (side, depth) =
            (point.truncate().abs(), if self.orthographic { 1.0 } else { -point.z });
        let distance = if self.orthographic { 1.0 } else { point.length() };
        let outside = self.reach.map_or(0.0, |reach| {
            let beyond = (side - reach * depth).max(Vec2::ZERO).length();
            beyond / if self.orthographic { reach.length() } else { distance }
        });
        self.edge_length * distance * (1.0 + (self.offscreen_scale - 1.0) * outside.min(4.0))
    }
}

impl EdgeTest<'_> {
    /// Its length, if it is too long.
    pub fn excess(&self, from: Vec3, to: Vec3) -> Option<f32> {
        /// Halving leaves edges between this and its half, diagonals included. That makes as many
        /// triangles as squares of the wanted length would.
        const SLACK: f32 = 1.9;
        let [from, to] = [from, to].map(|end| self.to_camera.point(end.into()).to_vec());
        let length = from.distance(to);
        let is_long = |at| length > SLACK * self.camera.wanted_length(at);
        (length > self.shortest && [0.5 * (from + to), from, to].into_iter().any(is_long))
            .then_some(length)
    }
}
