//! Handles move, turn and scale a node, in whatever form its transform is written.

use scene_core::{Quat, Vec3};
use serde_json::{Value as Json, json};

use crate::desk::{BALL, Desk, at, check_saved, vector};

fn with_box(transform: &str) -> String {
    format!("{BALL}[blocks.box]\ntype = 'node'\nobject.type = 'cube'\ntransform = {transform}\n")
}

fn transform(desk: &Desk, block: &str, by: &Json) -> Result<Json, String> {
    desk.try_operate("transform", json!({ "at": at(block), "by": by }))
}

fn corners(desk: &Desk) -> Vec<Vec3> {
    desk.guides("box")["handles"]["corners"].as_array().unwrap().iter().map(vector).collect()
}

#[test]
fn the_object_follows_in_any_form_and_under_any_parent() {
    let forms = [
        "{}",
        "{ translate = [1, 2, 3], rotate = [20, 90, 10], scale = [1, -2, 3] }",
        "{ translate = [1, 2, 3], quaternion = [0.5, 0.5, 0.5, 0.5] }",
        "{ translate = [1, 2, 3], look_at = [0, 0, 0] }",
        "{ matrix = [1, 0.5, 0, 1, 0, 1, 0, 2, 0, 0, 2, 3, 0, 0, 0, 1] }",
    ];
    let parents = ["{}", "{ translate = [5, 0, 0], rotate = [10, 20, 30], scale = [-2, 2, 2] }"];
    let (axis, pivot) = (Vec3::new(0.6, 0.0, 0.8), Vec3::new(1.0, -1.0, 2.0));
    for (form, parent) in forms.iter().flat_map(|form| parents.map(|parent| (form, parent))) {
        let rig =
            format!("[blocks.rig]\ntype = 'node'\nchildren = ['box']\ntransform = {parent}\n");
        let desk = Desk::new(&(with_box(form) + &rig));
        let check = |by: Json, pivot: Option<Vec3>, expected: &dyn Fn(Vec3) -> Vec3| {
            let before = corners(&desk);
            let pivot = pivot.map(|it| it.to_array());
            desk.operate("transform", json!({ "at": at("box"), "by": by, "pivot": pivot }));
            let is_right = |(now, old): (&Vec3, Vec3)| now.abs_diff_eq(expected(old), 5e-3);
            assert!(corners(&desk).iter().zip(before).all(is_right), "{form} in {parent}: {by}");
        };
        let turn = Quat::from_axis_angle(axis, 50f32.to_radians());
        let by = json!({ "turn": { "axis": axis.to_array(), "degrees": 50 } });
        check(by, Some(pivot), &|it| pivot + turn * (it - pivot));
        check(json!({ "scale": [2, 2, 2] }), Some(pivot), &|it| pivot + 2.0 * (it - pivot));
        let [first, second] = [0, 1].map(|index| corners(&desk)[index]);
        transform(&desk, "box", &json!({ "scale": [3, 1, 1] })).unwrap();
        assert!((corners(&desk)[1] - corners(&desk)[0]).abs_diff_eq(3.0 * (second - first), 5e-3));
        if !form.contains("look_at") {
            check(json!({ "move": [1, 0, -2] }), None, &|it| it + Vec3::new(1.0, 0.0, -2.0));
        }
        let saved = desk.save();
        for key in ["matrix", "quaternion", "look_at"] {
            assert_eq!(saved.contains(key), form.contains(key), "{saved}");
        }
        assert_eq!(corners(&Desk::new(&saved)), corners(&desk));
    }
}

#[test]
fn only_the_numbers_that_change_are_written_and_they_are_short() {
    let scene = with_box("{ translate = [1.15, 0.3, 1.9], rotate = [90, 175, 0] }");
    let by = |by: Json| move |desk: &Desk| _ = transform(desk, "box", &by).unwrap();
    check_saved(&scene, by(json!({ "move": [0.3, 0, 0] })), &[("1.15", "1.45")]);
    let turn = json!({ "turn": { "axis": [0, 1, 0], "degrees": 15 } });
    check_saved(&scene, by(turn), &[("175", "190.0")]);
    let changes = [("175, 0] }", "175, 0], scale = [1.0, 1.5, 1.0] }")];
    check_saved(&scene, by(json!({ "scale": [1, 1.5, 1] })), &changes);

    // It goes on looking at the same point.
    let aimed = with_box("{ translate = [0, 4, 4], look_at = [0, 1, 0] }");
    check_saved(&aimed, by(json!({ "move": [2, 0, 0] })), &[("[0, 4, 4]", "[2.0, 4, 4]")]);
}

