//! The release's code compiles, and does what its docs said.

use std::process::Command;

use scene_core::view::RenderView;
use scene_core::{Registry, Result, Scene};
use stripes as _;

use crate::{LINKED, RELEASES, frozen, run};

#[path = "../0.1/named.rs"]
mod named;

#[test]
fn the_snippets_on_configuration_run() -> Result<()> {
    fn lamp() -> Result<()> {
        include!("../0.1/snippets/configuration_lamp.rs")
    }
    fn gain() -> Result<()> {
        include!("../0.1/snippets/configuration_gain.rs")
    }
    fn graph() -> Result<()> {
        include!("../0.1/snippets/configuration_graph.rs")
    }
    lamp().and(gain()).and(graph())
}

#[test]
fn the_snippet_on_the_render_view_runs() -> Result<()> {
    let snapshot =
        Scene::load(Registry::linked()?, frozen("0.1", "scenes/motion-blur.toml"))?.0.snapshot()?;
    let mut drawn = 0;
    let build_tree = |shape: Option<&scene_core::geometry::Shape>| shape.is_some();
    let mut draw = |tree: &bool, _, _: Option<&_>| drawn += usize::from(*tree);
    let next = include!("../0.1/snippets/render_view.rs");
    assert!(drawn > 0 && next.meshes().len() > 0);
    Ok(())
}

#[test]
fn the_names_in_the_docs_work() -> Result<()> {
    named::run(tempfile::tempdir().unwrap().path())
}

#[test]
fn the_block_types_pass_verification() {
    let registry = Registry::linked().unwrap();
    let theirs: Vec<_> = registry.factories().filter(|it| it.origin() == "stripes").collect();
    assert_eq!(theirs.len(), 12);
    for factory in theirs {
        verify::Verifier::new(registry.clone()).with_draws(2).run(factory.name()).unwrap();
    }
    verify::verify("dots").unwrap();
}

#[test]
fn the_scenes_render_in_a_program_that_links_its_own_types() {
    let folder = tempfile::tempdir().unwrap();
    for scene in RELEASES.into_iter().flat_map(|it| frozen(it, "scenes").read_dir().unwrap()) {
        let mut render = Command::new(LINKED);
        render.arg("render").arg(scene.unwrap().path()).current_dir(&folder);
        assert_eq!(run(render.args("--size 16x12 --samples 1 -o a.png".split(' '))), "a.png\n");
    }
}

#[test]
fn the_example_programs_print_what_they_did() {
    let filtered = run(&mut Command::new(env!("CARGO_BIN_EXE_released-custom-role")));
    assert_eq!(filtered, "hello blocks\n");

    let table = run(&mut Command::new(env!("CARGO_BIN_EXE_released-server-config")));
    assert_eq!(table.matches("refused: ").count(), 3);
    assert!(table.contains("port = Int(8443)  # The port to listen on. Default: 8080"), "{table}");

    let mut wireframe = Command::new(env!("CARGO_BIN_EXE_released-wireframe-svg"));
    let svg = run(wireframe.arg(frozen("0.1", "scenes/scene-file.toml")).arg("12"));
    assert!(svg.contains("<path d='M") && svg.contains("<title>ball</title>"), "{svg}");
}
