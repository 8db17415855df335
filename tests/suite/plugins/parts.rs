//! Lists of structs, enums with data, checks and migrations, from plugins.

use scene_core::{Color, Registry, Scene, Value, describe};
use serde_json::{Value as Json, json};
use stack_plugin as _;
use tests::with_plugins;
use verify::Verifier;

use crate::plugins::{assert_same, every_kind, parse, read, render, wall};

const PAINT: &str = "examples/stack-plugin/paint.toml";

#[test]
fn the_stack_renders_from_its_plugin_and_is_saved_to_the_bit() {
    let (registry, folder) = (with_plugins(&["stack"]), tempfile::tempdir().unwrap());
    assert!(registry.factory("stack").unwrap().library().is_some());
    let mut scene = parse(&registry, &read(PAINT)).unwrap();
    assert_same(
        &render(&tests::registry(), &read(PAINT)).unwrap().0,
        &render(&registry, &read(PAINT)).unwrap().0,
    );

    scene.set_text("paint.layers.0.weight=0.2").unwrap();
    scene.push_text("paint.layers={ color = 1 }").unwrap();
    let files = ["first.toml", "second.toml"].map(|name| folder.path().join(name));
    scene.save(&files[0]).unwrap();
    Scene::load(registry.clone(), &files[0]).unwrap().0.save(&files[1]).unwrap();
    let [first, second] = files.map(|file| std::fs::read_to_string(file).unwrap());
    assert!(
        first == second
            && first.contains("weight = 0.2 }")
            && first.contains("{ color = [1.0, 1.0, 1.0] }")
    );
    Verifier::new(registry).run("stack").unwrap();
}

#[test]
fn a_stack_adds_raises_and_exposes_what_is_connected_and_animated_within_it() {
    let stack = "{ type = 'stack', exposure = 1, response = { type = 'power' }, layers = [
        { color = [1, 0, 0], weight = { type = 'keyframes', times = [0, 0.1], values = [0, 0.25] } },
        { color = { type = 'checker', color0 = 0.25, color1 = 0.25 } }] }";
    let (picture, _) = render(&with_plugins(&["stack"]), &wall(stack)).unwrap();
    assert_eq!(picture.pixel(0, 0), Color::new(0.5, 0.125, 0.125));
}

fn json_of(registry: &Registry, name: &str) -> Json {
    serde_json::from_str::<Json>(&describe::json([registry.factory(name).unwrap()])).unwrap()["types"][0].take()
}

#[test]
fn a_plugins_checks_and_conversions_refuse_as_a_value_is_set() {
    let registry = with_plugins(&["outside"]);
    let mut aged = registry.create("aged").unwrap();
    aged.set("stops.first.after", 30).unwrap();
    for (path, value, expected) in [
        ("stops.first.after", Value::from(90), "`stops.first.after`: is over a minute"),
        ("stops.first.after", 13.into(), "panics on purpose"),
        ("host", "here".into(), "invalid IP address"),
    ] {
        let error = aged.set(path, value).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let params = &json_of(&registry, "aged")["params"];
    let shown = ["label", "group", "soft_max", "metadata"].map(|key| params[0][key].clone());
    assert_eq!(shown, [json!("Size"), json!("Shape"), json!(2.0), json!({ "a": [1, 2] })]);
    assert_eq!(
        (&params[0]["condition"]["text"], &params[2]["hidden"]),
        (&json!("stops || host == \"::1\""), &json!(true))
    );
}

#[test]
fn migrations_in_rust_and_in_c_run_as_a_file_loads() {
    let (folder, mut registry) = (tempfile::tempdir().unwrap(), with_plugins(&["outside"]));
    registry.load_plugin(every_kind(&[], folder.path())).unwrap();
    let old = |blocks: &str| {
        parse(
            &registry,
            &format!(
                "format = 1\ntypes = {{ aged.version = 1, every_kind.version = 2 }}\n[blocks]\n{blocks}"
            ),
        )
    };
    let scene = old("a = { type = 'aged', size = 50 }\nb = { type = 'every_kind', percent = 25, gone = 1, half = 4 }").unwrap();
    let values = [("a", "radius"), ("b", "number"), ("b", "whole")]
        .map(|(name, path)| scene.get(scene.find(name).unwrap(), path).unwrap());
    assert_eq!(values, [0.5.into(), 0.25.into(), 8.into()]);
    for (block, expected) in [
        ("type = 'aged', size.type = 'keyframes'", "not written here"),
        ("type = 'every_kind', percent.type = 'keyframes'", "not written here"),
        ("type = 'every_kind', half = -1", "half is negative"),
    ] {
        let error = old(&format!("a = {{ {block} }}")).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("test.toml:4:"), "{error}");
    }
    let number = &json_of(&registry, "every_kind")["params"][0];
    assert_eq!(
        ["label", "group", "soft_min"].map(|key| number[key].clone()),
        [json!("A number"), json!("Plain"), json!(0.0)]
    );
}
