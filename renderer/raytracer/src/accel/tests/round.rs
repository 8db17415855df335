use scene_core::glam::Vec4;
use scene_core::{Point, Quat};

use super::*;

#[test]
fn a_sphere_is_crossed_twice_from_outside_and_once_from_inside() {
    let place = Transform::from_parts(Vec3::splat(2.0), Quat::IDENTITY, Vec3::Z * 10.0);
    on_each_path(instanced(Prototype::UnitSphere, 1.0, &[place]), |bvh| {
        for (start, expected) in [(0.0, &[8.4, 11.6][..]), (10.0, &[1.6]), (12.0, &[])] {
            let (ray, mut seen) = (Ray::new(Point::new(1.2, 0.0, start), Vec3::Z), Vec::new());
            bvh.any_that(&Still, &RaySegment::new(ray, 0.0, f32::INFINITY), &mut |hit| {
                let on_sphere = place.point(hit.outward.into());
                assert!(on_sphere.distance(ray.at(hit.distance)) < 1e-5);
                seen.push((hit.distance * 1e4).round() / 1e4);
                false
            });
            assert_eq!(seen, expected);
        }
    });
}

#[test]
fn a_tiny_far_sphere_keeps_its_outline() {
    let place = Transform::from_parts(Vec3::splat(1e-3), Quat::IDENTITY, Vec3::Z * 100.0);
    on_each_path(instanced(Prototype::UnitSphere, 1.0, &[place]), |bvh| {
        for (height, is_hit) in [(0.99e-3, true), (1.01e-3, false)] {
            let ray = Ray::new(Point::ORIGIN, Vec3::new(0.0, height, 100.0).normalize());
            assert_eq!(
                bvh.any(&Still, &RaySegment::new(ray, 0.0, f32::INFINITY)).is_some(),
                is_hit
            );
        }
    });
}

/// The first of many balls along a segment that a ray enters, and by how much it misses them all.
fn swept([start, end]: [Vec4; 2], ray: &Ray) -> (f64, f64) {
    let (mut first, mut gap) = (f64::INFINITY, f64::INFINITY);
    for step in 0..=400 {
        let ball = start.as_dvec4().lerp(end.as_dvec4(), f64::from(step) / 400.0);
        let center = ball.truncate() - ray.origin.to_vec().as_dvec3();
        let middle = center.dot(ray.direction.as_dvec3());
        let apart = center.distance(ray.direction.as_dvec3() * middle);
        gap = gap.min(apart - ball.w);
        first = first.min(middle - (ball.w * ball.w - apart * apart).sqrt());
    }
    (first, gap)
}

#[test]
fn curves_agree_with_the_balls_that_they_sweep() {
    let mut random = Random(8);
    let segment = |index: usize| {
        let (start, length) = (random.vector(), [0.0, 0.03, 0.5, 0.9][index % 4]);
        let end =
            start + if index.is_multiple_of(3) { Vec3::X } else { random.direction() } * length;
        let radius = 0.02 + random.next() * 0.08;
        [start.extend(radius), end.extend([radius, 0.0, 0.1, 0.03, radius][index % 5])]
    };
    let segments: Vec<[Vec4; 2]> = (0..40).map(segment).collect();
    let shift = Vec4::new(0.3, 0.0, 0.0, 0.0);
    // The moving curves are where the still ones are in the middle of the shutter.
    for shifts in [&[Vec4::ZERO][..], &[-shift, shift]] {
        let at = |key: usize, index: usize| segments[index].map(|end| end + shifts[key]);
        let tree = Arc::new(CurveTree::build(shifts.len(), segments.len(), at).unwrap());
        on_each_path(instanced(Prototype::Curves(tree), 3.0, &[Transform::IDENTITY]), |bvh| {
            let mut hits = 0;
            for index in 0..160 {
                let [start, end] = segments[index % 40].map(Vec4::truncate);
                let aim = start.lerp(end, random.next()) + random.vector() * 0.04;
                let direction = if index % 7 < 2 { Vec3::NEG_X } else { random.direction() };
                let ray = Ray::new((aim - direction * 6.0).into(), direction);
                let entries: Vec<_> = segments.iter().map(|it| swept(*it, &ray)).collect();
                if entries.iter().any(|(_, gap)| gap.abs() < 2e-3) {
                    continue;
                }
                let expected = entries.iter().fold(f64::INFINITY, |least, it| least.min(it.0));
                let hit = bvh.closest(&Still, &RaySegment::new(ray, 0.5, f32::INFINITY));
                assert_eq!(hit.is_some(), expected.is_finite(), "{ray:?}");
                let Some(hit) = hit else { continue };
                assert!((f64::from(hit.distance) - expected).abs() < 1e-3, "{hit:?}: {expected}");
                let [start, end] = segments[hit.primitive as usize];
                let ball = start.lerp(end, hit.weights.x);
                let on_ball = ball.truncate() + hit.outward * ball.w;
                assert!(ray.at(hit.distance).distance(on_ball.into()) < 1e-4);
                hits += 1;
            }
            assert!(hits > 90, "{hits}");
        });
    }
}
