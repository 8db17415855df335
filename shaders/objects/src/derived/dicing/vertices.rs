//! The vertices of a mesh that is being diced.
//!
//! A mesh repeats a vertex along each seam. The copies are welded into one "place", which holds
//! their position, so that displacement cannot tear the seam.

use std::ops::Range;

use scene_core::prelude::*;
use scene_core::{AnyArray, ElementKind};

use crate::weld;

/// Where the values that every vertex has begin in its row. Its attributes follow.
pub const UV: usize = 0;
pub const NORMAL: usize = 2;
pub const DPDU: usize = 5;
pub const DPDV: usize = 8;
const ATTRIBUTES: usize = 11;

pub struct Vertices {
    /// Of each place.
    pub points: Vec<Vec3>,
    pub smooth_normals: Vec<Vec3>,
    /// Of each vertex.
    pub places: Vec<u32>,
    pub rows: Vec<f32>,
    pub width: usize,
    attributes: Vec<(String, ElementKind, Range<usize>)>,
}

impl Vertices {
    pub fn of(cage: &Mesh) -> Self {
        let places = weld::indices(cage.positions().iter().map(|it| it.to_array()));
        let mut points = vec![Vec3::ZERO; places.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&place, position) in places.iter().zip(cage.positions().iter()) {
            points[place as usize] = position.to_vec();
        }
        let (mut width, mut attributes, mut columns) = (ATTRIBUTES, Vec::new(), Vec::new());
        for (name, values) in cage.attributes().filter(|it| it.0 != "undisplaced") {
            if let Some(floats) = values.as_floats() {
                let start = width;
                width += values.kind().size() / size_of::<f32>();
                attributes.push((name.to_owned(), values.kind(), start..width));
                columns.push((start..width, floats));
            }
        }
        columns.extend(cage.uvs().map(|uvs| (UV..NORMAL, bytemuck::cast_slice(uvs))));
        columns.extend(cage.normals().map(|normals| (NORMAL..DPDU, bytemuck::cast_slice(normals))));
        let mut rows = vec![0.0; width * places.len()];
        for (range, floats) in columns {
            for (row, value) in rows.chunks_mut(width).zip(floats.chunks(range.len())) {
                row[range.clone()].copy_from_slice(value);
            }
        }
        let mut new = Self { points, smooth_normals: Vec::new(), places, rows, width, attributes };
        new.smooth_normals = new.normals(cage.triangles().iter().copied());
        new.add_tangents(cage);
        new
    }

    pub fn row(&self, vertex: u32) -> &[f32] {
        &self.rows[vertex as usize * self.width..][..self.width]
    }

    pub fn point(&self, vertex: u32) -> Vec3 {
        self.points[self.places[vertex as usize] as usize]
    }

    pub fn attribute(&self, vertex: u32, name: &str) -> Option<Channels> {
        let (_, _, range) = self.attributes.iter().find(|it| it.0 == name)?;
        Channels::new(&self.row(vertex)[range.clone()])
    }

    /// The angle at each corner. Weighting by it makes a vertex's normal independent of how its
    /// faces are triangulated.
    fn angles(&self, triangle: [u32; 3]) -> [f32; 3] {
        let [a, b, c] = triangle.map(|vertex| self.point(vertex));
        let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
        [ab.dot(ca), bc.dot(ab), ca.dot(bc)].map(|cosine| (-cosine).clamp(-1.0, 1.0).acos())
    }

    /// The unit normal at each place.
    pub fn normals(&self, triangles: impl Iterator<Item = [u32; 3]>) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.points.len()];
        for triangle in triangles {
            let [a, b, c] = triangle.map(|vertex| self.point(vertex));
            let normal = (b - a).cross(c - a).normalize_or_zero();
            for (vertex, angle) in triangle.into_iter().zip(self.angles(triangle)) {
                sums[self.places[vertex as usize] as usize] += normal * angle;
            }
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Z)).collect()
    }

    /// Averages dp/du and dp/dv over the faces that share a place and texture coordinates.
    fn add_tangents(&mut self, cage: &Mesh) {
        let Some(uvs) = cage.uvs() else { return };
        let groups = weld::indices(
            cage.positions().iter().zip(uvs.iter()).map(|(at, uv)| [at.x, at.y, at.z, uv.x, uv.y]),
        );
        let mut sums = vec![[Vec3::ZERO; 2]; groups.len()];
        for &triangle in cage.triangles() {
            let ([a, b, c], [uv_a, uv_b, uv_c]) =
                (cage.corners(&triangle), triangle.map(|it| uvs[it as usize]));
            let (first, second) = (uv_b - uv_a, uv_c - uv_a);
            let tangents =
                [(b - a) * second.y - (c - a) * first.y, (c - a) * first.x - (b - a) * second.x];
            let tangents = tangents
                .map(|tangent| tangent.normalize_or_zero() * first.perp_dot(second).signum());
            for (vertex, angle) in triangle.into_iter().zip(self.angles(triangle)) {
                let sum = &mut sums[groups[vertex as usize] as usize];
                *sum = [sum[0] + tangents[0] * angle, sum[1] + tangents[1] * angle];
            }
        }
        for (row, group) in self.rows.chunks_mut(self.width).zip(groups) {
            let tangents = sums[group as usize].map(Vec3::normalize_or_zero);
            row[DPDU..ATTRIBUTES].copy_from_slice(bytemuck::cast_slice(&tangents));
        }
    }

    fn column(&self, kind: ElementKind, range: Range<usize>) -> Result<AnyArray> {
        let floats: Vec<f32> =
            self.rows.chunks(self.width).flat_map(|row| &row[range.clone()]).copied().collect();
        AnyArray::from_bytes(kind, bytemuck::cast_slice(&floats))
            .ok_or_else(|| Error::invalid("an attribute cannot be diced"))
    }

    /// The finished mesh, with UVs and normals only if `cage` has them.
    pub fn mesh(&self, cage: &Mesh, faces: &[Face]) -> Result<Mesh> {
        let positions = self.places.iter().map(|&place| Point::from(self.points[place as usize]));
        let mut mesh = Mesh::new(
            Array::from_iter(positions),
            Array::from_iter(faces.iter().flat_map(|it| it.0)),
        )?;
        let rows = || self.rows.chunks(self.width);
        if cage.uvs().is_some() {
            mesh =
                mesh.with_uvs(Array::from_iter(rows().map(|row| Vec2::from_slice(&row[UV..]))))?;
        }
        if cage.normals().is_some() {
            mesh = mesh.with_normals(Array::from_iter(
                rows().map(|row| Vec3::from_slice(&row[NORMAL..]).normalize_or_zero()),
            ))?;
        }
        self.attributes.iter().try_fold(mesh, |mesh, (name, kind, range)| {
            mesh.with_attribute(name, self.column(*kind, range.clone())?)
        })
    }
}

/// The vertices of a triangle, and its material index.
pub type Face = ([u32; 3], u32);
