use scene_core::{Color, ErrorKind, describe};
use tests::{plugin_path, with_plugins};
use verify::Verifier;

use crate::plugins::{assert_same, parse, read, render, wall};

const OUTSIDE: &str = "format = 1
    [blocks]
    eye = { type = 'node', object.type = 'panorama_camera', transform.translate = [0, 0, 0.5] }
    tube = { type = 'node', object.type = 'tube_light', transform.translate = [0, 0, 1] }
    knot = { type = 'node', object.type = 'knot', material.surface = { type = 'phong', color.type = 'marble' } }";

#[track_caller]
fn assert_same_from(plugins: &[&str], text: &str) {
    let [(linked, _), (loaded, faults)] =
        [tests::registry(), with_plugins(plugins)].map(|types| render(&types, text).unwrap());
    assert!(faults.is_empty(), "{faults:?}");
    assert_same(&linked, &loaded);
}

#[test]
fn shaders_connect_in_both_directions_and_between_plugins() {
    for plugins in [&["edges"][..], &["library"], &["edges", "library"]] {
        assert_same_from(plugins, &read("examples/scenes/shaders.toml"));
    }
}

#[test]
fn controllers_duplicators_and_derived_geometry_give_the_same_pictures() {
    for name in ["displacement", "hair", "motion-blur", "scatter"] {
        assert_same_from(&["library"], &read(&format!("examples/scenes/{name}.toml")));
    }
}

#[test]
fn a_filter_and_narrowed_lights_give_the_same_picture() {
    assert_same_from(&["library"], &read("examples/scenes/product.toml"));
}

#[test]
fn media_glass_skin_and_hair_give_the_same_pictures() {
    for name in ["drink", "skin"] {
        assert_same_from(&["library"], &read(&format!("examples/scenes/{name}.toml")));
    }
    let smoke = "{ type = 'shaded_medium', density.type = 'clouds', phase = [1, 3] }";
    assert_same_from(
        &["library"],
        &wall("{ type = 'emission' }")
            .replace("[blocks]", &format!("settings.medium = {smoke}\n[blocks]")),
    );
}

#[test]
fn a_bsdf_a_light_a_camera_and_a_geometry_give_the_same_picture() {
    assert_same_from(&["outside"], OUTSIDE);
}

#[test]
fn loaded_types_describe_themselves_as_linked_ones_do() {
    let loaded = with_plugins(&["edges", "library", "outside", "stack"]);
    for linked in tests::registry().factories().filter(|it| it.origin() != "nodes") {
        let loaded = loaded.factory(linked.name()).unwrap();
        // The example crates are modules of their plugin, so it is their origin.
        let expected =
            ["distance_field", "knot_geometry", "panorama_camera", "phong_bsdf", "tube_light"]
                .iter()
                .fold(describe::json([linked]), |text, name| {
                    text.replace(&format!(r#""origin": "{name}""#), r#""origin": "outside_plugin""#)
                });
        // So are those of the suite's types that it has.
        let loaded = describe::json([loaded]);
        let is_moved = loaded.contains(r#""origin": "outside_plugin""#);
        let origin =
            if is_moved { r#""origin": "outside_plugin""# } else { r#""origin": "suite""# };
        assert_eq!(expected.replace(r#""origin": "suite""#, origin), loaded);
    }
}

#[test]
fn loaded_types_pass_verification() {
    let verifier = Verifier::new(with_plugins(&["edges", "outside"]));
    for name in ["show_edges", "phong", "tube_light", "panorama_camera", "knot"] {
        verifier.run(name).unwrap();
    }
}

#[test]
fn failures_and_panics_come_back_as_errors() {
    let registry = with_plugins(&["outside"]);
    let unwell = |way| render(&registry, &wall(&format!("{{ type = 'unwell', way = '{way}' }}")));
    let (_, faults) = unwell("fails").unwrap();
    assert!(faults.len() == 1 && faults[0].contains("lost its table"), "{faults:?}");
    for (way, kind, words) in [
        ("panics", ErrorKind::Panic, "eval panics"),
        ("panics_in_init", ErrorKind::Panic, "init panics"),
        ("refuses", ErrorKind::Invalid, "init refuses"),
    ] {
        let error = unwell(way).err().unwrap();
        let text = error.to_string();
        assert!(error.kind() == kind && text.contains(words) && text.contains("unwell"), "{text}");
    }
}

#[test]
fn a_role_of_its_own_works_within_a_plugin() {
    let registry = with_plugins(&["outside"]);
    let painted = |pigment| wall(&format!("{{ type = 'paint', pigment.type = '{pigment}' }}"));
    let (picture, _) = render(&registry, &painted("viridian")).unwrap();
    assert_eq!(picture.pixel(0, 0), Color::new(0.0, 0.5, 0.25));
    let error = parse(&registry, &painted("clouds")).err().unwrap();
    assert!(error.to_string().to_lowercase().contains("pigment"), "{error}");
}

#[test]
fn loading_twice_adds_nothing() {
    let added = with_plugins(&["edges"]).load_plugin(plugin_path("edges")).unwrap();
    assert!(added.is_empty());
}
