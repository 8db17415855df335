//! Unsaved edits outlast the viewer and the scene file.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use crate::desk::{BALL, Desk, at};

fn edited() -> Desk {
    let desk = Desk::new(BALL);
    for value in [0.3, 0.1] {
        let to = json!({ "constant": value });
        desk.call("set", json!({ "at": at("edges.thickness"), "to": to, "gesture": "drag" }));
    }
    desk
}

fn with_edit() -> String {
    BALL.replace("0.0  #", "0.1  #")
}

/// Every folder and file that is kept.
fn kept(desk: &Desk) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let journals = inside(desk.unsaved.path().join("kept"));
    journals.flat_map(|journal| inside(journal.clone()).chain([journal])).collect()
}

#[test]
fn unsaved_edits_are_offered_until_they_are_saved() {
    let desk = edited().restart().restart();
    assert_eq!(desk.state()["offer"]["edits"], json!(["edges.thickness = 0.1"]));
    assert_eq!(desk.value("edges.thickness"), 0.0);
    desk.restore();
    assert_eq!(desk.state()["offer"], Json::Null);
    let desk = desk.restart();
    desk.restore();
    assert_eq!((desk.save(), kept(&desk)), (with_edit(), vec![]));
    assert_eq!(desk.restart().state()["offer"], Json::Null);
}

#[test]
fn what_is_undone_or_discarded_is_not_kept() {
    let desk = edited();
    desk.set("settings.seed", json!(5));
    desk.run("undo");
    let desk = desk.restart();
    assert_eq!(desk.state()["offer"]["count"], 1);
    desk.call("discard", json!({ "offer": 1 }));
    desk.set("settings.seed", json!(5));
    desk.run("undo");
    assert!(kept(&desk).is_empty());
}

#[test]
fn each_viewer_keeps_its_own_and_each_is_offered_in_turn() {
    let (first, thickness) = (edited(), "edges.thickness");
    let second = first.another();
    assert_eq!(second.state()["offer"], Json::Null);
    second.set("settings.seed", json!(5));
    drop(second);
    let desk = first.restart();
    desk.set("settings.width", json!(9));
    desk.restore();
    assert!(desk.try_call("discard", json!({ "offer": 2 })).is_err());
    desk.restore();
    let values = [thickness, "settings.seed", "settings.width"].map(|it| desk.value(it));
    assert_eq!(values, [json!(0.1), json!(5), json!(9)]);
}

#[test]
fn restored_edits_go_on_top_of_the_file_as_it_is_now() {
    let desk = edited();
    desk.set("settings.width", json!(30));
    desk.write("scene.toml", "[broken");
    let mut desk = desk.restart();
    desk.restore();
    assert_eq!(desk.read("scene.toml"), "[broken");
    desk.reload(&BALL.replace("24", "25"));
    assert!(desk.first("dropped").contains("settings.width = 30"));
    assert_eq!(desk.save(), with_edit().replace("24", "25"));
}

#[test]
fn saving_writes_a_deleted_file_again_and_the_history_stays() {
    let mut desk = edited();
    fs::remove_dir_all(desk.folder.path()).unwrap();
    desk.look();
    assert_eq!(desk.state()["isMissing"], true);
    assert_eq!(desk.save(), with_edit());
    desk.look();
    desk.run("undo");
    assert_eq!((&desk.state()["errors"], &*desk.save()), (&json!([]), BALL));
}

#[test]
fn a_deleted_file_comes_back_with_its_edits_in_the_next_viewer() {
    let desk = edited();
    fs::remove_file(desk.path("scene.toml")).unwrap();
    let mut desk = desk.restart();
    assert!(!desk.path("scene.toml").exists());
    desk.restore();
    desk.look_until_mended();
    assert_eq!((&*desk.read("scene.toml"), desk.save()), (BALL, with_edit()));
}

#[test]
fn the_page_is_told_while_edits_cannot_be_kept() {
    let desk = Desk::new(BALL);
    let obstacle = desk.unsaved.path().join("kept");
    fs::write(&obstacle, "").unwrap();
    desk.set("edges.thickness", json!(0.1));
    assert!(desk.state()["notKept"].as_str().unwrap().contains("cannot make"));
    fs::remove_file(obstacle).unwrap();
    desk.set("settings.seed", json!(5));
    assert_eq!(desk.state()["notKept"], Json::Null);
    assert_eq!(desk.restart().state()["offer"]["count"], 2);
}

#[test]
#[cfg(unix)]
fn what_is_kept_is_private_and_so_is_a_private_file_that_comes_back() {
    use std::os::unix::fs::PermissionsExt;

    let mode = |path: &PathBuf| path.metadata().unwrap().permissions().mode() & 0o777;
    let desk = Desk::with(&[("scene.toml", BALL)], |host| {
        fs::set_permissions(&host.file, fs::Permissions::from_mode(0o640)).unwrap();
    });
    desk.set("edges.thickness", json!(0.1));
    assert_eq!(kept(&desk).iter().map(mode).collect::<Vec<_>>(), [0o600, 0o600, 0o700]);
    fs::remove_file(desk.path("scene.toml")).unwrap();
    desk.save();
    assert_eq!(mode(&desk.path("scene.toml")), 0o640);
}

/// They set a number, add a light, connect a new block and rename one.
#[test]
fn edits_that_release_0_2_kept_are_restored() {
    let desk = edited();
    let journal = kept(&desk).pop().unwrap();
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/unsaved-0.2");
    for file in fs::read_dir(frozen).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), journal.join(file.file_name())).unwrap();
    }
    let desk = desk.restart();
    desk.restore();
    assert_eq!(desk.value("edges.thickness"), 0.25);
    let saved = desk.save();
    for part in ["point_light", "marble", "[blocks.hero]"] {
        assert!(saved.contains(part), "{saved}");
    }
}
