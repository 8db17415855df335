//! Naming, duplicating, hiding, reparenting and deleting, and how a file takes each.

use serde_json::{Value as Json, json};

use crate::desk::{BALL, Desk, RED, at, check_saved, vector};

const BALL_TABLE: &str = "[blocks.ball]
type = \"node\"
material.surface = \"edges\"
object = { type = \"sphere\", radius = 1, segments = 8 }
";
const END: &str = "inputweight = [1, 0]\n";

fn names(desk: &Desk) -> Vec<Json> {
    let rows = desk.call("outline", json!({ "filter": "" }))["rows"].take();
    rows.as_array().unwrap().iter().map(|row| row["name"].clone()).collect()
}

#[test]
fn a_new_name_goes_wherever_the_old_one_stood() {
    let changes = [("\"edges\"", "\"my wires\""), ("blocks.edges", "blocks.\"my wires\"")];
    check_saved(BALL, |desk| desk.rename("edges", " my wires "), &changes);

    let scene = "format = 1
blocks.cells.type = 'voronoi' # cells
blocks.'cells'.scale = 2
[blocks.lamp]
type = 'node'
light_linking.exclude = ['lamp']
[blocks.lamp.object]
type = 'environment_light'
color = 'cells.distance'
";
    let edit = |desk: &Desk| {
        desk.rename("cells", "spare");
        desk.rename("lamp", "cells");
        desk.rename("spare", "lamp");
    };
    let changes = [
        ("blocks.cells.", "blocks.lamp."),
        ("blocks.'cells'", "blocks.lamp"),
        ("[blocks.lamp]", "[blocks.cells]"),
        ("['lamp']", "[\"cells\"]"),
        ("blocks.lamp.object", "blocks.cells.object"),
        ("'cells.distance'", "\"lamp.distance\""),
    ];
    check_saved(scene, edit, &changes);
    let desk = Desk::new(scene);
    for (name, reason) in [("cells", "already"), ("cells.distance", "output"), ("", "empty")] {
        let refusal = desk.try_operate("rename", json!({ "at": at("lamp"), "name": name }));
        assert!(refusal.unwrap_err().contains(reason), "{name}");
    }
}

#[test]
fn a_block_that_gets_its_first_name_gets_a_table() {
    let table = format!("{END}\n[blocks.paint]\ntype = \"material\"\nsurface = \"edges\"\n");
    let changes = [
        ("material.surface = \"edges\"\n", ""),
        ("8 }\n", "8 }\nmaterial = \"paint\"\n"),
        (END, &table),
    ];
    check_saved(BALL, |desk| desk.rename("ball.material", "paint"), &changes);
}

#[test]
fn a_file_with_its_blocks_in_braces_takes_a_new_one() {
    let desk = Desk::new("format = 1\nblocks = { lamp = { type = 'point_light', power = 2 } }\n");
    desk.operate_on("duplicate", "lamp");
    assert_eq!(Desk::new(&desk.save()).value("lamp2.power"), 2.0);
}

#[test]
fn names_follow_through_included_files() {
    let main =
        "format = 1\ninclude = ['rig.toml']\n[blocks.stand]\ntype = 'node'\nchildren = ['eye']\n";
    let rig = "format = 1\nsettings.camera = 'eye'\n[blocks.eye]\ntype = 'perspective_camera'\n";
    let desk = Desk::with(&[("scene.toml", main), ("rig.toml", rig)], |_| ());
    desk.rename("eye", "lens");
    let files = [("scene.toml", &*desk.save()), ("rig.toml", &desk.read("rig.toml"))];
    let again = Desk::with(&files, |_| ());
    assert_eq!((names(&again), &again.state()["errors"]), (names(&desk), &json!([])));
    assert_eq!(again.param("settings.camera")["entries"][0]["link"]["name"], "lens");
}

#[test]
fn a_deleted_block_leaves_its_comments_and_its_users() {
    let delete = |name| move |desk: &Desk| _ = desk.operate_on("delete", name);
    check_saved(BALL, delete("ball"), &[(BALL_TABLE, "")]);
    let edges = &BALL[BALL.find("[blocks.edges]").unwrap()..BALL.find("\n[blocks.mix]").unwrap()];
    let changes = [
        (edges, "# none yet\n"),
        ("material.surface = \"edges\"\n", ""),
        ("8 }\n", "8 }\nmaterial = { type = \"material\" }\n"),
    ];
    check_saved(BALL, delete("edges"), &changes);
}

const FAMILY: &str = "
[blocks.rig]
type = 'node'
transform = { translate = [3, 0, 0], rotate = [0, 90, 0], scale = 2 }
children = ['arm', 'shared']
[blocks.arm]
type = 'node'
object = 'bulb'
light_linking.include = ['rig', 'ball']
[blocks.bulb]
type = 'point_light'
[blocks.shared]
type = 'node'
object = { type = 'tri_mesh', positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]] }
[blocks.other]
type = 'node'
children = ['shared']
light_linking.exclude = ['arm']
";

