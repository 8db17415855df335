//! Each kind of light against its closed form, at the origin of a floor of albedo one half.

use std::f32::consts::PI;

use crate::rendering::scenes::*;

/// Sees only the origin, from below any light.
const PROBE: &str = r#"
eye = { type = "node", object = { type = "orthographic_camera", size = 0.001 }, transform.translate = [0, 0, 0.01] }
"#;

fn irradiance(blocks: &[&str]) -> f32 {
    let stage = stage(&[&[PROBE, FLOOR], blocks].concat());
    mean(&picture(&stage, options(8, 64).with_max_depth(Some(2)))) * PI / 0.5
}

/// A node at `height` that is turned to face the floor if it is `geometry`.
fn hanging(object: &str, surface: Option<&str>, height: f32) -> String {
    let rest = surface.map_or(String::new(), |surface| {
        format!(", transform.rotate = [180, 0, 0], material.surface = {surface}")
    });
    format!(
        r#"key = {{ type = "node", object = {object}, transform.translate = [0, 0, {height}]{rest} }}"#
    )
}

/// The irradiance under the middle of a square of side 2 and radiance 1.
fn under_square(height: f32) -> f32 {
    let slope = (1.0 + height * height).sqrt().recip();
    4.0 * slope * slope.atan()
}

const GLOW: Option<&str> = Some(r#"{ type = "emission" }"#);
/// The same, but the renderer cannot know that without shading it.
const PAINTED_GLOW: Option<&str> =
    Some(r#"{ type = "emission", color = { type = "checker", color0 = 1, color1 = 1 } }"#);

#[test]
fn each_light_falls_off_as_it_should() {
    for height in [0.6f32, 1.5, 8.0] {
        let point = 100.0 / (4.0 * PI * height * height);
        let (disc, ball) = (PI / (1.0 + height * height), PI * 0.25 / (height * height));
        for (object, surface, expected) in [
            (r#"{ type = "point_light", power = 100 }"#, None, point),
            (r#"{ type = "spot_light", power = 100 }"#, None, point),
            (r#"{ type = "sphere_light", power = 100, radius = 0.5 }"#, None, point),
            (r#"{ type = "sun_light", irradiance = 3, direction = [0, 3, -4] }"#, None, 2.4),
            (r#"{ type = "sun_light", irradiance = 3, angle = 5 }"#, None, 3.0),
            (r#"{ type = "environment_light", color = 2 }"#, None, 2.0 * PI),
            (
                r#"{ type = "rectangle_light", width = 2, height = 2, power = 4 }"#,
                None,
                under_square(height) / PI,
            ),
            (r#"{ type = "disc_light", radius = 1, power = 1 }"#, None, disc / (PI * PI)),
            (r#"{ type = "rectangle" }"#, GLOW, under_square(height)),
            (r#"{ type = "rectangle", segments = 5 }"#, PAINTED_GLOW, under_square(height)),
            (r#"{ type = "rectangle" }"#, PAINTED_GLOW, under_square(height)),
            (r#"{ type = "rectangle", flip_normals = true }"#, GLOW, 0.0),
            (r#"{ type = "disk" }"#, GLOW, disc),
            (r#"{ type = "sphere", radius = 0.5 }"#, GLOW, ball),
            (r#"{ type = "sphere", radius = 0.5 }"#, PAINTED_GLOW, ball),
        ] {
            let key = hanging(object, surface, height);
            assert_near(irradiance(&[&key]), expected, 0.015, &key);
        }
    }
}

#[test]
fn hundreds_of_lights_add_up() {
    for kind in [r#"type = "point_light""#, r#"type = "sphere_light", radius = 0.2"#] {
        let (mut blocks, mut expected) = (String::new(), 0.0);
        for index in 0..400 {
            let (x, y, power) =
                ((index % 20) as f32 - 9.5, (index / 20) as f32 - 9.5, (1 + index % 7) as f32);
            blocks += &format!(
                "light{index} = {{ {kind}, position = [{x}, {y}, 2], power = {power} }}\n"
            );
            expected += power / (4.0 * PI) * 2.0 / (x * x + y * y + 4.0).powf(1.5);
        }
        assert_near(irradiance(&[&blocks]), expected, 0.02, kind);
    }
}

#[test]
fn shadows_let_through_what_the_surface_does() {
    let half = r#"{ type = "mask", opacity = 0.5, surface = 0 }"#;
    let screen = |name: &str, height: f32, surface: &str| {
        format!(
            r#"{name} = {{ type = "node", object = {{ type = "rectangle", size = [9, 9] }}, transform.translate = [0, 0, {height}], material.surface = {surface} }}"#
        )
    };
    for (object, surface) in [
        (r#"{ type = "point_light" }"#, None),
        (r#"{ type = "rectangle" }"#, GLOW),
        (r#"{ type = "disc_light" }"#, None),
    ] {
        let key = hanging(object, surface, 1.0);
        let open = irradiance(&[&key]);
        assert_near(
            irradiance(&[&key, &screen("a", 0.3, half), &screen("b", 0.6, half)]),
            0.25 * open,
            0.02,
            &key,
        );
        assert_eq!(irradiance(&[&key, &screen("a", 0.3, "0")]), 0.0);
    }
    let [with, without] = [true, false].map(|shadow| {
        hanging(&format!(r#"{{ type = "disc_light", shadow = {shadow} }}"#), None, 1.0)
    });
    assert_near(
        irradiance(&[&without, &screen("a", 0.3, "0")]),
        irradiance(&[&with]),
        0.02,
        "no shadow",
    );
}

#[test]
fn a_highlight_on_glass_has_no_holes_after_a_few_samples() {
    let pane = r#"pane = { type = "node", object = { type = "rectangle", size = [4, 4] }, material.surface = { type = "dielectric" } }"#;
    let lamp = r#"lamp = { type = "node", object = { type = "rectangle", size = [4, 4] }, transform = { translate = [0, 0, 6], rotate = [0, 180, 0] }, material.surface = { type = "emission", strength = 25 } }"#;
    let picture = picture(&stage(&[FLAT_CAMERA, pane, lamp]), options(16, 8).with_learning(false));
    // Glass mirrors a twenty-fifth of the light that meets it head on.
    for color in colors(&picture) {
        assert_near(color.average(), 1.0, 0.01, "a pixel");
    }
}

#[test]
fn an_even_sky_takes_few_samples_from_the_sun() {
    let stage = stage(&[FLAT_CAMERA, FLOOR, SKY, SUN]);
    let [a, b] = [1, 2].map(|seed| picture(&stage, options(48, 4).with_seed(seed)));
    assert_near(mean(&a), 1.0, 0.005, "the floor");
    // Choosing between the two by their strength gives 0.1.
    let error = (difference(&a, &b) / 2.0).sqrt();
    assert!(error < 0.06, "{error}");
}
