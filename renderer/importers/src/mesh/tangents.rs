//! The tangents that normal maps are baked against.
//!
//! Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008 (MikkTSpace).

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use scene_core::geometry::Mesh;
use scene_core::{Result, Vec2, Vec3};

use super::{area_normal, regathered};

/// `mesh` with tangents along `uvs`, and for each of its vertices the one that it was before.
/// A vertex whose corners disagree is split.
pub(crate) fn generate(mesh: &Mesh, uvs: &[Vec2]) -> Result<(Mesh, Vec<u32>)> {
    let mut corners =
        Corners { mesh, uvs, tangents: vec![[1.0, 0.0, 0.0, 1.0]; mesh.indices().len()] };
    // Its error type has no values.
    _ = bevy_mikktspace::generate_tangents(&mut corners);

    let (mut tangents, mut signs, mut sources) = (Vec::new(), Vec::new(), Vec::new());
    let mut known = HashMap::new();
    let indices = mesh.indices().iter().zip(corners.tangents).map(|(&source, tangent)| {
        *known.entry((source, tangent.map(f32::to_bits))).or_insert_with(|| {
            tangents.push(Vec3::from_slice(&tangent).normalize_or(Vec3::X));
            signs.push(tangent[3]);
            sources.push(source);
            sources.len() as u32 - 1
        })
    });
    let indices: Vec<_> = indices.collect();
    Ok((regathered(mesh, &sources, indices)?.with_tangents(tangents, signs)?, sources))
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.triangles()[face][corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles().len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions()[self.vertex(face, corner)].to_array()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let given =
            self.mesh.normals().and_then(|all| all[self.vertex(face, corner)].try_normalize());
        let flat = || area_normal(self.mesh.positions(), self.mesh.triangles()[face]);
        given.unwrap_or_else(|| flat().normalize_or_zero().as_vec3()).to_array()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uvs[self.vertex(face, corner)].to_array()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.unwrap_or_default().tangent_encoded();
    }
}
