//! Blur over the shutter and the lens. Frames here last one second, with the shutter open throughout.

use std::f32::consts::PI;

use raytracer::{Picture, Stage};

use crate::rendering::scenes::*;

const SETTINGS: &str = "fps = 1\nshutter = 1";

fn shot(blocks: &[&str], frame: i64) -> Stage {
    Stage::prepare(&scene(SETTINGS, blocks).snapshot().unwrap(), frame, None).unwrap()
}

fn keys(from: &str, to: &str) -> String {
    format!(
        r#"{{ type = "keyframes", times = [0, 1], values = [{from}, {to}], outside = "extend" }}"#
    )
}

/// A white wall that fills x < 0 where it stands still.
fn wall(transform: &str) -> String {
    let half = r#"{ type = "node", object = { type = "rectangle", size = [20, 20] }, transform.translate = [-10, 0, 0], material.surface = 1 }"#;
    format!(r#"wall = {{ type = "node", children = [{half}], transform = {{ {transform} }} }}"#)
}

/// Checks each pixel against the share of the shutter for which its centre is covered.
#[track_caller]
fn assert_covers(picture: &Picture, tolerance: f32, share: impl Fn(f32, f32) -> Option<f32>) {
    let side = picture.size().0;
    for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
        let place = |pixel: u32| (pixel as f32 + 0.5) / side as f32 * 2.0 - 1.0;
        let (found, Some(expected)) = (picture.pixel(x, y).g, share(place(x), -place(y))) else {
            continue;
        };
        assert!(
            (found - expected.clamp(0.0, 1.0)).abs() < tolerance,
            "{found} at {x},{y}, not {expected}"
        );
    }
}

#[test]
fn an_object_or_a_camera_blurs_over_the_distance_that_it_moves() {
    let object = wall(&format!("translate = {}", keys("[-0.5, 0, 0]", "[0.25, 0, 0]")));
    let camera = FLAT_CAMERA.replace("[0, 0, 5]", &keys("[0.5, 0, 5]", "[-0.25, 0, 5]"));
    for blocks in [[FLAT_CAMERA, &object], [&camera, &wall("")]] {
        assert_covers(&picture(&shot(&blocks, 1), options(16, 128)), 0.05, |x, _| {
            Some((0.25 - x) / 0.75)
        });
    }
}

#[test]
fn a_spinning_object_blurs_along_its_arc() {
    let blocks = [FLAT_CAMERA, &wall(&format!("rotate = {}", keys("[0, 0, 0]", "[0, 0, -180]")))];
    let share = |x: f32, y: f32| {
        (y > 0.0 && x.hypot(y) > 0.5)
            .then(|| if x < 0.0 { 0.5 + y.atan2(-x) / PI } else { 0.5 + y.atan2(x) / PI })
    };
    assert_covers(&picture(&shot(&blocks, 1), options(16, 128)), 0.05, share);
}

#[test]
fn an_object_that_appears_in_mid_shutter_shows_for_the_rest_of_it() {
    let appears =
        r#"{ type = "keyframes", times = [0, 0.75], values = [0, 1], interpolation = "step" }"#;
    let card = format!(
        r#"card = {{ type = "node", object = {{ type = "rectangle", size = [3, 3] }}, material.surface = 1, visible = {appears} }}"#
    );
    assert_covers(&picture(&shot(&[FLAT_CAMERA, &card], 1), options(4, 64)), 0.03, |_, _| {
        Some(0.25)
    });
}

#[test]
fn a_moving_light_gives_the_mean_over_its_path() {
    let eye = r#"eye = { type = "node", object = { type = "orthographic_camera", size = 0.001 }, transform.translate = [0, 0, 0.1] }"#;
    let rising = keys("[0, 0, 1]", "[0, 0, 3]");
    // Each has an intensity of 1 downwards, and the mean of 1 / z^2 from 1 to 3 is a third.
    for light in [
        format!(r#"object = {{ type = "point_light", power = {} }}"#, 4.0 * PI),
        format!(r#"object = {{ type = "sphere", radius = 0.1 }}, material.surface = {{ type = "emission", strength = {} }}"#, 100.0 / PI),
        r#"object = { type = "rectangle", size = [0.1, 0.1], flip_normals = true }, material.surface = { type = "emission", strength = 100 }"#.to_owned(),
    ] {
        let key = format!(r#"key = {{ type = "node", {light}, transform.translate = {rising} }}"#);
        assert_near(mean(&picture(&shot(&[eye, FLOOR, &key], 1), options(8, 32))), 0.5 / PI / 3.0, 0.02, &light);
    }
}

#[test]
fn a_lens_blurs_an_edge_over_its_circle_of_confusion() {
    // The wall is halfway to the plane of focus, and there the view spans -1 to 1.
    let eye = r#"eye = { type = "node", object = { type = "perspective_camera", fov = 90, aperture = 1, focus_distance = 2 }, transform.translate = [0, 0, 1] }"#;
    let segment = |x: f32| (x.acos() - x * (1.0 - x * x).sqrt()) / PI;
    assert_covers(&picture(&shot(&[eye, &wall("")], 1), options(16, 256)), 0.04, |x, _| {
        Some(segment((x / 0.5).clamp(-1.0, 1.0)))
    });
}

#[test]
fn a_frame_alone_has_the_same_bits_as_in_a_sequence() {
    let ring = format!(
        r#"ring = {{ type = "node", object = {{ type = "torus", radius = 0.3, tube_radius = 0.1 }}, transform.rotate = {} }}"#,
        keys("[0, 0, 0]", "[40, 0, 0]")
    );
    let snapshot = scene(SETTINGS, &[ROOM, &ring]).snapshot().unwrap();
    let second =
        Stage::prepare(&snapshot, 2, Some(&Stage::prepare(&snapshot, 1, None).unwrap())).unwrap();
    let third = picture(&Stage::prepare(&snapshot, 3, Some(&second)).unwrap(), options(16, 4));
    assert!(third == picture(&shot(&[ROOM, &ring], 3), options(16, 4)));
    assert!(third != picture(&second, options(16, 4)));
}
