use scene_core::{Color, Registry};

use crate::plugins::{assert_same, compile, every_kind, parse, read, render, wall};

fn with_every_kind(flags: &[&str]) -> Registry {
    let (folder, mut registry) = (tempfile::tempdir().unwrap(), tests::registry());
    registry.load_plugin(every_kind(flags, folder.path())).unwrap();
    registry
}

#[test]
fn show_edges_gives_the_linked_picture_with_the_header_of_any_release() {
    let demo = read("examples/scenes/shaders.toml");
    let (linked, _) = render(&tests::registry(), &demo).unwrap();
    for (source, headers) in [
        ("examples/c/show_edges.c", "renderer/c-api/include"),
        ("tests/release/0.1/c/show_edges.c", "tests/release/0.1/c"),
        ("tests/release/0.2/c/show_edges.c", "tests/release/0.2/c"),
    ] {
        let (folder, mut registry) = (tempfile::tempdir().unwrap(), tests::registry());
        registry.load_plugin(compile(source, headers, &[], folder.path())).unwrap();
        let in_c = demo.replace("\"show_edges\"", "\"show_edges_c\"");
        assert_same(&linked, &render(&registry, &in_c).unwrap().0);
        verify::Verifier::new(registry).run("show_edges_c").unwrap();
    }
}

#[test]
fn every_kind_of_value_arrives_and_exit_follows_init() {
    // A library of its own, since it counts its blocks.
    let registry = with_every_kind(&["-DSECOND_NAME=\"counted\""]);
    let seen = |values: &str| {
        let scene = wall(&format!("{{ type = 'every_kind'{values} }}"));
        render(&registry, &scene).unwrap().0.pixel(0, 0)
    };
    assert_eq!(seen(""), Color::new(30.5, 0.0, 1.0));
    let lists = ", floats = [0, 100], bools = [false, true], ints = [0, 200], strings = ['', 'é'], \
        colors = [[0, 0, 0], [0, 0, 400]], vectors = [[0, 0, 0], [0, 0, 800]], \
        points = [[0, 0, 0], [0, 0, 1600]], inputs = [1, { type = 'checker', color0 = 2, color1 = 2 }]";
    assert_eq!(seen(lists), Color::new(3133.5, 2.0, 1.0));
    assert_eq!(registry.factory("every_kind").unwrap().version(), 3);
}

#[test]
fn ranges_refusals_and_failures_are_reported() {
    let registry = with_every_kind(&[]);
    let scene = |values: &str| wall(&format!("{{ type = 'every_kind', {values} }}"));
    assert!(parse(&registry, &scene("number = 3")).is_err());
    assert!(parse(&registry, &scene("number = -3")).is_ok());
    let error = render(&registry, &scene("whole = -1")).err().unwrap();
    assert!(error.to_string().contains("whole is negative"), "{error}");
    assert!(render(&registry, &scene("flag = false")).unwrap().1[0].contains("flag is off"));
}

#[test]
fn a_changed_head_reaches_a_shared_input() {
    let scene = wall("{ type = 'shifted', input = 'place' }")
        + "place = { type = 'coordinates', kind = 'position' }\nother = { type = 'shifted', input = 'place' }";
    let seen = render(&with_every_kind(&[]), &scene).unwrap().0.pixel(0, 0);
    assert!((seen.r - 1.0).abs() < 1e-5 && seen.g == 0.0, "{seen:?}");
}

#[test]
fn rows_are_read_by_the_size_that_the_plugin_gives() {
    for (size, version) in [("offsetof(RmShader,version)", 1), ("(sizeof(RmShader)+16)", 3)] {
        let registry = with_every_kind(&[&format!("-DROW_SIZE={size}")]);
        assert_eq!(registry.factory("every_kind").unwrap().version(), version);
        assert!(registry.factory("shifted").unwrap().is_shader());
    }
}
