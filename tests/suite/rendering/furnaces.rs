//! Scenes that are equally bright everywhere.

use crate::rendering::scenes::*;

const INSIDE: &str =
    r#"eye = { type = "node", object = { type = "perspective_camera", fov = 90 } }"#;

/// Walls that emit 1 and reflect a half.
fn oven(shape: &str, scale: &str) -> String {
    let surface = r#"{ type = "emission", base = { type = "diffuse", color = 0.5 } }"#;
    let object = format!(r#"{{ type = "{shape}", flip_normals = true }}"#);
    format!(
        r#"oven = {{ type = "node", object = {object}, transform.scale = {scale}, material.surface = {surface} }}"#
    )
}

#[test]
fn a_glowing_oven_sums_every_bounce() {
    for (shape, scale) in [
        ("cube", "[1, 2, 3]"),
        ("sphere", "[2, 2, 2]"),
        ("sphere", "[1, 2, 3]"),
        ("cylinder", "[1, 1, 1]"),
    ] {
        let stage = stage(&[INSIDE, &oven(shape, scale)]);
        for learning in [true, false] {
            let found = mean(&picture(&stage, options(16, 32).with_learning(learning)));
            assert_near(found, 2.0, 0.01, &format!("{shape} {scale}"));
        }
    }
}

#[test]
fn depth_is_counted_in_segments() {
    let stage = stage(&[INSIDE, &oven("cube", "[1, 1, 1]")]);
    for (depth, expected) in [(1, 1.0), (2, 1.5), (3, 1.75), (4, 1.875)] {
        let found = mean(&picture(&stage, options(16, 16).with_max_depth(Some(depth))));
        assert_near(found, expected, 0.01, &format!("depth {depth}"));
    }
}

#[test]
fn what_absorbs_nothing_vanishes_under_a_white_sky() {
    for surface in [
        r#"{ type = "diffuse", color = 1 }"#,
        r#"{ type = "dielectric" }"#,
        r#"{ type = "translucent", color = 1 }"#,
        r#"{ type = "coated_diffuse", color = 1, roughness = 0.5 }"#,
        r#"{ type = "coated_diffuse", color = 1, roughness = 1, ior = 2.5, nonlinear = true }"#,
        r#"{ type = "mask", opacity = 0.3, surface = { type = "diffuse", color = 1 } }"#,
        r#"{ type = "mix_surface", a = { type = "diffuse", color = 1 }, b = { type = "conductor", fresnel = false } }"#,
    ] {
        let ball = format!(
            r#"ball = {{ type = "node", object = {{ type = "sphere", radius = 1.4 }}, material.surface = {surface} }}"#
        );
        assert_near(
            mean(&picture(&stage(&[FLAT_CAMERA, SKY, &ball]), options(16, 32))),
            1.0,
            0.015,
            surface,
        );
    }
}

#[test]
fn a_blend_of_more_lobes_than_a_sink_holds_keeps_each_surfaces_share() {
    const COUNT: usize = 20;
    let lit = |surface: &str| {
        let ball = node("ball", "'sphere', radius = 1.5", surface, "");
        mean_color(&picture(&stage(&[FLAT_CAMERA, SKY, &ball]), options(16, 64)))
    };
    let kinds = [
        "{ type = 'principled', base_color = [1, 0, 0], coat = 1, sheen_color = 0.3 }",
        "{ type = 'principled', base_color = [0, 0.5, 1], coat = 0.5, metallic = 0.5 }",
    ];
    let blend = (1..COUNT).fold(kinds[0].to_owned(), |all, index| {
        let (next, amount) = (kinds[usize::from(index >= COUNT / 2)], 1.0 / (index + 1) as f32);
        format!("{{ type = 'mix_surface', a = {all}, b = {next}, amount = {amount} }}")
    });
    let error = lit(&blend) - (lit(kinds[0]) + lit(kinds[1])) * 0.5;
    assert!(error.map(f32::abs).max_channel() < 0.02, "{error:?}");
}

#[test]
fn a_one_sided_material_is_black_from_behind() {
    for (turn, expected) in [(0, 0.5), (180, 0.0)] {
        let wall = format!(
            r#"wall = {{ type = "node", object = {{ type = "rectangle" }}, transform.rotate = [0, {turn}, 0], material = {{ two_sided = false, surface = {{ type = "diffuse", color = 0.5 }} }} }}"#
        );
        assert_near(
            mean(&picture(&stage(&[FLAT_CAMERA, SKY, &wall]), options(8, 32))),
            expected,
            0.02,
            &wall,
        );
    }
}

#[test]
fn a_bent_normal_lets_no_light_through_a_sheet() {
    let lamp = r#"lamp = { type = "point_light", position = [3, 0, -0.5], power = 1000 }"#;
    let glow = r#"glow = { type = "node", object = { type = "rectangle", size = [100, 100] }, transform.translate = [0, 0, -1], material.surface = { type = "emission" } }"#;
    for kind in ["diffuse", "conductor"] {
        let normal = r#"{ type = "normal_map", color = [0.95, 0.5, 0.7] }"#;
        let surface = format!(r#"{{ type = "{kind}", normal = {normal} }}"#);
        let sheet = format!(
            r#"sheet = {{ type = "node", object = {{ type = "rectangle", size = [2000, 2000] }}, material.surface = {surface} }}"#
        );
        let found = mean(&picture(&stage(&[FLAT_CAMERA, lamp, glow, &sheet]), options(8, 32)));
        assert_eq!(found, 0.0, "{kind}");
    }
}
