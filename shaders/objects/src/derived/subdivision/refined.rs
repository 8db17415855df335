//! A mesh while it is being subdivided.
//!
//! A mesh repeats a vertex along each seam in its normals or texture coordinates. So the same faces
//! are kept twice: welded, for positions, and with their seams, for all else.

use scene_core::geometry::Mesh;
use scene_core::{AnyArray, Array, Error, Point, Result, Vec3};

use super::cage::{Cage, Edges};
use super::catmull_clark;
use crate::limit::check_primitives;
use crate::weld;

pub struct Refined {
    welded: Cage,
    points: Vec<Vec3>,
    seamed: Cage,
    uvs: Option<AnyArray>,
    attributes: Vec<(String, AnyArray)>,
    /// For each face.
    material_indices: Option<Vec<u32>>,
}

impl Refined {
    /// Splits each face `levels` times, and rounds the surface off if `smooth`.
    pub fn new(mesh: &Mesh, levels: u32, smooth: bool) -> Result<Self> {
        let mut refined = Self::weld(mesh);
        if levels > 0 {
            let triangles = (2 * refined.seamed.corners.len() as u64) << (2 * (levels - 1));
            check_primitives(triangles, "triangles", "levels")?;
        }
        for _ in 0..levels {
            refined.split(smooth)?;
        }
        if smooth && levels > 0 {
            refined.points = catmull_clark::limit(&refined.welded, &refined.points);
        }
        Ok(refined)
    }

    fn weld(mesh: &Mesh) -> Self {
        let merged = weld::indices(mesh.positions().iter().map(|it| it.to_array()));
        let mut points = Vec::new();
        for (&index, position) in merged.iter().zip(mesh.positions().iter()) {
            if index as usize == points.len() {
                points.push(position.to_vec());
            }
        }
        let seamed = Cage::of_mesh(mesh);
        let attributes = mesh.attributes().map(|(name, values)| (name.to_owned(), values.clone()));
        // A polygon has the material of its first triangle.
        let material_indices = mesh.material_indices().map(|indices| {
            let firsts = seamed
                .faces()
                .scan(0, |next, face| Some(std::mem::replace(next, *next + face.len() - 2)));
            firsts.map(|triangle| indices[triangle]).collect()
        });
        Self {
            material_indices,
            welded: seamed.merged(&merged, points.len()),
            points,
            seamed,
            uvs: mesh.uvs().cloned().map(AnyArray::from),
            attributes: attributes.collect(),
        }
    }

    fn split(&mut self, smooth: bool) -> Result<()> {
        let edges = self.welded.edges();
        self.points = if smooth {
            catmull_clark::refine(&self.welded, &edges, &self.points)
        } else {
            let numbers = bytemuck::cast_slice(&self.points);
            bytemuck::cast_slice(&interpolate(&self.welded, &edges, numbers, 3, mean)).to_vec()
        };
        self.welded = self.welded.split(&edges);

        let edges = self.seamed.edges();
        for values in
            self.uvs.iter_mut().chain(self.attributes.iter_mut().map(|(_, values)| values))
        {
            let (kind, size) = (values.kind(), values.kind().size());
            let split = match values.as_floats() {
                Some(numbers) => {
                    let numbers = interpolate(&self.seamed, &edges, numbers, size / 4, mean);
                    AnyArray::from_bytes(kind, bytemuck::cast_slice(&numbers))
                }
                // Whole numbers are labels, which have no mean.
                None => {
                    let first = |bytes: &mut dyn Iterator<Item = u8>| bytes.next().unwrap_or(0);
                    let bytes = interpolate(&self.seamed, &edges, values.as_bytes(), size, first);
                    AnyArray::from_bytes(kind, &bytes)
                }
            };
            *values = split.ok_or_else(|| Error::invalid("an attribute cannot be subdivided"))?;
        }
        if let Some(indices) = &mut self.material_indices {
            let of_quads = self.seamed.faces().zip(&*indices);
            *indices =
                of_quads.flat_map(|(face, &it)| std::iter::repeat_n(it, face.len())).collect();
        }
        self.seamed = self.seamed.split(&edges);
        Ok(())
    }

    /// Each corner's vertex with seams, and its welded one.
    fn corners(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.seamed.corners.iter().zip(&self.welded.corners);
        pairs.map(|(&seamed, &welded)| (seamed as usize, welded as usize))
    }

    /// The unit normal at each welded vertex: that of its faces, weighted by their areas.
    fn normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.points.len()];
        for face in self.welded.faces() {
            let spoke = |vertex: u32| self.points[vertex as usize] - self.points[face[0] as usize];
            let fan = face[1..].windows(2).map(|pair| spoke(pair[0]).cross(spoke(pair[1])));
            let area: Vec3 = fan.sum();
            face.iter().for_each(|&vertex| normals[vertex as usize] += area);
        }
        normals.into_iter().map(Vec3::normalize_or_zero).collect()
    }

    /// Moves each point along its normal by one of `heights`, which has one for each vertex of
    /// [`mesh`](Self::mesh). The sides of a seam move by their mean, so that it does not tear.
    pub fn displace(&mut self, heights: &[f32]) {
        let mut sums = vec![(0.0, 0.0); self.points.len()];
        for (seamed, welded) in self.corners() {
            sums[welded] = (sums[welded].0 + heights[seamed], sums[welded].1 + 1.0);
        }
        let normals = self.normals();
        for ((point, normal), (sum, count)) in self.points.iter_mut().zip(normals).zip(sums) {
            *point += normal * (sum / f32::max(count, 1.0));
        }
    }

    pub fn mesh(&self) -> Result<Mesh> {
        let welded_normals = self.normals();
        let mut positions =
            vec![self.points.first().copied().unwrap_or_default().into(); self.seamed.vertex_count];
        let mut normals = vec![Vec3::ZERO; positions.len()];
        for (seamed, welded) in self.corners() {
            (positions[seamed], normals[seamed]) =
                (Point::from(self.points[welded]), welded_normals[welded]);
        }
        let polygons: Array<u32> = self.seamed.faces().map(|face| face.len() as u32).collect();
        let mut mesh = Mesh::new(positions, self.seamed.fans())?.with_polygons(polygons)?;
        if let Some(indices) = &self.material_indices {
            mesh = mesh.with_material_indices(indices.clone())?;
        }
        if let Some(uvs) = self.uvs.as_ref().and_then(AnyArray::of) {
            mesh = mesh.with_uvs(uvs.clone())?;
        }
        for (name, values) in &self.attributes {
            mesh = mesh.with_attribute(name, values.clone())?;
        }
        mesh.with_normals(normals)
    }
}

fn mean(numbers: &mut dyn Iterator<Item = f32>) -> f32 {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    sum / count
}

/// Extends `values`, which has `width` for each vertex, to the vertices of [`Cage::split`].
fn interpolate<T: Copy>(
    cage: &Cage,
    edges: &Edges,
    values: &[T],
    width: usize,
    combine: impl Fn(&mut dyn Iterator<Item = T>) -> T,
) -> Vec<T> {
    let mut split = values.to_vec();
    for parents in edges.list.iter().map(|edge| &edge.ends[..]).chain(cage.faces()) {
        split.extend((0..width).map(|channel| {
            combine(&mut parents.iter().map(|&parent| values[parent as usize * width + channel]))
        }));
    }
    split
}
