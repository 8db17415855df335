//! A material's render tree, as nodes and the wires between them.

use std::collections::HashMap;
use std::path::Path;

use scene_core::{BlockId, BlockVector, Material, Node, Result, Scene, Surface};
use serde_json::{Value as Json, json};

use super::properties::constant;
use super::summary;
use crate::document::{Address, dotted, visit_leaves};

const MOST_NODES: usize = 200;

/// The block whose tree is drawn while `id` is selected: a node's material, which may be
/// inherited, or what a shader leads to.
pub fn material_of(scene: &Scene, id: BlockId) -> BlockId {
    let factory = |id| scene.block(id).ok().map(|block| block.factory());
    let upwards = || std::iter::successors(Some(id), |&id| scene.dependants(id).ok()?.next());
    let is_node = |id| factory(id).is_some_and(|it| it.plays::<Node>());
    let is_shading = |id| {
        factory(id).is_some_and(|it| {
            it.is_shader() || it.plays::<dyn Surface>() || !it.outputs().is_empty()
        })
    };
    if is_shading(id) {
        return upwards().find(|&id| !is_shading(id)).or(upwards().last()).unwrap_or(id);
    }
    if !is_node(id) {
        return id;
    }
    let ancestors = upwards()
        .take_while(|&id| is_node(id) || factory(id).is_some_and(|it| it.plays::<BlockVector>()));
    let linked = |id, param| scene.get(id, param).ok()?.as_link();
    let mut materials = ancestors.filter(|&id| is_node(id)).filter_map(|id| linked(id, "material"));
    let is_filled = |&id: &BlockId| {
        scene.block(id).is_ok_and(|it| it.factory().plays::<Material>() && it.values().len() > 0)
    };
    materials.find(is_filled).or(linked(id, "object")).unwrap_or(id)
}

/// The block at `address` first, and then all that it depends on. A port holds the index of the
/// node that is connected to it, or its constant.
pub fn tree(scene: &Scene, address: &Address) -> Result<Json> {
    let mut blocks = vec![(address.block(scene)?, address.clone())];
    let mut indexes = HashMap::from([(blocks[0].0, 0)]);
    let mut nodes = Vec::new();
    while let Some((id, address)) = blocks.get(nodes.len()).cloned() {
        let mut ports = Vec::new();
        visit_leaves(scene.block(id)?, |keys, param, leaf| {
            if keys.iter().any(|key| key.1.is_some_and(|index| index >= MOST_NODES)) {
                return;
            }
            let mut port =
                json!({ "name": dotted(&keys), "kind": param.kind().constant().to_string() });
            match leaf.as_link() {
                Some(target) if indexes.contains_key(&target) || blocks.len() < MOST_NODES => {
                    let source = indexes.entry(target).or_insert_with(|| {
                        blocks.push((target, address.follow(scene, &keys, target)));
                        blocks.len() - 1
                    });
                    port["source"] = (*source).into();
                }
                _ => port["value"] = constant(param.kind(), leaf, Path::new("")),
            }
            ports.push(port);
        });
        let mut node = summary(scene, id, &address)?;
        node["ports"] = ports.into();
        nodes.push(node);
    }
    Ok(nodes.into())
}
