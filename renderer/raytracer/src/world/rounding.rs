//! How far rounding can misplace a surface.
//!
//! Every bound is a share of the numbers that took part, so the scale of a scene does not matter.

use scene_core::{Point, Ray, Vec3};

use crate::accel::ROUNDING;
use crate::simd::*;

/// A primitive is vast beside a point if it reaches so many times as far from the origin. The
/// kernel has turned to doubles for its triangles by then.
pub(super) const VAST: f32 = 6.0;
/// A clearance that is this share of the ray's length is far too small for the ray to show.
pub(super) const UNSEEN: f32 = 1e-5;
/// The error of a distance along a ray, as a share of the coordinates that took part.
const ALONG: f32 = 12.0 * ROUNDING;
/// Bounds allow for rays that graze a surface down to this cosine.
pub(super) const LEAST_COSINE: f32 = 1.0 / 256.0;

/// How far off its surface a ray starts, given the size of the point's coordinates and of the
/// largest number that placed the primitive. It exceeds the error of the point, the error of the
/// next test, and the margin of the primitive's box, which the ray therefore never enters.
#[inline(always)]
pub(super) fn clearance(point: f32, primitive: f32) -> f32 {
    (16.0 * point + 12.0 * primitive) * ROUNDING
}

#[inline(always)]
pub(super) fn is_vast(point: f32, primitive: f32) -> bool {
    primitive > VAST * point
}

#[inline(always)]
pub(super) fn size(point: Point) -> f32 {
    point.to_vec().abs().max_element()
}

/// A point on a surface, pushed off it along the unit `normal`. This takes the primitive to be
/// not much larger than its distance from the origin; a `SurfacePoint` knows better.
#[inline]
pub(crate) fn lift(point: Point, normal: Vec3) -> Point {
    point + normal * clearance(size(point), size(point))
}

/// [`lift`] in each lane.
#[inline(always)]
pub(crate) fn lift_each<S: Simd>(point: Vector<S>, normal: Vector<S>) -> Vector<S> {
    point + normal * (point.largest_size() * clearance(1.0, 1.0))
}

/// How far wrong the `distance` along `ray` to a surface may be: met head on, and at a graze.
#[inline(always)]
pub(crate) fn rounding_along(ray: &Ray, distance: f32) -> [f32; 2] {
    let head_on = ALONG * (size(ray.origin) + distance);
    [head_on, head_on / LEAST_COSINE]
}

/// [`rounding_along`] in each lane.
#[inline(always)]
pub(crate) fn rounding_along_each<S: Simd>(origin: Vector<S>, distance: Float<S>) -> [Float<S>; 2] {
    let head_on = ALONG * (origin.largest_size() + distance);
    [head_on, head_on * LEAST_COSINE.recip()]
}

/// The lanes that `SurfacePoint::refine` would change, given the sizes of their points and primitives.
#[inline(always)]
pub(super) fn needs_refining<S: Simd>(
    [point, primitive]: [Float<S>; 2],
    clearance: Float<S>,
    distance: Float<S>,
) -> Mask<S> {
    primitive.simd_gt(VAST * point) & clearance.simd_gt(UNSEEN * distance)
}
