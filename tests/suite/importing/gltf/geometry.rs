//! Accessors, primitives, nodes, cameras and lights.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use scene_core::geometry::Shape;
use scene_core::{Color, Vec3};
use serde_json::json;

use super::{Model, SQUARE, bytes_of};
use crate::importing::common::*;

#[test]
fn every_form_of_accessor_gives_the_same_square() {
    let expected = triangles(&mut Model::square().open());
    let forms: [fn(&mut Model) -> usize; 4] = [
        |model| {
            let padded = SQUARE.chunks(3).flat_map(|position| [&[9.0], position, &[9.0]].concat());
            let accessor = model.accessor("VEC3", 5126, 4, &bytes_of(&Vec::from_iter(padded)));
            model.json["accessors"][accessor]["byteOffset"] = 4.into();
            model.json["bufferViews"][accessor]["byteStride"] = 20.into();
            accessor
        },
        |model| model.accessor("VEC3", 5120, 4, &SQUARE.map(|number| number as i8 as u8)),
        |model| {
            let shorts = SQUARE.map(|number| ((number * 32768.0) as i16).to_le_bytes()).concat();
            let accessor = model.accessor("VEC3", 5122, 4, &shorts);
            model.json["accessors"][accessor]["normalized"] = true.into();
            accessor
        },
        |model| {
            let (indices, values) =
                (model.view(&[0, 0, 1, 0, 2, 0, 3, 0]), model.view(&bytes_of(&SQUARE)));
            let sparse = json!({"count": 4, "indices": {"bufferView": indices, "componentType": 5123}, "values": {"bufferView": values}});
            model.add(
                "accessors",
                json!({"type": "VEC3", "componentType": 5126, "count": 4, "sparse": sparse}),
            )
        },
    ];
    for form in forms {
        let mut model = Model::square();
        model.primitive()["attributes"]["POSITION"] = form(&mut model).into();
        assert_eq!(triangles(&mut model.open()), expected);
    }
}

#[test]
fn strips_and_fans_face_the_front() {
    for (mode, indices) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut model = Model::square();
        model.primitive()["indices"] = model.accessor("SCALAR", 5121, 4, &indices).into();
        model.primitive()["mode"] = mode.into();
        assert_eq!(
            triangles(&mut model.open()).iter().map(area).collect::<Vec<_>>(),
            [2.0 * Vec3::Z; 2]
        );
    }
    let mut lines = Model::square();
    lines.primitive()["mode"] = 1.into();
    assert_warns(&lines.open(), &["lines are not rendered"]);
}

