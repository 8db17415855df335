//! The viewer's own camera, and what it does to the scene's.

use serde_json::{Value as Json, json};

use crate::desk::{BALL, Desk, RED, at, vector};

fn moved(desk: &Desk, motion: Json) {
    desk.frame();
    desk.call("camera", json!({ "motion": motion }));
}

/// How many pixels differ by more than a sample at an edge can.
fn differences(one: &[u8], other: &[u8]) -> usize {
    one.chunks(4).zip(other.chunks(4)).filter(|(a, b)| a[0].abs_diff(b[0]) > 2).count()
}

#[test]
fn the_scenes_camera_takes_the_view() {
    let rig = "[blocks.rig]\ntype = 'node'\nchildren = ['eye']\ntransform.rotate = [0, 20, 0]\n";
    for (lens, transform) in [
        (
            "'perspective_camera', aperture = 0.3, focus_distance = 3",
            "translate = [0, 0, 5], look_at = [0, 0, 0]",
        ),
        ("'orthographic_camera', size = 3", "translate = [0, 0, 5]"),
        ("'perspective_camera'", "matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5, 0, 0, 0, 1]"),
    ] {
        let scene = BALL.replace("\"perspective_camera\", fov = 30", lens) + rig;
        let desk =
            Desk::new(&scene.replace(".translate = [0, 0, 5]", &format!(" = {{ {transform} }}")));
        let home = desk.frame().bytes;
        moved(&desk, json!({ "orbit": [0.2, 0.1], "pan": [0.2, 0], "zoom": -0.5 }));
        let view = desk.frame().bytes;
        desk.operate("adoptView", json!({}));
        assert_eq!(desk.state()["isOrbiting"], false);
        let saved = desk.save();
        assert!(differences(&home, &view) > 25 && !saved.contains("scale"), "{saved}");
        assert!(differences(&Desk::new(&saved).frame().bytes, &view) <= 1, "{saved}");
        desk.run("undo");
        assert_eq!(desk.frame().bytes, home);
    }
}

/// A card in focus, half red and half black.
fn card() -> String {
    let scene = BALL
        .replace("fov = 30", "aperture = 0.5, focus_distance = 5")
        .replace("samples = 2", "samples = 16");
    scene.replace(
        "\"sphere\", radius = 1, segments = 8 }",
        "'rectangle', size = [40, 40] }\ntransform.translate = [20, 0, 0]",
    )
}

fn blurred(desk: &Desk) -> usize {
    desk.frame().bytes.chunks(4).filter(|pixel| (1..255).contains(&pixel[0])).count()
}

#[test]
fn the_focus_follows_a_zoom() {
    let desk = Desk::new(&card());
    moved(&desk, json!({ "zoom": 2 }));
    assert!(blurred(&desk) <= 32, "{}", blurred(&desk));
}

#[test]
fn a_click_focuses_the_scenes_camera_and_the_view() {
    let desk = Desk::new(&card().replace("focus_distance = 5", "focus_distance = 1.5"));
    assert!(blurred(&desk) > 64);
    moved(&desk, json!({ "zoom": 1 }));
    let answer = desk.operate("focus", json!({ "x": 0.9, "y": 0.2 }));
    assert_eq!(
        (&answer["remark"], desk.value("eye.object.focus_distance")),
        (&json!("Focused at 5 m"), json!(5.0))
    );
    assert!(blurred(&desk) <= 32);
    assert!(
        desk.try_operate("focus", json!({ "x": 0.1, "y": 0.5 }))
            .unwrap_err()
            .contains("nothing there")
    );
    let pinhole = Desk::new(BALL).operate("focus", json!({ "x": 0.5, "y": 0.5 }));
    assert!(pinhole["remark"].as_str().unwrap().ends_with("which shows if aperture > 0"));
}

#[test]
fn an_orbit_stops_straight_above_and_below() {
    for direction in [1.0, -1.0] {
        let desk = Desk::new(BALL);
        (0..3).for_each(|_| moved(&desk, json!({ "orbit": [0, 0.4 * direction] })));
        desk.operate("adoptView", json!({}));
        let turn = vector(&desk.value("eye.transform.rotate"));
        assert!((turn.x + 90.0 * direction).abs() < 0.01 && turn.y == 0.0, "{turn}");
    }
}

#[test]
fn another_camera_is_drawn_and_looked_through() {
    let side = "[blocks.side]\ntype = 'node'\nobject.type = 'perspective_camera'\ntransform.translate = [9, 0, 0]\n";
    let desk = Desk::new(&format!("{BALL}{side}"));
    let marker = desk.guides("ball")["markers"][1].take();
    assert_eq!((&marker["address"], &marker["isInUse"]), (&at("side"), &json!(false)));
    assert_eq!((vector(&marker["at"]).x, marker["rays"].as_array().unwrap().len()), (9.0, 4));
    desk.operate_on("lookThrough", "side.object");
    assert_eq!(desk.frame().middle(), [0; 3]);
    desk.operate_on("delete", "side");
    assert_eq!(desk.frame().middle(), RED);
    assert!(
        desk.try_operate("lookThrough", json!({ "at": at("ball") }))
            .unwrap_err()
            .contains("no camera")
    );
}
