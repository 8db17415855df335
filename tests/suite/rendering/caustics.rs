//! Caustics, which photons find.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use raytracer::{Integrator, Layer, Options, Picture, Region, Render, Stage, Status};
use scene_core::Color;

use crate::rendering::lighting::{light, with};
use crate::rendering::scenes::*;

/// Sees the floor from -1 to 1, from below all else.
pub(super) const LOW_CAMERA: &str = r#"eye = { type = "node", object = { type = "orthographic_camera", size = 2 }, transform.translate = [0, 0, 0.05] }"#;
/// So dark that what it sends back to a caster does not matter.
pub(super) const DARK_FLOOR: &str = r#"floor = { type = "node", object = { type = "rectangle", size = [200, 200] }, material.surface = { type = "diffuse", color = 0.01 } }"#;
pub(super) const GLASS: &str = "{ type = 'dielectric' }";
pub(super) const MIRROR: &str =
    "{ type = 'principled', base_color = 1, metallic = 1, roughness = 0 }";
/// What a slab with an index of 1.5 lets through: (1 - 0.04) / (1 + 0.04).
const THROUGH_SLAB: f32 = 0.923;

pub(super) fn slab(surface: &str) -> String {
    node("slab", "'cube'", surface, "translate = [0, 0, 1], scale = [4, 4, 0.1]")
}

/// A wall at x = 1.5 that faces the origin.
fn mirror(side: f32) -> String {
    let object = format!("'rectangle', size = [{side}, {side}]");
    node("mirror", &object, MIRROR, "translate = [1.5, 0, 0], rotate = [0, -90, 0]")
}

fn usual() -> Options {
    options(64, 24)
}

fn brightness(blocks: &[&str]) -> f32 {
    mean(&picture(&stage(blocks), usual()))
}

#[test]
fn the_sun_shines_through_a_slab() {
    for sun in [SUN, "sun = { type = 'sun_light', irradiance = 3.1415927, angle = 0.53 }"] {
        let stage = stage(&[LOW_CAMERA, DARK_FLOOR, sun, &slab(GLASS)]);
        for options in [usual(), usual().with_learning(false)] {
            let picture = picture(&stage, options);
            assert_near(mean(&picture) / 0.01, THROUGH_SLAB, 0.015, sun);
            assert!(contrast(&picture) < 0.2 * mean(&picture), "{}", contrast(&picture));
        }
    }
    let stage = stage(&[LOW_CAMERA, DARK_FLOOR, SUN, &slab(GLASS)]);
    assert!(mean(&picture(&stage, usual().with_photons(false))) < 1e-4);
    // Light passes two faces, and meets the floor and the camera.
    assert_eq!(mean(&picture(&stage, usual().with_max_depth(Some(3)))), 0.0);
    assert_near(mean(&picture(&stage, usual().with_max_depth(Some(4)))), 0.009_216, 0.015, "4");
}

#[test]
fn a_caustic_is_seen_through_the_glass_that_throws_it() {
    let found = brightness(&[FLAT_CAMERA, DARK_FLOOR, SUN, &slab(GLASS)]);
    assert_near(found / 0.01, THROUGH_SLAB * THROUGH_SLAB, 0.015, "from above");
}

#[test]
fn the_scale_of_a_scene_changes_nothing() {
    for scale in [1e-3, 1e3] {
        let all = format!(
            "all = {{ type = 'node', children = ['eye', 'floor', 'slab'], transform.scale = {scale} }}"
        );
        let picture = picture(&stage(&[LOW_CAMERA, DARK_FLOOR, SUN, &slab(GLASS), &all]), usual());
        assert_near(mean(&picture) / 0.01, THROUGH_SLAB, 0.015, &all);
        assert!(contrast(&picture) < 0.2 * mean(&picture), "{}", contrast(&picture));
    }
}

#[test]
fn a_lamp_and_its_mirror_image_add() {
    let glow = "{ type = 'emission', strength = 1e4 }";
    for (object, surface) in [
        ("'point_light'", ""),
        ("'spot_light', outer_angle = 80", ""),
        ("'sphere_light', radius = 0.01", ""),
        ("'sphere_light', radius = 0.2", ""),
        ("'disc_light', radius = 0.02", ""),
        ("'rectangle_light', width = 0.02, height = 0.1", ""),
        ("'sphere', radius = 0.01", glow),
        ("'torus', radius = 0.02, tube_radius = 0.005", glow),
    ] {
        let [lamp, image] = [("lamp", 1), ("image", 2)]
            .map(|(name, x)| node(name, object, surface, &format!("translate = [{x}, 0, 1.5]")));
        let alone = brightness(&[LOW_CAMERA, DARK_FLOOR, &lamp]);
        let found = brightness(&[LOW_CAMERA, DARK_FLOOR, &lamp, &mirror(6.0)]);
        assert_near(found - alone, brightness(&[LOW_CAMERA, DARK_FLOOR, &image]), 0.03, object);
    }
}

