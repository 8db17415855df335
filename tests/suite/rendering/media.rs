//! Media, nested glass, skin and hair, against answers that are known. Each must hold for both integrators.

use std::f32::consts::PI;

use raytracer::{Integrator, Layer, Picture, Stage};
use scene_core::Color;

use crate::rendering::lighting::with;
use crate::rendering::scenes::*;

/// Looks down -Z along a thin beam, from z = 5.
const BEAM: &str = r#"eye = { type = "node", object = { type = "orthographic_camera", size = 0.01 }, transform.translate = [0, 0, 5] }"#;
const CLOUDS: &str = "{ type = 'clouds', color0 = 0, color1 = 1 }";

/// A slab from `near` down to `far` in z, with these keys in its material.
fn slab(name: &str, [near, far]: [f32; 2], material: &str) -> String {
    let (size, middle) = (near - far, 0.5 * (near + far));
    let side = 50.0 + size;
    let line = node(
        name,
        &format!("'cube', size = [{side}, {side}, {size}]"),
        "",
        &format!("translate = [0, 0, {middle}]"),
    );
    with(&line, &format!("material = {{ {material} }}"))
}

fn ball(name: &str, radius: f32, material: &str) -> String {
    with(
        &node(name, &format!("'sphere', radius = {radius}"), "", ""),
        &format!("material = {{ {material} }}"),
    )
}

fn haze(keys: &str) -> String {
    format!("interior = {{ type = 'homogeneous_medium', {keys} }}")
}

fn glass(keys: &str) -> String {
    format!("surface = {{ type = 'dielectric', {keys} }}")
}

fn pictures(settings: &str, blocks: &[&str], samples: u32, layers: &[Layer]) -> [Picture; 2] {
    let stage = Stage::prepare(&scene(settings, blocks).snapshot().unwrap(), 1, None).unwrap();
    let options =
        stage.options().with_size(8, 8).with_samples(samples).with_layers(layers.to_vec());
    [Integrator::Wavefront, Integrator::Reference]
        .map(|it| picture(&stage, options.clone().with_integrator(it)))
}

#[track_caller]
fn assert_seen_with(settings: &str, blocks: &[&str], expected: impl Into<Color>, share: f32) {
    let expected = expected.into();
    for (picture, name) in
        pictures(settings, blocks, 256, &[]).iter().zip(["wavefront", "reference"])
    {
        for (found, expected) in mean_color(picture).to_array().into_iter().zip(expected.to_array())
        {
            assert_near(found, expected, share, &format!("{name} {blocks:#?}"));
        }
    }
}

#[track_caller]
fn assert_seen(blocks: &[&str], expected: impl Into<Color>, share: f32) {
    assert_seen_with("", blocks, expected, share);
}

fn beer(depths: impl Into<Color>) -> Color {
    depths.into().map(|depth| (-depth).exp())
}

#[test]
fn absorption_follows_beers_law_with_overlaps_and_from_inside() {
    let (tint, grey) = (haze("absorption = [0.1, 0.5, 1]"), haze("absorption = 0.25"));
    let (first, second) = (slab("a", [2.0, 0.0], &tint), slab("b", [1.0, -1.0], &grey));
    assert_seen(&[BEAM, SKY, &first], beer([0.2, 1.0, 2.0]), 1e-3);
    assert_seen(&[BEAM, SKY, &first, &second], beer([0.7, 1.5, 2.5]), 1e-3);
    assert_seen(
        &[BEAM, SKY, &slab("a", [6.0, 3.0], &tint), &slab("b", [7.0, 1.0], &grey)],
        beer([1.2, 2.0, 3.0]),
        1e-2,
    );
    let displacing = slab("b", [1.0, -1.0], &format!("priority = 1, {grey}"));
    assert_seen(&[BEAM, SKY, &first, &displacing], beer([0.6, 1.0, 1.5]), 1e-3);
    assert_seen(&[BEAM, SKY, &with(&first, "hidden_from = ['camera']")], 1.0, 1e-6);
}

