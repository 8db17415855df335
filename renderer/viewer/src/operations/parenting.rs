//! What holds what, and what is hidden.

use scene_core::{BlockId, BlockVector, Error, Node, Result, Transform, Value};

use super::transform::inverse;
use super::{Editor, title};
use crate::document::{Action, Addresses, Draft};
use crate::hierarchy::{holder_of, is_hidden, linked, plays, subtree};

impl Editor<'_, '_> {
    /// The block stays where it is in the world.
    pub fn reparent(&mut self, id: BlockId, parent: Option<BlockId>) -> Result<BlockId> {
        let (id, parent) = (self.placer(id)?, parent.map(|it| self.placer(it)).transpose()?);
        let (scene, pose) = (self.scene(), self.pose(id)?);
        let list = holder_of(scene, id);
        if list.and_then(|list| holder_of(scene, list)) == parent {
            return Ok(id);
        }
        if let Some(parent) = parent.filter(|parent| subtree(scene, id).contains(parent)) {
            let [own, parent] = [id, parent].map(|id| title(scene, id));
            return Err(Error::invalid(format!(
                "`{own}` cannot be a child of `{parent}`, which is part of it"
            )));
        }
        let above =
            parent.map_or(Ok(Transform::IDENTITY), |it| self.pose(it).map(|it| it.world()))?;

        self.describe("Reparent", id);
        self.ensure_name(id)?;
        if let Some(list) = list {
            self.take_out(list, id)?;
        }
        let placed = match above == pose.parent {
            true => id,
            false => self.place(id, pose.local, inverse(above)? * pose.world(), false)?,
        };
        if let Some(parent) = parent {
            let parent = self.ensure_node(parent)?;
            self.push(parent, &["children", "items"], placed)?;
        }
        Ok(placed)
    }

    pub fn push(&mut self, owner: BlockId, list: &[&str], id: BlockId) -> Result<()> {
        let name = self.ensure_name(id)?;
        self.make(self.param_at(owner, list)?, Action::Push(Draft::Named(name)))
    }

    fn take_out(&mut self, list: BlockId, id: BlockId) -> Result<()> {
        let mut at = self.param_at(list, &["items"])?;
        let items = at.value(self.scene())?;
        let index = items.elements().iter().position(|item| *item == Value::Link(id));
        at.path.last_mut().into_iter().for_each(|key| key.1 = index);
        self.make(at, Action::Remove)
    }

    /// The block if it is a node. A light or a camera that has none gets one, which takes its place.
    pub fn ensure_node(&mut self, id: BlockId) -> Result<BlockId> {
        if plays::<Node>(self.scene(), id) {
            return Ok(id);
        }
        let name = self.ensure_name(id)?;
        let (scene, mut uses) = (self.scene(), Addresses::new(self.scene()).of_uses(id));
        let is_child = |owner| plays::<BlockVector>(scene, owner);
        uses.retain(|at| at.last_hop(scene).is_ok_and(|hop| hop.owner.is_some_and(is_child)));
        let stem = format!("{name}_node");
        let node = Draft::new_block("node".into(), vec![("object".into(), Draft::Named(name))]);
        let node = self.create(&stem, node)?;
        for at in uses {
            self.make(at, Action::Set(Draft::Named(title(self.scene(), node))))?;
        }
        Ok(node)
    }

    pub fn toggle_visible(&mut self, id: BlockId) -> Result<()> {
        let id = self.placer(id)?;
        if is_hidden(self.scene(), id) {
            self.describe("Show", id);
            return self.reset(id, &["visible"]);
        }
        let scene = self.scene();
        let chosen = linked(scene, scene.settings(), "camera");
        let camera = chosen.or_else(|| Some(self.viewport.as_ref().ok()?.camera().source().id()));
        if camera.is_some_and(|camera| subtree(scene, id).contains(&camera)) {
            return Err(Error::invalid("the camera that the picture is of cannot be hidden"));
        }
        self.describe("Hide", id);
        let node = self.ensure_node(id)?;
        self.set(node, &["visible"], false)
    }
}
