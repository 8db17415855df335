//! Names of blocks.

use std::collections::HashSet;

use scene_core::{BlockId, Error, Material, NamedOutput, Node, Result, Scene};

use super::Editor;
use crate::document::{Action, Draft, Key, name_of, visit_leaves};
use crate::hierarchy::{object_of, plays, top_down};

/// The prefixes of a node's parameters that hold the names of other nodes.
const LINKINGS: [&str; 2] = ["light_linking.", "shadow_linking."];

impl Editor<'_, '_> {
    pub fn rename(&mut self, id: BlockId, name: &str) -> Result<BlockId> {
        let old = name_of(self.scene(), id).map(str::to_owned);
        if old.as_deref() == Some(name) {
            return Ok(id);
        }
        if is_output(self.scene(), name) {
            return Err(Error::invalid(format!("`{name}` already stands for an output")));
        }
        self.describe("Rename", id);
        self.name_shared_parts(id)?;
        self.give_name(id, name)?;
        let linkings = old.map(|old| linkings(self.scene(), &[old].into())).unwrap_or_default();
        for (node, key) in linkings {
            self.make(self.address(node)?.then(key), Action::Set(Draft::constant(name)))?;
        }
        Ok(id)
    }

    /// The name of the block, which gets one if it has none.
    pub fn ensure_name(&mut self, id: BlockId) -> Result<String> {
        if let Some(name) = name_of(self.scene(), id) {
            return Ok(name.to_owned());
        }
        self.name_shared_parts(id)?;
        self.give_any_name(id)
    }

    /// Names the shared unnamed blocks within this one. A file refers to those by `@N` labels,
    /// which would break when this block's table is rewritten or removed.
    pub fn name_shared_parts(&mut self, id: BlockId) -> Result<()> {
        let scene = self.scene();
        let unnamed = |id| {
            let all = scene.dependencies(id).into_iter().flatten();
            all.filter(|&id| name_of(scene, id).is_none()).collect()
        };
        let mut shared = top_down(id, unnamed).split_off(1);
        shared.retain(|&id| scene.dependants(id).is_ok_and(|users| users.len() > 1));
        shared.into_iter().rev().try_for_each(|id| self.give_any_name(id).map(drop))
    }

    fn give_any_name(&mut self, id: BlockId) -> Result<String> {
        let (scene, at) = (self.scene(), self.address(id)?);
        let kind = scene.block(object_of(scene, id).unwrap_or(id))?.factory().name();
        let is_nodes_own = plays::<Material>(scene, id) && !at.is_stray();
        let stem = if is_nodes_own { format!("{}_{kind}", at.root) } else { kind.to_owned() };
        let name = self.vacant_name(&stem);
        self.give_name(id, &name).map(|()| name)
    }

    fn give_name(&mut self, id: BlockId, name: &str) -> Result<()> {
        self.make(self.address(id)?, Action::Rename(Some(name.to_owned())))
    }

    /// `stem`, or the next after it in `ball`, `ball2`, `ball3` that is free.
    pub fn vacant_name(&self, stem: &str) -> String {
        let bare = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let digits = &stem[bare.len()..];
        let (bare, last, width) =
            digits.parse::<u32>().map_or((stem, 1, 0), |last| (bare, last, digits.len()));
        let numbered = (u64::from(last) + 1..).map(|number| format!("{bare}{number:0width$}"));
        let is_free =
            |name: &String| !self.scene().has_name(name) && !is_output(self.scene(), name);
        std::iter::once(stem.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }
}

/// Whether a file would take `name` for `BLOCK.OUTPUT`.
fn is_output(scene: &Scene, name: &str) -> bool {
    let find =
        |name: &str| scene.has_name(name).then(|| scene.block(scene.find(name).ok()?).ok())?;
    NamedOutput::split(name, find).is_some_and(|(block, output)| {
        block.factory().outputs().iter().any(|it| it.name() == output)
    })
}

/// Each node whose light or shadow linking has one of `names`, with that element.
pub fn linkings(scene: &Scene, names: &HashSet<String>) -> Vec<(BlockId, Key)> {
    let mut found = Vec::new();
    for id in scene.blocks().filter(|&id| plays::<Node>(scene, id)) {
        let Ok(node) = scene.block(id) else { continue };
        visit_leaves(node, |keys, _, leaf| {
            let is_linking = LINKINGS.iter().any(|start| keys[0].0.starts_with(start));
            if is_linking && leaf.as_str().is_some_and(|name| names.contains(name)) {
                found.push((id, keys[0].clone()));
            }
        });
    }
    found
}