#[test]
fn a_thin_beam_is_found_on_a_vast_mirror() {
    let beam = |x: f32, way: f32| {
        let object = format!(
            "'spot_light', position = [{x}, 0, 2], direction = [{way}, 0, -0.7], inner_angle = 0.5, outer_angle = 0.5"
        );
        node("lamp", &object, "", "")
    };
    let expected =
        mean(&picture(&stage(&[LOW_CAMERA, DARK_FLOOR, &beam(3.0, -1.0)]), options(256, 32)));
    let found = brightness(&[LOW_CAMERA, DARK_FLOOR, &beam(0.0, 1.0), &mirror(200.0)]);
    assert_near(found, expected, 0.06, "the beam");
}

#[test]
fn a_small_mirror_on_a_large_wall_is_found() {
    // A disc of a thousandth of the wall.
    let distance = "{ type = 'cycles_vector_math', operation = 'distance', a = { type = 'coordinates', kind = 'position' }, b = [1.5, 0, 1.1] }";
    let outside = format!("{{ type = 'math', operation = 'greater', a = {distance}, b = 0.11 }}");
    let lamp = node("lamp", "'point_light'", "", "translate = [1, 0, 1.5]");
    let lit = |blocks: &[&str]| {
        let stage = stage(&[&[LOW_CAMERA, DARK_FLOOR, &lamp], blocks].concat());
        mean(&picture(&stage, options(64, 128)))
    };
    let disc = node(
        "disc",
        "'disk', radius = 0.11",
        MIRROR,
        "translate = [1.5, 0, 1.1], rotate = [0, -90, 0]",
    );
    let (alone, black) = (lit(&[]), "{ type = 'diffuse', color = 0 }");
    let expected = lit(&[&disc]) - alone;
    assert!(expected > 0.01 * alone, "{expected} {alone}");
    for surface in [
        format!("{{ type = 'mix_surface', a = {MIRROR}, b = {black}, amount = {outside} }}"),
        format!(
            "{{ type = 'principled', metallic = 1, roughness = {outside}, specular = 0, base_color = {{ type = 'math', operation = 'subtract', a = 1, b = {outside} }} }}"
        ),
    ] {
        let wall = mirror(6.0).replace(MIRROR, &surface);
        assert_near(lit(&[&wall]) - alone, expected, 0.1, &surface);
    }
}

/// Strands that run along X, each of several segments.
fn strands(radii: [f32; 2], surface: &str) -> String {
    let count = (0.4 / radii[0]).min(12.0) as usize;
    let point = |at: usize| {
        [[-0.9, -0.2, 0.0, 0.9][at % 4], 1.8 * ((at / 4) as f32 + 0.5) / count as f32 - 0.9, 0.0]
    };
    let radius = |at: usize| radii[0] + (radii[1] - radii[0]) * (point(at)[0] + 0.9) / 1.8;
    let (points, radii): (Vec<_>, Vec<_>) =
        (0..4 * count).map(|at| (point(at), radius(at))).unzip();
    let object =
        format!("'curves', points = {points:?}, radii = {radii:?}, counts = {:?}", vec![4; count]);
    node("strands", &object, surface, "rotate = [0, 0, 20]")
}

#[test]
fn curves_are_lit_through_glass_by_a_light_of_no_size() {
    let eye = FLAT_CAMERA.replace("[0, 0, 5]", "[0, 0, 0.8]");
    let sun = "sun = { type = 'sun_light', direction = [0.2, 0.3, -1] }";
    let dark = "{ type = 'diffuse', color = 0.05 }";
    for (radii, surface) in [
        ([0.005; 2], dark),
        ([0.3; 2], dark),
        ([0.2, 0.01], dark),
        ([0.01; 2], "{ type = 'hair_surface' }"),
    ] {
        let strands = strands(radii, surface);
        // Light that has scattered once, after the slab's two faces or without them.
        let lit = |glass: &str, depth| {
            let stage = stage(&[&eye, sun, &strands, glass]);
            mean(&picture(&stage, options(128, 64).with_max_depth(Some(depth))))
        };
        let expected = 0.96 * 0.96 * lit("", 2);
        assert_near(lit(&slab(GLASS), 4), expected, 0.04, &strands);
    }
}

