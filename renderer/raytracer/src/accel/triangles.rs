//! Trees of triangles, and the test of up to eight at once.
//!
//! The test is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
//! They redo an edge function in doubles when it is zero. Here every candidate's are redone
//! without cancellation, which also keeps the distance right on long thin triangles. The distance to
//! a triangle that dwarfs the ray's own coordinates is redone in doubles.
#![allow(unsafe_code)]

use rayon::prelude::*;
use scene_core::glam::{BVec3A, DVec3, Vec2, Vec3A, Vec3Swizzles};

use super::aabb::{Aabb, MARGIN};
use super::build::{self, Built, Hull, Name, Plan, Quality, Reference};
use super::query::{Hit, Query};
use super::traverse::{LocalRay, blend, traverse};
use super::tree::{Child, KeySpan, Tree, TreeSize, WIDTH};
use crate::simd::*;

/// Meshes to build one tree of.
pub(crate) trait TriangleSource: Sync {
    /// How many poses there are, evenly spaced over the shutter.
    fn keys(&self) -> usize;
    fn meshes(&self) -> usize;
    fn triangles(&self, mesh: usize) -> usize;
    fn corners(&self, key: usize, mesh: usize, triangle: usize) -> [Vec3A; 3];
}

/// The holder of a mesh that is still in its tree, but no longer in the scene.
pub(crate) const GONE: u32 = u32::MAX;

const FLOATS_PER_TRIANGLE: usize = 9;
/// A triangle is vast if it reaches so many times as far as the ray's origin and the hit.
const VAST: f32 = 4.0;

/// A tree with its triangles.
#[derive(PartialEq)]
pub(crate) struct TriangleTree {
    pub(super) tree: Tree,
    /// For each key, the leaves without gaps. A leaf of n triangles is nine rows of n floats: x of
    /// corners 0, 1 and 2, then y, then z. A load of eight floats runs over into the next row.
    coordinates: Vec<Vec<f32>>,
    /// The mesh and triangle at each place.
    names: Vec<Name>,
    primitives: usize,
    /// The size of the largest coordinate.
    magnitude: f32,
}

impl TriangleTree {
    /// `None` if no triangle has an area.
    pub fn build(source: &impl TriangleSource) -> Option<Self> {
        Self::with_quality(source, Quality::High)
    }

    pub fn with_quality(source: &impl TriangleSource, quality: Quality) -> Option<Self> {
        let keys = source.keys();
        let corners = |key, [mesh, triangle]: Name| source.corners(key, mesh as _, triangle as _);
        let counts: Vec<usize> = (0..source.meshes()).map(|mesh| source.triangles(mesh)).collect();
        let reference = |name| {
            let middle = corners(keys / 2, name);
            let seen = has_area(middle) || (0..keys).any(|key| has_area(corners(key, name)));
            seen.then(|| Reference::new(Aabb::around(middle).padded(), name))
        };
        let hull = |name| {
            let corners = corners(0, name);
            Hull { corners, radius: 1.5 * MARGIN * Aabb::around(corners).magnitude() }
        };
        let may_cut = keys == 1 && quality == Quality::High;
        let plan = Plan { leaves: build::TRIANGLE_LEAVES, hull: may_cut.then_some(&hull), quality };
        let Built { mut tree, names, primitives } = build::build(&counts, reference, &plan)?;
        if keys > 1 {
            tree =
                tree.refitted(keys, |key, place| Aabb::around(corners(key, names[place])).padded());
        }
        let pack_key = |key| pack(&tree, names.len(), |place| corners(key, names[place]));
        let coordinates = (0..keys).map(pack_key).collect();
        let magnitude = tree.cover().map(Aabb::magnitude).fold(0.0, f32::max);
        Some(Self { tree, coordinates, names, primitives, magnitude })
    }

    pub(super) fn tree_size(&self) -> TreeSize {
        let coordinates = self.coordinates.len() * size_of_val(&self.coordinates[0][..]);
        let bytes = self.tree.bytes() + coordinates + size_of_val(&self.names[..]);
        TreeSize { primitives: self.primitives, bytes }
    }

