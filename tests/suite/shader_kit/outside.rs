//! The example crates' types give the pictures that their formulas say.

use std::f32::consts::PI;

use raytracer::Picture;
use scene_core::{Scene, Source};
use {knot_geometry as _, panorama_camera as _, phong_bsdf as _, tube_light as _};

use super::{NARROW_EYE, wall};

fn render(width: u32, height: u32, samples: u32, blocks: &str) -> Picture {
    let text = format!(
        "format = 1\nsettings = {{ width = {width}, height = {height}, samples = {samples} }}\n[blocks]\n{blocks}"
    );
    let (mut scene, _) = Scene::parse(tests::registry(), &Source::new("test.toml", text)).unwrap();
    raytracer::render(&scene.snapshot().unwrap()).unwrap()
}

#[test]
fn a_bsdf_reflects_its_colour_head_on() {
    let (wall, sky) = (
        wall("{ type = 'phong', color = 0.6 }"),
        "sky = { type = 'environment_light', color = 1 }",
    );
    let seen = render(1, 1, 4096, &[NARROW_EYE, &wall, sky].join("\n")).pixel(0, 0).g;
    assert!((seen - 0.6).abs() < 0.012, "{seen}");
}

#[test]
fn a_light_gives_the_irradiance_of_a_line() {
    let tube = "tube = { type = 'node', object = { type = 'tube_light', power = 100, length = 2 }, transform.translate = [0, 0, 1] }";
    let seen = render(
        1,
        1,
        1024,
        &[NARROW_EYE, &wall("{ type = 'diffuse', color = 1 }"), tube].join("\n"),
    )
    .pixel(0, 0)
    .g;
    // The mean of (1 + x^2)^(-3/2) from -1 to 1 is the square root of a half.
    let expected = 100.0 / (4.0 * PI) * 0.5_f32.sqrt() / PI;
    assert!((seen / expected - 1.0).abs() < 0.005, "{seen} for {expected}");
}

#[test]
fn a_camera_sees_behind_itself() {
    let blocks = "eye.type = 'panorama_camera'
        right = { type = 'node', object.type = 'sphere', transform.translate = [1, 0, 1], material.surface = [1, 0, 0] }";
    let picture = render(20, 10, 4, blocks);
    assert_eq!([2, 7, 12, 17].map(|x| picture.pixel(x, 5).r), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_geometry_has_a_hole_and_faces_outwards() {
    let blocks = "eye = { type = 'node', object = { type = 'orthographic_camera', size = 2.1 }, transform.translate = [0, 0, 5] }
        knot = { type = 'node', object.type = 'knot', material = { surface = 1, two_sided = false } }";
    let picture = render(21, 21, 4, blocks);
    assert_eq!([10, 18].map(|x| picture.pixel(x, 10).r), [0.0, 1.0]);
}
