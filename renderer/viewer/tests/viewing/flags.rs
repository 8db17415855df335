//! What the host changes in a scene, as flags do, is shown but not saved.

use scene_core::Scene;
use serde_json::json;

use crate::desk::{BALL, Desk};

#[test]
fn what_the_host_changed_is_saved_only_where_it_is_edited() {
    let desk = Desk::with(&[("scene.toml", BALL)], |host| {
        host.open = Box::new(|registry, file| {
            let mut scene = Scene::load(registry.clone(), file)?.0;
            scene.set_text("settings.samples=1")?;
            scene.set_text("ball.object={ type = 'torus' }")?;
            scene.add("lamp", registry.create("point_light")?)?;
            Ok(scene)
        });
    });
    desk.set("edges.thickness", json!(0.1));
    assert_eq!(desk.save(), BALL.replace("0.0  #", "0.1  #"));
    desk.set("ball.object.segments", json!(5));
    desk.set("lamp.power", json!(7));
    let saved = Desk::new(&desk.save());
    assert_eq!(saved.page("ball.object")["type"], "torus");
    let values =
        ["ball.object.segments", "lamp.power", "settings.samples"].map(|it| saved.value(it));
    assert_eq!(values, [json!(5), json!(7.0), json!(2)]);
}

#[test]
fn a_flag_beside_an_edit_stays_out_of_the_file() {
    let desk =
        Desk::with_flags(BALL, &["+mix.input=0.5", "+mix.inputweight=7", "mix.input.1.seed=3"]);
    desk.set("mix.inputweight.0", json!(2));
    desk.set("mix.input.1.cover", json!(0.25));
    let expected =
        BALL.replace("[1, 0]", "[2.0, 0]").replace("clouds\" }", "clouds\", cover = 0.25 }");
    assert_eq!(desk.save(), expected);

    let flags = &["ball.material.surface={ type = 'lambert' }", "ball.material.two_sided=false"];
    let desk = Desk::with_flags(BALL, flags);
    desk.set("ball.material.surface.color", json!([0, 0, 1]));
    let lambert = r#"surface = { type = "lambert", color = [0.0, 0.0, 1.0] }"#;
    assert_eq!(desk.save(), BALL.replace("surface = \"edges\"", lambert));
    desk.undo_all();
    assert_eq!(desk.save(), BALL);
}

#[test]
fn an_edit_that_needs_a_flag_to_make_sense_is_not_saved() {
    let desk = Desk::with_flags(BALL, &["+mix.input=0.5", "+mix.inputweight=7"]);
    desk.set("mix.inputweight.2", json!(2));
    assert!(desk.refusal_to_save().contains("without the flags"));
    assert_eq!(desk.read("scene.toml"), BALL);
    desk.set("mix.input.2", json!([0, 0, 1]));
    assert_eq!(Desk::new(&desk.save()).values("mix.inputweight"), json!([1.0, 0.0, 2.0]));
}

#[test]
fn a_saved_edit_goes_over_its_flag_from_then_on() {
    let mut desk = Desk::with_flags(BALL, &["settings.samples=1", "settings.seed=9"]);
    desk.set("settings.samples", json!(3));
    let saved = desk.save();
    for (number, samples) in [(2, 3), (3, 4)] {
        desk.reload(&format!(
            "{}# {number}",
            saved.replace("samples = 3", &format!("samples = {samples}"))
        ));
        assert_eq!(desk.state()["loads"], number);
        assert_eq!(["settings.samples", "settings.seed"].map(|it| desk.value(it)), [samples, 9]);
    }
}
