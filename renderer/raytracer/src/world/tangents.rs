//! The tangents that normal maps are baked against, for a mesh that brings none.
//!
//! Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), or MikkTSpace: corners that agree
//! in position, normal, texture coordinates and handedness share the mean direction of u, weighted
//! by their angles. Unlike there, such corners need not be joined by edges.

use std::collections::HashMap;
use std::sync::OnceLock;

use scene_core::Vec2;
use scene_core::geometry::Mesh;
use scene_core::glam::Vec3A;

use super::pose::{Between, front_normal, unit};

/// The tangents of a mesh for each UV set, made when a shader first asks for them.
pub(super) struct TangentSets(Vec<OnceLock<CornerTangents>>);

impl TangentSets {
    pub fn new(mesh: &Mesh) -> Self {
        Self((0..=mesh.attributes().len()).map(|_| OnceLock::new()).collect())
    }

    /// Those along `uvs`, at the corners of a triangle. `set` is 0 for the mesh's first UV set, or
    /// else one more than the place of its attribute.
    pub fn at(&self, mesh: &Mesh, (set, uvs): (usize, &[Vec2]), triangle: u32) -> [Vec3A; 3] {
        let all = self.0[set].get_or_init(|| CornerTangents::new(mesh, uvs));
        all.groups[triangle as usize].map(|group| all.tangents[group as usize])
    }
}

struct CornerTangents {
    /// For each corner, its place in `tangents`.
    groups: Vec<[u32; 3]>,
    tangents: Vec<Vec3A>,
}

impl CornerTangents {
    fn new(mesh: &Mesh, uvs: &[Vec2]) -> Self {
        let (pose, mut sums) = (Between::still(mesh), Vec::new());
        let mut by_value = HashMap::new();
        // A vertex with a normal of its own is looked up once for each handedness.
        let mut by_vertex = vec![[None; 2]; uvs.len()];
        let groups = (0..mesh.triangles().len() as u32).map(|triangle| {
            let vertices = pose.vertices(triangle);
            let corners = pose.corners(vertices);
            let [along_u, _] = slopes(vertices.map(|vertex| uvs[vertex]), corners);
            let [first, second] = [1, 2].map(|at| uvs[vertices[at]] - uvs[vertices[0]]);
            let handedness = usize::from(first.perp_dot(second) > 0.0);
            [0, 1, 2].map(|at| {
                let (vertex, own) = (vertices[at], unit(pose.normal(vertices[at])));
                let normal = own.unwrap_or_else(|| front_normal(corners, false));
                let group = by_vertex[vertex][handedness].unwrap_or_else(|| {
                    // The normals of faces in one plane differ by rounding.
                    let coarse = (normal * 4096.0).round().as_ivec3();
                    let place = (corners[at] + 0.0).to_array().map(f32::to_bits);
                    let uv = (uvs[vertex] + 0.0).to_array().map(f32::to_bits);
                    *by_value.entry((place, coarse, uv, handedness)).or_insert_with(|| {
                        sums.push(Vec3A::ZERO);
                        sums.len() as u32 - 1
                    })
                });
                by_vertex[vertex][handedness] = own.and(Some(group));
                let level = |vector: Vec3A| unit(vector.reject_from_normalized(normal));
                let edges = [1, 2].map(|step| level(corners[(at + step) % 3] - corners[at]));
                if let (Some(tangent), [Some(one), Some(other)]) = (level(along_u), edges) {
                    sums[group as usize] += tangent * one.dot(other).clamp(-1.0, 1.0).acos();
                }
                group
            })
        });
        let groups = groups.collect();
        Self { groups, tangents: sums.into_iter().map(Vec3A::normalize_or_zero).collect() }
    }
}

/// How a value that is given at a triangle's corners changes with u and with v. Not finite if the
/// triangle has no area in texture space.
pub(super) fn slopes(uvs: [Vec2; 3], [a, b, c]: [Vec3A; 3]) -> [Vec3A; 2] {
    let [first, second] = [uvs[1] - uvs[0], uvs[2] - uvs[0]];
    let scale = 1.0 / first.perp_dot(second);
    [
        ((b - a) * second.y - (c - a) * first.y) * scale,
        ((c - a) * first.x - (b - a) * second.x) * scale,
    ]
}
