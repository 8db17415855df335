//! The mesh in an OBJ file, whole or in parts.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use scene_core::geometry::Mesh;
use scene_core::glam::DVec3;
use scene_core::{Color, Place, Point, Result, Vec3};

use super::points::{self, Points};
use super::statements::{self, GROUP, NONE, Run, Statements, Vertex};
use crate::lines::Mark;
use crate::mesh::{
    EMPTY_BOX, Triangles, are_bytes, decode_colors, far_center, gather, including, regathered,
};
use crate::report::{Report, in_file, malformed, unsupported};

pub(crate) struct Obj {
    pub mesh: Mesh,
    /// The point of the file's space that is the mesh's origin.
    pub origin: Vec3,
    runs: Vec<Run>,
    /// What follows each `mtllib`.
    pub(super) libraries: Vec<(String, Mark)>,
}

/// The faces of one object that have one material.
pub(super) struct Part {
    pub object: String,
    pub material: Option<(String, Mark)>,
    pub mesh: Mesh,
}

/// Which of the faces that have no normals are smoothed.
#[derive(Clone, Copy)]
pub(crate) enum Smoothing {
    ByGroup,
    Always,
    Never,
}

/// With no `origin` given, a mesh that is far away gets its own middle.
pub(crate) fn read(
    path: &Path,
    smoothing: Smoothing,
    origin: Option<Vec3>,
    report: &mut Report,
) -> Result<Obj> {
    // Numbers and faces take about as long to read, and neither needs the other.
    let mesh = match rayon::join(|| points::read(path), || statements::read(path, report)) {
        (Ok(points), Ok(found)) => assemble(points, found, smoothing, origin),
        (Err(first), Err(second)) => {
            Err(std::cmp::min_by_key(first, second, |error| error.place().map(Place::line)))
        }
        (Err(error), _) | (_, Err(error)) => Err(error),
    };
    mesh.map_err(|error| in_file(path, error))
}

fn assemble(
    points: Points,
    found: Statements,
    smoothing: Smoothing,
    origin: Option<Vec3>,
) -> Result<Obj> {
    let Points { positions, mut colors, uvs, normals } = points;
    let Statements { counts, mut vertices, polygons, runs, libraries } = found;
    if counts != [positions.len(), uvs.len(), normals.len()] {
        return Err(malformed("it changed while it was being read"));
    }
    if polygons.triangles() == 0 {
        return Err(unsupported("it has no faces, so there is nothing to render").with_help(
            "only polygons (`f`) are rendered, not points, lines or free-form surfaces",
        ));
    }
    let used = vertices.iter().map(|vertex| positions[vertex.position as usize]);
    let origin = origin.or_else(|| far_center(used.fold(EMPTY_BOX, including))).unwrap_or_default();
    let near = |position: DVec3| Point::from((position - origin.as_dvec3()).as_vec3());
    let positions: Vec<_> = positions.into_iter().map(near).collect();
    let mut mesh = Triangles { polygons: polygons.sizes(), ..Triangles::default() };
    mesh.positions = vertices.iter().map(|vertex| positions[vertex.position as usize]).collect();
    mesh.indices = polygons.finish(&mesh.positions);
    if vertices.iter().any(|vertex| vertex.uv != NONE) {
        let uv = |vertex: &Vertex| uvs.get(vertex.uv as usize).copied().unwrap_or_default();
        mesh.uvs = vertices.iter().map(uv).collect();
    }
    if !colors.is_empty() {
        let white = if are_bytes(&colors) { 255.0 } else { 1.0 };
        decode_colors(&mut colors, white);
        let given =
            |vertex: &Vertex| colors.get(vertex.position as usize).filter(|c| c.is_finite());
        mesh.colors =
            vertices.iter().map(|vertex| *given(vertex).unwrap_or(&Color::WHITE)).collect();
    }
    for vertex in vertices.iter_mut().filter(|vertex| vertex.normal >= GROUP) {
        vertex.normal = match smoothing {
            Smoothing::ByGroup => vertex.normal,
            Smoothing::Always => GROUP,
            Smoothing::Never => NONE,
        };
    }
    if vertices.iter().any(|vertex| vertex.normal != NONE) {
        let normal =
            |vertex: &Vertex| normals.get(vertex.normal as usize).copied().unwrap_or_default();
        mesh.normals = vertices.iter().map(normal).collect();
        smooth_groups(&mut mesh.normals, &mesh.indices, &vertices, positions)?;
    }
    Ok(Obj { mesh: mesh.into_mesh()?, origin, runs, libraries })
}

