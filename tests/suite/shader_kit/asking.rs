//! What a shader learns of the scene, and what its author learns of the shader.

use scene_core::Vec3;

use super::{NARROW_EYE, assert_near, registries, seen, start, wall};

fn gauge(reading: &str) -> String {
    format!("{{ type = 'gauge', reading = '{reading}' }}")
}

#[test]
fn a_probe_finds_the_nearest_surface_or_the_nearest_of_its_own() {
    for registry in registries() {
        let ball = |reading| {
            let ball = "type = 'node', object = { type = 'sphere', radius = 1 }";
            let blocks = format!("ball = {{ {ball}, material.surface = {} }}", gauge(reading));
            seen(&registry, &format!("{blocks}\n{}", wall("{ type = 'transparent' }")), 1)
        };
        assert_near(ball("behind"), [1.0, 0.0, 1.0], 1e-3);
        assert_near(ball("own_behind"), [2.0, 1.0, 1.0], 1e-3);
        assert_near(ball("normal_behind"), [1.0, 1.0, 0.0], 1e-3);
        assert_eq!(seen(&registry, &wall(&gauge("behind")), 1), [0.0; 3]);
    }
}

#[test]
fn the_segment_starts_at_a_transparent_face_and_the_ray_does_not() {
    let veil = "veil = { type = 'node', object.type = 'rectangle', transform.translate = [0, 0, 2], material.surface.type = 'transparent' }";
    for registry in registries() {
        let blocks = format!("{veil}\n{}", wall(&gauge("lengths")));
        assert_near(seen(&registry, &blocks, 1), [5.0, 2.0, 0.0], 1e-3);
    }
}

#[test]
fn a_shadow_ray_has_its_segments_too() {
    // From the wall to the lamp, the ray passes a clear face at z = 6, and then one that tints by
    // a tenth of its lengths, at z = 9.
    let face = |name: &str, z, color: &str| {
        format!(
            "{name} = {{ type = 'node', object.type = 'rectangle', transform.translate = [0, 0, {z}], \
         material.surface = {{ type = 'transparent', color = {color} }} }}\n"
        )
    };
    let lit = |color: &str| {
        let lamp = "lamp = { type = 'point_light', position = [0, 0, 10] }\n";
        let faces = face("near", 6, "1") + &face("far", 9, color);
        seen(&tests::registry(), &(faces + lamp + &wall("{ type = 'diffuse' }")), 1)
    };
    let tinted = lit(&format!("{{ type = 'mix', a = 0, b = {}, amount = 0.1 }}", gauge("lengths")));
    assert_near(tinted.map(|it| it / lit("1")[0]), [0.9, 0.3, 0.0], 1e-3);
}

#[test]
fn a_shader_knows_its_pixel() {
    for registry in registries() {
        let blocks = format!("{NARROW_EYE}\n{}", wall(&gauge("pixel")));
        let mut render = start(&registry, &blocks, (5, 1), &[]).unwrap();
        render.finish().unwrap();
        assert_eq!(render.picture().pixel(3, 1).to_array(), [3.0, 1.0, 0.0]);
    }
}

#[test]
fn a_bevel_turns_the_normal_only_near_its_own_edges() {
    let normal = |x: f32| {
        let bevel = "{ type = 'math', operation = 'add', b = 1, a = { type = 'bevel', radius = 0.1, samples = 256 } }";
        let blocks = format!(
            "cube = {{ type = 'node', object = {{ type = 'cube' }}, transform.translate = [{}, 0, 0], material.surface = {bevel} }}
             fence = {{ type = 'node', object.type = 'rectangle', transform = {{ translate = [0, 0.02, 1], rotate = [90, 0, 0] }} }}",
            -x
        );
        Vec3::from(seen(&tests::registry(), &blocks, 16)) - 1.0
    };
    assert_near(normal(0.85).into(), [0.0, 0.0, 1.0], 1e-5);
    let [near, edge, other_edge] = [0.96, 0.9995, -0.9995].map(normal);
    assert!(near.x > 0.1 && near.x < 0.5, "{near}");
    // Just short of the edge, the face that the point is on still counts for a little more.
    assert!((0.9..1.0).contains(&(edge.x / edge.z)) && edge.y.abs() < 1e-5, "{edge}");
    assert_near(other_edge.into(), [-edge.x, 0.0, edge.z], 0.02);
}

#[test]
fn a_profile_counts_each_call_once_and_changes_no_bit() {
    let paint = "paint = { type = 'phong', color = 'tint' }\ntint = { type = 'mix', amount = 'slow', a = 'tiles', b = 1 }";
    let blocks = format!(
        "{NARROW_EYE}\n{paint}\nslow.type = 'sluggish'\ntiles.type = 'checker'\nsky.type = 'environment_light'\n\
         coat = {{ type = 'flaked', surface = 'paint' }}\n{}",
        wall("'coat'")
    );
    for registry in registries() {
        let [mut plain, mut timed] =
            [(); 2].map(|()| start(&registry, &blocks, (4, 2), &[]).unwrap());
        timed.start_profile();
        plain.finish().and(timed.finish()).unwrap();
        assert!(plain.profile().is_none() && plain.picture().rgba() == timed.picture().rgba());
        let costs = timed.profile().unwrap().blocks();
        let calls = |name| costs.iter().find(|it| it.block.name() == Some(name)).unwrap().calls;
        assert_eq!(["coat", "tint", "slow", "tiles"].map(calls), [32; 4]);
        // Its own BSDF is described, sampled and evaluated as well.
        assert!(calls("paint") >= 4 * 32);
    }
}

#[test]
fn a_pixel_s_journal_has_each_hit_block_value_and_lobe() {
    let paint = "{ type = 'diffuse', color = { type = 'mix', a = 'tiles', amount = 0 } }";
    let blocks = format!(
        "{NARROW_EYE}\nsky = {{ type = 'environment_light', color = 1 }}\n\
         tiles = {{ type = 'checker', color0 = 0.25, color1 = 0.25 }}\n{}",
        wall(&format!("{{ type = 'flaked', mask = 0.5, surface = {paint} }}"))
    );
    for registry in registries() {
        let (render, mut text) = (start(&registry, &blocks, (3, 2), &[]).unwrap(), String::new());
        let print = |line: &str| {
            text.extend([line, "\n"]);
            Ok(())
        };
        render.debug_pixel((1, 2), print).unwrap();
        for words in [
            "\n  camera ray at depth 0, from 0.0000 0.0000 5.0000 along ",
            "\n    hits the front of `wall` after 5.0000: ",
            "\n    an unnamed `flaked` at test.toml:6:",
            "\n      writes 0.5000 0.5000 0.5000 to `flakes`\n      an unnamed `diffuse` at ",
            "\n          `tiles` (checker) = 0.2500 0.2500 0.2500\n",
            "\n    diffuse lobe 0.2500 0.2500 0.2500, normal 0.0000 0.0000 1.0000\n",
            "\n    leaves the scene\n",
        ] {
            assert_eq!(text.matches(words).count(), 2, "{words} in {text}");
        }
        assert!(render.debug_pixel((3, 0), |_| Ok(())).is_err());
    }
}
