//! What a ray is asked: the closest hit, any hit, or each hit until one stops it.

use scene_core::Ray;
use scene_core::glam::{Vec2, Vec3, Vec3A};

use super::aabb::ROUNDING;

/// Rounding may put two hits in the wrong order if they are nearer than this share of the ray's
/// coordinates, unless the ray all but grazes them.
const TIE_WINDOW: f32 = 256.0 * ROUNDING;

/// How far along `ray` a hit may lie and still be in the same place as one at `distance`.
#[inline(always)]
pub(crate) fn end_of_ties(ray: &Ray, distance: f32) -> f32 {
    with_ties(ray.origin.to_vec().abs().max_element(), distance)
}

#[inline(always)]
fn with_ties(origin_size: f32, distance: f32) -> f32 {
    distance + TIE_WINDOW * (origin_size + distance)
}

/// A ray at a fraction of the shutter, and how far it looks.
#[derive(Clone, Copy)]
pub(crate) struct RaySegment {
    pub ray: Ray,
    pub time: f32,
    pub reach: f32,
}

impl RaySegment {
    #[inline(always)]
    pub fn new(ray: Ray, time: f32, reach: f32) -> Self {
        Self { ray, time, reach }
    }
}

/// Where a ray crosses a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub distance: f32,
    /// The number that the caller gave to the object.
    pub holder: u32,
    /// The triangle or curve segment within the object.
    pub primitive: u32,
    /// On a triangle, the weights of corners 1 and 2. On a curve segment, `x` runs along it.
    pub(crate) weights: Vec2,
    /// On a sphere or a curve, the outward unit normal in the object's space. On an implicit
    /// surface, the point.
    pub(crate) outward: Vec3,
    /// For a closest hit, whether another lies before the [`end_of_ties`].
    pub is_contested: bool,
}

impl Hit {
    /// The point of a triangle where corners 1 and 2 have these `weights`.
    #[inline]
    pub fn on_triangle(holder: u32, primitive: u32, weights: Vec2) -> Self {
        Self { distance: 0.0, holder, primitive, weights, outward: Vec3::ZERO, is_contested: false }
    }

    /// The point of a sphere that lies in the unit `direction` from its centre, in its own space.
    #[inline]
    pub fn on_sphere(holder: u32, direction: Vec3) -> Self {
        Self { outward: direction, ..Self::on_triangle(holder, 0, Vec2::ZERO) }
    }

    /// Whether it is on another surface. A split triangle is reported by each of its leaves, and
    /// the segments of a curve share their ends.
    #[inline(always)]
    fn contests(&self, other: &Self) -> bool {
        self.holder != other.holder
            || (self.primitive != other.primitive && self.outward == Vec3::ZERO)
    }
}

/// Takes the hits that a traversal finds.
pub(super) trait Query {
    /// Whether the reach shrinks, so that it pays to visit near boxes first.
    const ORDERED: bool;

    /// Only hits nearer than this are wanted.
    fn reach(&self) -> f32;

    /// Takes a hit within reach, and says whether the search is over.
    fn report(&mut self, hit: Hit) -> bool;
}

#[derive(Clone, Copy)]
pub(crate) struct Closest {
    /// The largest coordinate of the ray's origin.
    origin_size: f32,
    reach: f32,
    pub hit: Option<Hit>,
}

impl Closest {
    #[inline(always)]
    pub(super) fn new(segment: &RaySegment) -> Self {
        let origin_size = Vec3A::from(segment.ray.origin.to_vec()).abs().max_element();
        Self { origin_size, reach: segment.reach, hit: None }
    }
}

impl Query for Closest {
    const ORDERED: bool = true;

    #[inline(always)]
    fn reach(&self) -> f32 {
        self.reach
    }

    #[inline(always)]
    fn report(&mut self, hit: Hit) -> bool {
        match &mut self.hit {
            Some(best) if best.distance <= hit.distance => best.is_contested |= hit.contests(best),
            best => {
                self.reach = self.reach.min(with_ties(self.origin_size, hit.distance));
                let is_contested = best
                    .is_some_and(|beaten| beaten.distance < self.reach && hit.contests(&beaten));
                *best = Some(Hit { is_contested, ..hit });
            }
        }
        false
    }
}

/// A surface in the way of a ray, which need not be the closest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occluder {
    pub distance: f32,
    pub holder: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Any {
    reach: f32,
    pub occluder: Option<Occluder>,
}

impl Any {
    #[inline(always)]
    pub(super) fn new(segment: &RaySegment) -> Self {
        Self { reach: segment.reach, occluder: None }
    }
}

impl Query for Any {
    const ORDERED: bool = false;

    #[inline(always)]
    fn reach(&self) -> f32 {
        self.reach
    }

    #[inline(always)]
    fn report(&mut self, hit: Hit) -> bool {
        (self.reach, self.occluder) =
            (0.0, Some(Occluder { distance: hit.distance, holder: hit.holder }));
        true
    }
}

/// Shows each crossing to a filter once, although a split primitive lies in several leaves.
pub(super) struct Filtered<'a> {
    reach: f32,
    blocks: &'a mut dyn FnMut(&Hit) -> bool,
    passed: usize,
    first_passed: [[u32; 3]; 16],
    /// Allocates only for a ray that passes more surfaces than `first_passed` holds.
    later_passed: Vec<[u32; 3]>,
}

impl<'a> Filtered<'a> {
    #[inline]
    pub fn new(reach: f32, blocks: &'a mut dyn FnMut(&Hit) -> bool) -> Self {
        Self { reach, blocks, passed: 0, first_passed: [[0; 3]; 16], later_passed: Vec::new() }
    }
}

impl Query for Filtered<'_> {
    const ORDERED: bool = false;

    #[inline(always)]
    fn reach(&self) -> f32 {
        self.reach
    }

    #[inline(never)]
    fn report(&mut self, hit: Hit) -> bool {
        let crossing = [hit.holder, hit.primitive, hit.distance.to_bits()];
        let mut passed = self.first_passed.iter().take(self.passed).chain(&self.later_passed);
        if passed.any(|earlier| *earlier == crossing) {
            return false;
        }
        match self.first_passed.get_mut(self.passed) {
            Some(free) => *free = crossing,
            None => self.later_passed.push(crossing),
        }
        self.passed += 1;
        (self.blocks)(&hit)
    }
}
