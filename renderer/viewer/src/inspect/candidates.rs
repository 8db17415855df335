//! What can be connected to a parameter.

use std::collections::HashSet;

use scene_core::{BlockFactory, Kind, Result, Scene};
use serde_json::{Value as Json, json};

use crate::document::{Address, name_of};

/// The types that the parameter at `address` takes, and the named blocks and outputs that would make no cycle.
pub fn candidates(scene: &Scene, address: &Address) -> Result<Json> {
    let hops = address.hops(scene)?;
    let param = hops[hops.len() - 1].end();
    let mut above: HashSet<_> = hops.iter().filter_map(|hop| hop.owner).collect();
    let mut unvisited: Vec<_> = above.iter().copied().collect();
    while let Some(id) = unvisited.pop() {
        unvisited.extend(scene.dependants(id)?.filter(|&dependant| above.insert(dependant)));
    }
    let describe = |name: Option<&str>, factory: &BlockFactory| {
        let doc = factory.doc().split("\n\n").next();
        json!({ "name": name, "type": factory.name(), "category": factory.block_type().category(), "doc": doc })
    };
    let fits = |factory: &BlockFactory| param.connects_to(factory) && factory.name() != "settings";
    let named = scene.blocks().filter(|id| !above.contains(id));
    let mut named: Vec<_> = named
        .filter_map(|id| Some((name_of(scene, id)?, scene.block(id).ok()?.factory())))
        .collect();
    named.sort_by_key(|(name, _)| *name);
    let takes_outputs = matches!(param.innermost().kind(), Kind::Input(_) | Kind::SurfacePort);
    let outputs = named.iter().filter(|_| takes_outputs).flat_map(|&(block, factory)| {
        factory.outputs().iter().filter_map(move |output| {
            let name = format!("{block}.{}", output.name());
            let mut json = describe(Some(&name), factory);
            json["doc"] = output.doc().into();
            (!scene.has_name(&name)).then_some(json)
        })
    });
    let outputs: Vec<_> = outputs.collect();
    let blocks = named
        .into_iter()
        .filter(|(_, factory)| fits(factory))
        .map(|(name, factory)| describe(Some(name), factory));
    let types = scene
        .registry()
        .factories()
        .filter(|factory| fits(factory))
        .map(|factory| describe(None, factory));
    Ok(blocks.chain(outputs).chain(types).collect())
}
