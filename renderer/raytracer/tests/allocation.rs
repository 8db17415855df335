//! Samples allocate nothing. This is a program of its own because it counts with its own allocator.

use objects as _;
use raytracer::{Layer, Render, Stage};
use scene_core::{Registry, Scene, Source};
use standard as _;

const SCENE: &str = r#"
format = 1
[blocks]
eye = { type = "node", object = { type = "perspective_camera" }, transform.translate = [0, 0, 4] }
sky = { type = "environment_light", color = "noise" }
noise = { type = "clouds" }
ball = { type = "node", object = { type = "sphere" }, material.surface = { type = "principled", base_color = "noise", opacity = "noise" } }
wall = { type = "node", object = { type = "rectangle", size = [9, 9] }, material.surface = { type = "lambert" } }
lamp = { type = "node", object = { type = "torus", segments = 8 }, material.surface = { type = "emission", color = "noise" } }
"#;

#[test]
fn more_samples_in_a_pass_make_no_more_allocations() {
    let (mut scene, _) =
        Scene::parse(Registry::linked().unwrap(), &Source::new("scene.toml", SCENE)).unwrap();
    let stage = Stage::prepare(&scene.snapshot().unwrap(), 1, None).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for learning in [false, true] {
        let options = stage
            .options()
            .with_size(8, 8)
            .with_learning(learning)
            .with_layers([Layer::Normal, Layer::from_name("noise")]);
        // Samples 256 to 288 are one pass, so the longer render differs by 1,984 samples alone.
        let [short, long] = [257, 288].map(|samples| {
            let mut render = Render::new(
                &stage,
                options.clone().with_samples(samples).with_step_time(std::time::Duration::MAX),
            )
            .unwrap();
            pool.install(|| allocation_counter::measure(|| render.finish().unwrap()).count_total)
        });
        // Only a list that doubles, or room for a deeper path than any before, may be added.
        assert!(short > 0 && long <= short + 8, "{short} and {long}");
    }
}
