use std::collections::HashMap;

use scene_core::prelude::*;

use super::{assert_near, mesh};

const CAMERA: &str = "to_camera = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -2, 0, 0, 0, 1]";

fn diced_cube(more: &str) -> Mesh {
    mesh(&format!("{{ type = 'diced_mesh', mesh.type = 'cube', {more} }}"))
}

fn sides(mesh: &Mesh) -> impl Iterator<Item = [Point; 2]> {
    mesh.triangles()
        .iter()
        .map(|it| mesh.corners(it))
        .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
}

#[test]
fn edges_are_as_long_as_the_camera_sees_them() {
    let cube =
        diced_cube(&format!("camera = {{ {CAMERA}, edge_length = 0.05, max_subdivisions = 9 }}"));
    let angles = sides(&cube).map(|[a, b]| a.distance(b) / a.distance(Point::new(0.0, 0.0, 2.0)));
    let (least, most) =
        angles.fold((f32::MAX, 0f32), |(least, most), it| (least.min(it), most.max(it)));
    assert!(least > 0.02 && most < 0.1, "from {least} to {most}");
}

#[test]
fn a_displaced_mesh_has_no_cracks() {
    let offset =
        "{ type = 'cycles_displacement', scale = 0.3, height.type = 'cycles_noise_texture' }";
    let cube = diced_cube(&format!(
        "camera = {{ {CAMERA}, edge_length = 0.05 }}, smooth = true, displacements = [{{ offset = {offset} }}]"
    ));
    let mut balance = HashMap::<_, i32>::new();
    for side in sides(&cube) {
        let [from, to] = side.map(|end| end.to_array().map(f32::to_bits));
        *balance.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
    }
    assert!(balance.len() > 500 && balance.values().all(|&it| it == 0));
}

#[test]
fn an_offset_is_in_the_world() {
    let doubled = "to_world = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]";
    let moved = diced_cube(&format!("{doubled}, displacements = [{{ offset = [0, 6, 0] }}]"));
    let sum: Vec3 = sides(&moved).map(|[end, _]| end.to_vec()).sum();
    assert_near(sum / sides(&moved).count() as f32, [0.0, 3.0, 0.0], 0.2);
}
