//! Time and memory from a scene file's text to its first image, for tenfold steps in the number of
//! objects. Each case runs in a process of its own, so that the peak of memory is its own too.
#![expect(clippy::disallowed_methods, reason = "a benchmark waits as long as its case takes")]

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

use raytracer::{Render, Stage};
use scene_core::{Registry, Scene, Source};
use {objects as _, standard as _};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
/// Gives the blocks for a number of rings on a square field of a given side.
type Fill = fn(u32, f32) -> String;

const CASES: [(&str, Fill, u32); 3] = [
    ("scattered", scattered, 1_000_000),
    ("nodes", nodes, 200_000),
    ("particles", blurred_particles, 1_000_000),
];

/// The ring has 20,164 triangles.
fn scene_text(fill: Fill, count: u32) -> String {
    let side = 3.0 * (count as f32).sqrt();
    let (height, back) = (0.15 * side, 0.55 * side);
    let rings = fill(count, side);
    format!(
        "format = 1
        settings = {{ width = 640, height = 480, samples = 1, shutter = 0.5 }}
        [blocks]
        eye = {{ type = 'node', object.type = 'perspective_camera', transform = {{ translate = [0, {height}, {back}], look_at = [0, 0, 0] }} }}
        sky = {{ type = 'environment_light', color = 0.3 }}
        sun = {{ type = 'sun_light', direction = [1, -1, -0.5] }}
        ring = {{ type = 'torus', segments = 142 }}
        field = {{ type = 'cube', size = [{side}, 0.1, {side}] }}
        ground = {{ type = 'node', object = 'field' }}
        {rings}"
    )
}

fn scattered(count: u32, _: f32) -> String {
    let scatter = "type = 'scatter', object = 'ring', surface = 'field'";
    format!("rings = {{ type = 'node', object = {{ {scatter}, count = {count} }} }}")
}

fn nodes(count: u32, side: f32) -> String {
    let (columns, mut text) = (count.isqrt(), String::new());
    for number in 0..count {
        let [x, z] = [number % columns, number / columns].map(|at| 3.0 * at as f32 - side / 2.0);
        let place = format!("transform.translate = [{x}, 0.3, {z}]");
        _ = writeln!(text, "ring{number} = {{ type = 'node', object = 'ring', {place} }}");
    }
    text
}

fn blurred_particles(count: u32, _: f32) -> String {
    let flight = "start = -1, velocity = [0, 10, 0], spread = 5";
    let particles = format!("type = 'particles', object = 'ring', emitter = 'field', {flight}");
    format!("rings = {{ type = 'node', object = {{ {particles}, rate = {count} }} }}")
}

fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024 / 1_000_000)
}

fn measure(name: &str, fill: Fill, count: u32) -> Outcome<()> {
    let source = Source::new("rings.toml", scene_text(fill, count));
    let start = Instant::now();
    let (mut scene, _) = Scene::parse(Registry::linked()?, &source)?;
    let snapshot = scene.snapshot()?;
    let loaded = start.elapsed();
    let stage = Stage::prepare(&snapshot, 1, None)?;
    let prepared = start.elapsed();
    let mut render = Render::new(&stage, stage.options())?;
    render.finish()?;
    std::hint::black_box(render.picture());
    let shown = start.elapsed();

    let stats = stage.stats();
    assert!(stats.objects > count as usize, "only {} objects", stats.objects);
    print!("{name:<10}{count:>9}");
    for time in [loaded, stats.view_time, stats.geometry_time, prepared, shown] {
        print!("{:>10.3} s", time.as_secs_f64());
    }
    println!("{:>9} MB", peak_megabytes().map_or("unknown".into(), |peak| peak.to_string()));
    Ok(())
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [name, count, ..] = &arguments[..] {
        let (_, fill, _) = CASES.iter().find(|case| case.0 == name).ok_or("no such case")?;
        return measure(name, *fill, count.parse()?);
    }
    let columns = ["loading", "render view", "trees", "all set-up", "first image", "peak memory"];
    println!("{:19}{}", "", columns.map(|title| format!("{title:>12}")).concat());
    for (name, _, most) in CASES {
        for count in [most / 10, most] {
            let mut case = Command::new(std::env::current_exe()?);
            if !case.args([name, &count.to_string()]).status()?.success() {
                return Err(format!("the case `{name} {count}` failed").into());
            }
        }
    }
    Ok(())
}
