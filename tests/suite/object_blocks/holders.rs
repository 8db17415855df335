use std::sync::Arc;

use scene_core::view::{Holder, RenderView};

use crate::object_blocks::{assert_near, holding, names, scene, view};

const STREET: &str = "
    blocks.box.type = 'cube'
    blocks.brick.type = 'material'
    blocks.tile.type = 'material'
    [blocks.house]
    type = 'node'
    object = 'box'
    material = 'brick'
    transform = { translate = [10, 0, 0], rotate = [0, 0, 90], scale = 2 }
    children = ['chimney', { type = 'node', object.type = 'sphere', material = 'tile' }]
    [blocks.chimney]
    type = 'node'
    object = 'box'
    transform.translate = [1, 0, 0]
    [blocks.cable]
    type = 'node'
    object = { type = 'curves', points = [[0, 0, 0], [1, 0, 0]] }
";

#[test]
fn holders_collapse_transforms_and_inherit_materials() {
    let view = view(STREET, 0.0);
    assert_eq!(names(&view), ["cable", "house", "chimney", "house"]);
    let chimney = view.holder(2);
    assert_near(chimney.transform().translation(), [10.0, 2.0, 0.0], 1e-6);
    assert_eq!(
        (chimney.source().name(), chimney.node().unwrap().name()),
        (Some("box"), Some("chimney"))
    );
    assert_eq!(
        Vec::from_iter(view.holders().map(Holder::material_index)),
        [None, Some(0), Some(0), Some(1)]
    );
    assert!(!view.has_motion() && !chimney.is_animated() && chimney.generation().is_none());
    assert_near(view.bounds().max.to_vec(), [12.0, 4.0, 2.0], 1e-5);
}

#[test]
fn indexes_sort_holders_by_type_and_by_original() {
    let view = view(STREET, 0.0);
    let indexes = [view.curves(), view.meshes(), view.spheres()];
    assert_eq!(
        indexes.map(|index| Vec::from_iter(index.map(Holder::index))),
        [&[0][..], &[1, 2], &[3]]
    );
    let originals =
        view.originals().map(|original| (original.first().index(), original.holder_count()));
    assert_eq!(Vec::from_iter(originals), [(0, 1), (1, 2), (3, 1)]);
    assert_eq!(Vec::from_iter(view.holders().map(Holder::is_instance)), [false, true, true, false]);
    let [house, chimney] = [1, 2].map(|index| view.holder(index).original().data(|| index));
    assert!(Arc::ptr_eq(&house, &chimney));
}

#[test]
fn order_and_identity_do_not_depend_on_the_order_of_the_file() {
    let [a, b] = ["a", "b"]
        .map(|name| format!("blocks.{name} = {{ type = 'node', object.type = 'cube' }}\n"));
    let ids = |text: String| Vec::from_iter(view(&text, 0.0).holders().map(Holder::id));
    assert_eq!(ids(format!("{a}{b}")), ids(format!("{b}{a}")));
    assert_eq!(ids(format!("{a}{b}"))[1], ids(b)[0]);
}

#[test]
fn what_cannot_be_seen_gets_no_holder() {
    let view = view(
        "blocks.unplaced.type = 'cube'
        blocks.bare.type = 'node'
        blocks.empty = { type = 'node', object.type = 'tri_mesh' }
        blocks.shrunk = { type = 'node', object.type = 'cube', transform.scale = 0 }
        blocks.flat = { type = 'node', object.type = 'cube', transform.scale = [1, 0, 1] }
        blocks.tiny = { type = 'node', object.type = 'cube', transform.scale = 1e-20 }
        blocks.off = { type = 'node', visible = false, children = [{ type = 'node', object.type = 'unfinished' }] }",
        0.0,
    );
    assert_eq!((names(&view), view.originals().len()), (vec!["tiny".to_owned()], 1));
    assert!(matches!(view.warnings(), [flat] if flat.to_string().contains("`flat`")));
}

#[test]
fn layers_are_inherited_and_can_be_animated() {
    let layered = |layers: &str| {
        format!(
            "settings.layers = {layers}
            blocks.a = {{ type = 'node', object.type = 'cube' }}
            blocks.b = {{ type = 'node', object.type = 'cube', layer = 1, children = ['c', 'd'] }}
            blocks.c = {{ type = 'node', object.type = 'cube' }}
            blocks.d = {{ type = 'node', object.type = 'cube', layer = 'swap' }}
            blocks.swap = {{ type = 'keyframes', interpolation = 'step', times = [0, 1], values = [0, 1] }}"
        )
    };
    for (layers, seconds, expected) in [
        ("[]", 0.0, "abcd"),
        ("[0]", 0.0, "ad"),
        ("[0]", 1.0, "a"),
        ("[1]", 0.0, "bc"),
        ("['swap']", 0.0, "ad"),
        ("['swap']", 1.0, "bcd"),
    ] {
        assert_eq!(
            names(&view(&layered(layers), seconds)).concat(),
            expected,
            "{layers} at {seconds} s"
        );
    }
}

/// Whether the first original had no client data yet.
fn is_new(view: &RenderView) -> bool {
    let mut is_new = false;
    view.original(0).data(|| is_new = true);
    is_new
}

#[test]
fn client_data_lasts_while_the_shape_does() {
    let keys = "{ type = 'keyframes', times = [1, 2], values = [1, 2] }";
    let text = holding(&format!("{{ type = 'torus', radius = {keys} }}"));
    let mut scene = scene(&format!("{text}transform.scale = {keys}"));
    let snapshot = scene.snapshot().unwrap();
    let mut view = RenderView::new(&snapshot, 0.0).unwrap();
    assert!(is_new(&view));
    for (seconds, changes) in [(0.5, false), (1.5, true), (3.0, true), (4.0, false)] {
        let next = view.updated(&snapshot, seconds).unwrap();
        assert_eq!(
            (is_new(&next), next.has_same_shapes(&view)),
            (changes, !changes),
            "at {seconds} s"
        );
        view = next;
    }
    scene.set(scene.find("it").unwrap(), "transform.translate", [1, 0, 0]).unwrap();
    let moved = view.updated(&scene.snapshot().unwrap(), 4.0).unwrap();
    assert!(!is_new(&moved) && !moved.has_same_shapes(&view));
}
