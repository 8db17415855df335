use scene_core::prelude::*;
use scene_core::view::{MOST_NESTING, RenderView};

use crate::object_blocks::{assert_refused, holding, view};

fn scatter(count: u32, object: &str) -> String {
    format!(
        "{{ type = 'scatter', surface.type = 'rectangle', count = {count}, object = {object} }}"
    )
}

const CUBE: &str = "{ type = 'cube' }";

#[test]
fn too_many_copies_are_refused_before_they_are_made() {
    assert_refused(
        &holding(&scatter(4_000_000_000, CUBE)),
        "4000000000 objects, over the limit of 20000000",
    );
    assert_refused(&holding(&scatter(10_000_000, &scatter(1000, CUBE))), "10000000000 objects");
    assert_refused(&holding(&scatter(4_000_000_000, "{ type = 'node' }")), "over the limit");
    assert_refused(
        &holding("{ type = 'particles', object.type = 'cube', rate = 1e9, start = -9 }"),
        "over the limit",
    );
}

#[test]
fn too_much_geometry_is_refused_before_it_is_made() {
    assert_refused(
        &holding("{ type = 'subdivision', mesh.type = 'cube', levels = 12 }"),
        "201326592 triangles",
    );
    assert_refused(
        &holding("{ type = 'hair', surface.type = 'cube', count = 4000000000 }"),
        "over the limit",
    );
}

/// Blocks `n0` to `n{depth}`, where `link` makes each from the name of the one before.
fn chain(first: &str, depth: u32, link: impl Fn(String) -> String) -> String {
    let links =
        (1..=depth).map(|at| format!("blocks.n{at} = {}\n", link(format!("'n{}'", at - 1))));
    format!("blocks.n0 = {first}\n{}", links.collect::<String>())
}

#[test]
fn shared_subtrees_are_counted_without_being_unfolded() {
    let doubling = |first| {
        chain(first, 70, |below| format!("{{ type = 'node', children = [{below}, {below}] }}"))
    };
    assert_refused(
        &doubling("{ type = 'node', object.type = 'cube' }"),
        "`n25` (node): this comes to at least 33554432 objects",
    );
    assert_eq!(view(&doubling("{ type = 'node' }"), 0.0).holders().len(), 0);
}

#[test]
fn duplicators_nest_up_to_the_limit() {
    let nested = |depth| {
        let groups = chain(CUBE, depth, |below| format!("{{ type = 'group', items = [{below}] }}"));
        format!("{groups}{}", holding(&format!("'n{depth}'")))
    };
    assert_eq!(view(&nested(MOST_NESTING), 0.0).holders().len(), 1);
    assert_refused(&nested(MOST_NESTING + 1), "33 duplicators inside one another");
}

#[test]
fn a_transform_that_overflows_is_refused() {
    let huge = |below| format!("{{ type = 'node', transform.scale = 1e30, children = [{below}] }}");
    assert_refused(&chain("{ type = 'node', object.type = 'cube' }", 2, huge), "overflows");
}

#[test]
fn a_long_chain_of_nodes_needs_no_deep_stack() -> Result<()> {
    const LENGTH: usize = 30_000;
    let mut scene = Scene::new(Registry::linked()?);
    let mut node = scene.registry().create("node")?;
    node.set("object", scene.registry().create("cube")?)?;
    for _ in 0..LENGTH {
        let below = scene.add_unnamed(node)?;
        node = scene.registry().create("node")?;
        node.set("transform.translate", Vec3::X)?;
        node.push("children", below)?;
    }
    scene.add("top", node)?;
    let view = RenderView::new(&scene.snapshot()?, 0.0)?;
    assert_eq!(view.holder(0).transform().translation().x, LENGTH as f32);
    Ok(())
}
