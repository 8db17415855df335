//! Saving changes what was edited, and no other byte.

use std::fs;

use scene_core::{Scene, Source};
use serde_json::json;

use crate::desk::{BALL, BLUE, Desk, GREEN, at, check_saved};

#[track_caller]
fn check(scene: &str, edit: impl Fn(&Desk), old: &str, new: &str) {
    check_saved(scene, edit, &[(old, new)]);
}

#[test]
fn a_value_changes_in_place() {
    check(BALL, |desk| desk.set("edges.thickness", json!(0.1)), "0.0  # none", "0.1  # none");
    check(BALL, |desk| desk.set("ball.object.segments", json!(9)), "segments = 8", "segments = 9");
    check(BALL, |desk| desk.set("settings.width", json!(30)), "24   #", "30   #");
}

#[test]
fn a_new_value_goes_at_the_end_of_its_table() {
    check(
        BALL,
        |desk| desk.set("settings.seed", json!(7)),
        "samples = 2\n",
        "samples = 2\nseed = 7\n",
    );
    let hide = |desk: &Desk| desk.set("ball.material.two_sided", json!(false));
    check(BALL, hide, "8 }\n", "8 }\nmaterial.two_sided = false\n");
    let last = "format = 1\n[blocks.ball]\n  type = 'sphere' # round\n";
    check(last, |desk| desk.set("ball.segments", json!(9)), "round\n", "round\n  segments = 9\n");
    check(
        last,
        |desk| desk.set("settings.seed", json!(9)),
        "round\n",
        "round\n\n[settings]\nseed = 9\n",
    );
}

#[test]
fn a_reset_takes_out_the_value_and_leaves_its_comment() {
    let reset = |address| move |desk: &Desk| _ = desk.call("reset", json!({ "at": at(address) }));
    check(BALL, reset("edges.thickness"), "thickness   = 0.0  # none", "# none");
    check(BALL, reset("edges.incolor"), "incolor = [1, 0, 0]\n", "");
    check(BALL, reset("ball.object.radius"), "radius = 1, ", "");
    check(BALL, reset("ball.object.segments"), ", segments = 8", "");
    let first = "settings.seed = 1\nformat = 1\n";
    check(first, reset("settings.seed"), "settings.seed = 1\n", "");
}

#[test]
fn a_list_keeps_its_layout() {
    let push = |desk: &Desk| {
        desk.push("mix.input", json!({ "block": "edges" }));
        desk.push("mix.inputweight", json!({ "constant": 2 }));
    };
    let pushed = "\"clouds\" },\n  \"edges\",\n]\ninputweight = [1, 0, 2.0]";
    check(BALL, push, "\"clouds\" },\n]\ninputweight = [1, 0]", pushed);
    let remove =
        |desk: &Desk| ["mix.input.0", "mix.inputweight.0"].map(|it| desk.act("remove", it));
    let (old, rest) = ("[0, 1, 0],  # green", "\n  { type = \"clouds\" },\n]\ninputweight = ");
    check(
        BALL,
        |desk| _ = remove(desk),
        &format!("{old}{rest}[1, 0]"),
        &format!("# green{rest}[0]"),
    );
}

const SPREAD: &str = "format = 1
[blocks.edges]
type = 'show_edges'
  incolor = [ # '#' is no comment in here
    1, # red
    0.123456789,
    # blue
    1_0e-1,
  ] # after
[blocks.mix]
type = 'mixer'
inputweight = [1]
input = [
  [0, # red
   1, 0],
]
";

#[test]
fn one_number_of_a_vector_changes_by_itself() {
    let set = |address, index, numbers: [f64; 3]| {
        move |desk: &Desk| {
            desk.connect(address, json!({ "part": { "index": index, "numbers": numbers } }))
        }
    };
    check(SPREAD, set("edges.incolor", 0, [0.5, 0.0, 0.0]), "1, # red", "0.5, # red");
    check(SPREAD, set("mix.input.0", 2, [0.0, 0.0, 0.5]), "1, 0],", "1, 0.5],");
    check(
        BALL,
        |desk| desk.set("eye.transform.translate", json!([0, 2, 5])),
        "[0, 0, 5]",
        "[0, 2.0, 5]",
    );
}

#[test]
fn comments_outlast_the_value_that_they_were_in() {
    let old = &SPREAD[SPREAD.find("  incolor").unwrap()..SPREAD.find("# after").unwrap()];
    let comments = "  # '#' is no comment in here\n  # red\n  # blue\n  ";
    let connect = |desk: &Desk| desk.connect("edges.incolor", json!({ "block": "mix" }));
    check(SPREAD, connect, old, &format!("{comments}incolor = \"mix\" "));
    check(SPREAD, |desk| desk.act("reset", "edges.incolor"), old, comments);
    let there_and_back = |desk: &Desk| {
        connect(desk);
        desk.act("disconnect", "edges.incolor");
    };
    check(SPREAD, there_and_back, old, old);
}

#[test]
fn each_of_many_edits_reaches_its_block_in_a_long_file() {
    let scene = |seed: &dyn Fn(usize) -> usize| {
        let inline =
            (0..1000).map(|it| format!("a{it} = {{ type = 'clouds', seed = {} }}\n", seed(it)));
        let tables =
            (0..1000).map(|it| format!("[blocks.b{it}]\ntype = 'clouds'\nseed = {}\n", seed(it)));
        format!("format = 1\n[blocks]\n{}", inline.chain(tables).collect::<String>())
    };
    let desk = Desk::new(&scene(&|_| 0));
    for number in (0..1000).step_by(20) {
        ["a", "b"].iter().for_each(|it| desk.set(&format!("{it}{number}.seed"), json!(number)));
    }
    assert!(desk.save() == scene(&|number| if number % 20 == 0 { number } else { 0 }));
}

