//! Trees of round curve segments: each is the hull of two spheres.
//!
//! Only the way in counts as a hit, so a ray that starts inside a hair leaves it freely. Nor does it
//! meet the ends of segments that lie within their neighbours.

use scene_core::glam::{Vec2, Vec3, Vec3A, Vec4};

use super::aabb::{Aabb, MARGIN};
use super::build::{self, Built, Hull, Name, Plan, Reference};
use super::query::{Hit, Query};
use super::traverse::{LocalRay, traverse};
use super::tree::{Child, KeySpan, Tree, TreeSize};
use crate::simd::*;

/// The centre and, in `w`, the radius of each end.
type Segment = [Vec4; 2];

/// The direction of the next segment and, in `w`, a cosine. A point of this segment's end cap lies
/// within the next segment if its normal is nearer to that direction.
type Joint = Vec4;
const NO_JOINT: Joint = Vec4::new(0.0, 0.0, 0.0, 2.0);
/// So much more of an end is kept, so that rounding leaves no crack.
const OVERLAP: f32 = 0.02;

fn joint([_, end]: Segment, [start, next]: Segment) -> Joint {
    let (axis, length) = (next - start).truncate().normalize_and_length();
    let is_joined = end == start && end.w > 0.0 && length > (start.w - next.w).abs();
    if is_joined { axis.extend((start.w - next.w) / length + OVERLAP) } else { NO_JOINT }
}

/// A tree with its segments.
pub(crate) struct CurveTree {
    pub(super) tree: Tree,
    /// For each key, the segment at each place.
    segments: Vec<Vec<Segment>>,
    /// For each key, the joint after each segment.
    joints: Vec<Vec<Joint>>,
    names: Vec<Name>,
    primitives: usize,
}

impl CurveTree {
    /// A tree of `count` segments, given by `segment(key, index)`. `None` if none has a radius.
    pub fn build(
        keys: usize,
        count: usize,
        segment: impl Fn(usize, usize) -> Segment + Sync,
    ) -> Option<Self> {
        let named = |key, [_, index]: Name| segment(key, index as usize);
        let reference = |name| {
            let seen = (0..keys).any(|key| named(key, name).iter().any(|end| end.w > 0.0));
            seen.then(|| Reference::new(bounds(named(keys / 2, name)), name))
        };
        let hull = |name| {
            let [a, b] = named(0, name);
            let radius = a.w.max(b.w) + 2.0 * MARGIN * bounds([a, b]).magnitude();
            Hull { corners: [a, b, b].map(Vec3A::from_vec4), radius }
        };
        let plan = Plan {
            leaves: build::CURVE_LEAVES,
            hull: (keys == 1).then_some(&hull),
            quality: build::Quality::High,
        };
        let Built { mut tree, names, primitives } = build::build(&[count], reference, &plan)?;
        let pack = |key| names.iter().map(|&name| named(key, name)).collect();
        let segments: Vec<Vec<Segment>> = (0..keys).map(pack).collect();
        if keys > 1 {
            tree = tree.refitted(keys, |key, place| bounds(segments[key][place]));
        }
        let after = |key, at| {
            if at + 1 < count { joint(segment(key, at), segment(key, at + 1)) } else { NO_JOINT }
        };
        let joints = (0..keys).map(|key| (0..count).map(|at| after(key, at)).collect()).collect();
        Some(Self { tree, segments, joints, names, primitives })
    }

    pub(super) fn tree_size(&self) -> TreeSize {
        let segments = self.segments.len()
            * (size_of_val(&self.segments[0][..]) + size_of_val(&self.joints[0][..]));
        let bytes = self.tree.bytes() + segments + size_of_val(&self.names[..]);
        TreeSize { primitives: self.primitives, bytes }
    }

