//! A material's render tree, as nodes and the wires between them.

use std::collections::HashMap;
use std::path::Path;

use scene_core::{BlockId, BlockVector, Material, NamedOutput, Node, Param, Result, Scene, Value};
use serde_json::{Value as Json, json};

use super::properties::constant;
use super::summary;
use crate::document::{Address, Addresses, Document, Key, dotted, name_of, stored, visit_leaves};
use crate::hierarchy::{linked, plays, shades};

const MOST_NODES: usize = 200;
/// Of the blocks that nothing uses, which lie beside every tree so that they can be wired in.
const MOST_LOOSE: usize = 12;

fn is_shading(scene: &Scene, id: BlockId) -> bool {
    scene.block(id).is_ok_and(|block| shades(block.factory()))
}

/// The block whose tree is drawn while `id` is selected: a node's material, which may be
/// inherited, or what a shader leads to.
fn material_of(scene: &Scene, id: BlockId) -> BlockId {
    let upwards = || std::iter::successors(Some(id), |&id| scene.dependants(id).ok()?.next());
    let is_node = |id| plays::<Node>(scene, id);
    if is_shading(scene, id) {
        return upwards().find(|&id| !is_shading(scene, id)).or(upwards().last()).unwrap_or(id);
    }
    if !is_node(id) {
        return id;
    }
    let ancestors = upwards().take_while(|&id| is_node(id) || plays::<BlockVector>(scene, id));
    let own = |id| ["material", "materials.0"].map(|param| linked(scene, id, param));
    let mut materials = ancestors.filter(|&id| is_node(id)).flat_map(own).flatten();
    let is_filled = |&id: &BlockId| {
        plays::<Material>(scene, id) && scene.block(id).is_ok_and(|it| it.values().len() > 0)
    };
    materials.find(is_filled).or(linked(scene, id, "object")).unwrap_or(id)
}

struct Tree<'a> {
    scene: &'a Scene,
    blocks: Vec<(BlockId, Address)>,
    indexes: HashMap<BlockId, usize>,
}

/// The material that the block at `address` has or is part of, then all that it depends on, and then
/// what nothing uses. A port holds the index of the node that is wired to it, or its constant.
pub fn tree(document: &Document, address: &Address) -> Result<Json> {
    let (scene, mut nodes) = (document.scene(), Vec::new());
    let root = material_of(scene, address.block(scene)?);
    let mut tree = Tree { scene, blocks: Vec::new(), indexes: HashMap::new() };
    tree.index_of(root, Addresses::new(scene).of(root).unwrap_or_else(|| address.clone()));
    let is_loose = |&id: &BlockId| scene.dependants(id).is_ok_and(|users| users.len() == 0);
    let loose = scene.blocks().filter(|id| is_shading(scene, *id) && is_loose(id));
    let mut loose: Vec<_> = loose.filter_map(|id| Some((id, name_of(scene, id)?))).collect();
    // The latest are the likeliest to be wanted.
    loose.sort_by_key(|&(id, name)| (scene.block(id).is_ok_and(|it| it.place().is_some()), name));
    let mut loose = loose.into_iter().take(if root == scene.settings() { 0 } else { MOST_LOOSE });
    loop {
        while let Some((id, address)) = tree.blocks.get(nodes.len()).cloned() {
            let mut node = tree.node(id, &address)?;
            node["hasError"] = document.faults().iter().any(|fault| fault.block == id).into();
            node["layout"] = document.layout().into();
            nodes.push(node);
        }
        let Some((id, name)) = loose.next() else { return Ok(nodes.into()) };
        tree.index_of(id, Address::named(name));
    }
}

impl Tree<'_> {
    /// `None` if there is no room for it.
    fn index_of(&mut self, id: BlockId, address: Address) -> Option<usize> {
        if !self.indexes.contains_key(&id) && self.blocks.len() < MOST_NODES {
            self.indexes.insert(id, self.blocks.len());
            self.blocks.push((id, address));
        }
        self.indexes.get(&id).copied()
    }

    fn node(&mut self, id: BlockId, address: &Address) -> Result<Json> {
        let (scene, block) = (self.scene, self.scene.block(id)?);
        let (factory, mut leaves) = (block.factory(), Vec::new());
        visit_leaves(block, |keys, param, leaf| {
            if keys.iter().all(|key| key.1.is_none_or(|index| index < MOST_NODES)) {
                leaves.push((keys, param, leaf));
            }
        });
        let mut ports = Vec::new();
        for row in factory.params().iter() {
            let own = leaves.iter().filter(|(keys, ..)| keys[0].0 == row.name());
            ports.extend(
                own.map(|(keys, param, leaf)| self.port(address, row, keys, param, Some(leaf))),
            );
            if stored(block, row).is_none() && row.kind().is_connectable() && !row.is_hidden() {
                ports.push(self.port(address, row, &[Key(row.name().into(), None)], row, None));
            }
        }
        let mut node = summary(scene, id, address)?;
        node["ports"] = ports.into();
        node["outputs"] = factory.outputs().iter().map(Param::name).collect();
        let is_root = self.blocks[0].0 == id && !is_shading(scene, id);
        node["hasValue"] = (!is_root && factory.roles().len() > 0).into();
        Ok(node)
    }

    /// For the part of the parameter `row` that `keys` lead to, with its value if that is set.
    fn port(
        &mut self,
        owner: &Address,
        row: &Param,
        keys: &[Key],
        param: &Param,
        leaf: Option<&Value>,
    ) -> Json {
        let name = dotted(keys);
        let mut port = json!({
            "label": row.label() + &name[row.name().len()..].replace('.', " "),
            "name": name,
            "address": owner.along(keys),
            "kind": param.kind().constant().to_string(),
            "isInput": param.kind().is_connectable(),
            "isSet": leaf.is_some(),
            "value": constant(param.kind(), leaf.unwrap_or(param.default_value()), Path::new("")),
        });
        let (scene, Some(mut source)) = (self.scene, leaf.and_then(Value::as_link)) else {
            return port;
        };
        let mut address = owner.follow(scene, keys, source);
        // An unnamed output is drawn as a wire from its block.
        let unnamed = scene.block(source).ok().filter(|_| name_of(scene, source).is_none());
        if let Some((block, output)) = unnamed.and_then(NamedOutput::parts) {
            (source, address) = (block, address.follow(scene, &[Key("of".into(), None)], block));
            port["output"] = output.into();
        }
        port["source"] = json!(self.index_of(source, address));
        port
    }
}
