//! Tells when a model lies so far from the origin, as in map coordinates, that it must be moved.

use scene_core::Vec3;
use scene_core::glam::DVec3;

/// The box that holds nothing, as its lowest and highest corner.
pub(crate) const EMPTY_BOX: [DVec3; 2] = [DVec3::INFINITY, DVec3::NEG_INFINITY];

pub(crate) fn including([low, high]: [DVec3; 2], point: DVec3) -> [DVec3; 2] {
    [low.min(point), high.max(point)]
}

/// The middle of a box, if it is so far from the origin that floats would lose what is within.
pub(crate) fn far_center([low, high]: [DVec3; 2]) -> Option<Vec3> {
    /// In diagonals of the box. This far away, six of a float's 24 bits are lost.
    const FAR: f64 = 64.0;
    let center = low.midpoint(high);
    (center.length() > FAR * low.distance(high)).then(|| center.as_vec3())
}
