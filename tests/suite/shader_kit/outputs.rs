//! Named outputs, and the passes that shaders write.

use raytracer::Layer;
use scene_core::{Scene, describe};

use super::{NARROW_EYE, assert_near, parse, registries, seen, start, wall};

#[test]
fn three_outputs_of_one_block_cost_one_evaluation() {
    let sum = "{ type = 'mix', amount = 0.5, a = { type = 'rgb', red = 'calls.number' }, \
        b = { type = 'mix', amount = 0.5, a = 'calls.green', b = 'calls.up' } }";
    for registry in registries() {
        let blocks = format!("calls.type = 'call_counter'\n{}", wall(sum));
        assert_eq!(seen(&registry, &blocks, 1), [0.5, 0.25, 0.25]);
        // Each point is evaluated afresh: the mean of 1, 2, 3 and 4.
        assert_eq!(seen(&registry, &blocks, 4), [1.25, 0.625, 0.625]);
    }
}

#[test]
fn a_block_of_that_very_name_wins() {
    let blocks = "calls.type = 'call_counter'\n'calls.number' = { type = 'rgb', red = 0, green = 0, blue = 7 }";
    let blocks = format!("{blocks}\n{}", wall("'calls.number'"));
    assert_eq!(seen(&tests::registry(), &blocks, 1), [0.0, 0.0, 7.0]);
}

#[test]
fn an_output_is_saved_as_it_was_written_unless_that_name_is_taken() {
    let (registry, folder) = (tests::registry(), tempfile::tempdir().unwrap());
    let mut scene = parse(&registry, "cells.type = 'voronoi'\nblend.type = 'mix'").unwrap();
    scene.set(scene.find("blend").unwrap(), "a", "cells.color").unwrap();
    scene.set_text("blend.amount=cells.distance").unwrap();
    assert!(scene.to_graphviz().contains("[label = \"amount\", taillabel = \"distance\"]"));
    let saved = |scene: &mut Scene| {
        let path = folder.path().join("scene.toml");
        scene.save(&path).unwrap();
        let (loaded, _) = Scene::load(registry.clone(), &path).unwrap();
        assert_eq!(loaded.fingerprint().unwrap(), scene.fingerprint().unwrap());
        std::fs::read_to_string(path).unwrap()
    };
    assert!(saved(&mut scene).contains("a = \"cells.color\"\namount = \"cells.distance\"\n"));
    scene.add("cells.color", registry.create("rgb").unwrap()).unwrap();
    assert!(
        saved(&mut scene)
            .contains(r#"a = { type = "named_output", of = "cells", output = "color" }"#)
    );
}

#[test]
fn mistakes_name_the_outputs_that_there_are() {
    let refusal = |blocks: &str| {
        let blocks = format!("cells.type = 'voronoi'\ncalls.type = 'call_counter'\n{blocks}");
        parse(&tests::registry(), &blocks).and_then(|mut it| it.snapshot()).unwrap_err().to_string()
    };
    for (blocks, words) in [
        ("m = { type = 'mix', a = 'cells.distanse' }", "it has `distance`, `position`, `color`"),
        ("m = { type = 'mix', a = 'cells.distanse' }", "test.toml:5:"),
        ("m = { type = 'mix', a = 'calls' }", "it has `number`, `green`, `up`"),
        ("m = { type = 'mix', a = 'm.a' }", "it has no named outputs"),
        ("m = { type = 'mix', a = 'cels.distance' }", "there is no block `cels.distance`"),
        ("m = { type = 'node', object = 'cells.color' }", "found a `named_output`"),
        ("m = { type = 'voronoi', color0 = 'm.color' }", "cycle"),
        ("m = { type = 'named_output', of = 'cells', output = 'x' }", "has no output `x`"),
    ] {
        assert!(refusal(blocks).contains(words), "{}", refusal(blocks));
    }
    let mut scene = parse(&tests::registry(), "cells.type = 'voronoi'").unwrap();
    assert!(scene.set(scene.find("cells").unwrap(), "color0", "cells.color").is_err());
    assert_eq!(scene.block_count(), 2);
}

#[test]
fn outputs_are_described_from_a_plugin_too() {
    for registry in registries() {
        let json = describe::json([registry.factory("voronoi").unwrap()]);
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        let position = &json["types"][0]["outputs"][1];
        assert_eq!([&position["name"], &position["kind"]], ["position", "vector"]);
        assert!(describe::json_schema(&registry).contains("Outputs: color, alpha."));
    }
}

#[test]
fn voronoi_gives_the_point_that_its_distance_is_to() {
    let output = |name: &str| {
        let cells = "cells = { type = 'voronoi', scale = 4, space = 'world', seed = 3 }";
        let shifted = format!("{{ type = 'math', operation = 'add', a = '{name}', b = 1 }}");
        seen(&tests::registry(), &format!("{cells}\n{}", wall(&shifted)), 1).map(|it| it - 1.0)
    };
    let length = 4.0 * scene_core::Vec3::from(output("cells.position")).length();
    assert!(length > 0.1);
    assert_near(output("cells.distance"), [length; 3], 4e-3);
    assert_near(output("cells"), [length; 3], 4e-3);
}

#[test]
fn a_picture_gives_its_alpha_its_size_and_its_texels() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let texel = |x, y| image::Rgba([51 * (x + 3 * y) as u8, 0, 0, if y == 0 { 255 } else { 102 }]);
    image::RgbaImage::from_fn(3, 2, texel).save(&path).unwrap();
    let picture =
        format!("picture = {{ type = 'image', path = {path:?}, color_space = 'linear' }}");
    for registry in registries() {
        let shown = |surface| seen(&registry, &format!("{picture}\n{}", wall(surface)), 1);
        assert_near(shown("'picture.alpha'"), [0.7; 3], 2e-3);
        assert_near(
            shown("{ type = 'texel_reader', picture = 'picture', column = 1 }"),
            [0.8, 0.4, 3.0],
            1e-6,
        );
        let wrapped = "{ type = 'texel_reader', picture = 'picture', column = -1, row = 1 }";
        assert_near(shown(wrapped), [0.4, 1.0, 3.0], 1e-6);
    }
}

