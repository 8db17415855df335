//! Limits on the bounces of each kind, and on how far the camera sees.

use raytracer::{Integrator, Layer, Options, Picture, Stage};

use crate::rendering::caustics::{DARK_FLOOR, GLASS, LOW_CAMERA, MIRROR, slab};
use crate::rendering::lighting::with;
use crate::rendering::scenes::*;

const INTEGRATORS: [Integrator; 2] = [Integrator::Wavefront, Integrator::Reference];

fn render(settings: &str, blocks: &[&str], options: Options) -> Picture {
    let stage = Stage::prepare(&scene(settings, blocks).snapshot().unwrap(), 1, None).unwrap();
    picture(&stage, options)
}

#[track_caller]
fn assert_mean(settings: &str, blocks: &[&str], expected: f32) {
    for integrator in INTEGRATORS {
        let picture = render(settings, blocks, options(8, 256).with_integrator(integrator));
        assert_near(mean(&picture), expected, 0.02, &format!("{integrator:?} {settings}"));
    }
}

#[test]
fn each_diffuse_bounce_adds_its_share_of_the_light() {
    // A lamp in the middle of a round room makes its wall as bright as its albedo.
    let lamp = "lamp = { type = 'point_light', power = 3947.8418 }";
    for color in ["0.5", "{ type = 'checker', color0 = 0.5, color1 = 0.5 }"] {
        let surface = format!("{{ type = 'diffuse', color = {color} }}");
        let room = [FLAT_CAMERA, lamp, &node("room", "'sphere', radius = 10", &surface, "")];
        assert_mean("diffuse_bounces = 0", &room, 0.5);
        assert_mean("diffuse_bounces = 2", &room, 0.875);
        assert_mean("glossy_bounces = 0\ntransmission_bounces = 0\nvolume_bounces = 0", &room, 1.0);
    }
}

#[test]
fn the_bounce_past_a_limit_still_finds_lights() {
    let tilted = |name, place| node(name, "'rectangle', size = [4, 4]", MIRROR, place);
    let first = tilted("first", "rotate = [0, 45, 0]");
    let second = tilted("second", "translate = [5, 0, 0], rotate = [0, -45, 0]");
    assert_mean("glossy_bounces = 0", &[FLAT_CAMERA, SKY, &first], 1.0);
    assert_mean("glossy_bounces = 0", &[FLAT_CAMERA, SKY, &first, &second], 0.0);
    assert_mean("glossy_bounces = 1", &[FLAT_CAMERA, SKY, &first, &second], 1.0);

    let slab = node("slab", "'cube'", "{ type = 'dielectric' }", "scale = [4, 4, 0.1]");
    assert_mean("transmission_bounces = 0", &[FLAT_CAMERA, SKY, &slab], 0.04);
    assert_mean("transmission_bounces = 1", &[FLAT_CAMERA, SKY, &slab], 1.0);
}

#[test]
fn a_limit_in_media_is_as_a_limit_on_depth() {
    let cloud = "cloud = { type = 'node', object.type = 'sphere', material.interior = { type = 'homogeneous_medium', scattering = 4 } }";
    let milk = with(cloud, "material.surface.type = 'dielectric'");
    let limited = |blocks: &[&str], depth| {
        mean(&render("", blocks, options(8, 1024).with_max_depth(Some(depth))))
    };
    let blocks = [FLAT_CAMERA, SUN, SKY, cloud];
    assert_mean("volume_bounces = 0", &blocks, limited(&blocks, 2));
    assert_mean("volume_bounces = 3", &blocks, limited(&blocks, 5));
    // Light that has scattered cannot leave the glass, so it might as well be absorbed.
    let ink = milk.replace("scattering = 4", "scattering = 0, absorption = 4");
    assert_mean(
        "volume_bounces = 0",
        &[FLAT_CAMERA, SKY, &milk],
        limited(&[FLAT_CAMERA, SKY, &ink], 64),
    );
}

#[test]
fn photons_keep_to_the_limits() {
    for (settings, expected) in [
        ("transmission_bounces = 0", 0.0),
        ("transmission_bounces = 1", 0.923),
        ("diffuse_bounces = 0", 0.0),
        ("diffuse_bounces = 1", 0.923),
    ] {
        let picture =
            render(settings, &[LOW_CAMERA, DARK_FLOOR, SUN, &slab(GLASS)], options(48, 16));
        let found = mean(&picture) / 0.01;
        assert!((found - expected).abs() < 0.015, "{settings}: {found}");
    }
}

#[test]
fn the_camera_sees_nothing_beyond_its_far_clip() {
    let eye = |far: f32| {
        let lens = format!("'cycles_camera', near = 0.25, far = {far}");
        node("eye", &lens, "", "translate = [0, 0, 5], scale = 2")
    };
    let veil = "{ type = 'principled', opacity = 0 }";
    let veil = node("veil", "'rectangle', size = [9, 9]", veil, "translate = [0, 0, 1]");
    for (between, integrator) in
        ["", &veil].into_iter().flat_map(|it| INTEGRATORS.map(|by| (it, by)))
    {
        let seen = |far| {
            let options = options(4, 16).with_integrator(integrator).with_layers([Layer::Depth]);
            let picture = render("", &[&eye(far), FLOOR, SKY, between], options);
            let depths = picture.layer(&Layer::Depth).unwrap();
            (mean(&picture), depths.iter().sum::<f32>() / 16.0)
        };
        let [(sky, nothing), (floor, depth)] = [2.49, 2.51].map(seen);
        assert!((sky - 1.0).abs() < 1e-4 && nothing == 0.0, "{sky} {nothing}");
        assert!((floor - 0.5).abs() < 0.05 && (depth - 5.0).abs() < 1e-3, "{floor} {depth}");
    }
    // A mirror shows what is farther.
    let mirror = node("mirror", "'rectangle', size = [9, 9]", MIRROR, "");
    let roof = node(
        "roof",
        "'rectangle', size = [99, 99]",
        "{ type = 'emission' }",
        "translate = [0, 0, 20], rotate = [180, 0, 0]",
    );
    assert_mean("", &[&eye(3.0), &mirror, &roof], 1.0);
}

#[test]
fn a_medium_that_reaches_past_the_far_clip_is_seen_up_to_it() {
    let eye = node("eye", "'cycles_camera', reach = [1e-3, 1e-3], far = 2", "", "");
    let ink =
        "material.interior = { type = 'homogeneous_medium', scattering = 0, absorption = 0.5 }";
    let cube = with(&node("ink", "'cube', size = [9, 9, 9]", "", ""), ink);
    assert_mean("", &[&eye, SKY, &cube], (-1.0f32).exp());
    // With or without a clip, a ray that meets nothing more has left a shape that is not closed.
    let sheet = with(&node("ink", "'rectangle'", "", "translate = [0, 0, -1]"), ink);
    assert_mean("", &[&eye, SKY, &sheet], 1.0);
}

#[test]
fn hair_counts_as_transmission() {
    let tuft = "'hair', surface.type = 'rectangle', count = 600, length = 0.5, radius = 0.02, tip_radius = 0.02";
    let tuft = node("tuft", tuft, "{ type = 'hair_surface', color = 0.9 }", "rotate = [60, 0, 0]");
    let lit = |settings| mean(&render(settings, &[FLAT_CAMERA, SUN, &tuft], options(8, 64)));
    assert_near(lit("glossy_bounces = 0"), lit(""), 0.1, "glossy");
    assert!(lit("transmission_bounces = 0") < 0.6 * lit(""));
}
