//! `check`, `info`, `convert` and `graph`.

use crate::sandbox::{ROOM, Sandbox};

#[test]
fn check_reports_every_mistake_at_once() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("check room.toml").stdout.contains("no errors, 0 warnings"));
    sandbox.write(
        "bad.toml",
        ROOM.replace("power = 500", "power = \"much\"").replace("checker", "chequer"),
    );
    sandbox.refuses(
        "check bad.toml",
        1,
        &["error: bad.toml:17:", "error: bad.toml:30:", "`checker`"],
    );
}

#[test]
fn check_mentions_an_unused_block() {
    let sandbox = Sandbox::new();
    sandbox.write("spare.toml", format!("{ROOM}\n[blocks.spare]\ntype = \"marble\"\n"));
    let ran = sandbox.run("check spare.toml");
    assert!(
        ran.stderr.starts_with("warning: spare.toml:4") && ran.stderr.contains("spare"),
        "{}",
        ran.stderr
    );
    assert!(ran.stdout.contains("1 warning "));
}

#[test]
fn info_lists_types_and_shows_a_table() {
    let sandbox = Sandbox::new();
    let listing = sandbox.run("info").stdout;
    assert!(
        ["show_edges", "point_light", "mesh_file", "sphere"]
            .iter()
            .all(|name| listing.contains(name))
    );
    let table = sandbox.run("info point_light").stdout;
    assert!(table.contains("position: point") && table.contains("also called from"), "{table}");
    sandbox.refuses("info point_lihgt", 1, &["point_light"]);
}

#[test]
fn info_writes_for_other_programs() {
    let sandbox = Sandbox::new();
    for (arguments, has_lights) in
        [("--json", true), ("--schema", true), ("show_edges --json", false)]
    {
        let text = sandbox.run(&format!("info {arguments}")).stdout;
        serde_json::from_str::<serde_json::Value>(&text).unwrap();
        assert!(text.contains("edgecolor"));
        assert_eq!(text.contains("point_light"), has_lights);
    }
    assert!(sandbox.run("info show_edges --spdl").stdout.contains("Parameter \"thickness\""));
    sandbox.write("preset.toml", sandbox.run("info show_edges --preset").stdout);
    sandbox.write("host.toml", format!("include = [\"preset.toml\"]\n{ROOM}"));
    assert!(sandbox.run("graph host.toml").stdout.contains("show_edges"));
}

#[test]
fn a_converted_model_renders_as_the_model_does() {
    let sandbox = Sandbox::new();
    sandbox.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 2 3 4\n");
    sandbox.run("convert wedge.obj wedge.toml --size 24x16 --samples 4");
    sandbox.run("render wedge.obj -o model.exr --size 24x16 --samples 4");
    std::fs::remove_file(sandbox.path("wedge.obj")).unwrap();
    sandbox.run("render wedge.toml -o scene.exr");
    let model = sandbox.exr("model.exr");
    assert!(model.at("A", 12, 8) == 1.0 && model.at("G", 12, 8) > 0.0);
    model.assert_close(&sandbox.exr("scene.exr"));
}

#[test]
fn the_graph_has_blocks_and_connections() {
    let graph = Sandbox::new().run("graph room.toml").stdout;
    assert!(
        graph.starts_with("digraph") && graph.contains("tiles") && graph.contains("->"),
        "{graph}"
    );
}
