//! How long a render view takes to make, for tenfold steps in the number of objects.

use std::time::Instant;

use objects as _;
use scene_core::prelude::*;
use scene_core::view::RenderView;

fn holding(object: Block, scene: &mut Scene) -> Result<()> {
    let mut node = scene.registry().create("node")?;
    node.set("object", object)?;
    scene.add_unnamed(node).map(drop)
}

fn scattered(scene: &mut Scene, count: u32) -> Result<()> {
    let mut scatter = scene.registry().create("scatter")?;
    scatter.set("object", "shared")?;
    scatter.set("surface", "shared")?;
    scatter.set("count", count)?;
    holding(scatter, scene)
}

fn blurred_particles(scene: &mut Scene, count: u32) -> Result<()> {
    scene.set(scene.settings(), "shutter", 0.5)?;
    let mut particles = scene.registry().create("particles")?;
    particles.set("object", "shared")?;
    particles.set("rate", count)?;
    particles.set("start", -1)?;
    particles.set("spread", 5)?;
    holding(particles, scene)
}

fn nodes(scene: &mut Scene, count: u32) -> Result<()> {
    (0..count).try_for_each(|step| {
        let mut node = scene.registry().create("node")?;
        node.set("object", "shared")?;
        node.set("transform.translate", [step, 0, 0])?;
        scene.add_unnamed(node).map(drop)
    })
}

fn measure(name: &str, fill: fn(&mut Scene, u32) -> Result<()>, most: u32) -> Result<()> {
    for count in [most / 10, most] {
        let mut scene = Scene::new(Registry::linked()?);
        scene.add("shared", scene.registry().create("torus")?)?;
        fill(&mut scene, count)?;
        let snapshot = scene.snapshot()?;
        let mut best = f64::INFINITY;
        for _ in 0..3 {
            let start = Instant::now();
            let view = RenderView::new(&snapshot, 0.0)?;
            best = best.min(start.elapsed().as_secs_f64());
            drop(view);
        }
        println!("{count:>9} {name:<18} {best:7.3} s");
    }
    Ok(())
}

fn main() -> Result<()> {
    measure("scattered copies", scattered, 1_000_000)?;
    measure("separate nodes", nodes, 200_000)?;
    measure("blurred particles", blurred_particles, 1_000_000)
}