#[test]
fn a_medium_fills_the_scene_and_dims_lamps_in_it() {
    let medium = "medium = { type = 'homogeneous_medium', absorption = 0.2 }";
    let lamp = node(
        "lamp",
        &format!("'point_light', power = {}", 16.0 * PI * PI),
        "",
        "translate = [0, 0, 2]",
    );
    assert_seen_with(medium, &[BEAM, FLOOR, &lamp], beer(1.4) * 0.5, 1e-2);
    let panel = node(
        "panel",
        &format!("'rectangle_light', width = 1, height = 1, power = {PI}"),
        "",
        "rotate = [180, 0, 0]",
    );
    let [clear, _] = pictures("", &[BEAM, &panel], 1, &[]);
    assert_seen_with(medium, &[BEAM, &panel], beer(1.0) * mean(&clear), 1e-2);
}

#[test]
fn a_slab_glows() {
    let expected = Color::new(4.0, 2.0 * (1.0 - beer(2.0).r), 1.0 - beer(4.0).r);
    assert_seen(
        &[BEAM, &slab("a", [2.0, 0.0], &haze("absorption = [0, 1, 2], emission = 2"))],
        expected,
        1e-3,
    );
}

#[test]
fn a_shaded_medium_is_as_dense_as_its_shader() {
    // The density is the height above z = 0, so its integral up to 2 is 2.
    let density = "{ type = 'channel', channel = 'blue', input = { type = 'coordinates', kind = 'position' } }";
    let shaded = |keys| {
        format!(
            "interior = {{ type = 'shaded_medium', density = {density}, scattering = 0, {keys} }}"
        )
    };
    let column = |keys| {
        with(
            &node("a", "'cube', size = [2, 2, 2]", "", "translate = [0, 0, 1]"),
            &format!("material = {{ {} }}", shaded(keys)),
        )
    };
    let dark = column("absorption = [0.25, 0.5, 0.75]");
    assert_seen(&[BEAM, SKY, &dark], beer([0.5, 1.0, 1.5]), 0.03);
    assert_seen(
        &[BEAM, SKY, &dark, &slab("b", [1.0, -1.0], &haze("absorption = 0.25"))],
        beer([1.0, 1.5, 2.0]),
        0.03,
    );
    assert_seen(
        &[BEAM, FLOOR, SUN, &dark.replace("[0, 0, 1]", "[0, 0, 1.001]")],
        beer([1.0, 2.0, 3.0]) * 0.5,
        0.05,
    );
    assert_seen(&[BEAM, &column("emission = 1")], 2.0, 0.03);
}

#[test]
fn a_sheet_thinner_than_the_spacing_of_the_probes_is_found() {
    let height = "{ type = 'channel', channel = 'blue', input = { type = 'coordinates', kind = 'position' } }";
    let offset = format!("{{ type = 'math', operation = 'subtract', a = {height}, b = 0.015 }}");
    let distance = format!("{{ type = 'math', operation = 'absolute', a = {offset} }}");
    let density = format!("{{ type = 'math', operation = 'less', a = {distance}, b = 0.005 }}");
    let material = format!(
        "material.interior = {{ type = 'shaded_medium', density = {density}, scattering = 0, absorption = 100 }}"
    );
    let cube = with(&node("a", "'cube', size = [2, 2, 2]", "", ""), &material);
    assert_seen(&[BEAM, SKY, &cube], beer([1.0; 3]), 0.04);
}

#[test]
fn a_thread_that_few_probes_meet_is_followed() {
    // It is 8 mm thick, in a box of 2 m.
    let across = "{ type = 'cycles_vector_math', operation = 'multiply', a = { type = 'coordinates', kind = 'position' }, b = [0, 1, 1] }";
    let distance = format!(
        "{{ type = 'cycles_vector_math', operation = 'distance', a = {across}, b = [0, 0.3, 0.2] }}"
    );
    let density = format!("{{ type = 'math', operation = 'less', a = {distance}, b = 0.004 }}");
    let material = format!(
        "material.interior = {{ type = 'shaded_medium', density = {density}, scattering = 0, absorption = 125 }}"
    );
    let cube = with(&node("a", "'cube', size = [2, 2, 2]", "", ""), &material);
    for x in [-0.9, -0.5, 0.0, 0.4, 0.8] {
        let eye = node(
            "eye",
            "'orthographic_camera', size = 1e-4",
            "",
            &format!("translate = [{x}, 0.3, 5]"),
        );
        assert_seen(&[&eye, SKY, &cube], beer([1.0; 3]), 0.06);
    }
}