    /// Says whether the query stopped the search.
    #[inline(always)]
    pub(super) fn trace<S: Simd, Q: Query>(
        &self,
        simd: S,
        ray: &LocalRay,
        holder: u32,
        query: &mut Q,
    ) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                let span = KeySpan::at(ray.time, self.tree.key_count());
                let speed = ray.direction.length();
                let unit = ray.direction / speed;
                let visit = |leaf: Child, query: &mut Q| {
                    leaf.places().any(|place| {
                        let Some((length, along, outward)) =
                            enter(self.segment(span, place), ray.origin, unit)
                        else {
                            return false;
                        };
                        let (distance, primitive) = (length / speed, self.names[place][1]);
                        let (weights, outward) = (Vec2::new(along, 0.0), outward.into());
                        distance > 0.0
                            && distance < query.reach()
                            && !self.is_hidden(span, primitive as usize, along, outward)
                            && query.report(Hit {
                                distance,
                                outward,
                                ..Hit::on_triangle(holder, primitive, weights)
                            })
                    })
                };
                match self.tree.key_count() {
                    1 => traverse::<S, Q, false>(simd, &self.tree, span, ray, query, visit),
                    _ => traverse::<S, Q, true>(simd, &self.tree, span, ray, query, visit),
                }
            },
        )
    }

    /// Whether to drop a hit on an end cap: it lies within the next segment, or the previous one
    /// reports it.
    #[inline(always)]
    fn is_hidden(&self, span: KeySpan, segment: usize, along: f32, outward: Vec3) -> bool {
        let joint =
            |at: usize| self.joints[span.from][at].lerp(self.joints[span.to][at], span.weight);
        match along {
            0.0 => segment > 0 && joint(segment - 1).w < 1.0 + OVERLAP,
            1.0 => joint(segment).truncate().dot(outward) > joint(segment).w,
            _ => false,
        }
    }

    #[inline(always)]
    fn segment(&self, span: KeySpan, place: usize) -> Segment {
        let from = self.segments[span.from][place];
        if span.from == span.to {
            return from;
        }
        let to = self.segments[span.to][place];
        [from[0].lerp(to[0], span.weight), from[1].lerp(to[1], span.weight)]
    }
}

fn bounds(segment: Segment) -> Aabb {
    let [a, b] = segment.map(|end| Aabb::at(Vec3A::from_vec4(end)).grown(end.w));
    a.union(b).padded()
}

/// Where a line with a unit direction enters a segment: the distance, which may be negative, how
/// far along the segment the touching sphere lies, and the outward normal.
#[inline(always)]
fn enter([start, end]: Segment, origin: Vec3A, direction: Vec3A) -> Option<(f32, f32, Vec3A)> {
    // With the line seen end on, the segment is a disc that slides and grows from start to end.
    let (offset, axis) = (Vec3A::from_vec4(start) - origin, Vec3A::from_vec4(end - start));
    let (depth, slope) = (offset.dot(direction), axis.dot(direction));
    let (center, slide) = (offset - direction * depth, axis - direction * slope);
    let (radius, growth) = (start.w, end.w - start.w);
    let half_chord_squared =
        |along: f32| (radius + growth * along).powi(2) - (center + slide * along).length_squared();

    // That function is -a s^2 + 2 b s + c. The entry into the sphere at s is slope * s minus its
    // root, and the entry into the segment is the least of those.
    let a = slide.length_squared() - growth * growth;
    let b = radius * growth - center.dot(slide);
    // b^2 + a c, in a form that does not cancel for a segment much longer than it is thick.
    let discriminant =
        (slide * radius - center * growth).length_squared() - center.cross(slide).length_squared();
    if discriminant < 0.0 && a > 0.0 {
        return None;
    }
    let root = slope * (discriminant / (a + slope * slope)).sqrt();
    let on_side = (b - root) / a;
    let on_side = if on_side > 0.0 && on_side < 1.0 { on_side } else { 0.0 };

    let mut best: Option<(f32, f32, f32)> = None;
    for along in [on_side, 0.0, 1.0] {
        let squared = half_chord_squared(along);
        if squared > 0.0 {
            let half_chord = squared.sqrt();
            let entry = slope * along - half_chord;
            if best.is_none_or(|(least, ..)| entry < least) {
                best = Some((entry, along, half_chord));
            }
        }
    }
    let (entry, along, half_chord) = best?;
    let outward = -(center + slide * along + direction * half_chord);
    Some((depth + entry, along, outward.normalize_or(-direction)))
}
