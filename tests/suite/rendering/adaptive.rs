//! Renders that end by the clock give noisy pixels more paths.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use raytracer::{Options, Render, Stage};

use crate::rendering::scenes::*;

/// A limit that is never reached, so that the samples end the render.
fn timed(options: Options) -> Options {
    options.with_time_limit(Duration::from_secs(100_000))
}

/// A lit floor, one corner of which has a pattern far finer than a pixel.
fn speckled_corner() -> Stage {
    let speckles = image(256, ", filter = 'nearest'", |x, y| {
        let is_white = (x * 7919 + y * 104_729).wrapping_mul(x + 31 * y + 1) % 13 < 6;
        if is_white { [255; 4] } else { [0, 0, 0, 255] }
    });
    let paint = format!("{{ type = 'diffuse', color = {speckles} }}");
    let tile =
        node("tile", "'rectangle', size = [0.5, 0.5]", &paint, "translate = [0.5, 0.5, 0.01]");
    stage(&[FLAT_CAMERA, FLOOR, SUN, &tile])
}

#[test]
fn paths_go_where_the_noise_is_and_the_brightness_stays() {
    let stage = speckled_corner();
    let [(even, even_cost), (adaptive, adaptive_cost)] = [options(32, 80), timed(options(32, 24))]
        .map(|options| {
            let [a, b] = [1, 2].map(|seed| finished(&stage, options.clone().with_seed(seed)));
            let rays = (a.stats().rays + a.stats().shadow_rays) as f32;
            let [a, b] = [a.picture(), b.picture()];
            (mean(&a) + mean(&b), difference(&a, &b) * rays)
        });
    assert_near(adaptive, even, 0.003, "brightness");
    assert!(adaptive_cost < 0.5 * even_cost, "{adaptive_cost} against {even_cost}");
}

#[test]
fn rare_bright_paths_keep_their_weight() {
    // Each pixel sees a speck that few paths meet. Counting paths as samples would dim those that did.
    let specks = image(256, ", filter = 'nearest'", |x, y| {
        if x % 8 + y % 8 == 0 { [255; 4] } else { [0, 0, 0, 255] }
    });
    let glow = format!("{{ type = 'emission', strength = 64, color = {specks} }}");
    let stage = stage(&[FLAT_CAMERA, &node("screen", "'rectangle', size = [2, 2]", &glow, "")]);
    let sum: f32 =
        (0..8).map(|seed| mean(&picture(&stage, timed(options(32, 16)).with_seed(seed)))).sum();
    assert_near(sum / 8.0, 1.0, 0.04, "brightness");
}

#[test]
fn threads_and_breaks_change_no_bit() {
    let (stage, options) = (stage(&[ROOM]), timed(options(24, 14)));
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let whole = on(3).install(|| picture(&stage, options.clone()));
    let stepped = options.with_step_time(Duration::ZERO);
    let broken = on(1).install(|| {
        let mut render = Render::new(&stage, stepped.clone()).unwrap();
        for step in 0.. {
            if render.step(&AtomicBool::new(false)).unwrap() == raytracer::Status::Finished {
                break;
            }
            if step % 11 == 0 {
                render = Render::resume(&stage, stepped.clone(), &render.save()).unwrap();
            }
        }
        render.picture()
    });
    assert_eq!(whole.rgba(), broken.rgba());
}
