//! Files that change while the viewer runs.

use std::fs;

use scene_core::Registry;
use scene_core::prelude::*;
use serde_json::json;

use crate::desk::{BALL, BLUE, Desk, GREEN, RED};

fn with_incolor(value: &str) -> String {
    BALL.replace("incolor = [1, 0, 0]", &format!("incolor = {value}"))
}

#[test]
fn a_broken_file_shows_its_errors_and_the_last_picture_stays() {
    let mut desk = Desk::new(BALL);
    desk.write("scene.toml", with_incolor("[0, 0"));
    desk.look();
    assert!(desk.first("errors").contains("scene.toml:2"));
    assert_eq!(desk.frame().middle(), RED);
    fs::remove_file(desk.path("scene.toml")).unwrap();
    desk.look();
    assert!(desk.first("errors").contains("cannot read"));
    desk.write("scene.toml", with_incolor("[0, 0, 1]"));
    desk.look();
    assert_eq!((&desk.state()["errors"], desk.frame().middle()), (&json!([]), BLUE));
}

#[test]
fn a_file_that_is_included_later_is_waited_for_and_then_watched() {
    let mut desk = Desk::new(BALL);
    fs::create_dir(desk.path("looks")).unwrap();
    desk.write("scene.toml", format!("include = ['looks/a.toml']\n{}", with_incolor("'tint'")));
    desk.look();
    assert!(desk.first("errors").contains("a.toml"));
    let tint = |color| {
        format!(
            "format = 1\nblocks.tint = {{ type = 'mixer', input = [{color}], inputweight = [1] }}"
        )
    };
    desk.write("looks/a.toml", tint("[0, 0, 1]"));
    desk.look_until_mended();
    assert_eq!(desk.frame().middle(), BLUE);
    desk.write("looks/a.toml", tint("[0, 1, 0]"));
    desk.look();
    assert_eq!(desk.frame().middle(), GREEN);
}

#[test]
fn a_texture_is_read_again_and_nothing_else_is() {
    let mut desk = Desk::new(&with_incolor("{ type = 'image', path = 'wall.png' }"));
    assert!(desk.first("errors").contains("wall.png"));
    for color in [BLUE, GREEN] {
        desk.paint("wall.png", color);
        desk.look();
        assert_eq!(desk.frame().middle(), color);
    }
    assert_eq!(
        (&desk.frame().header["treesBuilt"], &desk.state()["loads"]),
        (&json!(0), &json!(1))
    );
    desk.write("wall.png", "no picture");
    desk.look();
    assert!(desk.first("errors").contains("wall.png"));
    assert_eq!(desk.frame().middle(), GREEN);
    desk.paint("wall.png", RED);
    desk.look();
    assert_eq!(desk.frame().middle(), RED);
}

#[test]
fn unsaved_edits_outlast_a_reload_unless_the_file_changed_the_same_value() {
    let mut desk = Desk::new(BALL);
    desk.set("settings.seed", json!(5));
    desk.set("edges.incolor", json!([0, 1, 0]));
    desk.write("scene.toml", with_incolor("[0, 0, 1]"));
    desk.look();
    assert_eq!((desk.value("settings.seed"), desk.frame().middle()), (json!(5), BLUE));
    assert!(desk.first("dropped").contains("edges.incolor = [0"));
    desk.run("dismiss");
    desk.run("undo");
    assert_eq!((&desk.state()["dropped"], &desk.state()["isSaved"]), (&json!([]), &json!(true)));
}

/// Checks that a saved edit is still there to be undone after `meddle`.
#[track_caller]
fn check_history_outlasts(mut desk: Desk, meddle: impl FnOnce(&mut Desk)) {
    desk.set("settings.seed", json!(5));
    desk.save();
    desk.look();
    meddle(&mut desk);
    desk.look();
    assert_eq!((&desk.state()["loads"], &desk.state()["errors"]), (&json!(1), &json!([])));
    desk.run("undo");
    assert_eq!(desk.save(), BALL);
}

#[test]
fn saving_does_not_reload() {
    check_history_outlasts(Desk::new(BALL), |_| ());
}

#[test]
fn nor_does_it_if_the_host_knows_the_file_by_another_name() {
    let desk = Desk::with(&[("scene.toml", BALL), ("side/empty", "")], |host| {
        host.files = vec![host.file.with_file_name("side/../scene.toml")];
    });
    check_history_outlasts(desk, |_| ());
}

#[test]
fn a_file_that_ends_up_as_it_was_is_not_loaded_again() {
    check_history_outlasts(Desk::new(BALL), |desk| desk.reload(&desk.read("scene.toml")));
    check_history_outlasts(Desk::new(BALL), |desk| {
        let saved = desk.read("scene.toml");
        desk.reload("[broken");
        assert!(desk.first("errors").contains("scene.toml:1"));
        desk.reload(&saved);
    });
}

/// The second build of a plugin adds this.
#[derive(Configurable)]
#[block(name = "blue", role = Shader<Color>)]
struct Blue {}

impl Shader<Color> for Blue {
    fn eval(&self, _: &State) -> ShadeResult<Color> {
        Ok(Color::new(0.0, 0.0, 1.0))
    }
}

#[test]
fn a_plugin_that_changes_gives_a_new_registry() {
    let mut desk = Desk::with(&[("scene.toml", BALL), ("plugin", "first")], |host| {
        let plugin = host.file.with_file_name("plugin");
        host.plugins = vec![plugin.clone()];
        host.registry = Box::new(move || {
            let build = fs::read_to_string(&plugin).unwrap();
            if build == "broken" {
                return Err(Error::invalid("cannot load the plugin"));
            }
            let mut registry = Registry::linked()?;
            registry.retain(|it| it.name() != "blue" || build == "second");
            Ok(registry)
        });
    });
    desk.set("settings.seed", json!(5));
    desk.write("plugin", "broken");
    desk.look();
    assert!(desk.first("errors").contains("cannot load the plugin"));
    assert_eq!(desk.frame().middle(), RED);
    desk.write("plugin", "second");
    desk.look();
    desk.connect("edges.incolor", json!({ "new": "blue" }));
    assert_eq!((desk.value("settings.seed"), desk.frame().middle()), (json!(5), BLUE));
}
