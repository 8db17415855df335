//! Deletes a block with its parts, and takes it out of all that used it.

use std::collections::HashSet;

use scene_core::{BlockId, Camera, Error, NamedOutput, Result, Scene};

use super::names::linkings;
use super::{Editor, title};
use crate::document::{Action, Address, Draft, is_root, links, name_of};
use crate::hierarchy::{holder_of, parts_of, plays, stands, top_down};

impl Editor<'_, '_> {
    /// Returns the block to select next: its parent, or else the settings.
    pub fn delete(&mut self, id: BlockId) -> Result<Option<BlockId>> {
        let scene = self.scene();
        if id == scene.settings() {
            return Err(Error::invalid("the settings cannot be deleted"));
        }
        let order = doomed_with(scene, id);
        let doomed: HashSet<_> = order.iter().copied().collect();
        let cameras: Vec<_> = scene.blocks().filter(|&id| plays::<dyn Camera>(scene, id)).collect();
        if !cameras.is_empty() && cameras.iter().all(|camera| doomed.contains(camera)) {
            return Err(Error::invalid("the picture needs a camera").with_help("add another first"));
        }
        let mut above = std::iter::successors(holder_of(scene, id), |&id| holder_of(scene, id));
        let next = above.find(|&id| stands(scene, id)).unwrap_or(scene.settings());
        let names = order.iter().filter_map(|&id| name_of(scene, id)).map(str::to_owned).collect();

        self.describe("Delete", id);
        for &part in &order {
            if part == id || name_of(self.scene(), part).is_some() {
                self.name_shared_parts(part)?;
            }
        }
        self.unlink(&names, &doomed)?;
        self.detach(&order, &doomed)?;
        for id in order {
            // An unnamed block has gone with the last that used it.
            if is_root(self.scene(), id) {
                let name = self.ensure_name(id)?;
                self.make(Address::named(&name), Action::Delete)?;
            }
        }
        Ok(Some(next))
    }

    /// Takes their `names` out of light and shadow linking.
    fn unlink(&mut self, names: &HashSet<String>, doomed: &HashSet<BlockId>) -> Result<()> {
        for (node, key) in linkings(self.scene(), names).into_iter().rev() {
            let is_last = self.scene().get(node, &key.0)?.elements().len() == 1;
            // An empty `include` list means all nodes, so the last name is replaced by the lamp's
            // own.
            let action = match key.0.ends_with("include") && is_last && !doomed.contains(&node) {
                true => Action::Set(Draft::constant(self.ensure_name(node)?)),
                false => Action::Remove,
            };
            self.make(self.address(node)?.then(key), action)?;
        }
        Ok(())
    }

    /// Disconnects the doomed blocks from all others.
    fn detach(&mut self, order: &[BlockId], doomed: &HashSet<BlockId>) -> Result<()> {
        let users = order.iter().flat_map(|&id| self.scene().dependants(id)).flatten();
        let mut users: Vec<_> = users.filter(|user| !doomed.contains(user)).collect();
        users.sort();
        users.dedup();
        for user in users {
            let Ok(block) = self.scene().block(user) else { continue };
            let uses = links(block).into_iter().filter(|(.., target)| doomed.contains(target));
            let uses: Vec<_> = uses.map(|(_, keys, target)| (keys, target)).collect();
            for (keys, target) in uses.into_iter().rev() {
                let (at, name) = (self.address(user)?.along(&keys), title(self.scene(), target));
                self.disconnect(at.clone()).map_err(|_| {
                    Error::invalid(format!("`{at}` cannot do without `{name}`"))
                        .with_help("connect another block there, or delete that one first")
                })?;
            }
        }
        Ok(())
    }
}

/// `top`, the named outputs of it, and what is there only for them. Each comes before what it uses.
fn doomed_with(scene: &Scene, top: BlockId) -> Vec<BlockId> {
    let users = |id| scene.dependants(id).into_iter().flatten();
    let (mut doomed, mut parts) = (HashSet::new(), HashSet::new());
    let mut order: Vec<_> = users(top).filter(|&id| plays::<NamedOutput>(scene, id)).collect();
    doomed.extend(&order);
    for id in top_down(top, |id| scene.dependencies(id).into_iter().flatten().collect()) {
        let mut others = users(id).filter(|user| !doomed.contains(user));
        let is_doomed = match stands(scene, id) && parts.contains(&id) {
            // Left behind, it would turn up at the top level.
            true => others.all(|user| !parts_of(scene, user).contains(&id)),
            false => {
                others.next().is_none() && (parts.contains(&id) || name_of(scene, id).is_none())
            }
        };
        if is_doomed || id == top {
            doomed.insert(id);
            parts.extend(parts_of(scene, id));
            order.push(id);
        }
    }
    order
}
