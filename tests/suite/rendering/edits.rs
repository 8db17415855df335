//! An edit costs what it changes, and leaves no trace of what went before.

use raytracer::Stage;

use crate::rendering::scenes::*;

#[test]
fn a_value_that_is_set_again_keeps_its_instance_but_a_path_does_not() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), scene("", &[FLOOR]));
    let path = folder.path().join("a.ppm");
    std::fs::write(&path, b"P6 1 1 255\nabc").unwrap();
    let path = format!("print.path={path:?}");
    scene.add("print", scene.registry().create("image").unwrap()).unwrap();
    scene.set_text(&path).unwrap();
    for (name, edit, is_kept) in [
        ("floor", "floor.material.surface.color=0.5", true),
        ("floor", "floor.visible=true", true),
        ("floor", "floor.object.size=[200, 201]", false),
        ("print", &path, false),
    ] {
        let before = scene.snapshot().unwrap().find(name).unwrap().serial();
        scene.set_text(edit).unwrap();
        assert_eq!(
            scene.snapshot().unwrap().find(name).unwrap().serial() == before,
            is_kept,
            "{edit}"
        );
    }
}

#[test]
fn a_stage_that_follows_edits_gives_the_bits_of_a_fresh_one() {
    let veil = "{ type = 'mask', opacity = { type = 'clouds' }, surface.type = 'diffuse' }";
    let ring = |number: usize| {
        let object = format!("'torus', radius = {}, tube_radius = 0.1", 0.3 + 0.1 * number as f32);
        let surface = [veil, veil, "{ type = 'dielectric' }", WHITE][number % 4];
        node(
            &format!("ring{number}"),
            &object,
            surface,
            "translate = [0, 0, 1], rotate = [60, 0, 0]",
        )
    };
    let rings = Vec::from_iter((0..6).map(ring)).join("\n");
    let sky = "sky = { type = 'environment_light', color.type = 'clouds' }";
    let mut scene = scene("", &[FLAT_CAMERA, FLOOR, SUN, sky, &rings]);
    let mut stage = Stage::prepare(&scene.snapshot().unwrap(), 1, None).unwrap();
    let mut last = picture(&stage, options(16, 3));
    for (edit, trees) in [
        ("ring0.transform.rotate=[70, 0, 0]", 1),
        ("sky.rotation=40", 0),
        ("ring1.visible=false", 0),
        ("ring0.transform.rotate=[80, 0, 0]", 1),
        ("ring1.visible=true", 0),
        ("ring2.transform.translate=[0.2, 0, 1]", 1),
        ("sky.intensity=3", 0),
        ("ring3.object.radius=0.2", 1),
        ("ring4.material.surface.opacity=0.5", 0),
    ] {
        scene.set_text(edit).unwrap();
        let snapshot = scene.snapshot().unwrap();
        stage = Stage::prepare_for(&snapshot, 1, Some(&stage), 1000).unwrap();
        let (edited, fresh) =
            (picture(&stage, options(16, 3)), Stage::prepare(&snapshot, 1, None).unwrap());
        assert!(edited == picture(&fresh, options(16, 3)) && edited != last, "{edit}");
        assert_eq!((stage.stats().trees_built, stage.bounds()), (trees, fresh.bounds()), "{edit}");
        last = edited;
    }
    // Trees that were built in haste give way before a long render.
    let long = Stage::prepare(&scene.snapshot().unwrap(), 1, Some(&stage)).unwrap();
    assert!(long.stats().trees_built == 1 && picture(&long, options(16, 3)) == last);
}
