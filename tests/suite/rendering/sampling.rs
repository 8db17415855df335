//! How much noise a sample leaves, where the best way to sample is known.

use raytracer::{Integrator, Layer, Options, Stage};

use crate::rendering::scenes::*;

/// The standard deviation of a pixel over the mean of the picture.
fn relative_noise(stage: &Stage, options: &Options) -> f32 {
    let [a, b] = [1, 2].map(|seed| picture(stage, options.clone().with_seed(seed)));
    (difference(&a, &b) / 2.0).sqrt() / mean(&a)
}

#[test]
fn an_environment_is_sampled_by_what_it_gives_the_surface() {
    // A sun of one texel, and a far brighter lamp behind the floor.
    let sky = image(128, ", color_space = 'linear'", |x, y| match (x, y) {
        (8, 50) => [255; 4],
        (56..72, 56..72) => [255; 4],
        _ => [0, 0, 0, 255],
    });
    let sky = format!("sky = {{ type = 'environment_light', intensity = 1000, color = {sky} }}");
    let (stage, options) =
        (stage(&[FLAT_CAMERA, FLOOR, &sky]), options(24, 16).with_learning(false));
    let by_brightness =
        relative_noise(&stage, &options.clone().with_integrator(Integrator::Reference));
    let noise = relative_noise(&stage, &options);
    assert!(noise < 0.6 * by_brightness, "{noise} against {by_brightness}");
}

#[test]
fn an_emissive_texture_is_sampled_by_its_brightness() {
    let dot =
        image(32, "", |x, y| if (x / 2, y / 2) == (4, 9) { [255; 4] } else { [0, 0, 0, 255] });
    let glow = format!("{{ type = 'emission', strength = 100, color = {dot} }}");
    let screen = node(
        "screen",
        "'rectangle', size = [4, 4]",
        &glow,
        "translate = [0, 0, 6], rotate = [180, 0, 0]",
    );
    // Sampled by area, sixteen samples would mostly miss the dot, for a noise of about four.
    let noise = relative_noise(
        &stage(&[FLAT_CAMERA, FLOOR, &screen]),
        &options(24, 16).with_learning(false),
    );
    assert!(noise < 0.25, "{noise}");
}

#[test]
fn roulette_spares_paths_that_refraction_has_dimmed() {
    // Within diamond the throughput is a sixth of what it is outside, although nothing is lost.
    let block = node("block", "'cube', size = [9, 9, 4]", "{ type = 'dielectric', ior = 2.4 }", "");
    let sheet = node("sheet", "'rectangle', size = [8, 8]", WHITE, "");
    let stage = stage(&[FLAT_CAMERA, SKY, &block, &sheet]);
    for integrator in [Integrator::Reference, Integrator::Wavefront] {
        let noise = relative_noise(
            &stage,
            &options(16, 16).with_learning(false).with_integrator(integrator),
        );
        assert!(noise < 0.2, "{integrator:?}: {noise}");
    }
}

#[test]
fn no_layer_of_light_is_ever_negative() {
    let layers = [Layer::Emission, Layer::Direct, Layer::Indirect];
    let picture = picture(&stage(&[ROOM]), options(32, 24).with_layers(layers.clone()));
    for layer in &layers {
        assert!(picture.layer(layer).unwrap().iter().all(|&value| value >= 0.0), "{layer:?}");
    }
}
