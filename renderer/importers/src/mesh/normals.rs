//! Vertex normals, each face weighted by its angle at the vertex.
//!
//! Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998.

use scene_core::{Point, Vec3};

/// The unit normal of a triangle, or zero if it has no area.
pub(crate) fn face_normal(positions: &[Point], corners: [u32; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|index| positions[index as usize]);
    // In doubles, because the square of a tiny or huge area does not fit a float.
    (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3()
}

/// One normal for each of `positions`.
pub(crate) fn smooth_normals(positions: &[Point], indices: &[u32]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for &corners in indices.as_chunks::<3>().0 {
        let normal = face_normal(positions, corners);
        let [a, b, c] = corners.map(|index| positions[index as usize]);
        let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
        for (index, cosine) in corners.into_iter().zip([-ca.dot(ab), -ab.dot(bc), -bc.dot(ca)]) {
            sums[index as usize] += normal * cosine.clamp(-1.0, 1.0).acos();
        }
    }
    sums.iter_mut().for_each(|sum| *sum = sum.normalize_or(Vec3::Y));
    sums
}

pub(super) fn mend(normals: &mut [Vec3], positions: &[Point], indices: &[u32]) {
    let mut smooth = None;
    for (index, normal) in normals.iter_mut().enumerate() {
        *normal = normal.try_normalize().unwrap_or_else(|| {
            smooth.get_or_insert_with(|| smooth_normals(positions, indices))[index]
        });
    }
}