    /// Reports hits as being on `holders[mesh]`, and says whether the query stopped the search.
    #[inline(always)]
    pub(super) fn trace<S: Simd, Q: Query>(
        &self,
        simd: S,
        ray: &LocalRay,
        holders: &[u32],
        query: &mut Q,
    ) -> bool {
        match self.tree.key_count() {
            1 => self.trace_at::<S, Q, false>(simd, ray, holders, query),
            _ => self.trace_at::<S, Q, true>(simd, ray, holders, query),
        }
    }

    #[inline(always)]
    fn trace_at<S: Simd, Q: Query, const MOVING: bool>(
        &self,
        simd: S,
        ray: &LocalRay,
        holders: &[u32],
        query: &mut Q,
    ) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                let span = KeySpan::at(ray.time, if MOVING { self.tree.key_count() } else { 1 });
                let (leaves, test) = (self.leaves::<MOVING>(span), TriangleTest::new(ray));
                traverse::<S, Q, MOVING>(
                    simd,
                    &self.tree,
                    span,
                    ray,
                    query,
                    #[inline(always)]
                    |leaf, query| leaves.visit(simd, leaf, (&test, ray), holders, query),
                )
            },
        )
    }

    #[inline(always)]
    pub(super) fn leaves<const MOVING: bool>(&self, span: KeySpan) -> Leaves<'_, MOVING> {
        Leaves {
            from: &self.coordinates[span.from],
            to: &self.coordinates[span.to],
            weight: span.weight,
            names: &self.names,
            magnitude: self.magnitude,
        }
    }
}

fn has_area([a, b, c]: [Vec3A; 3]) -> bool {
    (b - a).cross(c - a) != Vec3A::ZERO
}

/// Lays out the corners of all leaves. The builder hands out places in the order of `leaves`.
fn pack(tree: &Tree, places: usize, corners: impl Fn(usize) -> [Vec3A; 3] + Sync) -> Vec<f32> {
    let mut coordinates = vec![0.0; places * FLOATS_PER_TRIANGLE + WIDTH];
    let leaves: Vec<Child> = tree.leaves().collect();
    let mut rest = &mut coordinates[..];
    let mut batches = Vec::new();
    for batch in leaves.chunks(1024) {
        let floats = batch.iter().map(|leaf| leaf.count() * FLOATS_PER_TRIANGLE).sum();
        let (own, later) = rest.split_at_mut(floats);
        batches.push((batch, own));
        rest = later;
    }
    batches.into_par_iter().for_each(|(batch, floats)| {
        for leaf in batch {
            let rows = &mut floats[(leaf.first() - batch[0].first()) * FLOATS_PER_TRIANGLE..];
            for (lane, place) in leaf.places().enumerate() {
                for (corner, position) in corners(place).into_iter().enumerate() {
                    for axis in 0..3 {
                        rows[(3 * axis + corner) * leaf.count() + lane] = position[axis];
                    }
                }
            }
        }
    });
    coordinates
}

/// A ray as the shear that lays it along the z axis of a frame with permuted axes.
#[derive(Clone, Copy, Default)]
pub(super) struct TriangleTest {
    origin: [f32; 3],
    shear: [f32; 3],
    /// The first row of the frame's x, y and z.
    rows: [u8; 3],
}