#[test]
fn a_node_is_deleted_with_what_only_it_holds() {
    let desk = Desk::new(&format!("{BALL}{FAMILY}"));
    desk.operate_on("delete", "rig");
    let again = Desk::new(&desk.save());
    assert_eq!(names(&again), ["settings", "ball", "eye", "other", "shared", "edges", "mix"]);
    assert_eq!((again.frame().middle(), &again.frame().header["error"]), (RED, &Json::Null));
    desk.run("undo");
    assert_eq!(desk.save(), format!("{BALL}{FAMILY}"));
}

#[test]
fn a_light_whose_only_object_is_deleted_shines_on_no_other() {
    let lit =
        "[blocks.sun]\ntype = 'node'\nobject.type = 'sun_light'\nlight_linking.include = ['cube']
[blocks.cube]\ntype = 'node'\nobject.type = 'cube'\ntransform.translate = [9, 0, 0]\n";
    let desk = Desk::new(&(BALL.replace("material.surface = \"edges\"\n", "") + lit));
    desk.operate_on("delete", "cube");
    let frame = Desk::new(&desk.save()).frame();
    assert_eq!((&frame.header["error"], frame.middle()), (&Json::Null, [0; 3]));
}

#[test]
fn what_the_scene_needs_is_not_deleted_or_hidden() {
    let fur =
        "[blocks.egg]\ntype = 'sphere'\n[blocks.fur]\ntype = 'hair'\nsurface = 'egg'\ncount = 1\n";
    let desk = Desk::new(&format!("{BALL}{fur}"));
    for (name, block, reason) in [
        ("delete", "eye", "needs a camera"),
        ("hide", "eye", "cannot be hidden"),
        ("delete", "egg", "`fur.surface` cannot do without `egg`"),
        ("delete", "settings", "settings"),
        ("duplicate", "settings", "settings"),
        ("hide", "mix", "no place"),
    ] {
        let before = desk.state();
        let refusal = desk.try_operate(name, json!({ "at": at(block) })).unwrap_err();
        assert!(refusal.contains(reason) && desk.state() == before, "{refusal}");
    }
}

#[test]
fn a_duplicate_has_its_own_nodes_and_lights_and_shares_meshes() {
    let desk = Desk::new(&format!("{BALL}{FAMILY}"));
    assert_eq!(desk.operate_on("duplicate", "rig")["selected"], at("rig2"));
    desk.set("bulb2.power", json!(5));
    let again = Desk::new(&desk.save());
    assert_eq!([again.value("bulb.power"), again.value("bulb2.power")], [100.0, 5.0]);
    assert_eq!(again.page("tri_mesh")["users"], 2);
    desk.operate_on("duplicate", "arm.object");
    assert_eq!(desk.param("rig.children.items")["length"], 3);
}

#[test]
fn a_big_mesh_that_gets_a_table_is_written_beside_the_file() {
    let points = Vec::from_iter((0..60).map(|it| [it % 3, it % 2, it / 3]));
    let mesh = format!("{{ type = 'tri_mesh', positions = {} }}", json!(points));
    let desk = Desk::new(&format!("{BALL}[blocks.rock]\ntype = 'node'\nobject = {mesh}\n"));
    desk.operate_on("duplicate", "rock");
    assert!(desk.save().contains("positions = { file = \"meshes-"));
    assert_eq!(desk.another().value("tri_mesh.positions"), 60);
}

#[test]
fn hiding_takes_an_object_out_of_the_picture() {
    let desk = Desk::new(&format!("{BALL}[blocks.sky]\ntype = 'environment_light'\n"));
    for (block, middle) in [("ball.object", [255; 3]), ("sky", [0; 3]), ("ball", RED)] {
        desk.operate_on("hide", block);
        assert_eq!(desk.frame().middle(), middle);
    }
    assert_eq!(Desk::new(&desk.save()).value("sky_node.visible"), false);
}

