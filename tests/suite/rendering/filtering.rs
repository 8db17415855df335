//! A surface looks from afar as it does from near by.

use crate::rendering::scenes::*;

/// A picture of 16 stripes: `first` in a quarter of its columns, and `second` in the rest.
fn stripes(keys: &str, first: [u8; 4], second: [u8; 4]) -> String {
    image(256, keys, |x, _| if x % 16 < 4 { first } else { second })
}

#[test]
fn fine_detail_keeps_its_mean_effect_when_it_is_small() {
    for filter in ["", ", filter = 'mipmap'"] {
        let data = format!("{filter}, color_space = 'linear'");
        let (solid, clear) = ([255; 4], [0; 4]);
        let cut_out = |keys: &str| {
            format!("'principled', alpha_cutoff = 0.5, opacity = {}", stripes(keys, solid, clear))
        };
        let grooves = stripes(filter, [51, 128, 230, 255], [204, 128, 230, 255]);
        for keys in [
            cut_out(filter),
            cut_out(&format!("{filter}, channel = 'alpha'")),
            format!("'diffuse', normal = {{ type = 'normal_map', color = {grooves} }}"),
            format!("'conductor', roughness = {}", stripes(&data, [51; 4], solid)),
        ] {
            let sheet = node("sheet", "'rectangle'", &format!("{{ type = {keys} }}"), "");
            let stage = stage(&[FLAT_CAMERA, SUN, &sheet]);
            let [near, far] = [(128, 2), (4, 1024)]
                .map(|(side, samples)| mean(&picture(&stage, options(side, samples))));
            assert!(near > 0.1);
            assert_near(far, near, 0.03, &keys[..40]);
        }
    }
}

#[test]
fn the_colour_behind_holes_does_not_show_from_afar() {
    let leaf = |keys| stripes(keys, [0, 255, 0, 255], [255, 0, 0, 0]);
    let surface = format!(
        "{{ type = 'mask', surface = {}, opacity = {} }}",
        leaf(""),
        leaf(", channel = 'alpha'")
    );
    let stage = stage(&[FLAT_CAMERA, &node("sheet", "'rectangle'", &surface, "")]);
    let found = mean_color(&picture(&stage, options(4, 256)));
    assert!(found.g > 0.2 && found.r < 0.03, "{found:?}");
}

#[test]
fn print_that_a_glass_ball_magnifies_is_sharp() {
    let eye = FLAT_CAMERA.replace("size = 2", "size = 0.3");
    let ball = node("ball", "'sphere'", "{ type = 'dielectric' }", "");
    for filter in ["", ", filter = 'mipmap'"] {
        let print =
            image(64, &format!(", uv_scale = 16{filter}"), |x, _| [(x / 4 % 2 * 255) as u8; 4]);
        let page = node("page", "'rectangle', size = [1, 1]", &print, "translate = [0, 0, -1.42]");
        let found = contrast(&picture(&stage(&[&eye, &ball, &page]), options(16, 16)));
        assert!(found > 0.35, "{filter}: {found}");
    }
}

#[test]
fn a_mipmap_calms_a_colour_that_is_seen_directly() {
    let [sharp, calm] = ["", ", filter = 'mipmap'"].map(|filter| {
        let sheet = node("sheet", "'rectangle'", &stripes(filter, [255; 4], [0; 4]), "");
        contrast(&picture(&stage(&[FLAT_CAMERA, &sheet]), options(8, 1)))
    });
    assert!(sharp > 0.3 && calm < 0.02, "{sharp} {calm}");
}

#[test]
fn centered_rows_run_from_the_middle_of_the_first_to_that_of_the_last() {
    let keys = ", centered_rows = true, color_space = 'linear'";
    let ramp = image(2, keys, |_, y| if y == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let glow = format!("{{ type = 'emission', color = {ramp} }}");
    let screen = node("screen", "'rectangle', size = [2, 2]", &glow, "");
    let picture = picture(&stage(&[FLAT_CAMERA, &screen]), options(4, 64));
    for (row, color) in colors(&picture).step_by(4).enumerate() {
        assert_near(color.g, 0.875 - 0.25 * row as f32, 0.01, "ramp");
    }
}

#[test]
fn fine_detail_keeps_its_mean_effect_on_the_light_that_it_bounces() {
    let folder = tempfile::tempdir().unwrap();
    let stripes = |name: &str, first: [u8; 3], second: [u8; 3]| {
        let (path, row) = (folder.path().join(name), [first, second, second, second].repeat(256));
        let texels = row.as_flattened().repeat(1024);
        std::fs::write(&path, [b"P6 1024 1024 255\n", &texels[..]].concat()).unwrap();
        format!("{{ type = 'image', path = {path:?}, filter = 'FILTER' }}")
    };
    let (print, grooves) =
        (stripes("print", [255; 3], [0; 3]), stripes("grooves", [25, 128, 204], [230, 128, 204]));
    let cubed = format!("{{ type = 'math', operation = 'power', a = {print}, b = 3 }}");
    for keys in [
        format!("color = {cubed}"),
        format!("normal = {{ type = 'normal_map', color = {grooves} }}"),
    ] {
        // The eye sees only the back of a card, which the floor lights.
        let eye = FLAT_CAMERA.replace("size = 2", "size = 0.1").replace(
            "transform.translate = [0, 0, 5]",
            "transform = { translate = [0, 0, 0.5], rotate = [180, 0, 0] }",
        );
        let card = node("card", "'rectangle', size = [0.1, 0.1]", WHITE, "translate = [0, 0, 1]");
        let [coarse, sharp] = ["auto", "nearest"].map(|filter| {
            let surface = format!("{{ type = 'diffuse', {} }}", keys.replace("FILTER", filter));
            let floor = node("floor", "'rectangle', size = [4, 4]", &surface, "");
            picture(&stage(&[&eye, &card, &floor, SUN]), options(16, 256).with_learning(false))
        });
        assert!(mean(&sharp) > 0.1 && difference(&coarse, &sharp) > 0.0);
        assert_near(mean(&coarse), mean(&sharp), 0.025, &keys[..30]);
    }
}
