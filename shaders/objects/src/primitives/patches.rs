//! Meshes made of grids of quads.

use std::f32::consts::TAU;

use scene_core::geometry::Mesh;
use scene_core::{Point, Result, Vec2, Vec3};

use crate::limit::check_primitives;

pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

#[derive(Default)]
pub struct Patches {
    positions: Vec<Point>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    indices: Vec<u32>,
    polygons: Vec<u32>,
}

impl Patches {
    /// Adds the surface that `vertex` maps the unit square to. Its front is along x cross y.
    pub fn with_grid(self, cells: [u32; 2], vertex: impl Fn(Vec2) -> Vertex) -> Result<Self> {
        self.with_poles(cells, [false; 2], vertex)
    }

    /// Adds a grid whose bottom or top edge is one point, so that the quads there are triangles.
    pub fn with_poles(
        mut self,
        [columns, rows]: [u32; 2],
        [low_pole, high_pole]: [bool; 2],
        vertex: impl Fn(Vec2) -> Vertex,
    ) -> Result<Self> {
        let triangles = (u64::from(columns) * u64::from(rows)).saturating_mul(2);
        check_primitives(triangles, "triangles", "segments")?;
        let first = self.positions.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                let at = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let Vertex { position, normal, uv } = vertex(at);
                self.positions.push(position.into());
                self.normals.push(normal);
                self.uvs.push(uv);
            }
        }
        for row in 0..rows {
            for column in 0..columns {
                let a = first + row * (columns + 1) + column;
                let [b, c, d] = [a + 1, a + columns + 2, a + columns + 1];
                let corners: &[u32] = match (low_pole && row == 0, high_pole && row == rows - 1) {
                    (true, _) => &[a, c, d],
                    (_, true) => &[a, b, d],
                    _ => &[a, b, c, a, c, d],
                };
                self.indices.extend(corners);
                self.polygons.push(corners.len() as u32 / 3 + 2);
            }
        }
        Ok(self)
    }

    /// Adds a disk around `center` that faces along `normal`, which is square to the X axis.
    pub fn with_disk(self, center: Vec3, normal: Vec3, radius: f32, segments: u32) -> Result<Self> {
        let up = normal.cross(Vec3::X);
        self.with_poles([segments, 1], [false, true], |at| {
            let offset = circle(at.x) * (1.0 - at.y);
            let position = center + (Vec3::X * offset.x + up * offset.y) * radius;
            Vertex { position, normal, uv: offset * 0.5 + 0.5 }
        })
    }

    /// Adds the mirror image, in the XZ plane, of the disk that was added last.
    pub fn with_mirrored_disk(mut self, segments: u32) -> Self {
        let (vertices, corners) = (2 * (segments + 1), 3 * segments as usize);
        let mirror = Vec3::new(1.0, -1.0, 1.0);
        for vertex in self.positions.len() - vertices as usize..self.positions.len() {
            self.positions.push((self.positions[vertex].to_vec() * mirror).into());
            self.normals.push(self.normals[vertex] * mirror);
            self.uvs.push(Vec2::new(self.uvs[vertex].x, 1.0 - self.uvs[vertex].y));
        }
        let end = self.indices.len();
        self.indices.extend_from_within(end - corners..);
        self.indices[end..].reverse();
        self.indices[end..].iter_mut().for_each(|index| *index += vertices);
        self.polygons.extend(std::iter::repeat_n(3, segments as usize));
        self
    }

    /// The mesh, shaded with the vertices' normals.
    pub fn smooth(mut self, flip: bool) -> Result<Mesh> {
        let normals = std::mem::take(&mut self.normals);
        Ok(facing(self.flat(false)?.with_normals(normals)?, flip))
    }

    /// The mesh, shaded with the triangles' normals.
    pub fn flat(self, flip: bool) -> Result<Mesh> {
        let mesh = Mesh::new(self.positions, self.indices)?;
        Ok(facing(mesh.with_uvs(self.uvs)?.with_polygons(self.polygons)?, flip))
    }
}

fn facing(mesh: Mesh, flip: bool) -> Mesh {
    if flip { mesh.flipped() } else { mesh }
}

/// The point after `turns` around the unit circle. A whole turn closes exactly, so seams are tight.
pub fn circle(turns: f32) -> Vec2 {
    Vec2::from_angle(turns.fract() * TAU)
}

/// The same about the Y axis, from +X through -Z.
pub fn around_y(turns: f32) -> Vec3 {
    let Vec2 { x, y } = circle(turns);
    Vec3::new(x, 0.0, -y)
}
