use std::f32::consts::{FRAC_1_SQRT_2, PI};

use scene_core::prelude::*;

use crate::object_blocks::shapes::{is_watertight, volume};
use crate::object_blocks::{as_mesh, assert_near, assert_refused, holding, mesh, view};

fn nearest(mesh: &Mesh, point: impl Into<Vec3> + Copy) -> Vec3 {
    let distance = |vertex: &Vec3| vertex.distance(point.into());
    mesh.positions()
        .iter()
        .map(|vertex| vertex.to_vec())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap()
}

#[test]
fn a_cube_subdivides_to_its_limit_surface() {
    for levels in 1..=3 {
        let mesh = mesh(&format!(
            "{{ type = 'subdivision', mesh = {{ type = 'cube' }}, levels = {levels} }}"
        ));
        assert_eq!(mesh.triangles().len(), 12 << (2 * levels));
        assert!(is_watertight(&mesh));
        // The limit stencils of a corner and of a face's middle, worked out by hand.
        assert_near(nearest(&mesh, [1.0; 3]), [0.5; 3], 1e-6);
        assert_near(nearest(&mesh, [9.0, 0.0, 0.0]), [68.0 / 81.0, 0.0, 0.0], 1e-6);
        let normals = mesh.positions().iter().zip(mesh.normals().unwrap().iter());
        for (_, &normal) in normals.filter(|(point, _)| point.distance([0.5; 3].into()) < 1e-5) {
            assert_near(normal, Vec3::ONE.normalize(), 1e-5);
        }
    }
}

#[test]
fn a_sheet_keeps_its_corners_and_its_texture() {
    let mesh = mesh("{ type = 'subdivision', mesh = { type = 'rectangle', segments = 2 } }");
    assert_eq!(mesh.positions().len(), 81);
    for (point, uv) in mesh.positions().iter().zip(mesh.uvs().unwrap().iter()) {
        assert_near(point.to_vec(), (*uv * 2.0 - 1.0).extend(0.0), 1e-6);
    }
}

#[test]
fn a_boundary_is_a_b_spline_and_a_polygon_splits_into_quads() {
    // A pentagon and a triangle that share the edge from vertex 0 to vertex 1.
    let mesh = mesh(
        "{ type = 'subdivision', levels = 1, mesh = { type = 'tri_mesh', polygons = [5, 3],
        positions = [[0, 0, 0], [6, 0, 0], [6, 6, 0], [3, 9, 0], [0, 6, 0], [3, -6, 6]],
        indices = [0, 1, 2, 2, 3, 4, 0, 2, 4, 1, 0, 5],
        tables = [{ type = 'data_table', name = 'wet', floats = [1, 1, 1, 1, 1, 4] }] } }",
    );
    assert_eq!(**mesh.polygons().unwrap(), [4; 8]);
    assert_near(mesh.positions()[0].to_vec(), [0.5, 0.0, 1.0], 1e-6);
    let wet = mesh.attribute("wet").unwrap().as_floats().unwrap();
    assert_eq!(wet[wet.len() - 2..], [1.0, 2.0]);
}

#[test]
fn displacement_follows_its_shader_and_does_not_tear_seams() {
    let sheet = mesh(
        "{ type = 'subdivision', mesh = { type = 'rectangle' }, smooth = false,
        displacement = { type = 'along_u' }, displacement_scale = 3 }",
    );
    assert!(sheet.positions().iter().all(|point| (point.z - 1.5 * (point.x + 1.0)).abs() < 1e-6));
    assert_near(sheet.normals().unwrap()[7], Vec3::new(-1.5, 0.0, 1.0).normalize(), 1e-6);

    let ball = "type = 'subdivision', mesh = { type = 'sphere', segments = 96 }, levels = 0";
    assert!(is_watertight(&mesh(&format!("{{ {ball}, displacement = {{ type = 'along_u' }} }}"))));
    let swollen = volume(&mesh(&format!("{{ {ball}, displacement = 1 }}")));
    assert!((swollen / (32.0 / 3.0 * PI) - 1.0).abs() < 5e-3);
}

#[test]
fn a_displacement_that_fails_is_named() {
    let object = "{ type = 'subdivision', mesh = { type = 'cube' }, displacement = { type = 'along_u', offset = -9, root = true } }";
    assert_refused(&holding(object), "`along_u`");
}

const TRIANGLE: &str =
    "{ type = 'tri_mesh', positions = [[0, 0, 0], [2, 0, 0], [3, 1, 0]], smooth = true }";

