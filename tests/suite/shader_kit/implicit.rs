//! A geometry that is a bound and an intersection function.

use super::{NARROW_EYE, assert_near, registries, seen, start};

/// With so little melt, what lies on the eye's axis is a ball of radius 0.6.
const FIELD: &str = "{ type = 'melted_ring', melt = 0.001 }";
const BALL: &str = "{ type = 'sphere', radius = 0.6 }";

#[test]
fn it_shades_refracts_and_shadows_as_the_sphere_that_it_is() {
    let lights = "lamp = { type = 'point_light', position = [0.3, 0, 4], power = 900 }
        wall = { type = 'node', object = { type = 'rectangle', size = [9, 9] }, transform.translate = [0, 0, -3], material.surface = SEEN }";
    let place = "{ translate = [0.2, 0.1, 0], rotate = [90, 0, 0], scale = [1.5, 2, -1] }";
    for (surface, behind) in [
        ("{ type = 'diffuse' }", "0"),
        ("{ type = 'gauge', reading = 'normal_behind' }", "0"),
        ("{ type = 'dielectric', reflection = 0 }", "{ type = 'gauge', reading = 'lengths' }"),
        ("{ type = 'transparent', color = 0.7 }", "{ type = 'diffuse' }"),
    ] {
        for registry in registries() {
            let [field, ball] = [FIELD, BALL].map(|object| {
                let node = format!("type = 'node', object = {object}, transform = {place}");
                let thing = format!("thing = {{ {node}, material.surface = {surface} }}");
                seen(&registry, &format!("{thing}\n{}", lights.replace("SEEN", behind)), 16)
            });
            assert!(ball[0] > 0.02);
            assert_near(field, ball, 0.01 * ball[0]);
        }
    }
}

#[test]
fn it_does_not_shadow_itself_at_any_scale() {
    for scale in [1e-3, 1.0, 300.0] {
        let blocks = format!(
            "eye = {{ type = 'node', object = {{ type = 'orthographic_camera', size = {} }}, transform = {{ translate = [0, {}, 0], rotate = [-90, 0, 0] }} }}
             sky = {{ type = 'environment_light', color = 1 }}
             thing = {{ type = 'node', object.type = 'melted_ring', transform.scale = {scale}, material.surface = {{ type = 'diffuse', color = 1 }} }}",
            3.0 * scale,
            5.0 * scale
        );
        let mut render = start(&tests::registry(), &blocks, (12, 8), &[]).unwrap();
        render.start_profile();
        render.finish().unwrap();
        let costs = render.profile().unwrap().blocks();
        assert!(
            costs.iter().any(|it| it.block.factory().name() == "melted_ring" && it.calls > 144)
        );
        let picture = render.picture();
        let mean =
            |channel: usize| picture.rgba().iter().map(|it| it[channel]).sum::<f32>() / 144.0;
        assert!(
            (mean(0) - 1.0).abs() < 0.02 && (0.3..0.6).contains(&mean(3)),
            "{} {}",
            mean(0),
            mean(3)
        );
    }
}

#[test]
fn a_panic_in_its_function_is_an_error_that_names_the_block() {
    for registry in registries() {
        let blocks =
            format!("{NARROW_EYE}\nthing = {{ type = 'node', object.type = 'brittle_field' }}");
        let error =
            start(&registry, &blocks, (1, 1), &[]).unwrap().finish().unwrap_err().to_string();
        for words in ["the field snapped", "brittle_field", "test.toml:4:"] {
            assert!(error.contains(words), "{error}");
        }
        assert!(verify::Verifier::new(registry).run("brittle_field").is_err());
    }
}
