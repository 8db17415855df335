//! Editing and saving within lists of structs, enums and maps, and in files of an older version.

use std::collections::BTreeMap;

use scene_core::prelude::*;
use serde_json::json;
use stack_plugin as _;

use crate::desk::{BALL, Desk, GREEN, RED, at};

#[derive(Configurable)]
struct Piece {
    color: Input<Color>,
    #[param(default = 1.0)]
    weight: f32,
}

#[derive(Configurable)]
enum Mode {
    Linear,
    Power { exponent: f32, tint: Input<Color> },
}

/// Has a parameter of each form.
#[derive(Configurable)]
#[block(name = "kit")]
struct Kit {
    layers: Vec<Piece>,
    top: Option<Piece>,
    #[param(default = Piece { color: Color::WHITE.into(), weight: 4.0 })]
    bottom: Option<Piece>,
    mode: Mode,
    #[param(condition = mode == "power")]
    pair: [f32; 2],
    grid: Vec<Vec<f32>>,
    named: BTreeMap<String, Piece>,
    #[param(hidden)]
    secret: u32,
}

/// At version 1 it had a `size` in centimetres.
#[derive(Configurable)]
#[block(name = "aged", version = 2, migrate = Self::migrate, role = Shader<f32>)]
struct Aged {
    radius: f32,
    height: f32,
}

impl Aged {
    fn migrate(stored: &mut Stored) -> Result<()> {
        stored.rename("size", "radius");
        ["radius", "height"]
            .iter()
            .try_for_each(|name| stored.convert_numbers(name, |it| it / 100.0))
    }
}

impl Shader<f32> for Aged {
    fn eval(&self, _: &State) -> ShadeResult<f32> {
        Ok(self.radius)
    }
}

const PAINT: &str = r#"
[blocks.paint]
type = "stack"
layers = [
    { color = [1, 0, 0] },  # first
    { color = [0, 1, 0], weight = 0 },
]
response = "power"
"#;

fn painted() -> String {
    BALL.replace("incolor = [1, 0, 0]", "incolor = \"paint\"") + PAINT
}

#[test]
fn a_field_of_an_element_reaches_the_picture_and_only_its_own_text() {
    let desk = Desk::new(&painted());
    assert_eq!(desk.frame().middle(), RED);
    desk.set("paint.layers.0.weight", json!(0));
    desk.set("paint.layers.1.weight", json!(1));
    desk.set("paint.response.exponent", json!(3));
    desk.push("paint.layers", json!("fresh"));
    assert_eq!(desk.frame().middle(), GREEN);
    let expected = painted()
        .replace("weight = 0 },\n", "weight = 1.0 },\n    {},\n")
        .replace("[1, 0, 0] }", "[1, 0, 0], weight = 0.0 }")
        .replace("\"power\"", "{ type = \"power\", exponent = 3.0 }");
    assert_eq!(desk.save(), expected);
    desk.undo_all();
    assert_eq!((desk.frame().middle(), desk.save()), (RED, painted()));
}

#[test]
fn an_unsaved_edit_follows_its_element_when_the_file_is_rearranged() {
    let mut desk = Desk::new(&painted());
    desk.set("paint.layers.1.weight", json!(0.5));
    desk.reload(&painted().replace("layers = [\n", "layers = [\n    { weight = 0 },\n"));
    let weight = |layer: usize| {
        desk.param("paint.layers")["entries"][layer]["params"][1]["entries"][0]["value"].clone()
    };
    assert_eq!([0, 1, 2].map(weight), [0.0, 1.0, 0.5].map(|it| json!(it)));
}

#[test]
fn a_page_has_groups_soft_ranges_and_conditions_and_leaves_out_what_is_hidden() {
    let desk = Desk::new(&(painted() + "[blocks.kit]\ntype = 'kit'"));
    let (exposure, response) = (desk.param("paint.exposure"), desk.param("paint.response"));
    assert_eq!(
        [&exposure["group"], &exposure["softMax"], &exposure["label"]],
        [&json!("Finish"), &json!(4.0), &json!("Exposure")]
    );
    assert_eq!(response["choices"][1]["doc"], "Raises it to a power.");
    assert_eq!(response["entries"][0]["params"][0]["address"], at("paint.response.exponent"));
    assert_eq!(desk.param("kit.pair")["applies"], false);
    desk.set("kit.mode", json!("power"));
    assert_eq!(desk.param("kit.pair")["applies"], true);
    assert!(!desk.page("kit").to_string().contains("secret"));
}

#[test]
fn a_field_of_a_default_is_saved_with_the_rest_of_that_default() {
    let desk = Desk::new(&(BALL.to_owned() + "[blocks.kit]\ntype = 'kit'\n"));
    desk.set("kit.bottom.color", json!(0.5));
    assert!(desk.save().ends_with("bottom = { color = [0.5, 0.5, 0.5], weight = 4.0 }\n"));
}

const OLD: &str = r#"
[blocks.old]
type = "aged"
size = 50  # wide
height = 25

[blocks.holder]
type = "mix"
amount = 0.25  # stays
a = { type = "aged", size = 75 }

[types]
aged = { version = 1 }
"#;

#[test]
fn a_file_of_an_older_version_is_brought_up_to_date_when_it_is_saved() {
    let desk = Desk::new(&(BALL.to_owned() + OLD));
    assert_eq!(desk.save(), BALL.to_owned() + OLD);
    desk.set("old.height", json!(2));
    desk.connect("holder.b", json!({ "new": "aged" }));
    desk.set("holder.b.radius", json!(3));
    let saved = desk.save();
    assert!(
        ["# wide", "amount = 0.25  # stays", "version = 2"].iter().all(|it| saved.contains(it)),
        "{saved}"
    );
    let again = Desk::new(&saved);
    let values = ["old.radius", "old.height", "holder.a.radius", "holder.b.radius"]
        .map(|at| again.value(at));
    assert_eq!(values, [0.5, 2.0, 0.75, 3.0].map(|it| json!(it)));
}

#[test]
fn an_older_file_that_cannot_be_brought_up_to_date_is_left_alone() {
    let shared = OLD.replace(
        "a = { type = \"aged\", size = 75 }",
        "a = '@1'\nb = '@1'\n[blocks.'@1']\ntype = 'aged'",
    );
    let desk = Desk::new(&(BALL.to_owned() + &shared));
    desk.set("old.height", json!(2));
    let refusal = desk.refusal_to_save();
    assert!(refusal.contains("raymason convert"), "{refusal}");
    assert_eq!(desk.read("scene.toml"), BALL.to_owned() + &shared);
}

#[test]
fn a_named_output_is_shown_connected_changed_and_saved() {
    let scene = BALL.to_owned() + "\n[blocks.cells]\ntype = \"voronoi\"\n";
    let desk = Desk::new(&scene);
    assert_eq!(desk.page("cells")["outputs"][2]["name"], "color");
    let offered = desk.call("candidates", json!({ "at": at("edges.incolor") }));
    assert!(offered.as_array().unwrap().iter().any(|it| it["name"] == "cells.distance"));

    desk.connect("edges.incolor", json!({ "block": "cells.distance" }));
    let [red, green, blue] = desk.frame().middle();
    assert!(red > 0 && red == green && red == blue);
    let wired = |output| scene.replace("[1, 0, 0]", &format!("\"cells.{output}\""));
    assert_eq!(desk.save(), wired("distance"));
    desk.set("edges.incolor.output", json!("color"));
    assert_eq!(desk.save(), wired("color"));
    desk.undo_all();
    assert_eq!(desk.save(), scene);
}
