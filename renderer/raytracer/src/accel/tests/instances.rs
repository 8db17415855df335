use scene_core::Quat;

use super::*;

#[test]
fn instances_agree_with_their_copies_in_world_space() {
    let mut random = Random(7);
    let mesh = scattered(&mut random, 40);
    let place = |_| {
        // Uneven, and mirrored half of the time.
        let scale = random.vector().map(|part| part.signum() * 0.2 + part * 0.3);
        let turn = Quat::from_axis_angle(random.direction(), random.next() * 6.0);
        Transform::from_parts(scale, turn, random.vector())
    };
    let transforms: Vec<Transform> = (0..60).map(place).collect();
    let mut all: Vec<Triangle> = (transforms.iter())
        .flat_map(|place| mesh.iter().map(|it| it.map(|at| place.point(at.into()).to_vec())))
        .collect();
    let loose = scattered(&mut random, 100);
    all.extend(&loose);

    let tree = Arc::new(TriangleTree::build(&Soup(&[&mesh])).unwrap());
    let bvh = TopLevelBvh {
        flat: vec![FlatTree { holders: vec![60], ..flat(&[&loose]).flat.remove(0) }],
        ..instanced(Prototype::Triangles(tree), 2.0, &transforms)
    };
    on_each_path(bvh, |bvh| {
        let mut on_instances = 0;
        for _ in 0..500 {
            if let Some((index, hit)) = assert_agrees(bvh, &all, &random.ray(1.0), 0.0) {
                assert_eq!(hit.holder * 40 + hit.primitive, index as u32);
                on_instances += usize::from(hit.holder < 60);
            }
        }
        assert!(on_instances > 50, "{on_instances}");
    });
}
