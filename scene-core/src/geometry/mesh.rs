//! Indexed triangle meshes and their vertex data.

use glam::{Vec2, Vec3};

use super::attributes::{Attributes, per_vertex};
use crate::array::{AnyArray, Array};
use crate::error::{Error, Result};
use crate::math::{Bounds, Point};

/// Triangles over shared vertices. The front of a triangle is where its corners run
/// counter-clockwise.
///
/// ```
/// use scene_core::{Point, Vec2, geometry::Mesh};
///
/// let corners = vec![Point::ORIGIN, Point::new(1.0, 0.0, 0.0), Point::new(0.0, 1.0, 0.0)];
/// let mesh = Mesh::new(corners, vec![0, 1, 2])?.with_uvs(vec![Vec2::ZERO, Vec2::X, Vec2::Y])?;
/// assert_eq!(mesh.triangles(), [[0, 1, 2]]);
/// # Ok::<(), scene_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    positions: Array<Point>,
    indices: Array<u32>,
    normals: Option<Array<Vec3>>,
    uvs: Option<Array<Vec2>>,
    tangents: Option<(Array<Vec3>, Array<f32>)>,
    polygons: Option<Array<u32>>,
    material_indices: Option<Array<u32>>,
    attributes: Attributes,
}

impl Mesh {
    /// A flat-shaded mesh, with three `indices` into `positions` for each triangle.
    pub fn new(positions: impl Into<Array<Point>>, indices: impl Into<Array<u32>>) -> Result<Self> {
        let (positions, indices) = (positions.into(), indices.into());
        let vertices = positions.len();
        let refuse = |message: String| Err(Error::invalid(message).with_param("indices"));
        if !indices.len().is_multiple_of(3) {
            return refuse(format!("{} indices are not three for each triangle", indices.len()));
        }
        if let Some(at) = indices.iter().position(|&index| index as usize >= vertices) {
            let (triangle, index) = (at / 3, indices[at]);
            return refuse(format!(
                "triangle {triangle} uses vertex {index}, but there are only {vertices} vertices"
            ));
        }
        Ok(Self {
            positions: per_vertex("positions", positions, vertices)?,
            indices,
            normals: None,
            uvs: None,
            tangents: None,
            polygons: None,
            material_indices: None,
            attributes: Attributes::default(),
        })
    }

    /// Moves the vertices, and keeps all else.
    pub fn with_positions(mut self, positions: impl Into<Array<Point>>) -> Result<Self> {
        self.positions = per_vertex("positions", positions, self.positions.len())?;
        Ok(self)
    }

    /// Gives each vertex a shading normal, of any length. Zero stands for the triangle's own.
    pub fn with_normals(mut self, normals: impl Into<Array<Vec3>>) -> Result<Self> {
        self.normals = Some(per_vertex("normals", normals, self.positions.len())?);
        Ok(self)
    }