#[test]
fn a_thick_white_cloud_loses_no_light() {
    // A limit of 256 rays takes 7% of it.
    let cloud = ball("a", 1.0, &haze("scattering = 50"));
    for picture in pictures("", &[BEAM, SKY, &cloud], 768, &[]) {
        assert_near(mean(&picture), 1.0, 0.035, "the cloud");
    }
}

#[test]
fn white_media_vanish_in_a_furnace() {
    let shaded = format!(
        "interior = {{ type = 'shaded_medium', density = {CLOUDS}, scattering = [2, 4, 8] }}"
    );
    for material in [
        haze("scattering = [0.5, 2, 6], anisotropy = 0.7"),
        haze("scattering = 3, phase = [1, 0, 0, 4]"),
        format!("{}, {}", glass("ior = 1.4"), haze("scattering = [2, 4, 6], anisotropy = -0.3")),
        shaded,
    ] {
        assert_seen(&[FLAT_CAMERA, SKY, &ball("a", 1.0, &material)], 1.0, 0.02);
    }
}

#[test]
fn haze_scatters_a_lamp_once_as_the_integral_says() {
    // With next to no extinction, that is the angle which the ray spans at the lamp, over its distance.
    let (rate, gap) = (1e-3, 0.25f32);
    let lamp = node(
        "lamp",
        &format!("'point_light', power = {}", 4.0 * PI),
        "",
        &format!("translate = [{gap}, 0, 0]"),
    );
    let air = slab("air", [2.0, -2.0], &haze(&format!("scattering = {rate}")));
    assert_seen_with(
        "max_depth = 2",
        &[BEAM, &lamp, &air],
        rate / (4.0 * PI) * 2.0 * (2.0 / gap).atan() / gap,
        0.03,
    );
}

#[test]
fn both_integrators_agree_in_fog_and_its_light_goes_to_the_passes() {
    let lamp =
        node("lamp", "'sphere_light', radius = 0.2, power = 60", "", "translate = [0.5, 0, 1]");
    let fog = slab(
        "fog",
        [2.0, -1.0],
        &haze("scattering = [0.2, 0.4, 0.6], absorption = 0.1, anisotropy = 0.5"),
    );
    let wax = ball(
        "wax",
        0.6,
        &format!(
            "{}, {}",
            glass("roughness = 0.4"),
            haze("scattering = 8, absorption = [0, 0.3, 1]")
        ),
    );
    let [wavefront, reference] = pictures(
        "max_depth = 12",
        &[FLAT_CAMERA, FLOOR, SKY, &lamp, &fog, &wax],
        512,
        &Layer::BY_LOBE,
    );
    assert_near(mean(&wavefront), mean(&reference), 0.02, "the picture");
    let total =
        |picture: &Picture, layer| picture.layer(layer).unwrap().iter().sum::<f32>() / 192.0;
    assert_near(
        total(&wavefront, &Layer::Volume),
        total(&reference, &Layer::Volume),
        0.04,
        "the volume",
    );
    assert!(total(&wavefront, &Layer::Volume) > 0.1);
    assert_near(
        Layer::BY_LOBE.iter().map(|it| total(&wavefront, it)).sum(),
        mean(&wavefront),
        1e-3,
        "the sum",
    );
}

#[test]
fn a_medium_covers_the_background_by_what_it_stops() {
    for picture in pictures(
        "transparent = true",
        &[BEAM, SKY, &slab("a", [1.0, 0.0], &haze("scattering = 0.3, absorption = 0.4"))],
        256,
        &[],
    ) {
        assert_near(
            picture.rgba().iter().map(|it| it[3]).sum::<f32>() / 64.0,
            1.0 - beer(0.7).r,
            0.02,
            "alpha",
        );
    }
}

