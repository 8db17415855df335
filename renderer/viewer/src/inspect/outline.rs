//! The list of a scene's blocks: the hierarchy of what is placed, and then the other named ones.

use std::collections::HashSet;

use scene_core::{BlockId, BlockVector, Camera, Light, Material, Node, Result, Scene};
use serde_json::{Value as Json, json};

use super::summary;
use crate::document::{Addresses, links, name_of};

/// More rows than this help nobody. The filter finds the others.
const MOST_ROWS: usize = 2000;

/// The rows whose name or type has `filter` in it, in any letter case.
pub fn outline(scene: &Scene, filter: &str) -> Result<Json> {
    let filter = filter.trim().to_lowercase();
    let mut sorted: Vec<_> = scene.blocks().filter(|&id| id != scene.settings()).collect();
    sorted.sort_by_cached_key(|&id| name_of(scene, id).map(natural_order));

    let mut rows = vec![("Scene", scene.settings(), 0)];
    let mut seen = HashSet::new();
    let is_placed = |id| {
        let factory = scene.block(id).map(|block| block.factory());
        factory.is_ok_and(|it| {
            it.plays::<Node>() || it.plays::<dyn Light>() || it.plays::<dyn Camera>()
        })
    };
    let tops = sorted
        .iter()
        .rev()
        .filter(|&&id| is_placed(id) && scene.is_held(id).is_ok_and(|is_held| !is_held));
    let mut unvisited: Vec<(BlockId, usize)> = tops.map(|&id| (id, 0)).collect();
    while let Some((id, depth)) = unvisited.pop() {
        if !seen.insert(id) {
            continue;
        }
        let block = scene.block(id)?;
        // A node's own object shows as the node's category, and a list shows as its items.
        let is_row = match name_of(scene, id) {
            Some(_) => true,
            None => is_placed(id) && !is_object_of_node(scene, id),
        };
        if is_row {
            rows.push(("Scene", id, depth));
        }
        let is_list =
            |id| scene.block(id).is_ok_and(|block| block.factory().plays::<BlockVector>());
        let below: Vec<_> = links(block)
            .into_iter()
            .filter(|(param, _, target)| param.holds() || is_list(*target))
            .collect();
        unvisited.extend(below.into_iter().rev().map(|link| (link.2, depth + usize::from(is_row))));
    }
    let is_material =
        |id: &BlockId| scene.block(*id).is_ok_and(|block| block.factory().plays::<Material>());
    let others =
        sorted.iter().copied().filter(|&id| name_of(scene, id).is_some() && !seen.contains(&id));
    let (materials, others): (Vec<_>, Vec<_>) = others.partition(is_material);
    rows.extend(materials.into_iter().map(|id| ("Materials", id, 0)));
    rows.extend(others.into_iter().map(|id| ("Other blocks", id, 0)));

    rows.retain(|&(_, id, _)| {
        let shown = scene.block(object_of(scene, id).unwrap_or(id));
        let type_name = shown.map_or("", |block| block.factory().name());
        [name_of(scene, id).unwrap_or_default(), type_name]
            .iter()
            .any(|text| text.to_lowercase().contains(&filter))
    });
    let mut addresses = Addresses::new(scene);
    let describe = |&(section, id, depth): &(&str, BlockId, usize)| {
        let mut row = summary(scene, id, &addresses.of(id)?).ok()?;
        row["section"] = section.into();
        row["depth"] = (if filter.is_empty() { depth } else { 0 }).into();
        if let Some(object) = object_of(scene, id).and_then(|object| scene.block(object).ok()) {
            row["type"] = object.factory().name().into();
            row["category"] = object.factory().block_type().category().into();
        }
        Some(row)
    };
    let shown: Vec<_> = rows.iter().take(MOST_ROWS).filter_map(describe).collect();
    Ok(json!({ "leftOut": rows.len() - shown.len(), "rows": shown }))
}

fn object_of(scene: &Scene, node: BlockId) -> Option<BlockId> {
    scene
        .block(node)
        .ok()
        .filter(|block| block.factory().plays::<Node>())?
        .get("object")
        .ok()?
        .as_link()
}

fn is_object_of_node(scene: &Scene, id: BlockId) -> bool {
    scene
        .dependants(id)
        .is_ok_and(|mut dependants| dependants.any(|node| object_of(scene, node) == Some(id)))
}

/// Puts `chair2` before `Chair10`.
fn natural_order(name: &str) -> (String, u64) {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem.to_lowercase(), name[stem.len()..].parse().unwrap_or(0))
}
