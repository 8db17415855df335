//! Property pages, edits and their history.

use serde_json::{Value as Json, json};

use crate::desk::{BALL, BLUE, Desk, GREEN, RED, at};

fn column(rows: &Json, key: &str) -> Vec<Json> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_page_is_read_from_the_regist_table() {
    let desk = Desk::new(BALL);
    let thickness = desk.param("edges.thickness");
    assert_eq!((&thickness["kind"], &thickness["min"]), (&json!("float"), &json!(0.0)));
    assert_eq!((&thickness["default"], &thickness["isSet"]), (&json!(0.02), &json!(true)));
    assert!(thickness["doc"].as_str().unwrap().contains("width"));
    assert_eq!(desk.param("edges.edgecolor")["isSet"], false);
    assert_eq!(desk.page("edges")["place"], "scene.toml:20");
}

#[test]
fn every_registered_type_has_a_page_and_a_tree() {
    let registry =
        scene_core::Scene::new(scene_core::Registry::linked().unwrap()).registry().clone();
    let factories = || registry.factories().filter(|factory| factory.name() != "settings");
    let blocks = factories().map(|it| format!("blocks.{0}.type = '{0}'\n", it.name()));
    let desk = Desk::new(&format!("format = 1\n{}", blocks.collect::<String>()));
    for factory in factories() {
        let names: Vec<_> = factory
            .params()
            .iter()
            .filter(|it| !it.is_hidden())
            .map(|it| json!(it.name()))
            .collect();
        assert_eq!(column(&desk.page(factory.name())["params"], "name"), names);
        let tree = desk.call("tree", json!({ "at": at(factory.name()) }));
        assert_eq!(tree[0]["type"], factory.name());
    }
}

#[test]
fn edits_are_undone_and_redone() {
    let desk = Desk::new(BALL);
    desk.set("edges.incolor", json!([0, 0, 1]));
    assert_eq!(desk.frame().middle(), BLUE);
    desk.connect("edges.incolor", json!({ "block": "mix" }));
    assert_eq!(desk.frame().middle(), GREEN);
    for (call, color) in [("undo", BLUE), ("undo", RED), ("redo", BLUE), ("redo", GREEN)] {
        desk.run(call);
        assert_eq!(desk.frame().middle(), color);
        assert_eq!(desk.state()["isSaved"], color == RED);
    }
    assert_eq!(desk.try_call("redo", json!({})).unwrap_err(), "there is nothing to redo");
}

#[test]
fn a_drag_is_one_step() {
    let desk = Desk::new(BALL);
    for (value, gesture) in [(0.1, "a"), (0.2, "a"), (0.3, "b"), (0.4, "b")] {
        let to = json!({ "constant": value });
        desk.call("set", json!({ "at": at("edges.thickness"), "to": to, "gesture": gesture }));
    }
    for value in [0.2, 0.0] {
        desk.run("undo");
        assert_eq!(desk.value("edges.thickness"), value);
    }
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let desk = Desk::new(BALL);
    let before = desk.state();
    for (address, to, reason) in [
        ("edges.thickness", json!({ "constant": -1 }), "at least 0"),
        ("edges.thickness", json!({ "constant": "wide" }), "expected a number, found \"wide\""),
        ("edges.incolor", json!({ "constant": [1, "mix", 0] }), "expected a number"),
        ("edges.thickness", json!({ "constant": 1e300 }), ""),
        ("edges.thicknes", json!({ "constant": 1 }), "thicknes"),
        ("edges.incolor", json!({ "block": "edges" }), "edges"),
        ("edges.incolor", json!({ "new": "sphere" }), "sphere"),
        ("edges.incolor", json!({ "new": "plaid" }), "plaid"),
        ("mix.input.2", json!({ "constant": 1 }), "no element 2"),
        ("settings.width", json!({ "constant": 1.5 }), "whole number"),
        ("edges", json!({ "constant": 1 }), "expected a parameter"),
    ] {
        let refusal = desk.try_call("set", json!({ "at": at(address), "to": to })).unwrap_err();
        assert!(refusal.contains(reason), "{address}: {refusal}");
    }
    assert_eq!(desk.state(), before);
}

#[test]
fn an_unfinished_block_says_what_it_lacks_while_the_picture_stays() {
    let desk = Desk::new(BALL);
    desk.connect("edges.incolor", json!({ "new": "image" }));
    let refusal = || desk.page("edges.incolor")["refusals"][0].clone();
    assert!(refusal()["message"].as_str().unwrap().contains("`path`"));
    desk.set("edges.incolor.path", json!("missing.png"));
    assert_eq!(refusal()["param"], "path");
    assert_eq!(desk.frame().middle(), RED);
    desk.paint("blue.png", BLUE);
    desk.set("edges.incolor.path", json!(" \"blue.png\" "));
    assert_eq!((refusal(), desk.frame().middle()), (Json::Null, BLUE));
}