    /// Gives each vertex the mean normal of its triangles, weighted by their angles there
    /// (Thürmer and Wüthrich 1998).
    pub fn with_smooth_normals(mut self) -> Self {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in self.triangles() {
            let [a, b, c] = self.corners(triangle);
            let edges = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
            let normal = edges[0].cross(edges[1]).normalize_or_zero();
            for (corner, &vertex) in triangle.iter().enumerate() {
                let cosine = -edges[corner].dot(edges[(corner + 2) % 3]);
                normals[vertex as usize] += normal * cosine.clamp(-1.0, 1.0).acos();
            }
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        self.normals = Some(normals.into());
        self
    }

    /// Makes the mesh flat-shaded.
    pub fn without_normals(mut self) -> Self {
        self.normals = None;
        self
    }

    /// Gives each vertex its first texture coordinates. Further sets are attributes.
    pub fn with_uvs(mut self, uvs: impl Into<Array<Vec2>>) -> Result<Self> {
        self.uvs = Some(per_vertex("uvs", uvs, self.positions.len())?);
        Ok(self)
    }

    /// Gives each vertex a tangent. Its bitangent is `normal.cross(tangent) * sign`.
    pub fn with_tangents(
        mut self,
        tangents: impl Into<Array<Vec3>>,
        signs: impl Into<Array<f32>>,
    ) -> Result<Self> {
        let vertices = self.positions.len();
        let tangents = per_vertex("tangents", tangents, vertices)?;
        self.tangents = Some((tangents, per_vertex("tangent_signs", signs, vertices)?));
        Ok(self)
    }

    /// Gives each vertex a named value, such as `uv1` or `color`.
    pub fn with_attribute(mut self, name: &str, values: impl Into<AnyArray>) -> Result<Self> {
        self.attributes.insert(name, values.into(), self.positions.len())?;
        Ok(self)
    }

    /// Says which polygons the triangles were cut from, for subdivision.
    ///
    /// `corner_counts` has a number for each polygon. One of n corners is the next n - 2 triangles.
    pub fn with_polygons(mut self, corner_counts: impl Into<Array<u32>>) -> Result<Self> {
        let counts = corner_counts.into();
        let refuse = |message: String| Err(Error::invalid(message).with_param("polygons"));
        if let Some(polygon) = counts.iter().position(|&count| count < 3) {
            return refuse(format!("polygon {polygon} has fewer than 3 corners"));
        }
        let needed: u64 = counts.iter().map(|&count| u64::from(count) - 2).sum();
        let triangles = self.triangles().len();
        if needed != triangles as u64 {
            return refuse(format!("the polygons make {needed} triangles, not {triangles}"));
        }
        self.polygons = Some(counts);
        Ok(self)
    }

    /// Gives each triangle the place of its material among the `materials` of its node.
    ///
    /// A mesh that has its [polygons](Self::with_polygons) also takes an index for each of those.
    pub fn with_material_indices(mut self, indices: impl Into<Array<u32>>) -> Result<Self> {
        let (indices, triangles) = (indices.into(), self.triangles().len());
        self.material_indices = Some(match &self.polygons {
            _ if indices.len() == triangles => indices,
            Some(polygons) if polygons.len() == indices.len() => (polygons.iter().zip(&*indices))
                .flat_map(|(&corners, &index)| std::iter::repeat_n(index, corners as usize - 2))
                .collect(),
            _ => {
                let message = format!("there are {} for {triangles} triangles", indices.len());
                return Err(Error::invalid(message).with_param("material_indices"));
            }
        });
        Ok(self)
    }

    /// A mesh of these triangles, with just the vertices that they use.
    pub(crate) fn part(&self, triangles: &[u32]) -> Self {
        fn gather<T: Copy>(values: &Array<T>, vertices: &[u32]) -> Array<T> {
            vertices.iter().map(|&vertex| values[vertex as usize]).collect()
        }
        let corners = || triangles.iter().flat_map(|&at| self.triangles()[at as usize]);
        let mut vertices: Vec<u32> = corners().collect();
        vertices.sort_unstable();
        vertices.dedup();
        let renumbered = |vertex| vertices.partition_point(|&other| other < vertex) as u32;
        Self {
            positions: gather(&self.positions, &vertices),
            indices: corners().map(renumbered).collect(),
            normals: self.normals.as_ref().map(|normals| gather(normals, &vertices)),
            uvs: self.uvs.as_ref().map(|uvs| gather(uvs, &vertices)),
            tangents: (self.tangents.as_ref())
                .map(|(tangents, signs)| (gather(tangents, &vertices), gather(signs, &vertices))),
            polygons: None,
            material_indices: None,
            attributes: self.attributes.of(&vertices),
        }
    }

    /// Swaps front and back.
    pub fn flipped(mut self) -> Self {
        self.indices = self.triangles().iter().flat_map(|&[a, b, c]| [a, c, b]).collect();
        self.normals = self.normals.map(|normals| normals.iter().map(|&normal| -normal).collect());
        if let Some((_, signs)) = &mut self.tangents {
            *signs = signs.iter().map(|sign| -sign).collect();
        }
        self
    }

    /// Where each vertex is.
    #[inline]
    pub fn positions(&self) -> &Array<Point> {
        &self.positions
    }

    /// Three vertices for each triangle, in a row.
    #[inline]
    pub fn indices(&self) -> &Array<u32> {
        &self.indices
    }

    /// The vertices of each triangle.
    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    /// The positions of one of [`triangles`](Self::triangles).
    #[inline]
    pub fn corners(&self, triangle: &[u32; 3]) -> [Point; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    /// The shading normal of each vertex, unless the mesh is flat-shaded.
    #[inline]
    pub fn normals(&self) -> Option<&Array<Vec3>> {
        self.normals.as_ref()
    }

    /// The first texture coordinates of each vertex.
    #[inline]
    pub fn uvs(&self) -> Option<&Array<Vec2>> {
        self.uvs.as_ref()
    }

    /// The tangent of each vertex.
    #[inline]
    pub fn tangents(&self) -> Option<&Array<Vec3>> {
        self.tangents.as_ref().map(|(tangents, _)| tangents)
    }

    /// The sign of each vertex's bitangent. Present exactly when the tangents are.
    #[inline]
    pub fn tangent_signs(&self) -> Option<&Array<f32>> {
        self.tangents.as_ref().map(|(_, signs)| signs)
    }

    /// How many corners each polygon has, if the triangles were cut from polygons.
    pub fn polygons(&self) -> Option<&Array<u32>> {
        self.polygons.as_ref()
    }

    /// The index of each triangle's material, if they differ in that.
    pub fn material_indices(&self) -> Option<&Array<u32>> {
        self.material_indices.as_ref()
    }

    /// The attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<&AnyArray> {
        self.attributes.get(name)
    }

    /// Each attribute with its name.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, &AnyArray)> {
        self.attributes.iter()
    }

    /// The smallest box that holds all vertices.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.positions.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roof() -> Mesh {
        let points = [[0.0, 1.0, 0.0], [0.0, 1.0, 1.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]];
        Mesh::new(points.map(Point::from).to_vec(), vec![0, 1, 2, 0, 3, 1]).unwrap()
    }

    #[test]
    fn each_fault_is_named() {
        let points = roof().positions().clone();
        let nan = vec![Vec2::ZERO, Vec2::ZERO, Vec2::new(0.0, f32::NAN), Vec2::ZERO];
        let faults = [
            (Mesh::new(points.clone(), vec![0, 1]), "2 indices are not three"),
            (Mesh::new(points, vec![0, 1, 2, 0, 1, 4]), "triangle 1 uses vertex 4"),
            (roof().with_normals(vec![Vec3::Y]), "`normals`: there are 1 values for 4"),
            (roof().with_uvs(nan), "NaN at vertex 2"),
            (roof().with_polygons(vec![5]), "make 3 triangles, not 2"),
            (roof().with_attribute("wet", Array::from(vec![1.0f32])), "values of `wet`"),
        ];
        for (result, expected) in faults {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn flipping_turns_winding_and_normals_together() {
        let smooth = roof().with_smooth_normals();
        assert!(smooth.normals().unwrap()[0].abs_diff_eq(Vec3::Y, 1e-6));
        let flipped = smooth.flipped();
        assert!(flipped.normals().unwrap()[0].abs_diff_eq(-Vec3::Y, 1e-6));
        assert!(flipped.with_smooth_normals().normals().unwrap()[0].abs_diff_eq(-Vec3::Y, 1e-6));
    }
}
