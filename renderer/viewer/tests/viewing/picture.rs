//! The picture, and what the pointer does over it.

use serde_json::{Value as Json, json};

use crate::desk::{BALL, BLUE, Desk, RED, at};

#[test]
fn only_an_edit_of_geometry_builds_a_tree() {
    let desk = Desk::new(BALL);
    assert_ne!(desk.frame().header["treesBuilt"], 0);
    desk.set("edges.incolor", json!([0, 0, 1]));
    assert_eq!(desk.frame().header["treesBuilt"], 0);
    desk.set("ball.object.segments", json!(12));
    assert_ne!(desk.frame().header["treesBuilt"], 0);
}

#[test]
fn a_click_finds_the_object_and_its_material() {
    let desk = Desk::new(BALL);
    desk.frame();
    let pick = |x: f32| desk.call("pick", json!({ "x": x, "y": 0.5 }));
    assert_eq!(pick(0.5), json!({ "object": at("ball"), "material": at("ball.material") }));
    for beside in [0.0, 1.0, -3.0, 1e30] {
        assert_eq!(pick(beside)["object"], Json::Null);
    }
}

#[test]
fn the_camera_moves_without_editing_the_scene() {
    let desk = Desk::new(BALL);
    let home = desk.frame().bytes;
    let moved = |motion: Json| {
        desk.call("camera", json!({ "motion": motion }));
        desk.frame()
    };
    let covered = |bytes: &[u8]| bytes.chunks(4).filter(|pixel| pixel[..3] == RED).count();
    assert!(covered(&moved(json!({ "zoom": -1 })).bytes) < covered(&home) / 2);
    assert_eq!(moved(json!({ "orbit": [0.2, 0.1] })).middle(), RED);
    assert_eq!(moved(json!({ "pan": [0.5, 0] })).middle(), [0; 3]);
    assert!(desk.try_call("camera", json!({ "motion": { "zoom": 1e9 } })).is_err());
    assert_eq!(moved(Json::Null).bytes, home);
    assert_eq!(desk.state()["isSaved"], true);
}

#[test]
fn a_pan_keeps_the_object_under_the_pointer_whatever_the_lens() {
    for (lens, radius) in [
        ("'perspective_camera', fov = 4", "radius = 0.02"),
        ("'perspective_camera', fov = 100", "radius = 0.5"),
        ("'orthographic_camera'", "radius = 0.1"),
    ] {
        let scene = BALL.replace("\"perspective_camera\", fov = 30", lens);
        let desk = Desk::new(&scene.replace("radius = 1", radius));
        desk.call("fit", json!({ "pixels": [91, 61] }));
        desk.frame();
        for motion in [json!({ "zoom": 0.5 }), json!({ "pan": [0, 0.3] })] {
            desk.call("camera", json!({ "motion": motion }));
        }
        assert_eq!(
            desk.call("pick", json!({ "x": 0.5, "y": 0.8 }))["object"],
            at("ball"),
            "{lens}"
        );
    }
}

#[test]
fn a_region_is_rendered_over_the_last_whole_picture() {
    let desk = Desk::new(BALL);
    let whole = desk.frame().bytes;
    desk.call("region", json!({ "region": [0.25, 0.25, 0.75, 0.75] }));
    desk.set("edges.incolor", json!([0, 0, 1]));
    let frame = desk.frame();
    assert_eq!(frame.header["region"], json!([6, 4, 12, 8]));
    assert_eq!((&frame.bytes[..whole.len()], frame.middle()), (&whole[..], BLUE));
    desk.call("region", json!({ "region": [2, 2, -1, -1] }));
    assert_eq!(desk.frame().header["region"], json!([23, 15, 1, 1]));
}

#[test]
fn exposure_and_the_windows_size_change_only_the_view() {
    let desk = Desk::new(BALL);
    assert_eq!(desk.frame_at(-1.0).middle(), [188, 0, 0]);
    desk.call("fit", json!({ "pixels": [48, 100] }));
    assert_eq!(desk.frame().header["size"], json!([48, 32]));
    assert_eq!(desk.value("settings.width"), 24);
}

#[test]
fn an_animated_scene_shows_any_frame() {
    let keys = "{ type = 'keyframes', times = [0, 1], values = [[1, 0, 0], [0, 0, 1]] }";
    let desk = Desk::new(&BALL.replace("incolor = [1, 0, 0]", &format!("incolor = {keys}")));
    assert_eq!((&desk.state()["isAnimated"], desk.frame().middle()), (&json!(true), RED));
    desk.call("time", json!({ "frame": 25 }));
    assert_eq!(desk.frame().middle(), BLUE);
}
