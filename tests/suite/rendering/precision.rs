//! Nothing depends on the scale of a scene, or on where its origin is.

use std::f32::consts::PI;

use crate::rendering::scenes::*;

/// The light that reaches the camera directly or after one bounce, with all `blocks` moved as one.
fn direct(blocks: &[&str], transform: &str, samples: u32) -> raytracer::Picture {
    let names: Vec<_> = blocks.iter().filter_map(|line| line.split_whitespace().next()).collect();
    let all =
        format!("all = {{ type = 'node', children = {names:?}, transform = {{ {transform} }} }}");
    picture(&stage(&[blocks, &[&all]].concat()), options(16, samples).with_max_depth(Some(2)))
}

fn eye(size: f32, [x, z]: [f32; 2]) -> String {
    node(
        "eye",
        &format!("'orthographic_camera', size = {size:e}"),
        "",
        &format!("translate = [{x:e}, 0, {z:e}]"),
    )
}

#[test]
fn a_small_cube_casts_its_whole_shadow_on_a_vast_floor() {
    let cube =
        node("cube", "'cube', size = [0.01, 0.01, 0.01]", WHITE, "translate = [0, 0, 0.005]");
    let sun = "sun = { type = 'sun_light', direction = [-1, 0, -1], irradiance = 4.442883 }";
    let growing =
        "scale = { type = 'keyframes', times = [0, 1], values = [[5e4, 5e4, 1], [6e4, 6e4, 1]] }";
    for floor in [
        node("floor", "'rectangle', size = [1e5, 1e5]", WHITE, ""),
        node("floor", "'rectangle'", WHITE, growing),
    ] {
        for transform in ["", "rotate = [20, 30, 10]", "translate = [20, -7, 3]"] {
            let seen =
                |x| mean(&direct(&[&eye(0.008, [x, 0.05]), &floor, &cube, sun], transform, 2));
            assert_eq!(seen(-0.01), 0.0, "{floor} {transform}");
            assert_near(seen(0.03), 1.0, 1e-4, &format!("{floor} {transform}"));
        }
    }
}

#[test]
fn a_lamp_shines_from_within_its_ceiling_and_not_from_just_behind_it() {
    for (height, gap) in [(2.0, 1e-4), (100.0, 2e-3)] {
        let place = format!("translate = [0, 0, {height}]");
        let facing_down = format!("{place}, rotate = [180, 0, 0]");
        let (eye, floor) = (
            eye(4.0 * height, [0.0, 1.0]),
            node("floor", "'rectangle'", WHITE, &format!("scale = {}", 4.0 * height)),
        );
        let ceiling = |z: f32| {
            node(
                "ceiling",
                "'rectangle'",
                "0",
                &format!("translate = [0, 0, {z}], scale = {}", 5.0 * height),
            )
        };
        for lamp in [
            node("lamp", "'point_light'", "", &place),
            node("lamp", &format!("'disc_light', radius = {height}"), "", &place),
            node(
                "lamp",
                &format!("'rectangle', size = [{height}, {height}]"),
                "{ type = 'emission' }",
                &facing_down,
            ),
        ] {
            for transform in ["", "rotate = [20, 30, 40]"] {
                let lit = |more: &[&str]| {
                    mean(&direct(&[&[&*eye, &floor, &lamp], more].concat(), transform, 16))
                };
                assert_near(
                    lit(&[&ceiling(height)]),
                    lit(&[]),
                    0.01,
                    &format!("{lamp} {transform}"),
                );
                assert_eq!(lit(&[&ceiling(height - gap)]), 0.0, "{lamp} {transform}");
            }
        }
    }
}

#[test]
fn a_bump_is_as_deep_anywhere_and_at_any_scale() {
    let ripples = image(64, "", |x, _| [(127.5 + 127.5 * (x as f32 * PI / 8.0).sin()) as u8; 4]);
    for height in [ripples, "{ type = 'fractal', scale = 4, octaves = 1 }".to_owned()] {
        let shade = |size: f32, away: f32| {
            let bump =
                format!("{{ type = 'bump', height = {height}, strength = {:e} }}", size / 8.0);
            let surface = format!("{{ type = 'diffuse', color = 1, normal = {bump} }}");
            let tile = node(
                "tile",
                "'rectangle'",
                &surface,
                &format!("scale = {size:e}, translate = [{away}, 0, 0]"),
            );
            1.0 - mean(&direct(&[&eye(size, [away, size]), &tile, SUN], "", 8))
        };
        let expected = shade(1.0, 0.0);
        assert!(expected > 0.02);
        for (size, away) in [(0.1, 100.0), (1.0, 1000.0), (1e-4, 0.0), (1e4, 0.0)] {
            assert_near(shade(size, away), expected, 0.05, &format!("{size} at {away}"));
        }
    }
}

#[test]
fn a_beam_or_a_lamp_may_be_as_narrow_as_it_likes() {
    let (eye, floor) = (eye(2.0, [0.0, 1.0]), node("floor", "'rectangle'", WHITE, ""));
    let (distance, degrees) = (1e4, 1e-4f32.to_degrees());
    let spot = format!(
        "spot = {{ type = 'spot_light', position = [0, 0, {distance}], inner_angle = {degrees}, outer_angle = {degrees}, power = {:e} }}",
        (2.0 * PI * distance).powi(2)
    );
    assert_near(mean(&direct(&[&eye, &floor, &spot], "", 8)), PI / 4.0, 0.01, "a disc of light");
    let speck = node(
        "speck",
        "'sphere', radius = 1e-4, center = [600, 0, 800]",
        "{ type = 'emission', strength = 1e14 }",
        "",
    );
    assert_near(mean(&direct(&[&eye, &floor, &speck], "", 4)), 0.8, 0.01, "a speck");
}
