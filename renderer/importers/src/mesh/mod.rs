//! Triangle meshes as the readers make them, and what is worked out for them.

mod polygons;
mod recenter;
pub(crate) mod tangents;

use scene_core::geometry::Mesh;
use scene_core::glam::DVec3;
use scene_core::{AnyArray, Array, Color, Point, Result, Vec2, Vec3};

pub(crate) use polygons::Polygons;
pub(crate) use recenter::{EMPTY_BOX, far_center, including};

/// A mesh in the making. Each list of vertex data is empty or as long as `positions`.
#[derive(Default)]
pub(crate) struct Triangles {
    pub indices: Vec<u32>,
    pub positions: Vec<Point>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Color>,
    /// The number of corners of each polygon, or nothing if all were triangles.
    pub polygons: Vec<u32>,
}

impl Triangles {
    pub fn into_mesh(self) -> Result<Mesh> {
        let Self { indices, positions, mut normals, uvs, colors, polygons } = self;
        let mut mesh = Mesh::new(positions, indices)?;
        if !normals.is_empty() {
            // Exporters write NaN for a face of no area. Zero stands for the face's own normal.
            normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
            mesh = mesh.with_normals(normals)?;
        }
        if !uvs.is_empty() {
            mesh = mesh.with_uvs(uvs)?;
        }
        if !colors.is_empty() {
            mesh = mesh.with_attribute("color", Array::from(colors))?;
        }
        if polygons.is_empty() { Ok(mesh) } else { mesh.with_polygons(polygons) }
    }
}

/// The `values` that `sources` point to.
pub(crate) fn gather<T: Copy, Gathered: FromIterator<T>>(
    values: &[T],
    sources: &[u32],
) -> Gathered {
    sources.iter().map(|&source| values[source as usize]).collect()
}

/// A mesh of new triangles, whose vertex `n` is vertex `sources[n]` of `mesh`. It has no tangents.
pub(crate) fn regathered(
    mesh: &Mesh,
    sources: &[u32],
    indices: impl Into<Array<u32>>,
) -> Result<Mesh> {
    let mut new = Mesh::new(gather::<_, Array<_>>(mesh.positions(), sources), indices)?;
    if let Some(normals) = mesh.normals() {
        new = new.with_normals(gather::<_, Array<_>>(normals, sources))?;
    }
    if let Some(uvs) = mesh.uvs() {
        new = new.with_uvs(gather::<_, Array<_>>(uvs, sources))?;
    }
    mesh.attributes().try_fold(new, |new, (name, values)| {
        let (size, bytes) = (values.kind().size(), values.as_bytes());
        let elements = sources.iter().flat_map(|&source| &bytes[source as usize * size..][..size]);
        let values = AnyArray::from_bytes(values.kind(), &elements.copied().collect::<Vec<_>>());
        values.into_iter().try_fold(new, |new, values| new.with_attribute(name, values))
    })
}

/// The normal of a triangle, as long as twice its area.
pub(crate) fn area_normal(positions: &[Point], corners: [u32; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|index| positions[index as usize]);
    // In doubles, because the square of a tiny or huge area does not fit a float.
    (b - a).as_dvec3().cross((c - a).as_dvec3())
}

/// Turns colours that are stored in sRGB, with `white` for one, into linear ones.
pub(crate) fn decode_colors(colors: &mut [Color], white: f32) {
    for color in colors {
        *color = color.map(|encoded| Color::decode_srgb((encoded / white).clamp(0.0, 1.0)));
    }
}

/// Whether these colours count to 255, although their type does not say so.
pub(crate) fn are_bytes(colors: &[Color]) -> bool {
    colors.iter().any(|color| color.max_channel() >= 2.0)
}
