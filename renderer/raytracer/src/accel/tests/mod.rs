//! The kernels against brute force in doubles, on each instruction set that this processor has.

mod instances;
mod many_rays;
mod round;
mod triangles;

use std::sync::Arc;

use fearless_simd::Level;
use scene_core::glam::{DVec3, Vec3A};
use scene_core::{Ray, Transform, Vec3};

use super::*;

/// A seeded stream of numbers (SplitMix64).
pub(crate) struct Random(pub u64);

impl Random {
    /// From 0 up to 1.
    pub fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    /// Within 1 of the origin on each axis.
    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.next(), self.next(), self.next()) * 2.0 - 1.0
    }

    pub fn direction(&mut self) -> Vec3 {
        self.vector().normalize()
    }

    pub fn ray(&mut self, spread: f32) -> Ray {
        Ray::new((self.vector() * spread).into(), self.direction())
    }
}

type Triangle = [Vec3; 3];

/// The triangles of one mesh at each key.
struct Soup<'a>(&'a [&'a [Triangle]]);

impl TriangleSource for Soup<'_> {
    fn keys(&self) -> usize {
        self.0.len()
    }

    fn meshes(&self) -> usize {
        1
    }

    fn triangles(&self, _: usize) -> usize {
        self.0[0].len()
    }

    fn corners(&self, key: usize, _: usize, triangle: usize) -> [Vec3A; 3] {
        self.0[key][triangle].map(Vec3A::from)
    }
}

struct Still;

impl Motion for Still {
    fn to_object(&self, _: u32, _: f32) -> Option<Transform> {
        None
    }
}

fn on_each_path(mut bvh: TopLevelBvh, mut check: impl FnMut(&TopLevelBvh)) {
    for level in [Level::new(), Level::baseline()] {
        bvh.level = level;
        check(&bvh);
    }
}

fn empty() -> TopLevelBvh {
    let (flat, instances, prototypes) = Default::default();
    TopLevelBvh { flat, upper: None, instances, prototypes, level: Level::new() }
}

fn flat(keys: &[&[Triangle]]) -> TopLevelBvh {
    let flat = TriangleTree::build(&Soup(keys)).map(Arc::new);
    TopLevelBvh {
        flat: Vec::from_iter(flat.map(|tree| FlatTree { tree, holders: vec![7] })),
        ..empty()
    }
}

/// Copies of `prototype`, which lies within `radius` of its origin. Holders count from 0.
fn instanced(prototype: Prototype, radius: f32, transforms: &[Transform]) -> TopLevelBvh {
    let own = Aabb::at(Vec3A::ZERO).grown(radius);
    let boxes = transforms.iter().map(|transform| own.transformed(transform)).collect();
    let instance = |(holder, transform): (u32, &Transform)| Instance {
        to_object: transform.inverse(),
        prototype: 0,
        holder,
    };
    TopLevelBvh {
        upper: InstanceTree::build(vec![boxes]).map(Arc::new),
        instances: (0..).zip(transforms).map(instance).collect(),
        prototypes: vec![prototype],
        ..empty()
    }
}

/// Small triangles, with a long thin one among every few, within 2 of the origin on each axis.
fn scattered(random: &mut Random, count: usize) -> Vec<Triangle> {
    let triangle = |index: usize| {
        let (start, length) = (random.vector(), if index.is_multiple_of(5) { 1.0 } else { 0.15 });
        [start, start + random.vector() * length, start + random.vector() * 0.15]
    };
    (0..count).map(triangle).collect()
}

/// The distance to a triangle's plane, and the least barycentric weight there.
fn crossing(triangle: &Triangle, ray: &Ray) -> (f64, f64) {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - ray.origin.to_vec().as_dvec3());
    let direction: DVec3 = ray.direction.as_dvec3();
    let volumes = DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|it| it.dot(direction)));
    let total = volumes.element_sum();
    (a.dot(b.cross(c)) / total, (volumes / total).min_element())
}

/// Holds all three queries to brute force, unless rounding could decide the answer.
/// Returns the triangle that the ray hits, with the hit.
fn assert_agrees(
    bvh: &TopLevelBvh,
    all: &[Triangle],
    ray: &Ray,
    time: f32,
) -> Option<(usize, Hit)> {
    let mut expected = Vec::new();
    for (index, triangle) in all.iter().enumerate() {
        let (distance, inside) = crossing(triangle, ray);
        if inside.abs() < 1e-3 || (inside > 0.0 && distance.abs() < 1e-4) {
            return None;
        }
        if inside > 0.0 && distance > 0.0 {
            expected.push((distance as f32, index));
        }
    }
    expected.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut seen = Vec::new();
    let stopped = bvh.any_that(&Still, &RaySegment::new(*ray, time, f32::INFINITY), &mut |hit| {
        seen.push(hit.distance);
        false
    });
    assert!(!stopped);
    assert_eq!(seen.len(), expected.len(), "{ray:?} saw {seen:?}, not {expected:?}");

    let hit = bvh.closest(&Still, &RaySegment::new(*ray, time, f32::INFINITY));
    assert_eq!(
        bvh.any(&Still, &RaySegment::new(*ray, time, f32::INFINITY)).is_some(),
        hit.is_some()
    );
    assert_eq!(hit.is_some(), !expected.is_empty(), "{ray:?}");
    let (hit, (distance, index)) = (hit?, expected[0]);
    let slack = 1e-3 * distance.max(1.0);
    assert!((hit.distance - distance).abs() < slack, "{hit:?} is not at {distance}");
    assert!(bvh.any(&Still, &RaySegment::new(*ray, time, distance + slack)).is_some());
    assert!(bvh.any(&Still, &RaySegment::new(*ray, time, distance - slack)).is_none());
    assert_eq!(bvh.closest(&Still, &RaySegment::new(*ray, time, distance - slack)), None);
    expected.get(1).is_none_or(|next| next.0 > distance + slack).then_some((index, hit))
}
