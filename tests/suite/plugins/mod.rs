//! Plugins in Rust and C, loaded at run time. Each Rust one aborts on memory that is not its own.
#![cfg(unix)]

mod crossing;
mod in_c;
mod in_rust;
mod parts;
mod refusals;

use std::path::{Path, PathBuf};
use std::process::Command;

use raytracer::{Picture, Render, Stage};
use scene_core::{Registry, Result, Scene, Source};
use {knot_geometry as _, panorama_camera as _, phong_bsdf as _, tube_light as _};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Builds a plugin in C, from a source and headers that are given from the top of the project.
fn compile(source: &str, headers: &str, flags: &[&str], folder: &Path) -> PathBuf {
    let library = folder.join("libplugin.so");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-O1", "-ffp-contract=off", "-Wall", "-Werror"]);
    compiler.args(["-I", headers, source, "-lm"]).args(flags).arg("-o").arg(&library);
    let ran = deadline::output(compiler.current_dir(ROOT));
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    library
}

fn every_kind(flags: &[&str], folder: &Path) -> PathBuf {
    compile("tests/suite/plugins/every_kind.c", "renderer/c-api/include", flags, folder)
}

fn read(file: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(file)).unwrap()
}

fn parse(registry: &Registry, text: &str) -> Result<Scene> {
    Ok(Scene::parse(registry.clone(), &Source::new("test.toml", text))?.0)
}

/// A small picture of a scene file's sixth frame, and its faults.
fn render(registry: &Registry, text: &str) -> Result<(Picture, Vec<String>)> {
    let mut scene = parse(registry, text)?;
    for (setting, value) in [("width", 39), ("height", 21), ("samples", 4)] {
        scene.set(scene.settings(), setting, value)?;
    }
    let stage = Stage::prepare(&scene.snapshot()?, 6, None)?;
    let mut render = Render::new(&stage, stage.options())?;
    render.finish()?;
    Ok((render.picture(), render.faults().iter().map(ToString::to_string).collect()))
}

/// A wall with this surface, which fills the picture.
fn wall(surface: &str) -> String {
    format!(
        "format = 1\n[blocks]\neye.type = 'perspective_camera'\n\
         wall = {{ type = 'node', object.type = 'rectangle', transform.translate = [0, 0, -0.1], \
         material.surface = {surface} }}\n"
    )
}

#[track_caller]
fn assert_same(linked: &Picture, loaded: &Picture) {
    let first = linked.rgba()[0];
    assert!(linked.rgba().iter().filter(|&&pixel| pixel != first).count() > 50, "it is blank");
    assert!(linked.rgba() == loaded.rgba(), "the pictures differ");
}