#[test]
fn a_light_without_a_node_is_moved_by_its_own_parameters_if_it_has_them() {
    let lights = "[blocks.spot]\ntype = 'spot_light'\n[blocks.panel]\ntype = 'rectangle_light'\n";
    let desk = Desk::new(&format!("{BALL}{lights}"));
    for by in
        [json!({ "move": [0, 2, 0] }), json!({ "turn": { "axis": [1, 0, 0], "degrees": -90 } })]
    {
        transform(&desk, "spot", &by).unwrap();
    }
    assert_eq!(desk.value("spot.position"), json!([0.0, 2.0, 0.0]));
    assert_eq!(desk.value("spot.direction"), json!([0.0, -1.0, 0.0]));
    assert_eq!(vector(&desk.guides("spot")["handles"]["pivot"]), Vec3::new(0.0, 2.0, 0.0));
    let moved = transform(&desk, "panel", &json!({ "move": [0, 2, 0] })).unwrap();
    assert_eq!(moved["selected"], at("panel_node"));
    assert_eq!(
        Desk::new(&desk.save()).value("panel_node.transform.translate"),
        json!([0.0, 2.0, 0.0])
    );
}

#[test]
fn a_drag_is_one_step_and_can_be_cancelled() {
    let desk = Desk::new(&format!("{BALL}[blocks.panel]\ntype = 'rectangle_light'\n"));
    let drag = |x: f64| {
        let operation =
            json!({ "do": "transform", "at": at("panel"), "by": { "move": [x, 0, 0] } });
        desk.try_call("operate", json!({ "operation": operation, "gesture": "drag" }))
    };
    assert_eq!([1.0, 2.0, 1e60, 3.0].map(|x| drag(x).is_ok()), [true, true, false, true]);
    assert_eq!(desk.value("panel_node.transform.translate"), json!([3.0, 0.0, 0.0]));
    assert_eq!(desk.state()["undo"], "Move panel");
    desk.call("cancel", json!({ "gesture": "drag" }));
    let state = desk.state();
    assert_eq!(
        [&state["undo"], &state["redo"], &state["isSaved"]],
        [&Json::Null, &Json::Null, &json!(true)]
    );
}

#[test]
fn an_animation_is_not_replaced() {
    let keys = "{ type = 'keyframes', times = [0, 1], values = [[0, 0, 0], [1, 0, 0]] }";
    let desk = Desk::new(&with_box(&format!("{{ translate = {keys} }}")));
    desk.call("time", json!({ "frame": 13 }));
    assert_eq!(vector(&desk.guides("box")["handles"]["pivot"]), Vec3::new(0.5, 0.0, 0.0));
    let refusal = transform(&desk, "box", &json!({ "move": [1, 0, 0] })).unwrap_err();
    assert_eq!(refusal, "`box.transform.translate` is driven by `keyframes`");
    transform(&desk, "box", &json!({ "turn": { "axis": [0, 0, 1], "degrees": 30 } })).unwrap();
    assert_eq!(desk.value("box.transform.rotate"), json!([0.0, 0.0, 30.0]));
}

#[test]
fn a_mesh_far_from_its_origin_has_its_handles_on_it() {
    let desk = Desk::new(&BALL.replace("radius = 1,", "center = [9, 0, 0],"));
    let handles = desk.guides("ball.object")["handles"].take();
    assert_eq!((&handles["address"], &handles["isAtOrigin"]), (&at("ball"), &json!(false)));
    assert!(vector(&handles["pivot"]).abs_diff_eq(Vec3::new(9.0, 0.0, 0.0), 1e-3));
}