#[test]
fn lists_grow_shrink_and_reset() {
    let desk = Desk::new(BALL);
    let weights = || column(&desk.param("mix.inputweight")["entries"], "value");
    desk.call("push", json!({ "at": at("mix.inputweight"), "to": { "constant": 0.5 } }));
    assert_eq!(weights(), [1.0, 0.0, 0.5]);
    desk.call("remove", json!({ "at": at("mix.inputweight.1") }));
    assert_eq!(weights(), [1.0, 0.5]);
    desk.call("reset", json!({ "at": at("mix.inputweight") }));
    assert!(weights().is_empty());
    desk.run("undo");
    assert_eq!(weights(), [1.0, 0.5]);
}

#[test]
fn undoing_brings_back_an_unnamed_block_with_its_values() {
    let desk = Desk::new(BALL);
    desk.connect("ball.object", json!({ "new": "cube" }));
    desk.run("undo");
    assert_eq!(desk.value("ball.object.segments"), 8);
}

#[test]
fn only_what_fits_is_offered_and_a_cycle_is_explained() {
    let desk = Desk::new(&format!("{BALL}[blocks.lamp]\ntype = 'point_light'\n"));
    desk.connect("edges.incolor", json!({ "block": "mix" }));
    let offers = |address| desk.call("candidates", json!({ "at": at(address) }));
    let named = |address, key| {
        let all = offers(address).as_array().unwrap().clone();
        column(&all.into_iter().filter(|it| it["name"].is_string()).collect(), key)
    };
    assert_eq!(named("edges.edgecolor", "name"), ["edges", "mix"]);
    assert_eq!(named("edges.edgecolor", "obstacle")[1], Json::Null);
    let obstacles = named("mix.input.1.cover", "obstacle");
    assert_eq!(obstacles[0], "That would make a cycle: edges already uses mix, which uses clouds.");
    let types = column(&offers("edges.edgecolor"), "type");
    assert!(types.contains(&json!("image")) && !types.contains(&json!("sphere")));

    assert_eq!(column(&offers("settings.camera"), "name"), ["eye"]);
    let mut children = column(&offers("ball.children.items"), "category");
    children.retain(|it| !["node", "light", "camera"].contains(&it.as_str().unwrap()));
    assert!(children.is_empty() && named("ball.children.items", "name") == ["ball", "eye", "lamp"]);
}

#[test]
fn the_outline_lists_the_hierarchy_and_then_other_blocks() {
    let desk = Desk::new(&format!("{BALL}[blocks.rig]\ntype = 'node'\nchildren = ['eye']\n"));
    let rows = |filter| desk.call("outline", json!({ "filter": filter }))["rows"].clone();
    assert_eq!(column(&rows(""), "name"), ["settings", "ball", "rig", "eye", "edges", "mix"]);
    assert_eq!(column(&rows(""), "depth"), [0, 0, 0, 1, 0, 0]);
    assert_eq!(column(&rows("EDG"), "name"), ["edges"]);
    assert_eq!(column(&rows("sphere"), "name"), ["ball"]);
}

#[test]
fn the_tree_is_that_of_the_material() {
    let desk = Desk::new(BALL);
    desk.connect("edges.incolor", json!({ "block": "mix" }));
    for selected in ["ball", "mix"] {
        let tree = desk.call("tree", json!({ "at": at(selected) }));
        assert_eq!(column(&tree, "type"), ["material", "show_edges", "mixer", "clouds"]);
    }
}

#[test]
fn disconnecting_brings_back_the_constant() {
    let mut desk = Desk::new(BALL);
    for to in [json!({ "new": "clouds" }), json!({ "block": "mix" })] {
        desk.connect("edges.incolor", to.clone());
        desk.connect("edges.edgecolor", to);
    }
    desk.reload(&format!("{}# More.", desk.save()));
    ["edges.incolor", "edges.edgecolor"].iter().for_each(|it| desk.act("disconnect", it));
    assert_eq!(desk.value("edges.incolor"), json!([1.0, 0.0, 0.0]));
    assert_eq!(desk.param("edges.edgecolor")["isSet"], false);
}

#[test]
fn disconnecting_an_element_brings_back_its_own_constant_after_it_has_moved() {
    let desk = Desk::new(BALL);
    desk.push("mix.input", json!({ "constant": [0, 0, 1] }));
    ["mix.input.0", "mix.input.2"].iter().for_each(|it| desk.connect(it, json!({ "new": "wood" })));
    desk.set("mix.input.2.scale", json!(2));
    desk.act("remove", "mix.input.0");
    for address in ["mix.input.0", "mix.input.1"] {
        desk.call("disconnect", json!({ "at": at(address), "to": { "constant": [1, 1, 1] } }));
    }
    assert_eq!(desk.values("mix.input"), json!([[1.0, 1.0, 1.0], [0.0, 0.0, 1.0]]));
}

#[test]
fn a_part_of_a_vector_leaves_the_rest_as_the_scene_has_it() {
    let desk = Desk::new(BALL);
    for (address, expected) in
        [("eye.transform.translate", [0.0, 2.0, 5.0]), ("eye.transform.look_at", [7.0, 2.0, 7.0])]
    {
        desk.connect(address, json!({ "part": { "index": 1, "numbers": [7, 2, 7] } }));
        assert_eq!(desk.value(address), json!(expected));
    }
}
