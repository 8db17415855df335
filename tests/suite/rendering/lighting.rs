//! Visibility, linking, mattes and the controls of lights. Each answer must hold for both integrators.

use raytracer::{Integrator, Layer, Picture, Stage};
use scene_core::Color;

use crate::rendering::scenes::*;

/// Looks down at a speck of the floor from below all else.
const SPOT_METER: &str = r#"eye = { type = "node", object = { type = "orthographic_camera", size = 0.001 }, transform.translate = [0, 0, 0.1] }"#;
const MIRROR: &str = "{ type = 'principled', base_color = 1, metallic = 1, roughness = 0 }";
const BLACK: &str = "{ type = 'diffuse', color = 0 }";

/// A node's line with more `keys`.
pub fn with(line: &str, keys: &str) -> String {
    format!("{}, {keys} }}", line.trim().strip_suffix('}').unwrap())
}

pub fn light(name: &str, object: &str, keys: &str) -> String {
    with(&node(name, object, "", ""), keys)
}

/// A black sheet that hides all the sky from the floor.
fn roof(keys: &str) -> String {
    with(&node("roof", "'rectangle', size = [2000, 2000]", BLACK, "translate = [0, 0, 1]"), keys)
}

fn each_integrator(blocks: &[&str], samples: u32, check: impl Fn(&Picture, &str)) {
    let stage = stage(blocks);
    for integrator in [Integrator::Wavefront, Integrator::Reference] {
        let picture = picture(&stage, options(8, samples).with_integrator(integrator));
        check(&picture, &format!("{integrator:?} {blocks:#?}"));
    }
}

#[track_caller]
fn assert_mean(blocks: &[&str], expected: f32) {
    each_integrator(blocks, 256, |picture, case| {
        let found = mean(picture);
        assert!(
            (found - expected).abs() < 0.015 * expected + 1e-5,
            "{found}, not {expected}: {case}"
        );
    });
}

fn refusal(blocks: &[&str]) -> String {
    let snapshot = scene("", blocks).snapshot();
    snapshot.and_then(|snapshot| Stage::prepare(&snapshot, 1, None)).err().unwrap().to_string()
}

/// Each shines 1 on the floor from all above it: the sky, a light block and a glowing surface.
fn ceilings(keys: &str) -> [String; 3] {
    let (power, high) = (std::f32::consts::PI * 1e4 * 1e4, "translate = [0, 0, 2]");
    let panel = format!("'rectangle_light', width = 1e4, height = 1e4, power = {power}.0");
    let glow = "{ type = 'emission' }";
    [
        node("lamp", "'environment_light'", "", ""),
        node("lamp", &panel, "", high),
        node(
            "lamp",
            "'rectangle', size = [1e3, 1e3]",
            glow,
            &format!("{high}, rotate = [180, 0, 0]"),
        ),
    ]
    .map(|line| with(&line, keys))
}

#[test]
fn what_the_camera_does_not_see_still_casts_shadows_and_shines() {
    let parent = "rig = { type = 'node', hidden_from = ['camera'], children = ['roof'] }";
    let glowing = roof("visible = true").replace(BLACK, "{ type = 'emission', strength = 3 }");
    let glowing = glowing.replace("translate", "rotate = [180, 0, 0], translate");
    assert_mean(&[FLAT_CAMERA, FLOOR, SKY, parent, &roof("visible = true")], 0.0);
    assert_mean(&[FLAT_CAMERA, FLOOR, parent, &glowing], 1.5);

    let softbox =
        node("box", "'rectangle_light', width = 4, height = 4", "", "rotate = [180, 0, 0]");
    assert_mean(&[FLAT_CAMERA, &softbox], 100.0 / 16.0 / std::f32::consts::PI);
    assert_mean(&[FLAT_CAMERA, &with(&softbox, "hidden_from = ['camera']")], 0.0);
}

#[test]
fn direct_light_follows_the_shadow_rays_however_it_is_sampled() {
    for lamp in ceilings("visible = true") {
        assert_mean(&[SPOT_METER, FLOOR, &lamp, &roof("hidden_from = ['shadow']")], 0.5);
        assert_mean(&[SPOT_METER, FLOOR, &lamp, &roof("hidden_from = ['diffuse']")], 0.0);
    }
    for lamp in ceilings("shadow_linking.exclude = ['roof']") {
        assert_mean(&[SPOT_METER, FLOOR, &lamp, &roof("visible = true")], 0.5);
    }
    for lamp in ceilings("shadow_linking.include = ['roof']") {
        assert_mean(&[SPOT_METER, FLOOR, &lamp, &roof("visible = true")], 0.0);
    }
}

#[test]
fn a_shadow_link_holds_for_its_own_light_alone() {
    let linked =
        light("linked", "'environment_light', color = 0.4", "shadow_linking.include = ['floor']");
    let veil = roof("visible = true").replace(BLACK, "{ type = 'transparent', color = 0.25 }");
    assert_mean(&[SPOT_METER, FLOOR, SKY, &linked, &veil], 0.5 * (0.4 + 0.25));
}