#[test]
fn a_polished_curve_mirrors_a_light_of_no_size() {
    let sun = "sun = { type = 'sun_light', direction = [0, -1, 0] }";
    let pipe = "'curves', points = [[-9, 0, 0], [0.1, 0, 0], [9, 0, 0]], radii = [0.2, 0.2, 0.2], counts = [3]";
    let place = "translate = [0, 0, 0.6], scale = [1, 1, 1.5]";
    let tube = node(
        "tube",
        "'cylinder', radius = 0.2, height = 18, segments = 128",
        MIRROR,
        "rotate = [0, 0, 90]",
    );
    let parent =
        format!("parent = {{ type = 'node', children = ['tube'], transform = {{ {place} }} }}");
    let expected = brightness(&[LOW_CAMERA, DARK_FLOOR, sun, &tube, &parent]);
    assert!(expected > 1e-5);
    let found = brightness(&[LOW_CAMERA, DARK_FLOOR, sun, &node("pipe", pipe, MIRROR, place)]);
    assert_near(found, expected, 0.05, "the pipe");
}

/// The mean of each quarter of a picture.
fn quarters(picture: &Picture) -> [f32; 4] {
    let (side, mut sums) = (picture.size().0, [0.0; 4]);
    for (at, color) in (0..).zip(colors(picture)) {
        sums[(at / side / (side / 2) * 2 + at % side / (side / 2)) as usize] += color.average();
    }
    sums.map(|sum| 4.0 * sum / (side * side) as f32)
}

/// Holds the indirect light to that of paths alone, under a lamp that they find about as easily.
#[track_caller]
fn assert_as_paths_alone(blocks: &[&str]) {
    let lamp = "lamp = { type = 'sphere_light', position = [0.6, 0.3, 3], radius = 0.5 }";
    let stage = stage(&[blocks, &[lamp]].concat());
    let paths = picture(&stage, options(32, 300).with_photons(false));
    let render = finished(&stage, options(160, 8).with_learning(false));
    assert!(render.stats().photons > 0, "{blocks:#?}");
    let (found, expected) = (quarters(&render.picture()), quarters(&paths));
    for (found, expected) in found.into_iter().zip(expected) {
        assert!(
            (found - expected).abs() < 0.05 * mean(&paths),
            "{found}, not {expected}: {blocks:#?}"
        );
    }
}

#[test]
fn every_kind_of_caster_throws_what_paths_find() {
    let place = "translate = [0.1, 0, 1.2], rotate = [20, 30, 0], scale = [1, 0.9, 0.7]";
    for (object, surface) in [
        ("'sphere'", GLASS),
        ("'sphere', segments = 12", GLASS),
        ("'cube'", "{ type = 'dielectric', absorption_color = [0.9, 0.5, 0.2], dispersion = 1 }"),
        ("'sphere'", "{ type = 'dielectric', roughness = 0.15 }"),
        ("'sphere'", "{ type = 'dielectric', roughness = 0.4 }"),
        ("'melted_ring'", GLASS),
        (
            "'rectangle', size = [5, 5]",
            "{ type = 'dielectric', ior = 1.33, normal = { type = 'bump', height.type = 'clouds', strength = 0.05 } }",
        ),
        (
            "'torus', radius = 0.7, tube_radius = 0.3",
            "{ type = 'principled', transmission = 1, base_color = 1, roughness = 0, opacity = 0.7 }",
        ),
    ] {
        assert_as_paths_alone(&[LOW_CAMERA, FLOOR, &node("caster", object, surface, place)]);
    }
    for surface in [
        MIRROR,
        "{ type = 'conductor', roughness = 0.15 }",
        "{ type = 'coated_diffuse', color = 0.02, ior = 4, roughness = 0.1 }",
    ] {
        let shade = node("shade", "'rectangle', size = [1.6, 3]", WHITE, "translate = [0, 0, 1.4]");
        let wall = node(
            "wall",
            "'rectangle', size = [6, 6]",
            surface,
            "translate = [1.5, 0, 0], rotate = [0, -90, 0]",
        );
        assert_as_paths_alone(&[LOW_CAMERA, FLOOR, &wall, &shade]);
    }
}

#[test]
fn a_caustic_in_haze_is_what_paths_find() {
    let camera = node(
        "eye",
        "'orthographic_camera', size = 1.5",
        "",
        "translate = [0, -4, -0.6], rotate = [90, 0, 0]",
    );
    let haze = "haze = { type = 'node', object.type = 'cube', transform.scale = 2.3, material.interior = { type = 'homogeneous_medium', scattering = 0.2, anisotropy = 0.3 } }";
    assert_as_paths_alone(&[
        &camera,
        haze,
        &node("ball", "'sphere'", GLASS, "translate = [0.2, 0.1, 1.2]"),
    ]);
}