#[test]
fn transforms_compose_from_child_to_parent() {
    let mut model = Model::square();
    let quarter_turn = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
    model.json["nodes"] = json!([
        {"mesh": 0, "scale": [-2, 1, 1], "rotation": quarter_turn, "translation": [0, 0, 3]},
        {"children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1]},
    ]);
    assert!(
        triangles(&mut model.open())[0][0].position.abs_diff_eq(Vec3::new(11.0, 2.0, 6.0), 1e-5)
    );
}

#[test]
fn a_mirrored_node_is_lit_like_any_other() {
    let lit = |scale: [i32; 3]| {
        let mut model =
            Model::square().with_material(json!({"pbrMetallicRoughness": {"metallicFactor": 0}}));
        model.primitive()["attributes"]["NORMAL"] =
            model.floats("VEC3", &[0.0, 0.0, 1.0].repeat(4)).into();
        model.json["nodes"][0]["scale"] = json!(scale);
        render(&mut model.open(), 4, 256).pixel(2, 2)
    };
    let plain = lit([1, 1, 1]);
    assert!(plain.g > 0.3);
    assert_color(lit([-1, 1, 1]), plain, 0.03);
}

#[test]
fn nodes_and_instances_share_one_mesh() {
    let mut model = Model::square();
    let offsets = model.floats("VEC3", &[0.0, 0.0, 1.0, 0.0, 0.0, 2.0]);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": offsets}}});
    model.add("nodes", json!({"mesh": 0, "scale": [1, 1, 10], "extensions": instancing}));
    model.add(
        "nodes",
        json!({"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}),
    );
    let view = view(&mut model.open(), 0.0);
    let mut depths = Vec::from_iter(view.meshes().map(|holder| holder.transform().translation().z));
    depths.sort_by(f32::total_cmp);
    assert_eq!((depths, view.originals().len()), (vec![0.0, 10.0, 20.0], 1));
}

#[test]
fn tangents_are_made_only_where_they_are_needed() {
    let tangents = |model: &Model| {
        let view = view(&mut model.open(), 0.0);
        let Some(Shape::Mesh(mesh)) = view.meshes().next().unwrap().shape() else { panic!() };
        mesh.tangents().zip(mesh.tangent_signs()).map(|(tangents, signs)| (tangents[0], signs[0]))
    };
    assert_eq!(tangents(&Model::square()), None);
    let mut model = Model::square()
        .with_texture(&plain_png([128, 128, 255]))
        .with_material(json!({"normalTexture": {"index": 0}}));
    assert_eq!(tangents(&model), Some((Vec3::X, 1.0)));
    model.primitive()["attributes"]["TEXCOORD_0"] =
        model.floats("VEC2", &[1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]).into();
    assert_eq!(tangents(&model), Some((-Vec3::X, -1.0)));
    model.primitive()["targets"] = json!([{"POSITION": 0}]);
    assert_eq!(tangents(&model), None);
}

#[test]
fn punctual_lights_have_their_photometric_strength() {
    let matte = json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}});
    for light in [
        json!({"type": "directional", "intensity": PI, "color": [1, 0.5, 0]}),
        json!({"type": "point", "intensity": 400.0 * PI, "color": [1, 0.5, 0]}),
        json!({"type": "spot", "intensity": 400.0 * PI, "color": [1, 0.5, 0], "spot": {"innerConeAngle": 0.3}}),
    ] {
        let mut model = Model::square().with_material(matte.clone());
        model.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
        model.add(
            "nodes",
            json!({"translation": [0, 0, 20], "extensions": {"KHR_lights_punctual": {"light": 0}}}),
        );
        assert_color(render(&mut model.open(), 5, 4).pixel(2, 2), Color::new(1.0, 0.5, 0.0), 0.01);
    }
}

#[test]
fn a_light_keeps_its_strength_however_great_and_is_metered_over_the_animation() {
    let mut model = Model::square();
    let sun = json!({"name": "sun", "type": "directional", "intensity": 100_000});
    model.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [sun]}});
    model.add("nodes", json!({"extensions": {"KHR_lights_punctual": {"light": 0}}}));
    let times = |model: &Model| importers::metering_times(&model.open().scene.snapshot().unwrap());
    let scene = model.open().scene;
    let irradiance = scene.get(scene.find("sun").unwrap(), "irradiance").unwrap();
    assert_eq!(irradiance.as_number(), Some(100_000.0));
    assert_eq!(times(&model).unwrap(), [0.0]);
    model.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
    assert_eq!(times(&model).unwrap(), [0.0, 0.5, 1.0, 1.5, 2.0]);
    assert_eq!(times(&Model::square()).unwrap(), [0.0; 0]);
}

#[test]
fn a_camera_has_its_field_of_view_and_sets_the_shape_of_the_picture() {
    for camera in [
        json!({"perspective": {"yfov": PI / 2.0, "aspectRatio": 2, "znear": 0.1}}),
        json!({"orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 9}}),
    ] {
        let mut model = Model::square();
        model.add("cameras", camera);
        model.add("nodes", json!({"camera": 0, "translation": [0, 0, 2]}));
        let mut opened = model.open();
        let settings = opened.scene.snapshot().unwrap().settings().clone();
        assert_eq!(settings.width(), 2 * settings.height());
        let covered: f32 = render(&mut opened, 8, 16).rgba().iter().map(|pixel| pixel[3]).sum();
        assert!((covered - 16.0).abs() < 0.5, "{covered}");
    }
}
