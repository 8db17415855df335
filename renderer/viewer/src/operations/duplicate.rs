//! Copies a block with its parts. Meshes and named materials are shared.

use std::collections::HashMap;

use scene_core::{BlockId, BlockVector, Error, Geometry, NodeTransform, Result, Scene, Value};

use super::{Editor, title};
use crate::document::{Draft, name_of};
use crate::hierarchy::{holder_of, parts_of, placer_of, plays, stands, top_down};

impl Editor<'_, '_> {
    pub fn duplicate(&mut self, id: BlockId) -> Result<BlockId> {
        let scene = self.scene();
        if id == scene.settings() {
            return Err(Error::invalid("a scene has only one block of settings"));
        }
        let top = placer_of(scene, id).unwrap_or(id);
        let order = top_down(top, |id| {
            let is_copied = |&id: &BlockId| {
                name_of(scene, id).is_none()
                    || stands(scene, id)
                    || plays::<BlockVector>(scene, id)
                    || plays::<NodeTransform>(scene, id)
            };
            parts_of(scene, id).into_iter().filter(is_copied).collect()
        });
        let meshes: Vec<_> = order[1..].iter().copied().filter(|&id| is_mesh(scene, id)).collect();
        let list = holder_of(scene, top).filter(|&id| plays::<BlockVector>(scene, id));
        let stem = title(scene, top);
        let named =
            order[1..].iter().rev().filter_map(|&id| Some((id, name_of(scene, id)?.into())));
        let named: Vec<(_, String)> = named.collect();

        self.describe("Duplicate", top);
        meshes.into_iter().try_for_each(|mesh| self.ensure_name(mesh).map(drop))?;
        let (mut replacements, mut copy) = (HashMap::new(), top);
        for (id, stem) in named.into_iter().chain([(top, stem)]) {
            copy = self.create(&stem, Draft::duplicate(self.scene(), id, &replacements)?)?;
            replacements.insert(id, title(self.scene(), copy));
        }
        list.map_or(Ok(()), |list| self.push(list, &["items"], copy)).map(|()| copy)
    }
}

fn is_mesh(scene: &Scene, id: BlockId) -> bool {
    let has_array =
        |block: &scene_core::Block| block.leaves().any(|it| matches!(it.1, Value::Array(_)));
    plays::<dyn Geometry>(scene, id) && scene.block(id).is_ok_and(has_array)
}
