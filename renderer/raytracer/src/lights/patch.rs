//! Points on a flat emitter: by solid angle from near by, and by area, which is cheaper, from afar.

use scene_core::{Bounds, Point, Vec2, Vec3};

use crate::sampling::{SphericalRectangle, SphericalTriangle, polygon_solid_angle};
use crate::simd::*;

/// Rounding spoils the spherical formulas below this solid angle.
const LEAST_SOLID_ANGLE: f32 = 0.01;
/// A point is near within this many squared diagonals.
const NEAR: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Triangle,
    Rectangle,
}

#[derive(Clone, Copy)]
pub(crate) struct Patch {
    corner: Point,
    edges: [Vec3; 2],
    /// Of unit length, to the front.
    pub normal: Vec3,
    pub area: f32,
    outline: Outline,
    /// Within this squared distance of its middle it is sampled by solid angle.
    near: f32,
}

impl Patch {
    pub fn triangle([corner, second, third]: [Point; 3], normal: Vec3) -> Self {
        let edges = [second - corner, third - corner];
        Self::new(corner, edges, normal, Outline::Triangle)
    }

    fn new(corner: Point, edges @ [x, y]: [Vec3; 2], normal: Vec3, outline: Outline) -> Self {
        let area = x.cross(y).length() * if outline == Outline::Triangle { 0.5 } else { 1.0 };
        let near = NEAR * (x.length_squared() + y.length_squared()).min(16.0 * area);
        Self { corner, edges, normal, area, outline, near }
    }

    fn corners(&self) -> [Point; 3] {
        [self.corner, self.corner + self.edges[0], self.corner + self.edges[1]]
    }

    /// The rectangle that two triangles make, if they do.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let corners = self.corners();
        (0..3).find_map(|at| {
            let [corner, next, last] = [0, 1, 2].map(|step| corners[(at + step) % 3]);
            let edges = [next - corner, last - corner];
            let slack = 1e-4 * edges[0].length().min(edges[1].length());
            let is_shared =
                |point: Point| other.corners().iter().any(|it| it.distance(point) < slack);
            let is_rectangle = edges[0].dot(edges[1]).abs() < 2e-4 * self.area
                && self.normal.dot(other.normal) > 0.0
                && [next, last, next + edges[1]].into_iter().all(is_shared);
            is_rectangle.then(|| Self::new(corner, edges, self.normal, Outline::Rectangle))
        })
    }

    pub fn bounds(&self) -> Bounds {
        let far = (self.outline == Outline::Rectangle).then(|| self.at(Vec2::ONE));
        Bounds::around(self.corners().into_iter().chain(far))
    }

    /// The point so far along each edge. For a triangle these are its barycentrics.
    #[inline]
    pub fn at(&self, along: Vec2) -> Point {
        self.corner + (self.edges[0] * along.x + self.edges[1] * along.y)
    }

    /// The density per solid angle of the point `to`, if points are drawn evenly by area.
    #[inline]
    pub fn area_pdf(&self, from: Point, to: Point) -> f32 {
        let distance_squared = (to - from).length_squared();
        let height = self.normal.dot(from - self.corner).abs();
        distance_squared * distance_squared.sqrt() / (self.area * height)
    }

    /// The density per solid angle with which [`Patch::sample`] gives the point `to`.
    pub fn pdf(&self, from: Point, to: Point) -> f32 {
        let (corner, [x, y]) = (self.corner - from, self.edges);
        let solid_angle = match self.outline {
            _ if (corner + (x + y) * 0.5).length_squared() > self.near => 0.0,
            Outline::Triangle => polygon_solid_angle([corner, corner + x, corner + y]),
            Outline::Rectangle => {
                polygon_solid_angle([corner, corner + x, corner + x + y, corner + y])
            }
        };
        if solid_angle > LEAST_SOLID_ANGLE { solid_angle.recip() } else { self.area_pdf(from, to) }
    }

    /// A place for [`Patch::at`], and its density per solid angle.
    pub fn sample(&self, from: Point, random: Vec2) -> (Vec2, f32) {
        vectorized!(simd => {
            let random = [splat(simd, random.x), splat(simd, random.y)];
            let (from, lane) = (Vector::splat(simd, from), first_lanes(simd, 1));
            let sample = sample_patches(&[self; LANES], from, random, lane);
            (Vec2::new(sample.along[0][0], sample.along[1][0]), sample.pdf[0])
        })
    }
}

/// A point on a patch in each lane.
pub(crate) struct PatchSamples<S: Simd> {
    along: [Float<S>; 2],
    pub point: Vector<S>,
    pub normal: Vector<S>,
    /// Per solid angle.
    pub pdf: Float<S>,
}

/// Samples the patch of each of the `wanted` lanes.
#[inline(always)]
pub(crate) fn sample_patches<S: Simd>(
    patches: &[&Patch; LANES],
    from: Vector<S>,
    random @ [u, v]: [Float<S>; 2],
    wanted: Mask<S>,
) -> PatchSamples<S> {
    let simd = u.simd;
    let origin = Vector::gather(simd, |lane| patches[lane].corner);
    let x = Vector::gather(simd, |lane| patches[lane].edges[0]);
    let y = Vector::gather(simd, |lane| patches[lane].edges[1]);
    let normal = Vector::gather(simd, |lane| patches[lane].normal);
    let is_triangle = lanes_where(simd, |lane| patches[lane].outline == Outline::Triangle);
    let corner = origin - from;

    // From afar, by area: Heitz, "A Low-Distortion Map Between Triangle and Square" (2019).
    let fold = is_triangle.select(0.5 * u.min(v), splat(simd, 0.0));
    let (mut along, mut solid_angle) = ([u - fold, v - fold], splat(simd, 0.0));

    // From near by, by solid angle.
    let middle = (corner + (x + y) * splat(simd, 0.5)).length_squared();
    let is_near = wanted & middle.simd_le(gather(simd, |lane| patches[lane].near));
    if (is_near & !is_triangle).any_true() {
        let rectangle = SphericalRectangle::new(corner, [x, y]);
        let is_used = is_near & !is_triangle & rectangle.solid_angle.simd_gt(LEAST_SOLID_ANGLE);
        let place = rectangle.sample(random);
        along = [is_used.select(place[0], along[0]), is_used.select(place[1], along[1])];
        solid_angle = is_used.select(rectangle.solid_angle, solid_angle);
    }
    if (is_near & is_triangle).any_true() {
        let triangle = SphericalTriangle::new([corner, corner + x, corner + y]);
        let is_used = is_near & is_triangle & triangle.solid_angle.simd_gt(LEAST_SOLID_ANGLE);
        let direction = triangle.sample(random);
        let scale = 1.0 / x.cross(y).dot(direction);
        let first = (y.cross(corner).dot(direction) * scale).max_precise(0.0);
        let second = (corner.cross(x).dot(direction) * scale).max_precise(0.0);
        let scale = 1.0 / (first + second).max(1.0);
        along = [is_used.select(first * scale, along[0]), is_used.select(second * scale, along[1])];
        solid_angle = is_used.select(triangle.solid_angle, solid_angle);
    }

    let step = x * along[0] + y * along[1];
    let (distance_squared, area) =
        ((corner + step).length_squared(), gather(simd, |lane| patches[lane].area));
    let area_pdf = distance_squared * distance_squared.sqrt() / (area * normal.dot(corner).abs());
    let pdf = solid_angle.simd_gt(0.0).select(1.0 / solid_angle, area_pdf);
    PatchSamples { along, point: origin + step, normal, pdf }
}
