//! Where the back of a single-sided face matters.

use serde_json::{Value, json};

use super::{Model, unlit};
use crate::importing::common::*;

/// The middle of a white square that stands within an octahedron of `material`.
fn enclosed(material: Value, faces_inwards: bool) -> f32 {
    let mut model =
        Model::square().with_material(json!({"pbrMetallicRoughness": {"metallicFactor": 0}}));
    let corners = [[3, 0, 0], [0, 3, 0], [0, 0, 3], [-3, 0, 0], [0, -3, 0], [0, 0, -3]];
    let positions = model.floats("VEC3", corners.map(|it| it.map(|x| x as f32)).as_flattened());
    let mut faces = [0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2, 1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5];
    if faces_inwards {
        faces.reverse();
    }
    let (indices, material) =
        (model.accessor("SCALAR", 5121, 24, &faces), model.add("materials", material));
    let hull =
        json!({"attributes": {"POSITION": positions}, "indices": indices, "material": material});
    let mesh = model.add("meshes", json!({"primitives": [hull]}));
    model.add("nodes", json!({"mesh": mesh}));
    render(&mut model.open(), 9, 16).pixel(4, 4).g
}

#[test]
fn an_outline_lets_light_in_and_a_room_or_a_box_does_not() {
    let black = json!({"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0});
    let red = json!({"baseColorFactor": [0.5, 0, 0, 1], "metallicFactor": 0});
    let lit = |base: &Value| json!({"pbrMetallicRoughness": base});
    for ink in [unlit(black.clone()), unlit(red.clone()), lit(&black)] {
        assert!(enclosed(ink, true) > 0.4);
    }
    assert!(enclosed(lit(&red), true) < 0.01);
    assert!(enclosed(unlit(black), false) < 0.01);
}

#[test]
fn the_boundary_of_a_volume_is_never_culled() {
    for (thickness, expected) in [(0, 0.0), (1, 1.0)] {
        let volume = json!({"KHR_materials_volume": {"thicknessFactor": thickness}});
        let mut model = Model::square().with_material(json!({"extensions": volume}));
        model.json["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
        assert_eq!(render(&mut model.open(), 3, 4).rgba()[4][3], expected);
    }
}

#[test]
fn a_skin_that_its_joints_mirror_keeps_its_front() {
    let mut model = Model::rigged();
    let mirrored = |corners| area(corners) * scene_core::Vec3::new(-1.0, 1.0, 1.0);
    let bind = triangles(&mut model.open());
    let expected = Vec::from_iter(bind.iter().map(mirrored));
    model.add("nodes", json!({"children": [0, 2], "scale": [-1, 1, 1]}));
    assert_eq!(Vec::from_iter(triangles(&mut model.open()).iter().map(area)), expected);
}
