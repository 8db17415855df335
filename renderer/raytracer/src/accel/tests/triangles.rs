use std::f32::consts::{PI, TAU};

use scene_core::{Point, Quat};

use super::*;

#[test]
fn trees_of_any_size_agree_with_brute_force() {
    let mut random = Random(1);
    for count in [1, 2, 3, 8, 9, 65, 600, 5000] {
        let triangles = scattered(&mut random, count);
        on_each_path(flat(&[&triangles]), |bvh| {
            let mut checked = 0;
            for _ in 0..150 {
                let origin = random.vector() * 1.5;
                let aim = triangles[(random.next() * count as f32) as usize].iter().sum::<Vec3>();
                let ray = Ray::new(origin.into(), (aim / 3.0 - origin).normalize());
                let Some((index, hit)) = assert_agrees(bvh, &triangles, &ray, 0.0) else {
                    continue;
                };
                assert_eq!((hit.holder, hit.primitive), (7, index as u32));
                let [a, b, c] = triangles[index];
                let point = a + (b - a) * hit.weights.x + (c - a) * hit.weights.y;
                assert!(ray.at(hit.distance).distance(point.into()) < 1e-5);
                checked += 1;
            }
            assert!(checked > 100, "only {checked} rays told anything");
        });
    }
}

#[test]
fn both_instruction_sets_find_the_same_triangles() {
    let mut random = Random(2);
    let rays: Vec<Ray> = (0..5000).map(|_| random.ray(1.0)).collect();
    let mut found = Vec::new();
    on_each_path(flat(&[&scattered(&mut random, 3000)]), |bvh| {
        let trace = |ray: &Ray| {
            Some(bvh.closest(&Still, &RaySegment::new(*ray, 0.0, f32::INFINITY))?.primitive)
        };
        found.push(rays.iter().map(trace).collect::<Vec<_>>());
    });
    assert!(found[0].iter().flatten().count() > 2500);
    assert!(found[0] == found[1]);
}

/// A closed, bumpy ball with long thin faces, whose every face can be seen from near its centre.
fn closed_ball(place: Transform) -> Vec<Triangle> {
    const RINGS: usize = 9;
    const SLICES: usize = 160;
    let vertex = |ring: usize, slice: usize| {
        let (down, round) = (ring as f32 / RINGS as f32, (slice % SLICES) as f32 / SLICES as f32);
        let girth = if ring.is_multiple_of(RINGS) { 0.0 } else { (down * PI).sin() };
        let (sin, cos) = (round * TAU).sin_cos();
        place.point(Point::new(girth * cos, (down * PI).cos(), girth * sin)).to_vec()
    };
    let quad = |at: usize| {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(down, round)| vertex(at / SLICES + down, at % SLICES + round));
        [[a, b, c], [a, c, d]]
    };
    (0..RINGS * SLICES).flat_map(quad).collect()
}

#[test]
fn no_ray_slips_through_an_edge_or_a_corner() {
    let mut random = Random(3);
    for (size, distance) in [(1.0, 0.0), (1e-6, 0.0), (1e9, 0.0), (1.0, 300.0), (1e4, 1e4)] {
        let turn =
            Quat::from_axis_angle(random.direction(), if distance > 0.0 { 1.0 } else { 0.0 });
        let place = Transform::from_parts(Vec3::splat(size), turn, random.direction() * distance);
        let triangles = closed_ball(place);
        on_each_path(flat(&[&triangles]), |bvh| {
            for (index, [a, b, c]) in triangles.iter().enumerate() {
                let spread = if index % 2 == 0 { 0.0 } else { 0.5 };
                let origin = place.point((random.vector() * spread).into());
                for target in [*a, a.lerp(*b, random.next()), a.lerp(*c, random.next())] {
                    let ray = Ray::new(origin, (target - origin.to_vec()).normalize());
                    assert!(
                        bvh.closest(&Still, &RaySegment::new(ray, 0.0, f32::INFINITY)).is_some(),
                        "{ray:?}"
                    );
                    assert!(
                        bvh.any(&Still, &RaySegment::new(ray, 0.0, f32::INFINITY)).is_some(),
                        "{ray:?}"
                    );
                }
            }
        });
    }
}

#[test]
fn rays_along_an_axis_hit_a_grid_on_its_lines() {
    for axis in 0..3 {
        let turn = |v: Vec3| Vec3::from_array(std::array::from_fn(|at| v[(at + axis) % 3]));
        let vertex = |x: i32, y: i32| turn(Vec3::new(x as f32, y as f32, 0.0));
        let cells = (-8..8).flat_map(|x| (-8..8).map(move |y| (x, y)));
        let quad = |(x, y)| {
            let (low, high) = (vertex(x, y), vertex(x + 1, y + 1));
            [[low, vertex(x + 1, y), high], [low, high, vertex(x, y + 1)]]
        };
        let triangles: Vec<Triangle> = cells.clone().flat_map(quad).collect();
        on_each_path(flat(&[&triangles]), |bvh| {
            for ((x, y), side) in cells.clone().flat_map(|cell| [(cell, 1.0), (cell, -1.0)]) {
                // On one side the zeros of the direction are negative.
                let direction = turn(Vec3::Z) * side;
                let ray = Ray::new((vertex(x, y) - direction * 3.0).into(), direction);
                let hit = bvh.closest(&Still, &RaySegment::new(ray, 0.0, f32::INFINITY));
                assert_eq!(hit.map(|hit| hit.distance), Some(3.0), "{ray:?}");
                let in_the_plane = Ray::new(vertex(x, y).into(), turn(Vec3::X) * side);
                assert!(
                    bvh.any(&Still, &RaySegment::new(in_the_plane, 0.0, f32::INFINITY)).is_none()
                );
            }
        });
    }
}

