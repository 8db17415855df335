//! How the time for a sample grows with the number of lights, and falls with the number of threads.

use std::time::Instant;

use objects as _;
use raytracer::{Render, Stage};
use scene_core::{Registry, Result, Scene, Source};
use standard as _;

const ROUNDS: u64 = 3;
const ROOM: &str = r#"
format = 1
settings = { width = 256, height = 192, samples = 32, max_depth = 8 }
[blocks]
eye = { type = "node", object = { type = "perspective_camera", fov = 60 }, transform.translate = [0, -0.5, 4.5] }
room = { type = "node", object = { type = "cube", size = [10, 4, 10], flip_normals = true }, material.surface = { type = "diffuse", color = 0.6 } }
ring = { type = "node", object = { type = "torus" }, transform.translate = [-1.5, -1.5, 0], material.surface = { type = "principled" } }
ball = { type = "node", object = { type = "sphere" }, transform.translate = [1.5, -1, 0], material.surface = { type = "conductor", roughness = 0.3 } }
glow = { type = "material", surface = { type = "emission", strength = 100 } }
"#;
const KINDS: [(&str, &str); 3] = [
    ("point lights", r#"object = { type = "point_light" }"#),
    ("sphere lights", r#"object = { type = "sphere_light", radius = 0.01 }"#),
    (
        "glowing rectangles",
        r#"object = { type = "rectangle", size = [0.02, 0.02] }, material = "glow""#,
    ),
];

/// The room, with lights spread evenly through its upper half.
fn room(light: &str, count: u32) -> Result<Stage> {
    let mut text = ROOM.to_owned();
    for index in 1..=count {
        let [x, y, z] =
            [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|step| (f64::from(index) * step).fract());
        let place = [9.0 * x - 4.5, 1.8 * y, 9.0 * z - 4.5];
        let transform = format!("{{ translate = {place:?}, rotate = [90, 0, 0] }}");
        text +=
            &format!("light{index} = {{ type = \"node\", {light}, transform = {transform} }}\n");
    }
    let (mut scene, _) = Scene::parse(Registry::linked()?, &Source::new("room.toml", text))?;
    Stage::prepare(&scene.snapshot()?, 1, None)
}

/// The nanoseconds and the rays of one sample, in the quickest of a few renders.
fn measure(stage: &Stage, threads: usize) -> Result<(f64, f64)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start");
    let mut best = (f64::INFINITY, 0.0);
    for seed in 0..ROUNDS {
        let (mut render, start) =
            (Render::new(stage, stage.options().with_seed(seed))?, Instant::now());
        pool.install(|| render.finish())?;
        let stats = render.stats();
        let nanoseconds = start.elapsed().as_nanos() as f64 / stats.samples as f64;
        if nanoseconds < best.0 {
            best = (nanoseconds, (stats.rays + stats.shadow_rays) as f64 / stats.samples as f64);
        }
    }
    Ok(best)
}

fn main() -> Result<()> {
    for (name, light) in KINDS {
        let (few, many) = (measure(&room(light, 10)?, 1)?, measure(&room(light, 10_000)?, 1)?);
        println!(
            "{name}: a sample takes {:.0} ns ({:.1} rays) with 10, {:.0} ns ({:.1} rays) with 10,000: {:.2}x",
            few.0,
            few.1,
            many.0,
            many.1,
            many.0 / few.0
        );
    }
    let stage = room(KINDS[2].1, 10)?;
    let (alone, cores) = (measure(&stage, 1)?.0, rayon::current_num_threads());
    for threads in (2..=cores).filter(|&count| count.is_power_of_two() || count == cores) {
        println!("{threads} threads: {:.2}x one", alone / measure(&stage, threads)?.0);
    }
    Ok(())
}
