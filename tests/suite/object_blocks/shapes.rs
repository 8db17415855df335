use std::collections::HashMap;
use std::f32::consts::PI;

use scene_core::prelude::*;

use crate::object_blocks::{assert_near, assert_refused, holding, mesh, shape};

/// Positive if the front is outside.
pub fn volume(mesh: &Mesh) -> f32 {
    let cone = |triangle| {
        let [a, b, c] = mesh.corners(triangle).map(Point::to_vec);
        f64::from(a.dot(b.cross(c)))
    };
    (mesh.triangles().iter().map(cone).sum::<f64>() / 6.0) as f32
}

/// Whether each edge is met once in each direction, at exactly the same points.
pub fn is_watertight(mesh: &Mesh) -> bool {
    let mut edges = HashMap::new();
    for triangle in mesh.triangles() {
        let [a, b, c] =
            mesh.corners(triangle).map(|point| point.to_array().map(|x| (x + 0.0).to_bits()));
        for edge in [(a, b), (b, c), (c, a)] {
            *edges.entry(edge).or_insert(0) += 1;
        }
    }
    edges.iter().all(|(&(from, to), &count)| count == 1 && edges.get(&(to, from)) == Some(&1))
}

fn curves(object: &str) -> Curves {
    let Shape::Curves(curves) = shape(object) else { panic!("{object} gives no curves") };
    curves
}

#[test]
fn solids_are_closed_face_outward_and_have_their_volume() {
    for (params, expected) in [
        ("type = 'cube', size = [1, 2, 3]", 6.0),
        ("type = 'sphere', radius = 2, segments = 129", 32.0 / 3.0 * PI),
        ("type = 'cylinder', radius = 0.5, height = 3", 0.75 * PI),
        ("type = 'torus', radius = 2, tube_radius = 0.5, segments = 200", PI * PI),
    ] {
        for (flip, sign) in [(false, 1.0), (true, -1.0)] {
            let mesh = mesh(&format!("{{ {params}, flip_normals = {flip} }}"));
            assert!(is_watertight(&mesh), "{params}");
            assert!((volume(&mesh) * sign / expected - 1.0).abs() < 2e-3, "{params}");
            for triangle in mesh.triangles() {
                let [a, b, c] = mesh.corners(triangle);
                let face = (b - a).cross(c - a).normalize();
                let shading = mesh.normals().map_or(face, |normals| normals[triangle[0] as usize]);
                assert!(shading.dot(face) > 0.99, "{params}");
                let [a, b, c] = triangle.map(|vertex| mesh.uvs().unwrap()[vertex as usize]);
                assert!((b - a).perp_dot(c - a) * sign > 0.0, "{params} mirrors its texture");
            }
        }
    }
}

#[test]
fn flat_shapes_face_z_and_have_their_area() {
    for (object, area) in
        [("{ type = 'rectangle', size = [3, 2], segments = 3 }", 6.0), ("{ type = 'disk' }", PI)]
    {
        let mesh = mesh(object);
        let corners = mesh.triangles().iter().map(|triangle| mesh.corners(triangle));
        assert_near(
            corners.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).sum(),
            Vec3::Z * area,
            2e-3,
        );
    }
}

#[test]
fn a_sphere_is_exact_unless_it_has_segments() {
    let Shape::Sphere(sphere) = shape("{ type = 'sphere', radius = 2, center = [1, 0, 0] }") else {
        panic!()
    };
    assert_eq!((sphere.radius(), sphere.center()), (2.0, Point::new(1.0, 0.0, 0.0)));
    assert_eq!(mesh("{ type = 'sphere', segments = 24 }").triangles().len(), 24 * 22);
}

#[test]
fn a_tri_mesh_is_checked_where_it_is_written() {
    let triangle = "type = 'tri_mesh', positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]";
    let smooth = mesh(&format!("{{ {triangle}, smooth = true, flip_normals = true }}"));
    assert_eq!((smooth.triangles(), smooth.normals().unwrap()[0]), (&[[0, 2, 1]][..], Vec3::NEG_Z));
    for (params, expected) in [
        ("indices = [0, 1, 3]", "triangle 0 uses vertex 3"),
        ("uvs = [[0, 0]]", "1 values for 3 vertices"),
        ("tables = [{ type = 'data_table', name = 'wet', floats = [1] }]", "`wet`"),
    ] {
        assert_refused(&holding(&format!("{{ {triangle}, {params} }}")), expected);
    }
}

#[test]
fn smooth_curves_follow_their_basis() {
    let parabola =
        "type = 'curves', steps = 2, points = [[0, 0, 0], [1, 1, 0], [2, 4, 0], [3, 9, 0]]";
    for (basis, lift) in [("catmull_rom", 0.0), ("bspline", 1.0 / 3.0)] {
        let curves = curves(&format!("{{ {parabola}, basis = '{basis}' }}"));
        assert_eq!(**curves.counts(), [7]);
        let expected = [
            (0, [0.0; 3]),
            (2, [1.0, 1.0 + lift, 0.0]),
            (3, [1.5, 2.25 + lift, 0.0]),
            (6, [3.0, 9.0, 0.0]),
        ];
        for (point, expected) in expected {
            assert_near(curves.points()[point].to_vec(), expected, 1e-5);
        }
    }
}

#[test]
fn hair_is_rooted_tapered_and_of_its_length() {
    let hair = curves(
        "{ type = 'hair', surface = { type = 'rectangle' }, count = 50, length = 0.5, gravity = [1, 0, 0] }",
    );
    assert_eq!((hair.counts().len(), hair.radii()[0]), (50, 0.002));
    assert!((hair.radii()[4] - 0.0005).abs() < 1e-8);
    for strand in hair.points().chunks(5) {
        let length: f32 = strand.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        assert!((length - 0.5).abs() < 1e-5 && strand[0].z == 0.0);
        assert!(strand[4].z > 0.3 && strand[4].x > strand[0].x + 0.1);
    }
}
