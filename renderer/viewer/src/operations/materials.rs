//! Assigns materials to objects, and unshares blocks.

use std::collections::HashMap;

use scene_core::{BlockId, Camera, Error, Light, Material, Node, Result};

use super::{Editor, title};
use crate::document::{Action, Address, Draft};
use crate::hierarchy::{object_of, placer_of, plays};

impl Editor<'_, '_> {
    /// The node of a block, if a material would show on it.
    pub fn material_node(&self, id: BlockId) -> Option<BlockId> {
        let scene = self.scene();
        let node = placer_of(scene, id).filter(|&id| plays::<Node>(scene, id))?;
        let has_no_surface = |id| plays::<dyn Light>(scene, id) || plays::<dyn Camera>(scene, id);
        (!object_of(scene, node).is_some_and(has_no_surface)).then_some(node)
    }

    /// Assigns `material` to all faces of `to`, and returns its node.
    pub fn give(&mut self, material: BlockId, to: BlockId) -> Result<BlockId> {
        let (scene, [own, other]) =
            (self.scene(), [material, to].map(|id| title(self.scene(), id)));
        if !plays::<Material>(scene, material) {
            return Err(Error::invalid(format!("`{own}` is no material")));
        }
        let node = self.material_node(to);
        let node = node.ok_or_else(|| Error::invalid(format!("`{other}` has no surface")))?;
        // A model's own materials win over its node's, so the model's override parameter is set
        // instead.
        let kind = scene.param(node, "material")?.kind().clone();
        let overriding = object_of(scene, node).and_then(|object| {
            let mut params = scene.block(object).ok()?.factory().params().iter();
            Some((object, params.find(|it| it.kind() == &kind)?.name().to_owned()))
        });
        self.transaction.label.get_or_insert(format!("Give {own} to {other}"));
        let (owner, param) = overriding.unwrap_or((node, "material".into()));
        self.connect(owner, &[&param], material)?;
        self.reset(node, &["materials"]).map(|()| node)
    }

    pub fn unshare(&mut self, at: Address) -> Result<()> {
        let id = at.block(self.scene())?;
        self.describe("Copy", id);
        let copy = Draft::duplicate(self.scene(), id, &HashMap::new())?;
        self.make(at, Action::Set(copy))
    }
}
