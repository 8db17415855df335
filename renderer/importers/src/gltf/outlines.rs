//! The outlines of toon models.
//!
//! Such an inverted hull is a dark, slightly larger copy of the model with its faces turned
//! inwards. Back-face culling leaves only its rim in sight. In a path tracer it would shadow the
//! whole model, so it is shown to camera rays only.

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
    // Take the signed volume about the centroid, so that a hole changes it little.
    volume -= opening.dot(moment / area);
    // The threshold keeps out a two-sided sheet, whose volume is only rounding error.
    opening.length() < 0.25 * area && volume < -1e-4 * area.powf(1.5)
}
