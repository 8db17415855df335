//! Wires in the render tree.

use serde_json::{Value as Json, json};

use crate::desk::{BALL, Desk, GREEN, RED, at, check_saved};

fn port(desk: &Desk, block: &str, name: &str) -> (Json, Json) {
    let tree = desk.call("tree", json!({ "at": at("ball") }));
    let node = tree.as_array().unwrap().iter().find(|it| it["address"] == at(block)).unwrap();
    let port = node["ports"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    let source = port["source"].as_u64().map(|index| tree[index as usize]["address"].clone());
    (json!(source), port["output"].clone())
}

#[test]
fn a_block_that_nothing_uses_lies_beside_the_tree_and_is_wired_in() {
    let desk = Desk::new(BALL);
    assert_eq!(port(&desk, "mix", "input.1").0, at("mix.input.1"));
    desk.operate("wire", json!({ "from": { "at": at("mix") }, "to": at("edges.incolor") }));
    assert_eq!(desk.frame().middle(), GREEN);
    let moved = json!({ "from": { "at": at("mix") }, "off": at("edges.incolor"), "to": at("edges.edgecolor") });
    desk.operate("wire", moved);
    assert_eq!((port(&desk, "edges", "edgecolor").0, desk.frame().middle()), (at("mix"), RED));
    let cycle = json!({ "from": { "at": at("edges") }, "to": at("mix.input.1") });
    let before = desk.save();
    assert!(desk.try_operate("wire", cycle).is_err());
    assert_eq!(desk.save(), before);
}

#[test]
fn an_output_of_an_unnamed_block_is_wired_by_a_name() {
    let scene = BALL.replace("incolor = [1, 0, 0]", "incolor = { type = 'voronoi' }");
    let wire = |desk: &Desk| {
        let from = json!({ "at": at("edges.incolor"), "output": "distance" });
        desk.operate("wire", json!({ "from": from, "to": at("edges.thickness") }));
        assert_eq!(port(desk, "edges", "thickness"), (at("voronoi"), json!("distance")));
    };
    let changes = [
        ("0.0  #", "\"voronoi.distance\"  #"),
        ("{ type = 'voronoi' }", "\"voronoi\""),
        ("[1, 0]\n", "[1, 0]\n\n[blocks.voronoi]\ntype = \"voronoi\"\n"),
    ];
    check_saved(&scene, wire, &changes);

    let desk = Desk::new(&scene);
    wire(&desk);
    desk.operate_on("delete", "voronoi");
    assert_eq!((desk.value("edges.thickness"), &desk.state()["errors"]), (json!(0.0), &json!([])));
}

#[test]
fn a_block_that_loses_its_wire_keeps_its_values() {
    let desk = Desk::new(BALL);
    desk.set("mix.input.1.cover", json!(0.25));
    desk.operate("wire", json!({ "from": { "at": at("mix.input.1") }, "off": at("mix.input.1") }));
    let again = Desk::new(&desk.save());
    assert_eq!(
        (again.value("clouds.cover"), again.param("mix.input")["length"].take()),
        (json!(0.25), json!(2))
    );
}