#[test]
fn a_picture_that_cannot_be_read_fails_the_render_through_any_block() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.ppm");
    std::fs::write(&path, [&b"P6 999 999 255\n"[..], &[0; 200_000]].concat()).unwrap();
    let picture = format!("picture = {{ type = 'image', path = {path:?} }}");
    for registry in registries() {
        for surface in ["'picture.alpha'", "{ type = 'texel_reader', picture = 'picture' }"] {
            let blocks = format!("{NARROW_EYE}\n{picture}\n{}", wall(surface));
            let mut render = start(&registry, &blocks, (1, 1), &[]).unwrap();
            let error = render.finish().unwrap_err();
            assert!(error.message().contains("cut.ppm"), "{error}");
        }
    }
}

#[test]
fn a_pass_has_what_the_camera_s_surface_wrote() {
    let flaked = |mask| format!("{{ type = 'flaked', mask = {mask}, surface.type = 'diffuse' }}");
    let mixed = format!("{{ type = 'mix_surface', a = {}, b = {} }}", flaked(0.25), flaked(0.75));
    // The bounces reach a surface behind the eye, which writes too.
    let behind = format!(
        "back = {{ type = 'node', object = {{ type = 'sphere', radius = 9 }}, material.surface = {} }}",
        flaked(9.0)
    );
    let mirror = "{ type = 'conductor' }".to_owned();
    for (surface, expected) in [(flaked(0.25), 0.25), (mixed, 0.5), (mirror, 0.0)] {
        for registry in registries() {
            let blocks =
                format!("{NARROW_EYE}\n{behind}\ncalls.type = 'call_counter'\n{}", wall(&surface));
            let mut render = start(&registry, &blocks, (1, 3), &["flakes", "calls.green"]).unwrap();
            render.finish().unwrap();
            let picture = render.picture();
            assert_eq!(picture.layer(&Layer::from_name("flakes")).unwrap(), [expected; 3]);
            assert_eq!(picture.layer(&Layer::from_name("calls.green")).unwrap(), [0.0, 2.0, 0.0]);
            let refusal = start(&registry, &blocks, (1, 1), &["flaks"]).err().unwrap();
            assert!(refusal.to_string().contains("no layer or block called `flaks`"));
        }
    }
}
