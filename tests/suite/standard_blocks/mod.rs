//! What the library's blocks give, against values worked out apart from them.

mod cameras;
mod cycles;
mod edges;
mod patterns;
mod surfaces;
mod utility;

use scene_core::prelude::*;
use scene_core::{Head, Instance, Source};

/// The block written as `{ type = ... }`, without the braces.
fn try_block(keys: &str) -> Result<Instance> {
    let text = format!("format = 1\nblocks.it = {{ {keys} }}");
    let (mut scene, _) = Scene::parse(Registry::linked()?, &Source::new("it.toml", text))?;
    scene.snapshot()?.get(scene.find("it")?).cloned()
}

fn block(keys: &str) -> Instance {
    try_block(keys).unwrap()
}

fn shader(keys: &str) -> Input<Vec3> {
    Input::connect(&block(keys)).unwrap()
}

/// The result on a plane that faces +Z, whose UVs are its x and y.
fn at(shader: &Input<Vec3>, point: [f32; 3]) -> Vec3 {
    let head = Head::new(point.into(), Vec3::Z, Vec3::from(point).truncate());
    State::detached(head, |state| shader.eval(state)).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 2e-3), "{found} is not {expected:?}");
}
