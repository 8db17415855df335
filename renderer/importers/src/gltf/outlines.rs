//! The outlines of toon models.
//!
//! One is a slightly larger copy of the model in ink, with its faces turned inwards. Culling leaves
//! only its rim in sight, but it would keep all light from the model within.

use scene_core::geometry::Mesh;
use scene_core::glam::DVec3;

use crate::mesh::area_normal;

/// Whether `meshes` are nearly closed, and have their fronts on the inside.
pub(super) fn are_inside_out(meshes: &[&Mesh]) -> bool {
    let Some(&pivot) = meshes.iter().find_map(|mesh| mesh.positions().first()) else {
        return false;
    };
    let (mut area, mut opening, mut moment, mut volume) = (0.0, DVec3::ZERO, DVec3::ZERO, 0.0);
    for mesh in meshes {
        for triangle in mesh.triangles() {
            let normal = area_normal(mesh.positions(), *triangle);
            let corner = (mesh.positions()[triangle[0] as usize] - pivot).as_dvec3();
            area += normal.length();
            opening += normal;
            moment += corner * normal.length();
            volume += corner.dot(normal);
        }
    }
    // About its own middle, so that an opening counts for little.
    volume -= opening.dot(moment / area);
    // A sheet with a face on each side has no volume but its rounding.
    opening.length() < 0.25 * area && volume < -1e-4 * area.powf(1.5)
}
