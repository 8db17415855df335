//! Faces that lie in one place.

use scene_core::Color;

use crate::rendering::scenes::*;

const SHEET: &str = "'rectangle', size = [9, 9]";
const RED: &str = "[1, 0, 0]";
const GREEN: &str = "[0, 1, 0]";

/// Holds every pixel to `expected`, whichever of two sheets comes first. They are cut differently.
#[track_caller]
fn assert_sheets_show([one, other]: [(&str, &str); 2], expected: Color) {
    let one = node("one", SHEET, one.0, &format!("rotate = [0, 25, 0], scale = {}", one.1));
    let other = node(
        "other",
        "'disk', radius = 7",
        other.0,
        &format!("rotate = [0, 25, 0], scale = {}", other.1),
    );
    for sheets in [[&one, &other], [&other, &one]] {
        let picture = picture(&stage(&[FLAT_CAMERA, sheets[0], sheets[1]]), options(8, 4));
        for (color, rgba) in colors(&picture).zip(picture.rgba()) {
            assert!(
                (color - expected).map(f32::abs).max_channel() < 1e-4 && rgba[3] > 0.999,
                "{rgba:?}"
            );
        }
    }
}

#[test]
fn of_two_faces_back_to_back_the_one_that_faces_the_camera_is_seen() {
    let culled = |color| format!("{{ type = 'mask', cull_back = true, surface = {color} }}");
    for [front, back] in [[RED, GREEN], [&culled(RED), &culled(GREEN)]] {
        assert_sheets_show([(front, "1"), (back, "[1, 1, -1]")], Color::new(1.0, 0.0, 0.0));
    }
}

#[test]
fn a_decal_lies_on_its_wall_and_makes_no_hole() {
    let decal = format!("{{ type = 'mask', opacity = 0.25, surface = {RED} }}");
    assert_sheets_show([(&decal, "1"), (GREEN, "1")], Color::new(0.25, 0.75, 0.0));
}

#[test]
fn a_light_is_seen_before_the_wall_that_it_lies_in() {
    assert_sheets_show(
        [("{ type = 'emission', strength = 2 }", "1"), (GREEN, "1")],
        Color::grey(2.0),
    );
}

#[test]
fn bodies_of_glass_that_touch_neither_gain_light_nor_lose_it() {
    let eye = node(
        "eye",
        "'orthographic_camera', size = 1",
        "",
        "translate = [1, 2, 5], look_at = [0, 0, 0]",
    );
    let glass = node("glass", "'cube'", "{ type = 'dielectric' }", "translate = [0, 0, 1]");
    for roughness in [0.0, 0.3] {
        let surface = format!("{{ type = 'dielectric', ior = 1.33, roughness = {roughness} }}");
        let water = node("water", "'cube'", &surface, "translate = [0, 0, -1]");
        let found = mean(&picture(&stage(&[&eye, &glass, &water, SKY]), options(16, 32)));
        assert_near(found, 1.0, 0.02, &surface);
    }
}
