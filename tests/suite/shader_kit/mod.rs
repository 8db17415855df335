//! Every block type against `verify`, types from outside crates in renders, and the pages about them.

mod asking;
#[path = "../../plugins/outside/src/kit.rs"]
mod blocks;
mod boundaries;
mod catches;
mod implicit;
mod layering;
mod outputs;
mod outside;
mod pages;
mod point_tests;
mod reference;
mod verified;

use distance_field as _;
use raytracer::{Layer, Render, Stage};
use scene_core::{Registry, Result, Scene, Source};

/// It looks down -Z from 5 away, at almost one point.
const NARROW_EYE: &str = "eye = { type = 'node', object = { type = 'perspective_camera', fov = 0.01 }, transform.translate = [0, 0, 5] }";

fn wall(surface: &str) -> String {
    format!("wall = {{ type = 'node', object.type = 'rectangle', material.surface = {surface} }}")
}

/// The types linked in, from a plugin, and with the built-in ones from another plugin.
fn registries() -> [Registry; 3] {
    [&[][..], &["outside"], &["library", "outside"]].map(tests::with_plugins)
}

fn parse(registry: &Registry, blocks: &str) -> Result<Scene> {
    let text = format!("format = 1\n[blocks]\n{blocks}");
    Ok(Scene::parse(registry.clone(), &Source::new("test.toml", text))?.0)
}

/// A render that has not begun, of a square picture.
fn start(
    registry: &Registry,
    blocks: &str,
    (side, samples): (u32, u32),
    passes: &[&str],
) -> Result<Render> {
    let stage = Stage::prepare(&parse(registry, blocks)?.snapshot()?, 1, None)?;
    assert!(
        stage.warnings().iter().all(|it| it.to_string().contains("light")),
        "{:?}",
        stage.warnings()
    );
    let layers = passes.iter().map(|name| Layer::from_name(name));
    Render::new(
        &stage,
        stage.options().with_size(side, side).with_samples(samples).with_layers(layers),
    )
}

/// What the narrow eye sees, which must have no faults.
fn seen(registry: &Registry, blocks: &str, samples: u32) -> [f32; 3] {
    let mut render =
        start(registry, &format!("{NARROW_EYE}\n{blocks}"), (1, samples), &[]).unwrap();
    render.finish().unwrap();
    assert_eq!(render.faults(), []);
    render.picture().pixel(0, 0).to_array()
}

#[track_caller]
fn assert_near(found: [f32; 3], expected: [f32; 3], tolerance: f32) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{found:?} for {expected:?}");
}
