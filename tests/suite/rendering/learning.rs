//! What learning does to noise and to brightness.

use scene_core::Color;

use crate::rendering::scenes::*;

#[test]
fn learning_lowers_the_noise_and_keeps_the_brightness() {
    let stage = stage(&[ROOM]);
    let [(plain, plain_noise), (learned, learned_noise)] = [false, true].map(|learning| {
        let [a, b] = [1, 2]
            .map(|seed| finished(&stage, options(32, 64).with_seed(seed).with_learning(learning)));
        let rays = (a.stats().rays + a.stats().shadow_rays) as f32;
        let [a, b] = [a.picture(), b.picture()];
        (mean(&a) + mean(&b), difference(&a, &b) * rays)
    });
    assert_near(learned, plain, 0.025, "brightness");
    assert!(learned_noise < 0.7 * plain_noise, "{learned_noise} against {plain_noise}");
}

#[test]
fn learning_adds_little_noise_where_there_is_nothing_to_learn() {
    for (place, samples, most_error) in [("[1.5, 0, 1]", 4, 0.022), ("[2, 0, 3]", 32, 0.002)] {
        let lamp = format!(
            r#"lamp = {{ type = "node", object = {{ type = "sphere_light", radius = 0.1, power = 200 }}, transform.translate = {place} }}"#
        );
        let stage = stage(&[FLAT_CAMERA, FLOOR, &lamp]);
        let [a, b] = [1, 2].map(|seed| picture(&stage, options(48, samples).with_seed(seed)));
        let error = (difference(&a, &b) / 2.0).sqrt() / mean(&a);
        assert!(error < most_error, "{error} at {samples} samples");
    }
}

#[test]
fn learning_keeps_each_colour_at_every_depth_limit_and_no_pixel_turns_negative() {
    let table = r#"table = { type = "node", object = { type = "cube", size = [1.2, 0.1, 1.2] }, transform.translate = [-0.4, -0.85, -0.4] }"#;
    let stage = stage(&[ROOM, table]);
    for depth in [Some(3), Some(4), None] {
        let [plain, learned] = [(false, 512), (true, 96)].map(|(learning, samples)| {
            picture(&stage, options(32, samples).with_max_depth(depth).with_learning(learning))
        });
        assert!(colors(&learned).all(|color| color.min_channel() >= 0.0), "{depth:?}");
        let [plain, learned] = [plain, learned].map(|it| colors(&it).sum::<Color>().to_array());
        for (found, expected) in learned.into_iter().zip(plain) {
            assert_near(found, expected, 0.015, &format!("{depth:?}"));
        }
    }
}
