//! How the time to load and initialise a scene file grows with its blocks.

use std::time::Instant;

use scene_core::{Registry, Scene, Source};

/// A binary tree of nodes, each before its children. A node, its transform and its list are three blocks.
fn tree(blocks: usize) -> Source {
    let nodes = blocks / 3;
    let mut text = String::from("format = 1\n");
    for node in 1..=nodes {
        let children = [2 * node, 2 * node + 1].into_iter().filter(|&child| child <= nodes);
        let children: Vec<_> = children.map(|child| format!("n{child}")).collect();
        text += &format!(
            "[blocks.n{node}]\ntype = \"node\"\ntransform.translate = [{node}, 0.5, 1]\nchildren = {children:?}\n"
        );
    }
    Source::new("tree.toml", text)
}

fn main() -> scene_core::Result<()> {
    println!("{:>9} {:>8} {:>12} {:>12}", "blocks", "load s", "snapshot s", "us a block");
    for blocks in [100_000, 300_000, 1_000_000] {
        let source = tree(blocks);
        let start = Instant::now();
        let (mut scene, _) = Scene::parse(Registry::linked()?, &source)?;
        let loading = start.elapsed().as_secs_f64();
        scene.snapshot()?;
        let (total, count) = (start.elapsed().as_secs_f64(), scene.block_count());
        println!(
            "{count:>9} {loading:>8.2} {:>12.2} {:>12.2}",
            total - loading,
            total * 1e6 / count as f64
        );
    }
    Ok(())
}
