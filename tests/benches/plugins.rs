//! The time to render an example with shaders from plugins, over that with the same shaders linked.

use std::time::Instant;

use raytracer::{Render, Stage};
use scene_core::{Result, Scene, Source};

const ROUNDS: usize = 15;

fn main() -> Result<()> {
    let demo = Source::new("shaders.toml", include_str!("../../examples/scenes/shaders.toml"));
    let cases: [(&str, &[&str]); 3] = [
        ("linked", &[]),
        ("show_edges in a plugin", &["edges"]),
        ("every block in a plugin", &["edges", "library"]),
    ];
    let mut stages = Vec::new();
    for (_, plugins) in cases {
        let (mut scene, _) = Scene::parse(tests::with_plugins(plugins), &demo)?;
        stages.push(Stage::prepare(&scene.snapshot()?, 1, None)?);
    }
    // The cases take turns, so that a busy moment falls on all alike.
    let mut best = cases.map(|_| f64::INFINITY);
    for _ in 0..ROUNDS {
        for (stage, best) in stages.iter().zip(&mut best) {
            let mut render = Render::new(stage, stage.options().with_samples(2))?;
            let start = Instant::now();
            render.finish()?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    for ((name, _), seconds) in cases.iter().zip(best) {
        println!("{name:24} {seconds:.3} s  {:.3}x", seconds / best[0]);
    }
    Ok(())
}