#[test]
fn degenerate_huge_and_coincident_triangles_do_no_harm() {
    let mut random = Random(4);
    let point = random.vector();
    assert!(flat(&[&[[point; 3], [Vec3::ZERO, Vec3::X, Vec3::X * 2.0]]]).flat.is_empty());

    let mut triangles = scattered(&mut random, 200);
    triangles.extend([[point; 3]; 50]);
    triangles.extend([[Vec3::ZERO, Vec3::X, Vec3::Y]; 300]);
    let floor = [(-1.0, -1.0), (1.0, -1.0), (0.0, 1.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    on_each_path(flat(&[&triangles]), |bvh| {
        let told = (0..300).filter_map(|_| assert_agrees(bvh, &triangles, &random.ray(1.0), 0.0));
        assert!(told.count() > 30);
        let stack = Ray::new(Point::new(0.3, 0.3, 5.0), Vec3::NEG_Z);
        let mut copies = 0;
        bvh.any_that(&Still, &RaySegment::new(stack, 0.0, f32::INFINITY), &mut |hit| {
            copies += usize::from(hit.primitive >= 250);
            false
        });
        assert_eq!(copies, 300);
    });

    triangles.push(floor.map(|corner| corner * MAX_COORDINATE - Vec3::Y * 5.0));
    on_each_path(flat(&[&triangles]), |bvh| {
        let down = |x| Ray::new(Point::new(x, 10.0, 0.0), Vec3::NEG_Y);
        let hit = bvh.closest(&Still, &RaySegment::new(down(1e6), 0.0, f32::INFINITY)).unwrap();
        assert!(hit.primitive == 550 && (hit.distance - 15.0).abs() < 1e-4, "{hit:?}");
        let at_the_stack = Ray::new(Point::new(0.3, 0.3, 1e-3), Vec3::NEG_Z);
        assert!(bvh.any(&Still, &RaySegment::new(at_the_stack, 0.0, 2e-3)).is_some());
    });
}

/// Sizes that grow by a fixed factor make the builder peel off a few triangles at each level.
#[test]
fn a_lopsided_scene_stays_within_the_stack() {
    let shell = |index: i32| {
        let size = 1.05_f32.powi(index - 400);
        [Vec3::new(-1.0, -1.0, 1.0), Vec3::new(2.0, -1.0, 1.0), Vec3::new(-1.0, 2.0, 1.0)]
            .map(|corner| corner * size)
    };
    let triangles: Vec<Triangle> = (0..1100).map(shell).collect();
    on_each_path(flat(&[&triangles]), |bvh| {
        let (ray, mut count) = (Ray::new(Point::ORIGIN, Vec3::Z), 0);
        assert_eq!(
            bvh.closest(&Still, &RaySegment::new(ray, 0.0, f32::INFINITY)).unwrap().primitive,
            0
        );
        bvh.any_that(&Still, &RaySegment::new(ray, 0.0, f32::INFINITY), &mut |_| {
            count += 1;
            false
        });
        assert_eq!(count, triangles.len());
    });
}

#[test]
fn unsound_rays_hit_nothing() {
    on_each_path(flat(&[&closed_ball(Transform::IDENTITY)]), |bvh| {
        for (origin, direction, reach) in [
            (Vec3::NAN, Vec3::X, 9.0),
            (Vec3::ZERO, Vec3::NAN, 9.0),
            (Vec3::INFINITY, Vec3::X, 9.0),
            (Vec3::MAX, Vec3::X, f32::INFINITY),
            (Vec3::ZERO, Vec3::X, f32::NAN),
            (Vec3::ZERO, Vec3::X, -1.0),
        ] {
            let ray = Ray::new(origin.into(), direction);
            assert_eq!(bvh.closest(&Still, &RaySegment::new(ray, 0.0, reach)), None);
            assert!(bvh.any(&Still, &RaySegment::new(ray, 0.0, reach)).is_none());
        }
    });
}

#[test]
fn a_deforming_mesh_is_the_blend_of_its_keys() {
    let mut random = Random(5);
    let mut keys = vec![scattered(&mut random, 400)];
    for _ in 0..2 {
        let moved = keys[0].iter().map(|it| it.map(|at| at + Vec3::X + random.vector() * 0.1));
        keys.push(moved.collect());
    }
    on_each_path(flat(&[&keys[0], &keys[1], &keys[2]]), |bvh| {
        for (time, from, weight) in [(0.0, 0, 0.0), (0.2, 0, 0.4), (0.85, 1, 0.7), (1.0, 1, 1.0)] {
            let blend =
                |(a, b): (&Triangle, &Triangle)| [0, 1, 2].map(|at| a[at].lerp(b[at], weight));
            let posed: Vec<Triangle> = keys[from].iter().zip(&keys[from + 1]).map(blend).collect();
            let told = (0..200).filter_map(|_| assert_agrees(bvh, &posed, &random.ray(1.0), time));
            assert!(told.count() > 15);
        }
    });
}

#[test]
fn the_tree_is_the_same_on_any_number_of_threads() {
    let mut triangles = scattered(&mut Random(6), 70_000);
    for [a, b, c] in &mut triangles {
        (*b, *c) = (a.lerp(*b, 0.05), a.lerp(*c, 0.05));
    }
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| TriangleTree::build(&Soup(&[&triangles])).unwrap())
    });
    assert!(one == three);
}
