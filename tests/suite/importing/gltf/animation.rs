//! Animation, skins and morph targets.

use std::f32::consts::FRAC_1_SQRT_2;

use importers::Options;
use scene_core::Vec3;
use serde_json::json;

use super::Model;
use crate::importing::common::*;

impl Model {
    /// Adds an animation with keys at 0 and 2 seconds.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let shape = match path {
            "weights" => "SCALAR",
            "rotation" => "VEC4",
            _ => "VEC3",
        };
        let (input, output) = (self.floats("SCALAR", &[0.0, 2.0]), self.floats(shape, values));
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        self.add("animations", json!({"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}));
    }

    /// The square, with its first corner on a joint that is its own node's child, and two morph targets.
    pub fn rigged() -> Self {
        let mut model = Self::square();
        let offsets =
            [Vec3::X, Vec3::Y].map(|axis| model.floats("VEC3", &axis.to_array().repeat(4)));
        model.primitive()["targets"] = json!(offsets.map(|accessor| json!({"POSITION": accessor})));
        let joints =
            model.accessor("VEC4", 5121, 4, &[1, 99, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        let weights = model.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(4));
        model.primitive()["attributes"]["JOINTS_0"] = joints.into();
        model.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
        let binds = [Vec3::ZERO, Vec3::X]
            .map(|offset| scene_core::glam::Mat4::from_translation(offset).to_cols_array());
        let binds = model.floats("MAT4", binds.as_flattened());
        model.add("skins", json!({"joints": [2, 1], "inverseBindMatrices": binds}));
        model.json["nodes"] = json!([{"mesh": 0, "skin": 0, "children": [1], "translation": [0, 0, 5]}, {"translation": [-1, 0, 0]}, {}]);
        model
    }
}

/// Where the first two corners are, which start at (-1, -1) and (1, -1).
#[track_caller]
fn assert_corners(model: &Model, seconds: f64, expected: [[f32; 3]; 2]) {
    let found = triangles_at(&mut model.open(), seconds)[0].map(|corner| corner.position);
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(b.into(), 1e-5)), "{found:?}");
}

#[test]
fn each_interpolation_has_its_value_between_keys() {
    let (still, raised) = ([0.0; 3], [0.0, 0.0, 8.0]);
    for (interpolation, values, height) in [
        ("STEP", [still, raised].concat(), 0.0),
        ("LINEAR", [still, raised].concat(), 2.0),
        // A quarter of the way: 8 (3t^2 - 2t^3) + 2 * 8 (t^3 - 2t^2 + t).
        ("CUBICSPLINE", [still, still, raised, still, raised, still].concat(), 3.5),
    ] {
        let mut model = Model::square();
        model.animate(0, "translation", interpolation, &values);
        assert_corners(&model, 0.5, [[-1.0, -1.0, height], [1.0, -1.0, height]]);
    }
}

#[test]
fn a_rotation_follows_its_arc() {
    let mut model = Model::square();
    model.animate(
        0,
        "rotation",
        "LINEAR",
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2],
    );
    let reach = 2f32.sqrt();
    assert_corners(&model, 1.0, [[0.0, -reach, 0.0], [reach, 0.0, 0.0]]);
}

#[test]
fn a_mesh_is_morphed_and_then_skinned_whatever_its_own_node_does() {
    let mut model = Model::rigged();
    assert_corners(&model, 0.0, [[-1.0, -1.0, 5.0], [1.0, -1.0, 0.0]]);
    model.json["meshes"][0]["weights"] = json!([0.5, 0]);
    assert_corners(&model, 0.0, [[-0.5, -1.0, 5.0], [1.5, -1.0, 0.0]]);
    model.animate(0, "weights", "LINEAR", &[0.0, 0.0, 2.0, 1.0]);
    model.animate(1, "scale", "LINEAR", &[1.0, 1.0, 1.0, 5.0, 5.0, 5.0]);
    assert_corners(&model, 1.0, [[2.0, -1.5, 5.0], [2.0, -0.5, 0.0]]);
}

#[test]
fn of_clips_that_move_one_node_the_first_plays_unless_another_is_chosen() {
    let mut model = Model::square();
    model.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    model.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 0.0, 2.0]);
    model.json["animations"][1]["name"] = "Run".into();
    let folder = Folder::new();
    let path = folder.write("a.glb", model.glb());
    let height =
        |options: Options| triangles_at(&mut open(&path, &options).unwrap(), 2.0)[0][0].position.z;
    let chosen = ["Run", "0", "none"].map(|name| height(Options::default().with_animation(name)));
    assert_eq!((height(Options::default()), chosen), (1.0, [2.0, 1.0, 0.0]));
}

#[test]
fn a_morph_target_moves_texture_coordinates_and_colours() {
    let mut model = Model::square();
    model.primitive()["attributes"]["COLOR_0"] = model.floats("VEC4", &[0.25; 16]).into();
    let uvs = model.floats("VEC2", &[0.5, 0.25].repeat(4));
    let colors = model.floats("VEC4", &[1.0, 0.5, 0.0, 1.0].repeat(4));
    model.primitive()["targets"] = json!([{"TEXCOORD_0": uvs, "COLOR_0": colors}]);
    model.json["meshes"][0]["weights"] = json!([0.5]);
    let corner = triangles(&mut model.open())[0][0];
    assert_eq!(corner.uv.to_array(), [0.25, -0.125]);
    assert_color(corner.color, [0.75, 0.5, 0.25], 0.0);
}