/// Gives one normal to the vertices that share a position and a smoothing group.
fn smooth_groups(
    normals: &mut [Vec3],
    indices: &[u32],
    vertices: &[Vertex],
    mut positions: Vec<Point>,
) -> Result<()> {
    let is_grouped = |vertex: &Vertex| (GROUP..NONE).contains(&vertex.normal);
    if !vertices.iter().any(is_grouped) {
        return Ok(());
    }
    // The first group at a position takes that position, and any other gets a copy.
    let (mut owners, mut copies) = (vec![None; positions.len()], HashMap::new());
    let welded = vertices.iter().map(|&Vertex { position, normal, .. }| {
        let group = if normal < GROUP { NONE } else { normal };
        if *owners[position as usize].get_or_insert(group) == group {
            return position;
        }
        *copies.entry((position, group)).or_insert_with(|| {
            positions.push(positions[position as usize]);
            positions.len() as u32 - 1
        })
    });
    let welded: Vec<_> = welded.collect();
    let smooth = Mesh::new(positions, gather::<_, Vec<_>>(&welded, indices))?.with_smooth_normals();
    let shared = smooth.normals().cloned().unwrap_or_default();
    for ((normal, vertex), &at) in normals.iter_mut().zip(vertices).zip(&welded) {
        if is_grouped(vertex) {
            *normal = shared[at as usize];
        }
    }
    Ok(())
}

impl Obj {
    /// In the order in which they first appear.
    pub(super) fn parts(&self) -> Result<Vec<Part>> {
        let ends =
            self.runs.iter().skip(1).map(|run| run.first).chain([self.mesh.triangles().len()]);
        let (mut parts, mut known) = (Vec::<(&Run, Vec<Range<usize>>)>::new(), HashMap::new());
        for (run, end) in self.runs.iter().zip(ends).filter(|(run, end)| run.first < *end) {
            let key = (&run.object, run.material.as_ref().map(|(name, _)| name));
            let part = *known.entry(key).or_insert_with(|| {
                parts.push((run, Vec::new()));
                parts.len() - 1
            });
            parts[part].1.push(3 * run.first..3 * end);
        }
        let mut renumbered = Vec::new();
        let part = |(run, ranges): &(&Run, Vec<_>)| {
            let mesh = match parts.len() {
                1 => self.mesh.clone(),
                _ => self.select(ranges, &mut renumbered)?,
            };
            Ok(Part { object: run.object.clone(), material: run.material.clone(), mesh })
        };
        parts.iter().map(part).collect()
    }

    /// The mesh of these ranges of indices. `renumbered` is scratch space, left all [`NONE`].
    fn select(&self, ranges: &[Range<usize>], renumbered: &mut Vec<u32>) -> Result<Mesh> {
        renumbered.resize(self.mesh.positions().len(), NONE);
        let mut sources = Vec::new();
        let old = ranges.iter().flat_map(|range| &self.mesh.indices()[range.clone()]);
        let indices = old.map(|&source| {
            let new = &mut renumbered[source as usize];
            if *new == NONE {
                *new = sources.len() as u32;
                sources.push(source);
            }
            *new
        });
        let indices: Vec<_> = indices.collect();
        sources.iter().for_each(|&source| renumbered[source as usize] = NONE);
        regathered(&self.mesh, &sources, indices)
    }
}

impl Part {
    pub fn material_name(&self) -> &str {
        self.material
            .as_ref()
            .map(|(name, _)| name.as_str())
            .filter(|name| !name.is_empty())
            .unwrap_or("default_material")
    }
}