#[test]
fn morph_targets_add_up_and_deform_over_the_shutter() {
    let morph = holding(&format!(
        "{{ type = 'morph', mesh = {TRIANGLE},
        weights = [0.5, {{ type = 'keyframes', times = [0, 2], values = [0, 1] }}], targets = [
        {{ type = 'morph_target', positions = [[0, 2, 0], [0, 0, 0], [0, 0, 0]] }},
        {{ type = 'morph_target', positions = [[0, 0, 4], [0, 0, 0], [0, 0, 0]], normals = [[2, 0, 0], [0, 0, 0], [0, 0, 0]] }}] }}"
    ));
    let view = view(&format!("[settings]\nfps = 1\nshutter = 1\nmotion_steps = 3\n{morph}"), 1.0);
    let keys = view.original(0).shape_keys();
    let firsts: Vec<_> = keys.iter().map(|key| as_mesh(key).positions()[0].to_array()).collect();
    assert_eq!(firsts, [[0.0, 1.0, 2.0], [0.0, 1.0, 3.0], [0.0, 1.0, 4.0]]);
    assert_eq!(as_mesh(&keys[0]).normals().unwrap()[0], Vec3::new(1.0, 0.0, 1.0));
    assert_eq!(view.at(5.0).unwrap().original(0).shape_keys().len(), 1);
}

fn arm(params: &str) -> String {
    let skin = holding(&format!(
        "{{ type = 'skin', mesh = {TRIANGLE}, joints = ['elbow', 'shoulder'], {params},
        inverse_binds = [[1, 0, 0, -1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]] }}"
    ));
    format!(
        "{skin}
        [blocks.body]
        type = 'node'
        transform.translate = [0, 0, 10]
        children = ['shoulder']
        [blocks.shoulder]
        type = 'node'
        children = ['elbow']
        [blocks.elbow]
        type = 'node'
        transform.translate = [1, 0, 0]
        transform.rotate = {{ type = 'keyframes', times = [0, 1], values = [[0, 0, 0], [0, 90, 0]] }}"
    )
}

#[test]
fn a_skin_follows_its_joints() {
    let weights = "joint_indices = [1, 0, 0, 1, 0, 7], joint_weights = [1, 0, 2, 2, 1, 0]";
    for (skeleton, z) in [("[]", 0.0), ("['body']", 10.0)] {
        let view = view(&arm(&format!("{weights}, skeleton = {skeleton}")), 1.0);
        let mesh = as_mesh(view.holder(0).shape().unwrap());
        let expected = [[0.0, 0.0, z], [1.5, 0.0, z - 0.5], [1.0, 1.0, z - 2.0]];
        for (point, expected) in mesh.positions().iter().zip(expected) {
            assert_near(point.to_vec(), expected, 1e-5);
        }
        assert_near(mesh.normals().unwrap()[1], [FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2], 1e-6);
    }
}

#[test]
fn bad_skins_and_morphs_are_refused() {
    assert_refused(
        &arm("joint_indices = [0, 1, 2], joint_weights = [1, 1, 1]"),
        "vertex 2 uses joint 2",
    );
    assert_refused(&arm("joint_indices = [0, 1], joint_weights = [1, 1]"), "for 3 vertices");
    let target = "{ type = 'morph_target', positions = [[0, 0, 0]] }";
    let morph = |weights| {
        holding(&format!(
            "{{ type = 'morph', mesh = {TRIANGLE}, targets = [{target}], weights = {weights} }}"
        ))
    };
    assert_refused(&morph("[]"), "0 weights for 1 targets");
    assert_refused(&morph("[0]"), "1 positions for 3 vertices");
}

#[test]
fn a_shape_that_changes_topology_is_sharp_and_warned_of() {
    let growing = holding(
        "{ type = 'disk', segments = { type = 'keyframes', times = [0, 1], values = [3, 9] } }",
    );
    let view = view(&format!("[settings]\nfps = 1\nshutter = 1\n{growing}"), 0.0);
    assert_eq!(view.original(0).shape_keys().len(), 1);
    assert!(view.warnings()[0].message().contains("topology"));
}

#[test]
fn a_polygon_is_found_again_however_it_was_cut() {
    // One level makes a quad of each corner of each face.
    let quads = |polygons: &str, indices: &str| {
        let cage = format!(
            "type = 'tri_mesh', polygons = {polygons}, indices = {indices},
            positions = [[0, 0, 0], [6, 0, 0], [6, 6, 0], [3, 9, 0], [0, 6, 0], [3, -6, 6]]"
        );
        let refined = mesh(&format!("{{ type = 'subdivision', levels = 1, mesh = {{ {cage} }} }}"));
        (refined.polygons().unwrap().len(), refined.normals().unwrap()[0].z)
    };
    assert_eq!(quads("[5]", "[1, 2, 3, 3, 4, 0, 0, 1, 3]"), (5, 1.0));
    // Triangles that are apart, or back to back, make no polygon.
    assert_eq!(quads("[4]", "[0, 1, 2, 3, 4, 5]").0, 6);
    assert_eq!(quads("[4]", "[0, 1, 2, 2, 1, 0]").0, 6);
}
