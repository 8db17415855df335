//! Streams and packets against the walk of one ray.

use super::*;

/// Rays from one point, rays from all over, and some that are cut short or not finite.
fn segments(random: &mut Random, count: usize) -> Vec<RaySegment> {
    let segment = |index: usize| {
        let ray = match index {
            ..200 => {
                Ray::new((Vec3::Z * 4.0).into(), (random.vector() * 0.2 - Vec3::Z).normalize())
            }
            _ if index.is_multiple_of(41) => Ray::new(Vec3::NAN.into(), Vec3::X),
            _ if index.is_multiple_of(13) => {
                Ray::new(random.vector().into(), -Vec3::AXES[index % 3])
            }
            _ => random.ray(2.0),
        };
        RaySegment::new(ray, 0.0, [f32::INFINITY, f32::INFINITY, 0.7, 4.0, 0.0][index % 5])
    };
    (0..count).map(segment).collect()
}

#[test]
fn each_of_many_rays_finds_what_it_finds_alone() {
    let (mut random, mut stream) = (Random(11), RayStream::default());
    for triangles in [1, 9, 3000] {
        let own = scattered(&mut random, 20);
        let prototype =
            Prototype::Triangles(Arc::new(TriangleTree::build(&Soup(&[&own])).unwrap()));
        let copies = instanced(prototype, 2.0, &[Transform::IDENTITY]);
        let TopLevelBvh { flat, .. } = flat(&[&scattered(&mut random, triangles)]);
        // The count fills neither the last batch nor the last packet.
        let segments = segments(&mut random, 1003);
        on_each_path(TopLevelBvh { flat, ..copies }, |bvh| {
            let found = |hit: Hit| (hit.distance, hit.holder, hit.primitive, hit.weights);
            let alone: Vec<_> =
                segments.iter().map(|it| bvh.closest(&Still, it).map(found)).collect();
            assert!(triangles < 100 || alone.iter().flatten().count() > 200);
            let (mut closest, mut any) = (Vec::new(), Vec::new());
            for coherence in [Coherence::High, Coherence::Low] {
                bvh.closest_of_each(&Still, (&segments, coherence), &mut stream, &mut closest);
                let together: Vec<_> = closest.iter().map(|it| it.hit.map(found)).collect();
                assert_eq!(together, alone, "{coherence:?}");
            }
            bvh.any_of_each(&Still, &segments, &mut stream, &mut any);
            assert!(
                any.iter().map(|it| it.occluder.is_some()).eq(alone.iter().map(Option::is_some))
            );
        });
    }
}
