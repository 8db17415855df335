//! The exact sphere.
//!
//! The roots are found as in Haines et al., "Precision Improvements for Ray/Sphere Intersection"
//! (Ray Tracing Gems, 2019), which keeps a small, far sphere round.

use super::query::{Hit, Query};
use super::traverse::LocalRay;

/// Reports where the ray crosses the unit sphere, and says whether the query stopped.
#[inline(always)]
pub(super) fn trace(ray: &LocalRay, holder: u32, query: &mut impl Query) -> bool {
    let scale = 1.0 / ray.direction.length_squared();
    let middle = -ray.origin.dot(ray.direction) * scale;
    let nearest = ray.origin + ray.direction * middle;
    let half_chord_squared = (1.0 - nearest.length_squared()) * scale;
    if half_chord_squared <= 0.0 {
        return false;
    }
    let half_chord = half_chord_squared.sqrt();
    // The root that is nearer to zero comes from the product of the two, without cancellation.
    let long_step = half_chord.copysign(middle);
    let long = middle + long_step;
    let short = (ray.origin.length_squared() - 1.0) * scale / long;
    for (distance, step) in [(short, -long_step), (long, long_step)] {
        if distance > 0.0 && distance < query.reach() {
            let outward = (nearest + ray.direction * step).normalize();
            if query.report(Hit { distance, ..Hit::on_sphere(holder, outward.into()) }) {
                return true;
            }
        }
    }
    false
}