#[test]
fn a_block_stays_where_it_is_as_its_parent_changes() {
    let desk = Desk::new(&format!(
        "{BALL}{FAMILY}[blocks.spot]\ntype = 'spot_light'\nposition = [1, 2, 3]\n"
    ));
    let reparent = |block, parent: Option<&str>| {
        desk.try_operate("reparent", json!({ "at": at(block), "parent": parent.map(at) }))
    };
    let spot = || {
        let markers = desk.guides("eye")["markers"].take();
        let marker =
            markers.as_array().unwrap().iter().find(|it| it["rays"].as_array().unwrap().len() == 1);
        marker.map(|it| [vector(&it["at"]), vector(&it["rays"][0])]).unwrap()
    };
    let (picture, lamp) = (desk.frame().bytes, spot());
    for block in ["ball", "eye", "spot"] {
        reparent(block, Some("arm")).unwrap();
    }
    assert_eq!(desk.value("ball.transform.translate"), json!([0.0, 0.0, -1.5]));
    assert_eq!(desk.value("ball.transform.rotate"), json!([0.0, -90.0, 0.0]));
    assert!(spot().iter().zip(lamp).all(|(now, before)| now.abs_diff_eq(before, 1e-4)));
    assert_eq!(Desk::new(&desk.save()).frame().bytes, picture);
    assert!(reparent("rig", Some("ball")).unwrap_err().contains("part of it"));
    reparent("ball", None).unwrap();
    assert_eq!(desk.value("ball.transform.scale"), json!([1.0, 1.0, 1.0]));
}

#[test]
fn a_material_is_given_shared_and_copied() {
    let model =
        "[blocks.pair]\ntype = 'node'\nobject.type = 'cube'\nmaterials = [{ surface = 0.5 }]\n";
    let desk = Desk::new(&format!("{BALL}{model}"));
    desk.operate("give", json!({ "material": at("ball.material"), "to": at("pair.object") }));
    let link = |node: &str| desk.param(&format!("{node}.material"))["entries"][0]["link"].take();
    assert_eq!(
        (&link("pair")["name"], &link("pair")["users"]),
        (&json!("ball_material"), &json!(2))
    );
    assert_eq!(desk.frame().middle(), RED);
    desk.operate_on("unshare", "pair.material");
    desk.set("pair.material.surface", json!([0, 0, 1]));
    assert_eq!((link("ball")["users"].take(), desk.frame().middle()), (json!(1), [0, 0, 255]));
    let to_camera = json!({ "material": at("ball_material"), "to": at("eye") });
    assert!(desk.try_operate("give", to_camera).unwrap_err().contains("no surface"));
}

#[test]
fn an_operation_outlasts_a_reload_whole_or_not_at_all() {
    let mut desk = Desk::new(BALL);
    desk.rename("edges", "wires");
    desk.operate_on("delete", "mix");
    let card = "[blocks.card]\ntype = 'material'\nsurface = 'edges'\n[blocks.lit]\ntype = 'lambert'\ncolor = 'mix'\n";
    desk.reload(&format!("{BALL}{card}"));
    assert!(
        desk.first("dropped")
            .contains("\"Delete mix\" was dropped: `mix` is still used by `lit.color`")
    );
    let renamed = BALL.replace("edges]", "wires]").replace("\"edges", "\"wires");
    assert_eq!(desk.save(), renamed + &card.replace("'edges'", "\"wires\""));
}

#[test]
fn what_only_a_flag_has_made_is_renamed_and_deleted() {
    let desk = Desk::with_flags(BALL, &["ball.object={ type = 'torus' }", "settings.seed=4"]);
    desk.rename("ball.object", "ring");
    let again = Desk::new(&desk.save());
    assert_eq!(
        (&again.page("ring")["type"], again.value("settings.seed")),
        (&json!("torus"), json!(0))
    );
    desk.operate_on("delete", "ring");
    assert!(!desk.save().contains("torus"));
}

const LABELLED: &str = "format = 1
blocks.one = { type = 'lambert', color = '@1' }
blocks.two = { type = 'lambert', color = '@1' }
blocks.'@1' = { type = 'clouds' }
";

#[test]
fn an_edit_of_a_shared_block_outlasts_the_one_that_it_was_made_through() {
    let desk = Desk::new(LABELLED);
    desk.set("one.color.cover", json!(0.25));
    desk.act("reset", "one.color");
    desk.operate_on("delete", "one");
    assert_eq!(Desk::new(&desk.save()).value("two.color.cover"), 0.25);
}

#[test]
fn a_shared_block_that_loses_its_name_again_is_still_shared() {
    let desk = Desk::new(LABELLED);
    desk.rename("one.color", "sky");
    desk.save();
    desk.run("undo");
    let desk = desk.restart();
    desk.restore();
    let page = Desk::new(&desk.save()).page("two.color");
    assert_eq!((&page["name"], &page["users"]), (&Json::Null, &json!(2)));
}
