//! What is added stands at the top level, in view, at a size and a strength that suit the scene.

use serde_json::{Value as Json, json};

use crate::desk::{BALL, Desk, at, vector};

/// A grey floor under a camera, in a world of this `scale`.
fn room(scale: f32, is_z_up: bool) -> String {
    let (eye, up, turn) = match is_z_up {
        true => ([0.0, -5.0 * scale, 3.0 * scale], [0, 0, 1], 0),
        false => ([0.0, 3.0 * scale, 5.0 * scale], [0, 1, 0], -90),
    };
    format!(
        "format = 1
settings = {{ width = 24, height = 16, samples = 16, max_depth = 2 }}
[blocks.eye]
type = 'node'
object.type = 'perspective_camera'
transform = {{ translate = {eye:?}, look_at = [0, 0, 0], up = {up:?} }}
[blocks.floor]
type = 'node'
object.type = 'rectangle'
transform = {{ rotate = [{turn}, 0, 0], scale = {} }}
",
        50.0 * scale
    )
}

fn offered(desk: &Desk, sort: &str) -> Vec<String> {
    let all = desk.run("additions");
    let own = all.as_array().unwrap().iter().filter(|it| it["sort"] == sort);
    own.map(|it| it["type"].as_str().unwrap().to_owned()).collect()
}

fn add(desk: &Desk, sort: &str, type_name: &str) -> Json {
    desk.operate("add", json!({ "what": { "sort": sort, "type": type_name } }))["selected"].take()
}

const WORLDS: [(f32, bool); 3] = [(1.0, false), (0.01, true), (300.0, false)];

#[test]
fn every_light_lights_the_middle_of_the_picture() {
    for (scale, is_z_up) in WORLDS {
        let desk = Desk::new(&room(scale, is_z_up));
        let lights = offered(&desk, "light");
        assert!(lights.len() >= 8);
        for light in lights {
            assert_eq!(add(&desk, "light", &light), at(&light));
            let [_, green, _] = desk.frame().middle();
            assert!(
                green > 100 && (green < 250 || light.contains("sky")),
                "{light} at {scale}: {green}"
            );
            desk.run("undo");
        }
    }
}

#[test]
fn every_shape_stands_on_what_is_in_the_middle() {
    for (scale, is_z_up) in WORLDS {
        let desk = Desk::new(&room(scale, is_z_up));
        let shapes = offered(&desk, "shape");
        assert_eq!(shapes, ["cube", "cylinder", "disk", "rectangle", "sphere", "torus"]);
        for shape in shapes {
            add(&desk, "shape", &shape);
            let corners = desk.guides(&shape)["handles"]["corners"].take();
            let [low, high] = [0, 7].map(|index| vector(&corners[index]) / scale);
            let bottom = low.min(high)[if is_z_up { 2 } else { 1 }];
            assert!(
                bottom.abs() < 0.02 && (0.6..15.0).contains(&low.distance(high)),
                "{shape}: {corners}"
            );
            assert!(shape == "torus" || desk.pick(0.5, 0.48) == at(&shape), "{shape} at {scale}");
            desk.run("undo");
        }
    }
}

#[test]
fn a_new_camera_takes_over_and_the_picture_stays() {
    let desk = Desk::new(BALL);
    let picture = desk.frame().bytes;
    assert_eq!(
        [(); 2].map(|()| add(&desk, "camera", "perspective_camera")),
        ["camera", "camera2"].map(at)
    );
    desk.set("eye.transform.translate", json!([50, 0, 0]));
    assert_eq!(Desk::new(&desk.save()).frame().bytes, picture);
}

#[test]
fn a_scene_with_no_camera_gets_its_picture_from_the_first() {
    let desk = Desk::new(
        "format = 1\nblocks.sky.type = 'environment_light'\nsettings = { width = 2, height = 2 }",
    );
    assert_eq!(desk.frame().header["error"], "the scene has no camera");
    add(&desk, "camera", "orthographic_camera");
    assert_eq!(desk.frame().middle(), [255; 3]);
}

#[test]
fn every_material_goes_to_the_selected_object() {
    let desk = Desk::new(BALL);
    for surface in offered(&desk, "material") {
        let what = json!({ "sort": "material", "type": surface });
        desk.operate("add", json!({ "what": what, "to": at("ball") }));
        assert_eq!(
            (&desk.page("ball_material")["users"], &desk.state()["errors"]),
            (&json!(1), &json!([]))
        );
        desk.run("undo");
    }
    let refusal = desk.try_operate("add", json!({ "what": { "sort": "light", "type": "sphere" } }));
    assert!(refusal.unwrap_err().contains("sphere") && desk.state()["isSaved"] == true);
}