#[test]
fn glass_within_the_same_glass_is_not_seen() {
    let tinted = glass("absorption_color = [0.9, 0.6, 0.3]");
    let (outer, lit) = (
        ball("a", 1.0, &tinted),
        [
            FLAT_CAMERA,
            SKY,
            &FLOOR.replace("material", "transform.translate = [0, 0, -2], material"),
        ],
    );
    let [alone, _] = pictures("", &[&lit[..], &[&outer]].concat(), 256, &[]);
    assert_seen(
        &[&lit[..], &[&outer, &ball("b", 0.6, &tinted)]].concat(),
        mean_color(&alone),
        0.01,
    );
    let shared =
        format!("clear = {{ type = 'material', {} }}", glass("roughness = 0, transmission = 0.8"));
    let of_shared =
        |name, radius| ball(name, radius, "").replace("material = {  }", "material = 'clear'");
    let [alone, _] = pictures("", &[BEAM, SKY, &shared, &of_shared("a", 1.0)], 256, &[]);
    assert_seen(
        &[BEAM, SKY, &shared, &of_shared("a", 1.0), &of_shared("b", 0.5)],
        mean_color(&alone),
        0.01,
    );
}

#[test]
fn an_index_is_relative_to_what_is_outside() {
    // A lamp under the faces is seen through each once, since a black floor takes what they reflect.
    let lamp = node("lamp", "'rectangle', size = [20, 20]", "{ type = 'emission' }", "");
    let (water, flint) =
        (slab("a", [3.0, -1.0], &glass("ior = 1.2")), slab("b", [2.0, -0.5], &glass("ior = 2.4")));
    let [first, second] = [1.2f32, 2.0].map(|ior| ((ior - 1.0) / (ior + 1.0)).powi(2));
    let expected = (1.0 - first) * (1.0 - second) / (1.0 - first * second) / (2.4 * 2.4);
    assert_seen(&[BEAM, &lamp, &water, &flint], expected, 0.01);
}

#[test]
fn liquid_that_overlaps_its_glass_shows_its_colour() {
    let liquid = |keys: &str| {
        slab(
            "liquid",
            [1.2, -1.2],
            &format!("{}{keys}", glass("ior = 1, absorption_color = [1, 0.5, 0.25]")),
        )
    };
    let walls = |keys: &str| {
        [("front", [1.5, 1.0]), ("back", [-1.0, -1.5])]
            .map(|(name, span)| slab(name, span, &format!("{}{keys}", glass("ior = 1"))))
    };
    let left = |depth: f32| Color::new(1.0, 0.5f32.powf(depth), 0.25f32.powf(depth));
    for (of_walls, of_liquid, depth) in
        [("", "", 2.2), (", priority = 1", "", 2.0), ("", ", priority = 1", 2.4)]
    {
        let [front, back] = walls(of_walls);
        assert_seen(&[BEAM, SKY, &front, &back, &liquid(of_liquid)], left(depth), 1e-2);
    }
}

#[test]
fn what_is_within_tinted_glass_is_dimmed_and_lit_through_it() {
    let tank =
        slab("tank", [6.0, -1.0], &format!("priority = 1, {}", glass("absorption_color = 0.5")));
    let lamp = node(
        "lamp",
        &format!("'point_light', power = {}", 16.0 * PI * PI),
        "",
        "translate = [0, 0, 2]",
    );
    let displaced = slab("pane", [1.2, 1.0], &glass("ior = 2"));
    assert_seen_with(
        "max_depth = 2",
        &[BEAM, FLOOR, &tank, &lamp, &displaced],
        0.5f32.powi(8),
        0.015,
    );
}

#[test]
fn dispersion_parts_colours_and_keeps_their_sum() {
    let prism = ball("a", 1.0, &glass("dispersion = 5"));
    assert_seen(&[FLAT_CAMERA, SKY, &prism], 1.0, 0.01);
    let lamp =
        node("lamp", "'disk', radius = 0.3", "{ type = 'emission' }", "translate = [0, 0, -1.5]");
    for picture in pictures("", &[FLAT_CAMERA, &prism, &lamp], 256, &[]) {
        assert!(colors(&picture).any(|color| (color.r - color.b).abs() > 0.1));
    }
}