#[test]
fn a_light_is_hidden_from_each_kind_of_lobe_apart() {
    let mixed = |second: &str| {
        let surface =
            format!("{{ type = 'mix_surface', a = {WHITE}, b = {second}, amount = 0.25 }}");
        node("floor", "'rectangle', size = [200, 200]", &surface, "")
    };
    let rough = MIRROR.replace("roughness = 0", "roughness = 0.4");
    for floor in [mixed(MIRROR), mixed(&rough)] {
        for (hidden, expected) in [("'transmission'", 1.0), ("'glossy'", 0.75), ("'diffuse'", 0.25)]
        {
            for lamp in ceilings(&format!("hidden_from = [{hidden}]")) {
                assert_mean(&[SPOT_METER, &floor, &lamp], expected);
            }
        }
    }
    let paper =
        node("paper", "'rectangle', size = [200, 200]", "{ type = 'translucent', color = 1 }", "");
    for (hidden, expected) in [("'diffuse'", 1.0), ("'transmission'", 0.0)] {
        let sky = light("sky", "'environment_light'", &format!("hidden_from = [{hidden}]"));
        assert_mean(&[FLAT_CAMERA, &paper, &sky], expected);
    }
}

#[test]
fn a_mirror_shows_the_sky_through_what_is_hidden_from_it() {
    let mirror = node("floor", "'rectangle'", MIRROR, "");
    assert_mean(&[SPOT_METER, &mirror, SKY, &roof("hidden_from = ['glossy']")], 1.0);
    assert_mean(&[SPOT_METER, &mirror, SKY, &roof("hidden_from = ['diffuse', 'shadow']")], 0.0);
}

#[test]
fn the_nearest_linked_node_decides() {
    let room = "room = { type = 'node', children = ['floor', 'lamp'] }";
    for (linking, expected) in [
        ("include = ['room']", 0.5),
        ("include = ['eye']", 0.0),
        ("exclude = ['room']", 0.0),
        ("include = ['room'], exclude = ['floor']", 0.0),
        ("include = ['floor'], exclude = ['room']", 0.5),
    ] {
        for lamp in ceilings(&format!("light_linking = {{ {linking} }}")) {
            assert_mean(&[SPOT_METER, FLOOR, room, &lamp], expected);
        }
    }
}

#[test]
fn mistakes_in_lighting_are_named() {
    for (keys, expected) in [
        ("light_linking.include = ['flor']", "there is no node `flor`"),
        (
            "shadow_linking = { include = ['floor'], exclude = ['floor'] }",
            "both included and excluded",
        ),
        ("light_group = 'a.b'", "found \"a.b\""),
        ("holdout = true, shadow_catcher = true", "a holdout catches no shadow"),
    ] {
        let message = refusal(&[FLOOR, &light("lamp", "'point_light'", keys)]);
        assert!(message.contains(expected) && message.contains("test.toml:"), "{message}");
    }
    let many = (0..65).map(|at| {
        light(&format!("l{at}"), "'point_light'", &format!("light_linking.include = ['l{at}']"))
    });
    assert!(refusal(&[&Vec::from_iter(many).join("\n")]).contains("limit of 64"));
}

#[test]
fn a_holdout_is_a_hole_that_still_casts_a_shadow() {
    each_integrator(
        &[FLAT_CAMERA, FLOOR, SKY, &roof("holdout = true").replace(BLACK, WHITE)],
        4,
        |picture, case| {
            assert!(picture.rgba().iter().all(|pixel| *pixel == [0.0; 4]), "{case}");
        },
    );
    assert_mean(&[SPOT_METER, FLOOR, SKY, &roof("holdout = true")], 0.0);
    let veil = roof("holdout = true").replace(BLACK, "{ type = 'principled', opacity = 0.75 }");
    assert_mean(&[FLAT_CAMERA, SKY, &veil], 0.25);
}

#[test]
fn the_holdout_pass_has_what_holdouts_cover() {
    let veil = roof("holdout = true").replace(BLACK, "{ type = 'principled', opacity = 0.75 }");
    let smoke = "smoke = { type = 'node', object = { type = 'cube', size = [9, 9, 0.5] }, holdout = true, material.interior = { type = 'homogeneous_medium', scattering = 0, absorption = 2 } }";
    let seen = 1.0 - (-1.0f32).exp();
    for (object, expected) in [(roof(""), 0.0), (veil, 0.75), (smoke.into(), seen)] {
        for integrator in [Integrator::Wavefront, Integrator::Reference] {
            let options = options(2, 4).with_integrator(integrator).with_layers([Layer::Holdout]);
            let picture = picture(&stage(&[FLAT_CAMERA, SKY, &object]), options);
            assert_near(picture.layer(&Layer::Holdout).unwrap()[0], expected, 1e-3, &object);
        }
    }
}