#[test]
fn a_lamp_of_no_size_lights_what_fills_a_glass() {
    let milk = "milk = { type = 'node', object = { type = 'sphere', radius = 0.9 }, material = { surface.type = 'dielectric', interior = { type = 'homogeneous_medium', scattering = 3, absorption = 0.3 } } }";
    let sun =
        |angle| format!("sun = {{ type = 'sun_light', direction = [-1, 0, -1], angle = {angle} }}");
    // The mirror image of a wide sun is left out.
    let lit = |angle| {
        let picture = picture(
            &stage(&[FLAT_CAMERA, milk, &sun(angle)]),
            options(96, 16).with_layers([Layer::Transmission]),
        );
        picture.layer(&Layer::Transmission).unwrap().iter().sum::<f32>()
    };
    // Cells reach out of the glass, which dims it until they have shrunk.
    assert_near(lit(0), lit(20), 0.15, "milk");
}

#[test]
fn caustics_land_in_their_passes() {
    let sun = light("sun", "'sun_light', irradiance = 3.1415927", "light_group = 'key'");
    let stage = stage(&[LOW_CAMERA, DARK_FLOOR, &sun, &slab(GLASS)]);
    let layers = [
        Layer::light_group("key"),
        Layer::Diffuse,
        Layer::Indirect,
        Layer::Specular,
        Layer::Transmission,
        Layer::Direct,
    ];
    let picture = picture(&stage, options(32, 8).with_layers(layers.clone()));
    for (layer, share) in layers.iter().zip([1.0, 1.0, 1.0, 0.0, 0.0, 0.0]) {
        let values = picture.layer(layer).unwrap();
        let found = values.iter().sum::<f32>() / values.len() as f32;
        assert!(
            mean(&picture) > 0.005 && (found / mean(&picture) - share).abs() < 1e-4,
            "{layer:?}"
        );
    }
}

#[test]
fn caustics_respect_linking_and_visibility() {
    let sun = |keys| light("sun", "'sun_light', irradiance = 3.1415927", keys);
    let sheet = |height: f32, keys| {
        let (black, place) =
            ("{ type = 'diffuse', color = 0 }", format!("translate = [0, 0, {height}]"));
        with(&node("sheet", "'rectangle', size = [20, 20]", black, &place), keys)
    };
    let (glass, open) = (slab(GLASS), SUN.to_owned());
    for (blocks, expected) in [
        (vec![sun("light_linking.exclude = ['slab']"), glass.clone()], 0.0),
        (vec![sun("hidden_from = ['transmission']"), glass.clone()], 0.0),
        (vec![open.clone(), with(&glass, "hidden_from = ['diffuse']")], 0.0),
        (vec![open.clone(), with(&glass, "hidden_from = ['shadow']")], 1.0),
        (vec![open.clone(), with(&glass, "hidden_from = ['camera']")], THROUGH_SLAB),
        (vec![open.clone(), glass.clone(), sheet(0.5, "hidden_from = ['diffuse']")], THROUGH_SLAB),
        (vec![open.clone(), glass.clone(), sheet(0.5, "hidden_from = ['glossy']")], 0.0),
        (
            vec![open.clone(), glass.clone(), sheet(2.0, "hidden_from = ['transmission']")],
            THROUGH_SLAB,
        ),
        (vec![open.clone(), glass.clone(), sheet(2.0, "hidden_from = ['shadow']")], 0.0),
    ] {
        let all: Vec<_> =
            [LOW_CAMERA, DARK_FLOOR].into_iter().chain(blocks.iter().map(String::as_str)).collect();
        let found = brightness(&all) / 0.01;
        assert!((found - expected).abs() < 0.015, "{found}, not {expected}: {blocks:#?}");
    }
}

#[test]
fn a_shadow_catcher_catches_caustics() {
    let blocks = [
        LOW_CAMERA,
        &with(DARK_FLOOR, "shadow_catcher = true"),
        SUN,
        &slab(GLASS),
        "sky = { type = 'environment_light', color = 0, background = 1 }",
    ];
    assert_near(brightness(&blocks), THROUGH_SLAB, 0.02, "the background");
}

