//! A scene with errors opens and shows them, and is never saved.

use serde_json::json;
use viewer::{Options, Viewer};

use crate::desk::{BALL, BLUE, Desk, RED, TestHost, at};

/// Checks that saving is refused after `edit`, at `culprit`, and is not once that is undone.
#[track_caller]
fn check_refused(edit: impl Fn(&Desk), culprit: &str, words: &str) {
    let desk = Desk::new(BALL);
    desk.paint("wall.png", BLUE);
    edit(&desk);
    let refusal = desk.refusal_to_save();
    assert!(refusal.contains(culprit) && refusal.contains(words), "{refusal}");
    assert_eq!((&*desk.read("scene.toml"), &desk.state()["isSaved"]), (BALL, &json!(false)));
    assert_eq!(desk.state()["culprit"], at(culprit));
    assert_eq!(desk.page(culprit)["refusals"].as_array().unwrap().len(), 1);
    desk.undo_all();
    assert_eq!(desk.save(), BALL);
}

fn connect_image(desk: &Desk, address: &str, path: &str) {
    desk.connect(address, json!({ "new": "image" }));
    desk.set(&format!("{address}.path"), json!(path));
}

#[test]
fn a_scene_with_an_error_is_not_saved() {
    check_refused(
        |desk| connect_image(desk, "edges.incolor", "nope.png"),
        "edges.incolor",
        "nope.png",
    );
    check_refused(|desk| desk.push("mix.input", json!({ "constant": [1, 1, 1] })), "mix", "weight");
    let turn_twice = |desk: &Desk| {
        desk.set("eye.transform.look_at", json!([0, 0, 0]));
        desk.set("eye.transform.rotate", json!([0, 9, 0]));
    };
    check_refused(turn_twice, "eye.transform", "look_at");
}

#[test]
fn of_two_unnamed_blocks_of_a_type_the_one_at_fault_is_shown() {
    let edit = |desk: &Desk| {
        connect_image(desk, "edges.incolor", "nope.png");
        connect_image(desk, "edges.edgecolor", "wall.png");
        desk.set("edges.thickness", json!(0.1));
        assert_eq!(desk.page("edges.edgecolor")["refusals"], json!([]));
    };
    check_refused(edit, "edges.incolor", "nope.png");

    // For a while both have the same error.
    let edit = |desk: &Desk| {
        desk.connect("mix.input.0", json!({ "new": "image" }));
        connect_image(desk, "edges.edgecolor", "wall.png");
        let rows = desk.call("outline", json!({ "filter": "" }))["rows"].take();
        let faulty = rows.as_array().unwrap().iter().filter(|row| row["hasError"] == true);
        assert!(faulty.map(|row| &row["name"]).eq([&json!("mix")]));
    };
    check_refused(edit, "mix.input.0", "path");
}

#[test]
fn a_block_that_refuses_is_mended_on_the_page() {
    let desk = Desk::new(&BALL.replace("[1, 0, 0]", "{ type = 'image', path = 'nope.png' }"));
    assert!(desk.first("errors").starts_with("edges.incolor: "));
    desk.paint("wall.png", BLUE);
    desk.set("edges.incolor.path", json!("wall.png"));
    assert_eq!(
        Desk::with(&[("scene.toml", &desk.save())], |_| ()).value("edges.incolor.path"),
        "wall.png"
    );
    assert_eq!(desk.frame().middle(), BLUE);
}

#[test]
fn an_error_in_a_block_that_nothing_uses_does_not_stop_the_picture() {
    let desk = Desk::new(&BALL.replace("[1, 0]", "[1]"));
    assert_eq!((&desk.state()["culprit"], desk.frame().middle()), (&at("mix"), RED));
}

#[test]
fn a_file_that_does_not_load_shows_its_errors_until_it_is_mended() {
    let broken = BALL.replace("fov = 30", "fow = 30");
    let mut desk = Desk::new(&broken);
    assert!(desk.first("errors").contains("scene.toml:11"));
    let edit = json!({ "at": at("settings.seed"), "to": { "constant": 1 } });
    assert!(desk.try_call("set", edit).unwrap_err().contains("is not open"));
    assert!(desk.refusal_to_save().contains("is not open"));
    assert_eq!(
        (desk.read("scene.toml"), desk.folder.path().read_dir().unwrap().count()),
        (broken, 1)
    );
    desk.reload(BALL);
    assert_eq!((&desk.state()["errors"], desk.frame().middle()), (&json!([]), RED));
}

#[test]
fn a_file_that_is_not_there_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::default().with_unsaved_folder(folder.path());
    let refused = Viewer::start(TestHost::new(folder.path().join("typo.toml")), options).err();
    assert!(refused.unwrap().message().contains("typo.toml"));
}