impl TriangleTest {
    #[inline(always)]
    pub fn new(ray: &LocalRay) -> Self {
        // The axes turn until the direction's longest component is last.
        let size = ray.direction.abs();
        let longest = size.cmpeq(Vec3A::splat(size.max_element())).bitmask();
        let (is_x, is_y) = (longest & 1 == 1, longest & 3 == 2);
        let turned = |vector: Vec3A| {
            let others = Vec3A::select(BVec3A::splat(is_y), vector.zxy(), vector);
            Vec3A::select(BVec3A::splat(is_x), vector.yzx(), others)
        };
        let (direction, inverse) = (turned(ray.direction), turned(ray.inverse_direction()).zzz());
        let shear = Vec3A::select(BVec3A::new(true, true, false), -direction * inverse, inverse);
        const ROWS: [[u8; 3]; 4] = [[0, 3, 6], [3, 6, 0], [6, 0, 3], [3, 6, 0]];
        Self {
            origin: turned(ray.origin).to_array(),
            shear: shear.to_array(),
            rows: ROWS[longest as usize & 3],
        }
    }
}

/// The triangles of a tree at one time. Every `leaf` that it is given must be of that tree.
pub(super) struct Leaves<'a, const MOVING: bool> {
    from: &'a [f32],
    to: &'a [f32],
    weight: f32,
    names: &'a [Name],
    magnitude: f32,
}

impl<'a, const MOVING: bool> Leaves<'a, MOVING> {
    /// Where a leaf's coordinates start, for prefetching.
    #[inline(always)]
    pub fn address(&self, leaf: Child) -> *const f32 {
        self.from.as_ptr().wrapping_add(leaf.first() * FLOATS_PER_TRIANGLE)
    }

    /// One coordinate of one corner of a leaf's triangles, from the ray's origin.
    #[inline(always)]
    fn relative<S: Simd>(
        &self,
        simd: S,
        leaf: Child,
        test: &TriangleTest,
        corner: usize,
        axis: usize,
    ) -> Float<S> {
        let row = usize::from(test.rows[axis]) + corner;
        let start = leaf.first() * FLOATS_PER_TRIANGLE + row * leaf.count();
        // SAFETY: the row lies within its leaf, and `pack` leaves `WIDTH` floats after the last.
        let read = |floats: &'a [f32]| unsafe { &*floats.as_ptr().add(start).cast::<[f32; 8]>() };
        let mut coordinate = Float::load_array_ref(simd, read(self.from));
        if MOVING {
            coordinate = blend(coordinate, Float::load_array_ref(simd, read(self.to)), self.weight);
        }
        coordinate - test.origin[axis]
    }

    #[inline(always)]
    fn sheared<S: Simd>(
        &self,
        simd: S,
        leaf: Child,
        test: &TriangleTest,
        corner: usize,
    ) -> [Float<S>; 3] {
        let z = self.relative(simd, leaf, test, corner, 2);
        let x = z.mul_add(test.shear[0], self.relative(simd, leaf, test, corner, 0));
        let y = z.mul_add(test.shear[1], self.relative(simd, leaf, test, corner, 1));
        [x, y, z]
    }

    /// A bit for each triangle of a leaf that the ray's line may cross.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, leaf: Child, test: &TriangleTest) -> u32 {
        let [ax, ay, _] = self.sheared(simd, leaf, test, 0);
        let [bx, by, _] = self.sheared(simd, leaf, test, 1);
        let [cx, cy, _] = self.sheared(simd, leaf, test, 2);
        // Rounding can make these zero, but cannot give them the wrong sign.
        let missed = signs_differ(cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        !missed & ((1 << leaf.count()) - 1)
    }