#[test]
fn subsurface_has_the_base_colour_and_shows_light_from_behind() {
    let skin =
        |keys| format!("surface = {{ type = 'principled', specular = 0, subsurface = 1, {keys} }}");
    let thick =
        slab("a", [0.0, -20.0], &skin("base_color = [0.9, 0.5, 0.1], subsurface_scale = 0.1"));
    for seen in pictures("", &[BEAM, SKY, &thick], 2048, &[]).map(|it| mean_color(&it)) {
        assert!((seen - Color::new(0.9, 0.5, 0.1)).map(f32::abs).max_channel() < 0.01, "{seen:?}");
    }
    assert_seen(
        &[FLAT_CAMERA, SKY, &ball("a", 1.0, &skin("base_color = 1, subsurface_scale = 0.5"))],
        1.0,
        0.03,
    );
    let behind = node("sun", "'sun_light', irradiance = 3", "", "rotate = [180, 0, 0]");
    for picture in pictures(
        "",
        &[BEAM, &behind, &slab("a", [0.0, -0.1], &skin("subsurface_scale = 0.1"))],
        64,
        &[],
    ) {
        let seen = mean_color(&picture);
        assert!(seen.r > 0.3 && seen.b < 0.5 * seen.r, "{seen:?}");
    }
}

#[test]
fn white_hair_vanishes_in_a_furnace_and_pigment_darkens_it() {
    let lock = |keys| {
        let hair = "'hair', surface = { type = 'disk' }, count = 300, length = 0.5, radius = 0.02";
        node("lock", hair, &format!("{{ type = 'hair_surface', {keys} }}"), "rotate = [60, 0, 0]")
    };
    for keys in [
        "melanin = 0",
        "color = 1, roughness = 0.1, radial_roughness = 0.8",
        "melanin = 0, roughness = 0.9, tilt = 0",
    ] {
        assert_seen(&[FLAT_CAMERA, SKY, &lock(keys)], 1.0, 0.015);
    }
    let [brown, _] = pictures("", &[FLAT_CAMERA, SKY, &lock("melanin = 0.6")], 16, &[])
        .map(|it| mean_color(&it));
    assert!(brown.r < 0.95 && brown.b < brown.g && brown.g < brown.r, "{brown:?}");
}

#[test]
fn light_within_a_hair_does_not_meet_its_joints() {
    let sun = node(
        "sun",
        "'sun_light', irradiance = 3",
        "",
        "translate = [-2, 0, -1], look_at = [0, 0, 0]",
    );
    let eye = BEAM.replace("[0, 0, 5]", "[4, 0, 2], transform.look_at = [0, 0, 0]");
    let [whole, jointed] = [1, 100].map(|pieces| {
        let points = (0..=pieces).map(|at| [8.0 * at as f32 / pieces as f32 - 4.0, 0.0, 0.0]);
        let fibre = format!("'curves', radius = 0.1, points = {:?}", Vec::from_iter(points));
        mean(
            &pictures(
                "",
                &[&eye, &sun, &node("a", &fibre, "{ type = 'hair_surface', melanin = 0 }", "")],
                16,
                &[],
            )[0],
        )
    });
    assert!(whole > 1.0);
    assert_near(jointed, whole, 0.02, "the light that goes through");
}

#[test]
fn a_walk_is_the_same_with_displaced_faces_in_its_way() {
    let milk = ball(
        "milk",
        1.0,
        &format!(
            "priority = 1, {}, {}",
            glass("ior = 1.3"),
            haze("scattering = 6, absorption = [0, 0.1, 0.5]")
        ),
    );
    let shells =
        [0.3, 0.5, 0.7, 0.9].map(|radius| ball(&format!("'{radius}'"), radius, &glass("ior = 2")));
    let [alone, _] = pictures("", &[FLAT_CAMERA, SKY, &milk], 256, &[]);
    assert_seen(&[FLAT_CAMERA, SKY, &milk, &shells.join("\n")], mean_color(&alone), 0.02);
}