#[test]
fn a_holdout_medium_holds_out_nothing_of_the_fog_around_it() {
    let cube = |name, size, medium| {
        let interior = format!("material.interior = {{ type = 'homogeneous_medium', {medium} }}");
        with(&node(name, &format!("'cube', size = [{size}, {size}, {size}]"), "", ""), &interior)
    };
    let fog = cube("fog", 4, "scattering = 0.5");
    let smoke = |absorption| with(&cube("smoke", 3, absorption), "holdout = true");
    for integrator in [Integrator::Wavefront, Integrator::Reference] {
        let seen = |blocks: &[&str]| {
            let options = options(8, 256).with_integrator(integrator).with_layers([Layer::Holdout]);
            let picture = picture(&stage(&[&[FLAT_CAMERA, SKY, &fog], blocks].concat()), options);
            (mean(&picture), picture.layer(&Layer::Holdout).unwrap().iter().sum::<f32>() / 64.0)
        };
        let (light, held_out) = seen(&[&smoke("scattering = 0, absorption = 1e-4")]);
        assert!((light - 1.0).abs() < 0.03 && held_out < 1e-3, "{light} {held_out}");
        // Half of what is stopped within the smoke is stopped by it.
        let expected = (-0.25f32).exp() * 0.5 * (1.0 - (-3.0f32).exp());
        let (_, held_out) = seen(&[&smoke("scattering = 0, absorption = 0.5")]);
        assert_near(held_out, expected, 0.03, "the smoke");
    }
}

#[test]
fn a_colour_temperature_keeps_the_luminance() {
    let lit = |kelvin: u32| {
        let sun = with(SUN, &format!("temperature = {kelvin}"));
        mean_color(&picture(&stage(&[FLAT_CAMERA, FLOOR, &sun]), options(2, 1))) * 2.0
    };
    // The chromaticity of CIE illuminant A, x = 0.4476 and y = 0.4074, in Rec. 709.
    let difference = lit(2856) - Color::new(1.845, 0.826, 0.233);
    assert!(difference.map(f32::abs).max_channel() < 0.03, "{difference:?}");
    assert!((lit(6500) - Color::WHITE).map(f32::abs).max_channel() < 0.05);
    assert_near(lit(12000).luminance(), 1.0, 1e-4, "blue");
}

#[test]
fn spreads_and_profiles_keep_the_power() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("down.ies");
    std::fs::write(
        &path,
        "TILT=NONE\n1 -1 1 3 4 1 2 0 0 0 1 1 9\n0 30 40\n0 30 60 90\n9 9 0 9 9 0 3 3 0 3 3 0",
    )
    .unwrap();
    let ies = format!("ies = {path:?}");
    let camera = r#"eye = { type = "node", object = { type = "orthographic_camera", size = 4 }, transform.translate = [0, 0, 0.1] }"#;
    for object in [
        "'rectangle_light', spread = 60".to_owned(),
        "'rectangle_light', spread = 2, width = 2".to_owned(),
        "'disc_light', spread = 90, radius = 0.1".to_owned(),
        "'disc_light', spread = 10".to_owned(),
        format!("'disc_light', {ies}"),
        format!("'rectangle_light', spread = 40, {ies}"),
        format!("'point_light', {ies}"),
        format!("'sphere_light', {ies}"),
        format!("'spot_light', inner_angle = 60, outer_angle = 60, {ies}"),
    ] {
        // All of 100 W falls on the 16 square metres in view.
        let lamp = node("lamp", &object, "", "translate = [0, 0, 1]");
        each_integrator(&[camera, FLOOR, &lamp], 1024, |picture, case| {
            assert_near(mean(picture) * 16.0 * std::f32::consts::PI / 0.5, 100.0, 0.02, case);
        });
    }
    let lamp = node("lamp", &format!("'point_light', {ies}"), "", "translate = [0, 0, 2]");
    let picture = picture(&stage(&[camera, FLOOR, &lamp]), options(55, 4));
    assert_near(picture.pixel(37, 27).r / picture.pixel(27, 17).r, 3.0, 0.02, "X against Y");
}

#[test]
fn each_face_has_its_own_material() {
    let mesh = "{ type = 'tri_mesh', positions = [[-1,-1,0], [0,-1,0], [0,1,0], [-1,1,0], [1,-1,0], [1,1,0]], \
        indices = [0,1,2, 0,2,3, 1,4,5, 1,5,2], polygons = [4, 4], material_indices = [2, 0] }";
    let slots = "[{ surface = [1, 0, 0] }, { surface = 9 }, { surface = { type = 'emission', color = [0, 1, 0] } }]";
    let split = format!("{{ type = 'subdivision', smooth = false, mesh = {mesh} }}");
    for object in [mesh, &split] {
        let sheet = format!("sheet = {{ type = 'node', object = {object}, materials = {slots} }}");
        let picture = picture(&stage(&[FLAT_CAMERA, &sheet]), options(2, 4));
        let expected = [Color::new(0.0, 1.0, 0.0), Color::new(1.0, 0.0, 0.0)];
        assert_eq!([picture.pixel(0, 1), picture.pixel(1, 0)], expected);
    }
    let short = format!("sheet = {{ type = 'node', object = {mesh}, materials = [{{}}, {{}}] }}");
    assert!(refusal(&[&short]).contains("faces of material 2, but the last is 1"));
}