#[test]
fn a_new_block_is_written_inline_with_a_relative_path() {
    let connect = |desk: &Desk| {
        desk.paint("wall.png", BLUE);
        desk.connect("edges.incolor", json!({ "new": "image" }));
        desk.set("edges.incolor.path", json!(desk.path("wall.png")));
    };
    check(BALL, connect, "[1, 0, 0]", r#"{ type = "image", path = "wall.png" }"#);
}

#[test]
fn an_edit_goes_into_the_file_that_has_the_block() {
    let (main, shaders) = BALL.split_once("[blocks.edges]").unwrap();
    let main = main.replace("format = 1\n", "format = 1\ninclude = ['looks/wire.toml']\n");
    let shaders = format!("format = 1\n# Shared.\n[settings]\nseed = 3\n[blocks.edges]{shaders}");
    let desk = Desk::with(&[("scene.toml", &main), ("looks/wire.toml", &shaders)], |_| ());
    desk.paint("wall.png", BLUE);
    desk.connect("edges.incolor", json!({ "new": "image" }));
    desk.set("edges.incolor.path", json!("../wall.png"));
    assert_eq!(desk.run("save")["written"], json!([desk.path("looks/wire.toml")]));
    let image = r#"{ type = "image", path = "../wall.png" }"#;
    assert_eq!(desk.read("looks/wire.toml"), shaders.replace("[1, 0, 0]", image));

    desk.set("settings.seed", json!(4));
    assert_eq!(desk.save(), main.replace("samples = 2\n", "samples = 2\nseed = 4\n"));
    desk.call("reset", json!({ "at": at("settings.seed") }));
    assert_eq!(desk.save(), main);
    assert!(!desk.read("looks/wire.toml").contains("seed"));
}

#[test]
fn a_change_on_disk_is_not_overwritten() {
    let mut desk = Desk::new(BALL);
    desk.set("edges.thickness", json!(0.1));
    let theirs = BALL.replace("fov = 30", "fov = 35");
    desk.write("scene.toml", &theirs);
    assert!(desk.try_call("save", json!({})).unwrap_err().contains("has changed on disk"));
    assert_eq!(desk.read("scene.toml"), theirs);
    desk.look();
    assert_eq!(desk.save(), theirs.replace("0.0  #", "0.1  #"));
}

#[test]
fn a_read_only_file_is_left_alone() {
    let desk = Desk::new(BALL);
    let mut permissions = desk.path("scene.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("scene.toml"), permissions).unwrap();
    desk.set("edges.thickness", json!(0.1));
    assert!(desk.try_call("save", json!({})).unwrap_err().contains("read-only"));
    assert_eq!((&*desk.read("scene.toml"), &desk.state()["isSaved"]), (BALL, &json!(false)));
}

#[test]
fn an_imported_model_is_saved_beside_itself_under_a_free_name() {
    let mut desk = Desk::with(&[("ball.model", ""), ("ball.toml", "# Taken.")], |host| {
        host.open = Box::new(|registry, _| {
            let mut scene = Scene::new(registry.clone());
            for (name, type_name) in [("eye", "perspective_camera"), ("sky", "environment_light")] {
                scene.add(name, registry.create(type_name)?)?;
            }
            ["width=4", "height=4", "samples=1"]
                .iter()
                .try_for_each(|it| scene.set_text(&format!("settings.{it}")))?;
            Ok(scene)
        });
    });
    desk.set("sky.color", json!([0, 0, 1]));
    assert_eq!(desk.run("save")["written"], json!([desk.path("ball-2.toml")]));
    assert_eq!((&*desk.read("ball.toml"), &*desk.read("ball.model")), ("# Taken.", ""));
    assert_eq!(desk.state()["file"], "ball-2.toml");

    let theirs = format!("# Mine now.\n{}", desk.read("ball-2.toml"));
    desk.write("ball-2.toml", &theirs);
    desk.look();
    assert_eq!(desk.frame().middle(), BLUE);
    desk.set("sky.color", json!([0, 1, 0]));
    desk.run("save");
    let saved = desk.read("ball-2.toml");
    assert!(saved.starts_with("# Mine now.\n"));
    assert_eq!(Desk::new(&saved).frame().middle(), GREEN);
}

#[test]
fn names_and_text_stay_text_in_the_file() {
    let name = "<b>\"a.b\" = 1\n]";
    let scene = format!("{BALL}[blocks.{}]\ntype = 'attribute'\n", json!(name));
    let desk = Desk::new(&scene);
    desk.connect("edges.incolor", json!({ "block": name }));
    let at = json!({ "root": name, "path": [["name", null]] });
    desk.call("set", json!({ "at": at, "to": { "constant": name } }));
    let registry = scene_core::Registry::linked().unwrap();
    let saved = Scene::parse(registry, &Source::new("scene.toml", desk.save())).unwrap().0;
    let block = saved.find(name).unwrap();
    assert_eq!(saved.get(block, "name").unwrap(), name.into());
    assert_eq!(saved.get(saved.find("edges").unwrap(), "incolor").unwrap().as_link(), Some(block));
}
