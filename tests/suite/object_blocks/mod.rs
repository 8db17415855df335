//! The blocks of this crate and the render view that holds them, without a renderer.

mod attributes;
mod derived;
mod dicing;
mod duplicators;
mod holders;
mod keyframes;
mod limits;
mod motion;
mod shapes;
mod sharing;
mod third_party;

use scene_core::Source;
use scene_core::prelude::*;
use scene_core::view::{Holder, RenderView};

/// A scene file without its first line.
fn scene(text: &str) -> Scene {
    let source = Source::new("test.toml", format!("format = 1\n{text}"));
    Scene::parse(Registry::linked().unwrap(), &source).unwrap().0
}

fn try_view(text: &str, seconds: f64) -> Result<RenderView> {
    RenderView::new(&scene(text).snapshot()?, seconds)
}

fn view(text: &str, seconds: f64) -> RenderView {
    try_view(text, seconds).unwrap()
}

/// One node that holds `object`, which is an inline table.
fn holding(object: &str) -> String {
    format!("[blocks.it]\ntype = 'node'\nobject = {}\n", object.replace('\n', " "))
}

fn shape(object: &str) -> Shape {
    view(&holding(object), 0.0).holder(0).shape().unwrap().clone()
}

fn mesh(object: &str) -> Mesh {
    as_mesh(&shape(object)).clone()
}

fn as_mesh(shape: &Shape) -> &Mesh {
    let Shape::Mesh(mesh) = shape else { panic!("{shape:?} is no mesh") };
    mesh
}

fn names(view: &RenderView) -> Vec<String> {
    view.holders().map(Holder::name).collect()
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let message = try_view(text, 0.0).unwrap_err().to_string();
    assert!(message.contains(expected) && message.contains("test.toml:"), "{message}");
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "found {found}, expected {expected}");
}
