use std::collections::{HashMap, HashSet};

use scene_core::prelude::*;
use scene_core::view::{Holder, RenderView};

use crate::object_blocks::{assert_near, assert_refused, holding, names, view};

fn placed(duplicator: &str) -> RenderView {
    view(&holding(duplicator), 0.0)
}

fn origins(view: &RenderView) -> Vec<Vec3> {
    view.holders().map(|holder| holder.transform().translation()).collect()
}

#[test]
fn each_vertex_gets_one_copy_seams_or_not() {
    let view =
        placed("{ type = 'on_vertices', object.type = 'disk', mesh.type = 'cube', scale = 0.5 }");
    assert_eq!(
        origins(&view).iter().map(|origin| origin.abs()).collect::<Vec<_>>(),
        [Vec3::ONE; 8]
    );
    let spiky = placed(
        "{ type = 'on_vertices', object.type = 'disk', align = true, mesh = { type = 'sphere', segments = 6 } }",
    );
    assert_eq!(spiky.holders().len(), 14);
    for transform in spiky.holders().map(Holder::transform) {
        assert_near(transform.vector(Vec3::Y), transform.translation(), 1e-5);
    }
}

#[test]
fn instances_take_their_arrays() {
    let view = placed(
        "{ type = 'instances', object.type = 'cube', positions = [[0, 0, 0], [5, 0, 0]],
        rotations = [0, 0, 0, 1, 0, 0, 1, 1], scales = [[1, 1, 1], [2, 1, 1]] }",
    );
    assert_near(
        view.holder(1).transform().point([1.0, 0.0, 0.0].into()).to_vec(),
        [5.0, 2.0, 0.0],
        1e-6,
    );
    let uneven = "{ type = 'instances', object.type = 'cube', positions = [[0, 0, 0], [5, 0, 0]], scales = [[1, 1, 1]] }";
    assert_refused(&holding(uneven), "1 of them for 2 copies");
}

#[test]
fn scattering_is_even_by_area_and_stands_on_the_surface() {
    let view = placed(
        "{ type = 'scatter', object.type = 'disk', count = 11000, surface = { type = 'cube', size = [1, 2, 3] } }",
    );
    let mut per_axis = [0.0f32; 3];
    for transform in view.holders().map(Holder::transform) {
        let up = transform.vector(Vec3::Y);
        let axis = up.abs().max_position();
        assert!((transform.translation().dot(up) - 0.5 * (axis + 1) as f32).abs() < 1e-5);
        per_axis[axis] += 1.0;
    }
    // Four standard deviations.
    assert!(
        Vec3::from(per_axis).abs_diff_eq(Vec3::new(6000.0, 3000.0, 2000.0), 210.0),
        "{per_axis:?}"
    );
    assert_eq!((view.originals().len(), view.original(0).holder_count()), (1, 11000));
}

#[test]
fn density_thins_out_copies_and_leaves_the_rest_in_place() {
    let scatter = |params: &str| {
        let view = placed(&format!(
            "{{ type = 'scatter', object.type = 'disk', surface.type = 'rectangle', {params} }}"
        ));
        view.holders().map(|holder| (holder.id(), holder.transform())).collect::<HashMap<_, _>>()
    };
    let (all, thinned) =
        (scatter("count = 5000"), scatter("count = 4000, density.type = 'along_u'"));
    assert!(thinned.iter().all(|(id, transform)| all[id] == *transform));
    assert!(thinned.len().abs_diff(2000) < 130);
    let mean_x = thinned.values().map(|transform| transform.translation().x).sum::<f32>()
        / thinned.len() as f32;
    assert!((mean_x - 1.0 / 3.0).abs() < 0.045);
    assert!(scatter("count = 100, seed = 1").iter().all(|(id, transform)| all[id] != *transform));
}

#[test]
fn copies_ride_on_a_surface_that_deforms() {
    let size = "{ type = 'keyframes', times = [0, 1], values = [[2, 2, 2], [6, 2, 2]] }";
    let rest = placed(&format!(
        "{{ type = 'scatter', object.type = 'disk', surface = {{ type = 'cube', size = {size} }} }}"
    ));
    for (before, after) in origins(&rest).into_iter().zip(origins(&rest.at(1.0).unwrap())) {
        assert_near(after, before * Vec3::new(3.0, 1.0, 1.0), 1e-5);
    }
}

#[test]
fn nested_copies_know_how_they_were_made() {
    let view = view(
        "blocks.forest = { type = 'node', object = { type = 'instances', object = 'tree', positions = [[0, 0, 0], [9, 0, 0]] } }
        blocks.tree = { type = 'group', items = ['trunk', 'crown'] }
        blocks.trunk.type = 'cylinder'
        blocks.crown = { type = 'node', object.type = 'sphere', transform.translate = [0, 2, 0] }",
        0.0,
    );
    assert_eq!(names(&view)[1..3], ["forest[0]/tree[1]/crown", "forest[1]/tree[0]/trunk"]);
    assert_eq!(origins(&view)[3], Vec3::new(9.0, 2.0, 0.0));
    let inner = view.holder(2).generation().unwrap();
    let outer = inner.parent().unwrap();
    assert_eq!((inner.duplicator().name(), inner.key()), (Some("tree"), 0));
    assert_eq!((outer.duplicator().factory().name(), outer.key()), ("instances", 1));
    assert!(outer.parent().is_none());
    assert_eq!(view.holders().map(Holder::id).collect::<HashSet<_>>().len(), 4);
}

#[test]
fn particles_keep_their_identity_while_others_come_and_go() {
    let fountain = "{ type = 'particles', object.type = 'cube', rate = 10, life = 0.95, spread = 2, gravity = [0, 0, 0] }";
    let early = view(&holding(fountain), 2.01);
    let late = early.at(2.51).unwrap();
    assert_eq!((early.holders().len(), late.holders().len()), (10, 10));
    for (before, after) in early.holders().skip(5).zip(late.holders()) {
        assert_eq!(before.id(), after.id());
        let age = 2.01 - before.generation().unwrap().key() as f32 / 10.0;
        assert_near(
            after.transform().translation() / (age + 0.5),
            before.transform().translation() / age,
            1e-3,
        );
    }
    assert_eq!(early.at(-1.0).unwrap().holders().len(), 0);
}