#[test]
fn a_prism_parts_the_colours() {
    let sun = "sun = { type = 'sun_light', direction = [1, 0, -1] }";
    let spread = |dispersion| {
        let ball = format!("{{ type = 'dielectric', dispersion = {dispersion} }}");
        let ball = node("ball", "'sphere', radius = 0.5", &ball, "translate = [-0.6, 0, 0.6]");
        let picture = picture(&stage(&[LOW_CAMERA, FLOOR, sun, &ball]), options(48, 64));
        let Color { r, b, .. } = mean_color(&picture);
        assert_near(r, b, 0.02, "white light");
        colors(&picture).map(|it| (it.r - it.b).abs()).sum::<f32>() / (48.0 * 48.0 * r)
    };
    assert!(spread(0) < 1e-5 && spread(5) > 0.02, "{} {}", spread(0), spread(5));
}

#[test]
fn a_floor_that_moves_keeps_its_caustic() {
    let keys = "{ type = 'keyframes', times = [0, 1], values = [[0, 0, -3], [1, 0, 0]] }";
    let floor = with(DARK_FLOOR, &format!("transform.translate = {keys}"));
    let mut scene = scene("fps = 1\nshutter = 1", &[LOW_CAMERA, &floor, SUN, &slab(GLASS)]);
    let stage = Stage::prepare(&scene.snapshot().unwrap(), 1, None).unwrap();
    assert_near(mean(&picture(&stage, options(32, 100))) / 0.01, THROUGH_SLAB, 0.03, "the floor");
}

#[test]
fn the_blur_shrinks_as_samples_are_added() {
    // The slab's light ends at x = 0, where a black sheet takes over.
    let sheet = node(
        "sheet",
        "'rectangle', size = [8, 8]",
        "{ type = 'diffuse', color = 0 }",
        "translate = [4, 0, 2]",
    );
    let stage = stage(&[LOW_CAMERA, DARK_FLOOR, SUN, &slab(GLASS), &sheet]);
    let leak = |first: u32| {
        let options = options(64, 1).with_sample_range(first..first + 16).with_learning(false);
        let [_, right, _, other] = quarters(&picture(&stage, options));
        right + other
    };
    let (early, late) = (leak(0), leak(1 << 18));
    assert!(late < 0.25 * early && early < 0.1 * 0.01, "{early} {late}");
}

#[test]
fn photons_stop_where_paths_do_as_well() {
    let ball = |surface| node("ball", "'sphere', radius = 0.5", surface, "translate = [0, 0, 0.6]");
    let sent =
        |blocks: &[&str], samples| finished(&stage(blocks), options(48, samples)).stats().photons;
    assert_eq!(sent(&[FLAT_CAMERA, FLOOR, SUN, &ball(WHITE)], 8), 0);
    let overcast = [FLAT_CAMERA, FLOOR, SKY, &ball(GLASS)];
    assert_eq!(sent(&overcast, 6), sent(&overcast, 20));
    let plain = options(48, 2).with_learning(false);
    assert_eq!(finished(&stage(&overcast), plain).stats().photons, 0);
    let sunny = [
        FLAT_CAMERA,
        FLOOR,
        "sun = { type = 'sun_sky', elevation = 10, azimuth = 180 }",
        &ball(GLASS),
    ];
    assert!(sent(&sunny, 16) < sent(&sunny, 20));
    let reference = options(8, 1).with_integrator(Integrator::Reference);
    assert_eq!(finished(&stage(&sunny), reference).stats().photons, 0);
}

#[test]
fn photons_change_no_bit_with_threads_resumes_or_regions() {
    let lamp = "lamp = { type = 'sphere_light', position = [1, 0, 3], radius = 0.05 }";
    let ball = node("ball", "'sphere', radius = 0.5", GLASS, "translate = [0.4, 0, 0.8]");
    let (stage, options) = (stage(&[FLAT_CAMERA, FLOOR, lamp, &ball]), options(41, 18));
    let on = |threads| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| picture(&stage, options.clone()))
    };
    let (alone, hurried) = (on(1), options.clone().with_step_time(Duration::ZERO));
    assert!(alone == on(5));
    let mut render = Render::new(&stage, hurried.clone()).unwrap();
    while render.step(&AtomicBool::new(false)).unwrap() == Status::Running {
        render = Render::resume(&stage, hurried.clone(), &render.save()).unwrap();
    }
    assert!(render.picture() == alone);
    let refusal =
        Render::resume(&stage, hurried.with_photons(false), &render.save()).err().unwrap();
    assert!(refusal.to_string().contains("no photons"), "{refusal}");

    let (plain, region) =
        (options.with_learning(false), Region { x: 13, y: 17, width: 20, height: 9 });
    let (whole, part) =
        (picture(&stage, plain.clone()), picture(&stage, plain.with_region(region)));
    let rows = whole.rgba().chunks(41).skip(17).map(|row| &row[13..33]);
    assert!(rows.zip(part.rgba().chunks(20)).all(|(whole, part)| whole == part));
}