    /// Reports a leaf's hits as being on `holders[mesh]`, and says whether the query stopped.
    #[inline(always)]
    pub fn visit<S: Simd, Q: Query>(
        &self,
        simd: S,
        leaf: Child,
        (test, ray): (&TriangleTest, &LocalRay),
        holders: &[u32],
        query: &mut Q,
    ) -> bool {
        let candidates = self.candidates(simd, leaf, test);
        if candidates == 0 {
            return false;
        }
        let [ax, ay, az] = self.sheared(simd, leaf, test, 0);
        let [bx, by, bz] = self.sheared(simd, leaf, test, 1);
        let [cx, cy, cz] = self.sheared(simd, leaf, test, 2);
        let a = difference_of_products(cx, by, cy, bx);
        let b = difference_of_products(ax, cy, ay, cx);
        let c = difference_of_products(bx, ay, by, ax);
        // Seen edge on, a triangle gets NaN from here on, and fails the comparisons.
        let scale = 1.0 / (a + b + c);
        let weights = [a * scale, b * scale, c * scale];
        let depth = weights[0].mul_add(az, weights[1].mul_add(bz, weights[2] * cz));
        let mut distance = depth * test.shear[2];
        let crossed = candidates & !signs_differ(a, b, c);
        let origin_size = ray.origin.abs().max_element();
        // Only a shortcut: if it fails no triangle is vast, so a hit does not depend on the rest of
        // the tree.
        if !MOVING && (VAST - 1.0) * origin_size < self.magnitude {
            let extent = largest([ax, ay, az, bx, by, bz, cx, cy, cz]);
            let vast = crossed & bits(((depth.abs() + origin_size) * VAST).simd_lt(extent));
            if vast != 0 {
                let distances = precise(self.from, leaf, ray, vast, distance.to_array());
                distance = Float::load_array(simd, distances);
            }
        }
        let mut hits = crossed & bits(distance.simd_gt(0.0) & distance.simd_lt(query.reach()));
        while hits != 0 {
            let lane = hits.trailing_zeros() as usize % WIDTH;
            hits &= hits - 1;
            let distance = distance[lane];
            if Q::ORDERED && distance >= query.reach() {
                continue;
            }
            let weights = Vec2::new(weights[1][lane], weights[2][lane]);
            // These lookups cannot panic, so the compiler removes them for a query that does not
            // read them.
            let [mesh, triangle] = self.names.get(leaf.first() + lane).copied().unwrap_or_default();
            let holder = holders.get(mesh as usize).copied().unwrap_or_default();
            if holder != GONE
                && query.report(Hit { distance, ..Hit::on_triangle(holder, triangle, weights) })
            {
                return true;
            }
        }
        false
    }
}

/// `distances`, with those of some `lanes` of a leaf worked out again in doubles.
#[cold]
#[inline(never)]
fn precise(
    coordinates: &[f32],
    leaf: Child,
    ray: &LocalRay,
    lanes: u32,
    mut distances: [f32; WIDTH],
) -> [f32; WIDTH] {
    let rows = &coordinates[leaf.first() * FLOATS_PER_TRIANGLE..];
    for lane in (0..WIDTH).filter(|lane| lanes >> lane & 1 == 1) {
        let [a, b, c] = [0, 1, 2].map(|corner| {
            DVec3::from(
                [0, 1, 2].map(|axis| rows[(3 * axis + corner) * leaf.count() + lane].into()),
            )
        });
        let normal = (b - a).cross(c - a);
        let height = normal.dot(a - ray.origin.as_dvec3());
        distances[lane] = (height / normal.dot(ray.direction.as_dvec3())) as f32;
    }
    distances
}

/// `a * b - c * d` without cancellation. Swapping the products changes only the sign.
#[inline(always)]
fn difference_of_products<S: Simd>(a: Float<S>, b: Float<S>, c: Float<S>, d: Float<S>) -> Float<S> {
    let (first, second) = (a * b, c * d);
    (first - second) + (a.mul_sub_precise(b, first) - c.mul_sub_precise(d, second))
}

/// The greatest absolute value in each lane.
#[inline(always)]
fn largest<S: Simd, const N: usize>(values: [Float<S>; N]) -> Float<S> {
    let (mut low, mut high) = (values[0], values[0]);
    for &value in &values[1..] {
        (low, high) = (low.min(value), high.max(value));
    }
    high.max(-low)
}

#[inline(always)]
fn signs_differ<S: Simd>(a: Float<S>, b: Float<S>, c: Float<S>) -> u32 {
    bits(a.min(b).min(c).simd_lt(0.0) & a.max(b).max(c).simd_gt(0.0))
}

#[inline(always)]
fn bits<S: Simd>(mask: Mask<S>) -> u32 {
    mask.to_bitmask() as u32
}
