//! Which camera is used, where it stands, and the shape of its picture.

use importers::Staging;
use scene_core::glam::Mat3;
use scene_core::{Quat, Vec3};
use serde_json::json;

use super::Model;
use crate::importing::common::*;

#[test]
fn a_camera_has_the_place_and_turn_of_its_node_but_no_scale() {
    let turn = Quat::from_rotation_y(0.5);
    let mut model = Model::square();
    model.add("cameras", json!({"perspective": {"yfov": 0.5}}));
    let own = json!({"camera": 0, "translation": [0, 0, 1], "rotation": turn.to_array(), "scale": [-3, 1, 2]});
    let own = model.add("nodes", own);
    let parent = model.add("nodes", json!({"children": [own]}));
    model.animate(parent, "scale", "LINEAR", &[1.0, 1.0, 1.0, 5.0, 5.0, 5.0]);
    for (seconds, distance) in [(0.0, 1.0), (1.0, 3.0)] {
        let view = view(&mut model.open(), seconds);
        let placed = view.camera().unwrap().transform();
        assert!(placed.linear().abs_diff_eq(Mat3::from_quat(turn), 1e-5), "{placed:?}");
        assert!(placed.translation().abs_diff_eq(Vec3::Z * distance, 1e-5));
    }
}

#[test]
fn the_chosen_camera_shapes_the_picture_unless_the_user_has() {
    let mut model = Model::square();
    for (name, aspect) in [("wide", json!(2)), ("tall", json!(0.5)), ("any", json!(null))] {
        let camera =
            model.add("cameras", json!({"perspective": {"yfov": 0.5, "aspectRatio": aspect}}));
        model.add("nodes", json!({"name": name, "camera": camera, "scale": [2, 2, 2]}));
    }
    for (camera, width, expected) in [
        ("wide", None, [640, 320]),
        ("tall", None, [320, 640]),
        ("2", None, [640, 480]),
        ("tall", Some(100), [100, 320]),
    ] {
        let mut opened = model.open();
        if let Some(width) = width {
            opened.scene.set(opened.scene.settings(), "width", width).unwrap();
        }
        importers::stage(&mut opened, &Staging::default().with_camera(camera)).unwrap();
        let settings = opened.scene.snapshot().unwrap().settings().clone();
        assert_eq!([settings.width(), settings.height()], expected, "{camera}");
    }
}
