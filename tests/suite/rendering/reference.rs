//! The wavefront against the reference integrator.

use raytracer::{Integrator, Layer, Options, Picture};
use scene_core::Color;

use crate::rendering::scenes::*;

const SIDE: u32 = 16;
const SEEDS: u64 = 6;
const EYE: &str = r#"eye = { type = "node", object = { type = "perspective_camera", fov = 40 }, transform.translate = [0, 0, 4] }"#;
const WALL: &str = r#"wall = { type = "node", object = { type = "rectangle", size = [4, 4] }, transform.translate = [0, 0, -1.1], material.surface = { type = "diffuse", color = [0.6, 0.5, 0.4] } }"#;
const PANEL: &str = r#"panel = { type = "node", object = { type = "rectangle", size = [3, 3] }, transform = { translate = [0, 2.5, 1], rotate = [90, 0, 0] }, material.surface = { type = "emission", strength = 3 } }"#;
const PLASTIC: &str = "{ type = 'coated_diffuse', color = [0.7, 0.3, 0.1] }";

/// The mean of each channel in each quarter of a picture.
fn quarters(pixels: impl Iterator<Item = Color>) -> Vec<f32> {
    let mut sums = [Color::BLACK; 4];
    for (at, color) in (0..).zip(pixels) {
        sums[(at / SIDE / (SIDE / 2) * 2 + at % SIDE / (SIDE / 2)) as usize] += color;
    }
    sums.iter().flat_map(|sum| (*sum * 4.0 / (SIDE * SIDE) as f32).to_array()).collect()
}

/// Holds the wavefront, with and without learning, to the reference: they may differ by five standard
/// errors, which must themselves be small.
#[track_caller]
fn assert_agree(blocks: &[&str], options: Options, measure: impl Fn(&Picture) -> Vec<f32>) {
    let stage = stage(blocks);
    let estimate = |options: Options| {
        let draw = |seed| measure(&picture(&stage, options.clone().with_seed(seed)));
        let draws: Vec<_> = (0..SEEDS).map(draw).collect();
        let of = |at: usize| {
            let mean = draws.iter().map(|it| it[at]).sum::<f32>() / SEEDS as f32;
            let squares: f32 = draws.iter().map(|it| (it[at] - mean).powi(2)).sum();
            (mean, squares / (SEEDS * (SEEDS - 1)) as f32)
        };
        (0..draws[0].len()).map(of).collect::<Vec<_>>()
    };
    let reference = estimate(options.clone().with_integrator(Integrator::Reference));
    let scale = reference.iter().map(|it| it.0.abs()).sum::<f32>() / reference.len() as f32;
    for learning in [false, true] {
        let found = estimate(options.clone().with_learning(learning));
        for (at, (found, expected)) in found.iter().zip(&reference).enumerate() {
            let error = (found.1 + expected.1).sqrt();
            let case =
                format!("{found:?}, not {expected:?}, at {at}, learning {learning}: {blocks:#?}");
            assert!(error < 0.025 * scale.max(expected.0), "too noisy to judge: {case}");
            assert!((found.0 - expected.0).abs() < 5.0 * error + 2e-3 * scale, "{case}");
        }
    }
}

#[track_caller]
fn assert_same_light(blocks: &[&str]) {
    assert_agree(blocks, options(SIDE, 48), |picture| quarters(colors(picture)));
}

#[test]
fn every_kind_of_surface_agrees() {
    for surface in [
        WHITE,
        PLASTIC,
        "{ type = 'coated_diffuse', color = 0.2, roughness = 0.4 }",
        "{ type = 'coated_diffuse', color.type = 'checker', roughness = 0.3, distribution = 'beckmann' }",
        "{ type = 'conductor', roughness = 0 }",
        "{ type = 'conductor', roughness = 0.4 }",
        "{ type = 'conductor', roughness = 0.5, distribution = 'beckmann' }",
        "{ type = 'conductor', roughness = 0.3, roughness_v = 0.6 }",
        "{ type = 'principled', base_color = [0.9, 0.5, 0.2], metallic = 1, roughness = 0.3 }",
        "{ type = 'principled', base_color = [0.1, 0.5, 0.2], roughness = 0.3 }",
        "{ type = 'principled', base_color = 0.4, metallic = 0.5, opacity = 0.6 }",
        "{ type = 'dielectric', transmission = [1, 0.8, 0.6] }",
        "{ type = 'dielectric', roughness = 0.4 }",
    ] {
        // A sphere and a mesh take different ways to their points.
        let ball = node("ball", "'sphere', radius = 0.6", surface, "translate = [-0.7, 0.4, 0]");
        let ring = node(
            "ring",
            "'torus'",
            surface,
            "translate = [0.6, -0.4, 0], rotate = [60, 0, 0], scale = 0.6",
        );
        assert_same_light(&[
            EYE,
            WALL,
            PANEL,
            "sky = { type = 'environment_light', color = 0.3 }",
            &ball,
            &ring,
        ]);
    }
}

#[test]
fn every_kind_of_light_agrees() {
    let spots =
        image(
            8,
            "",
            |x, y| if (x + 3 * y) % 5 == 0 { [255, 200, 90, 255] } else { [30, 40, 60, 255] },
        );
    let (place, glow) =
        ("translate = [1, 1.8, 1.5], rotate = [90, 0, 0]", "{ type = 'emission', strength = 8 }");
    let painted = format!("{{ type = 'emission', strength = 8, color = {spots} }}");
    let matte = "{ type = 'principled', roughness = 0.6 }";
    let ring = node("ring", "'torus'", matte, "rotate = [60, 0, 0]");
    for light in [
        format!("sky = {{ type = 'environment_light', color = {spots}, rotation = 40 }}"),
        format!("sky = {{ type = 'environment_light', color = {spots} }}\n{SUN}\n{PANEL}"),
        "sky = { type = 'sun_sky' }".to_owned(),
        node("lamp", "'point_light'", "", place),
        node("lamp", "'sphere_light', radius = 0.4", "", place),
        node("lamp", "'sphere', radius = 0.4", glow, place),
        node("lamp", "'torus', segments = 6", glow, place),
        node("lamp", "'rectangle'", &painted, place),
    ] {
        assert_same_light(&[EYE, WALL, &ring, &light]);
    }
}

#[test]
fn a_closed_room_agrees_at_each_limit_on_depth() {
    for depth in [Some(2), Some(3), None] {
        let options = options(SIDE, 96).with_max_depth(depth);
        assert_agree(&[ROOM], options, |picture| vec![mean(picture)]);
    }
}

#[test]
fn the_layers_agree_behind_glass() {
    let glass = node(
        "glass",
        "'cube', size = [1.5, 1.5, 0.2]",
        "{ type = 'dielectric' }",
        "rotate = [0, 40, 0], translate = [0.5, 0, 0]",
    );
    let ball = node("ball", "'sphere', radius = 0.5", PLASTIC, "translate = [-0.8, 0.5, 0]");
    let layers = [Layer::Albedo, Layer::Direct, Layer::Indirect];
    assert_agree(
        &[EYE, WALL, SKY, &glass, &ball],
        options(SIDE, 48).with_layers(layers.clone()),
        |picture| {
            let pixels = |layer| {
                picture.layer(layer).unwrap().chunks(3).map(|it| Color::new(it[0], it[1], it[2]))
            };
            layers.iter().flat_map(|layer| quarters(pixels(layer))).collect()
        },
    );
}
