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
        desk.call("fit", json!({ "page": "one", "pixels": [91, 61] }));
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
    desk.call("fit", json!({ "page": "one", "pixels": [48, 100] }));
    assert_eq!(desk.frame().header["size"], json!([48, 32]));
    assert_eq!(desk.value("settings.width"), 24);
}

#[test]
fn an_animated_scene_shows_any_frame() {
    let keys = "{ type = 'keyframes', times = [0, 1], values = [[1, 0, 0], [0, 0, 1]] }";
    let desk = Desk::new(&BALL.replace("incolor = [1, 0, 0]", &format!("incolor = {keys}")));
    assert_eq!((&desk.frame().header["isAnimated"], desk.frame().middle()), (&json!(true), RED));
    desk.call("time", json!({ "frame": 25 }));
    assert_eq!(desk.frame().middle(), BLUE);
}

#[test]
fn a_scene_is_animated_if_a_model_in_it_is() {
    let still = "format = 1\n[blocks.box]\ntype = 'node'\nobject.type = 'cube'\n";
    let keys = "{ type = 'keyframes', times = [0, 1], values = [[0, 0, 0], [0, 0, 1]] }";
    let moving = format!("{still}transform.translate = {keys}");
    let scene = format!(
        "{BALL}[blocks.placed]\ntype = 'node'\nobject = {{ type = 'model', path = 'a.toml' }}"
    );
    for (model, is_animated) in [(still, false), (&moving, true)] {
        let desk = Desk::with(&[("scene.toml", &scene), ("a.toml", model)], |_| ());
        assert_eq!(desk.frame().header["isAnimated"], is_animated);
    }
}

#[test]
fn the_picture_fits_the_largest_page_that_is_open() {
    let desk = Desk::new(BALL);
    let width_after = |call, values| {
        desk.call(call, values);
        desk.frame().header["size"][0].take()
    };
    let fit = |page, side| width_after("fit", json!({ "page": page, "pixels": [side, side] }));
    assert_eq!(fit("large", 60), 60);
    let order = desk.state()["order"].take();
    assert_eq!((fit("small", 30), desk.state()["order"].take()), (json!(60), order));
    let leave = |page| width_after("leave", json!({ "page": page }));
    assert_eq!([leave("large"), leave("small"), fit("smaller", 12)], [30, 30, 12]);
}

#[test]
fn what_is_around_a_region_follows_the_scenes_camera() {
    let desk = Desk::new(BALL);
    desk.frame();
    desk.call("region", json!({ "region": [0, 0, 0.1, 0.1] }));
    let red_around = || {
        let backdrop = desk.frame().bytes[..4 * 24 * 16].to_vec();
        backdrop.chunks(4).filter(|pixel| pixel[..3] == RED).count()
    };
    let near = red_around();
    desk.set("eye.transform.translate", json!([0, 0, 12]));
    let far = red_around();
    desk.set("eye.object.fov", json!(10));
    assert!(far < near / 3 && red_around() > near, "{near} {far}");
}

#[test]
fn a_pass_is_shown_in_place_of_the_picture() {
    let lamp = "[blocks.lamp]\ntype = 'node'\nobject.type = 'sun_light'\nlight_group = 'sun'\n";
    let scene = BALL.replace("\"edges\"\n", "{ type = 'diffuse', color = [0, 0, 1] }\n");
    let desk = Desk::new(&(scene.replace(", segments = 8", "") + lamp));
    let passes = desk.guides("ball")["passes"].take();
    let middle = |name: &Json| {
        desk.call("pass", json!({ "name": name }));
        let frame = desk.frame();
        assert_eq!((&frame.header["error"], &desk.state()["pass"]), (&Json::Null, name));
        frame.middle()
    };
    let all: Vec<_> = passes.as_array().unwrap().iter().map(|name| (name, middle(name))).collect();
    let of = |name: &str| all.iter().find(|it| it.0 == name).unwrap().1;
    assert_eq!([of("albedo"), of("alpha"), of("light_other")], [BLUE, [255; 3], [0; 3]]);
    assert!(of("normal")[2] > 250 && of("depth")[0] > 128 && of("object_id") != [0; 3]);
    assert_eq!([of("direct"), of("light_sun")], [middle(&Json::Null); 2]);
    assert!(desk.try_call("pass", json!({ "name": "dept" })).unwrap_err().contains("dept"));
}

#[test]
fn blocks_have_a_cost_while_the_profiler_is_on() {
    let desk = Desk::new(&BALL.replace("incolor = [1, 0, 0]", "incolor = { type = 'marble' }"));
    let plain = desk.frame().bytes;
    assert_eq!(desk.run("costs")["blocks"], json!([]));
    desk.call("profile", json!({ "on": true }));
    assert_eq!(desk.frame().bytes, plain);
    let costs = desk.run("costs");
    let blocks = costs["blocks"].as_array().unwrap();
    assert!(blocks.iter().any(|cost| cost["address"] == at("edges.incolor")));
    let shares = blocks.iter().map(|cost| &cost["share"]).chain([&costs["renderer"]]);
    assert!((shares.map(|share| share.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-6);
}
