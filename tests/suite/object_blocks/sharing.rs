//! What many blocks name is read once, and ids do not depend on how a scene was put together.

use scene_core::prelude::*;
use scene_core::view::RenderView;

use crate::object_blocks::{as_mesh, view};

#[test]
fn blocks_that_name_one_file_share_its_mesh_until_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    for kind in ["mesh_file", "model"] {
        std::fs::write(folder.path().join("a.obj"), corners).unwrap();
        let node = |(name, path)| {
            format!(
                "blocks.{name} = {{ type = 'node', object = {{ type = '{kind}', path = '{path}' }} }}\n"
            )
        };
        let text = String::from_iter([("a", "a.obj"), ("b", "sub/../a.obj")].map(node));
        std::fs::write(folder.path().join("a.toml"), format!("format = 1\n{text}")).unwrap();
        let load = || {
            let (mut scene, _) =
                Scene::load(tests::registry(), folder.path().join("a.toml")).unwrap();
            RenderView::new(&scene.snapshot().unwrap(), 0.0).unwrap()
        };
        let positions = |view: &RenderView, index| {
            as_mesh(view.holder(index).shape().unwrap()).positions().clone()
        };
        let before = load();
        assert_eq!(positions(&before, 0).as_ptr(), positions(&before, 1).as_ptr(), "{kind}");
        std::fs::write(folder.path().join("a.obj"), corners.replace("v 1", "v 10")).unwrap();
        assert_eq!(positions(&load(), 1)[1].x, 10.0, "{kind}");
    }
}

#[test]
fn an_originals_id_is_its_own_and_outlasts_reordering_and_the_death_of_its_first_copy() {
    let blocks = [
        "blocks.pair = { type = 'node', object = { type = 'group', items = [{ type = 'cube' }, { type = 'cube' }] } }\n",
        "blocks.rain = { type = 'node', object = { type = 'particles', object.type = 'sphere', rate = 10, life = 1 } }\n",
    ];
    let ids = |text: &str, seconds| {
        Vec::from_iter(view(text, seconds).originals().map(|original| original.id()))
    };
    let first = ids(&blocks.concat(), 0.5);
    assert_eq!(std::collections::HashSet::<_>::from_iter(&first).len(), 3);
    assert_eq!(
        first,
        ids(&format!("blocks.spare.type = 'torus'\n{}{}", blocks[1], blocks[0]), 5.0)
    );
}
