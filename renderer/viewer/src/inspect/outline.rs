//! The list of a scene's blocks: the hierarchy of what is placed, and then the other named ones.

use std::collections::HashSet;

use scene_core::{BlockId, Material, Result, Scene};
use serde_json::{Value as Json, json};

use super::summary;
use crate::document::{Addresses, Document, name_of};
use crate::hierarchy::{is_hidden, object_of, parts_of, plays, stands};

/// More rows than this help nobody. The filter finds the others.
const MOST_ROWS: usize = 2000;

/// The rows whose name or type has `filter` in it, in any letter case.
pub fn outline(document: &Document, filter: &str) -> Result<Json> {
    let (scene, filter) = (document.scene(), filter.trim().to_lowercase());
    let mut sorted: Vec<_> = scene.blocks().filter(|&id| id != scene.settings()).collect();
    sorted.sort_by_cached_key(|&id| name_of(scene, id).map(natural_order));

    let mut rows = vec![("Scene", scene.settings(), 0)];
    let mut seen = HashSet::new();
    let tops = sorted
        .iter()
        .rev()
        .filter(|&&id| stands(scene, id) && scene.is_held(id).is_ok_and(|is_held| !is_held));
    let mut unvisited: Vec<(BlockId, usize)> = tops.map(|&id| (id, 0)).collect();
    while let Some((id, depth)) = unvisited.pop() {
        if !seen.insert(id) {
            continue;
        }
        // A node's own object shows as the node's category, and a list shows as its items.
        let is_row = match name_of(scene, id) {
            Some(_) => true,
            None => stands(scene, id) && !is_object_of_node(scene, id),
        };
        if is_row {
            rows.push(("Scene", id, depth));
        }
        let below = parts_of(scene, id).into_iter().rev();
        unvisited.extend(below.map(|part| (part, depth + usize::from(is_row))));
    }
    let is_material = |id: &BlockId| plays::<Material>(scene, *id);
    let others =
        sorted.iter().copied().filter(|&id| name_of(scene, id).is_some() && !seen.contains(&id));
    let (materials, others): (Vec<_>, Vec<_>) = others.partition(is_material);
    rows.extend(materials.into_iter().map(|id| ("Materials", id, 0)));
    rows.extend(others.into_iter().map(|id| ("Other blocks", id, 0)));

    let faulty = faulty_rows(document, &rows.iter().map(|row| row.1).collect());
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
        row["hasError"] = faulty.contains(&id).into();
        if stands(scene, id) && !is_object_of_node(scene, id) {
            row["isHidden"] = is_hidden(scene, id).into();
        }
        if is_material(&id) {
            row["users"] = scene.dependants(id).ok()?.len().into();
        }
        if let Some(object) = object_of(scene, id).and_then(|object| scene.block(object).ok()) {
            row["type"] = object.factory().name().into();
            row["category"] = object.factory().block_type().category().into();
        }
        Some(row)
    };
    let shown: Vec<_> = rows.iter().take(MOST_ROWS).filter_map(describe).collect();
    Ok(json!({ "leftOut": rows.len() - shown.len(), "rows": shown, "layout": document.layout() }))
}

/// For each block that has an error, its row, or else that of the nearest block which uses it.
fn faulty_rows(document: &Document, rows: &HashSet<BlockId>) -> HashSet<BlockId> {
    let user = |&id: &BlockId| document.scene().dependants(id).ok()?.next();
    let row_of = |id| std::iter::successors(Some(id), user).find(|id| rows.contains(id));
    document.faults().iter().filter_map(|fault| row_of(fault.block)).collect()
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
