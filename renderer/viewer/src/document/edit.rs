//! One change to a scene, and the change that undoes it.

use std::path::Path;

use scene_core::{BlockId, Error, Result, Scene, Value};
use serde::{Deserialize, Serialize};

use super::address::{Address, gone, name_of};
use super::addresses::Addresses;
use super::draft::{Draft, Reviver};

#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub at: Address,
    pub action: Action,
}

/// The first four are of a parameter, and the others of a block.
#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    Set(Draft),
    Push(Draft),
    Reset,
    /// Takes out the element of a list that the address ends at.
    Remove,
    /// Makes a block, under the name that the address is.
    Create(Draft),
    /// Frees a named block that nothing depends on.
    Delete,
    Rename(Option<String>),
}

/// An edit that was made.
#[derive(Clone)]
pub struct Step {
    pub edit: Edit,
    pub inverse: Edit,
}

impl Action {
    pub fn is_of_block(&self) -> bool {
        matches!(self, Self::Create(_) | Self::Delete | Self::Rename(_))
    }
}

impl Edit {
    /// Makes the edit. A refused one changes nothing.
    pub fn apply(&self, scene: &mut Scene, reviver: &mut Reviver) -> Result<()> {
        let (at, path) = (&self.at, &self.at.dotted());
        match &self.action {
            Action::Set(draft) => {
                let root = at.root_id(scene)?;
                reviver.with_value(scene, draft, |scene, value| scene.set(root, path, value))
            }
            Action::Push(draft) => {
                let root = at.root_id(scene)?;
                reviver.with_value(scene, draft, |scene, value| scene.push(root, path, value))
            }
            Action::Reset => scene.reset(at.root_id(scene)?, path),
            Action::Remove => self.remove_element(scene),
            Action::Create(draft) => reviver.with_value(scene, draft, |scene, block| {
                scene.rename(block.as_link().ok_or_else(gone)?, &at.root)
            }),
            Action::Delete => delete(scene, at.block(scene)?),
            Action::Rename(Some(name)) => scene.rename(at.block(scene)?, name),
            Action::Rename(None) => scene.unname(at.block(scene)?),
        }
    }

    fn remove_element(&self, scene: &mut Scene) -> Result<()> {
        let index = self.at.path.last().and_then(|key| key.1);
        let index =
            index.ok_or_else(|| Error::invalid("only an element of a list can be removed"))?;
        let (root, path) = (self.at.root_id(scene)?, self.whole().dotted());
        let list = scene.get(root, &path)?;
        let kept = list.elements().iter().enumerate().filter(|(at, _)| *at != index);
        scene.set(root, &path, Value::List(kept.map(|(_, element)| element.clone()).collect()))
    }

    /// Gives `at` the value that it has in `scene`, set or not.
    pub fn copying(scene: &Scene, at: &Address) -> Result<Self> {
        let hop = at.last_hop(scene)?;
        let action = match hop.stored(scene).is_some() || hop.index.is_some() {
            true => Action::Set(Draft::of(scene, &at.value(scene)?)?),
            false => Action::Reset,
        };
        Ok(Self { at: at.clone(), action })
    }

    /// Whether a [positional](Address::is_positional) address may mean another block afterwards.
    pub fn shifts(&self) -> bool {
        matches!(self.action, Action::Remove | Action::Rename(_))
    }

    /// The parameter that it changes.
    pub fn whole(&self) -> Address {
        self.at.whole(self.at.path.len())
    }

    /// Makes the edit, and works out what undoes it.
    pub fn record(self, scene: &mut Scene, reviver: &mut Reviver) -> Result<Step> {
        let of_block = |action| Self { at: self.at.clone(), action };
        let inverse = match self.action {
            Action::Create(_) => of_block(Action::Delete),
            Action::Delete => {
                of_block(Action::Create(Draft::of_block(scene, self.at.block(scene)?)?))
            }
            Action::Rename(_) => {
                let id = self.at.block(scene)?;
                let action = Action::Rename(name_of(scene, id).map(str::to_owned));
                self.apply(scene, reviver)?;
                let at = Addresses::new(scene).of(id).ok_or_else(gone)?;
                return Ok(Step { edit: self, inverse: Self { at, action } });
            }
            _ => self.restoring(scene)?,
        };
        self.apply(scene, reviver)?;
        Ok(Step { edit: self, inverse })
    }

    /// The inverse of this edit. Setting a value creates the missing blocks on its path, so this
    /// restores the outermost parameter that was unset.
    fn restoring(&self, scene: &Scene) -> Result<Self> {
        let hops = self.at.hops(scene)?;
        let existing = hops.iter().position(|hop| !hop.is_filled).map_or(hops.len(), |at| at + 1);
        let is_one_element = existing == hops.len()
            && matches!(self.action, Action::Set(_))
            && hops[existing - 1].stored(scene).is_some();
        Self::copying(
            scene,
            &if is_one_element { self.at.clone() } else { self.at.whole(existing) },
        )
    }
}

fn delete(scene: &mut Scene, id: BlockId) -> Result<()> {
    if let Some(user) = Addresses::new(scene).of_uses(id).first() {
        let name = name_of(scene, id).unwrap_or_default();
        return Err(Error::invalid(format!("`{name}` is still used by `{user}`")));
    }
    scene.remove(id)
}

/// The value at `address` as in a scene file in `folder`.
pub fn text_at(scene: &Scene, address: &Address, folder: &Path) -> Option<String> {
    scene.text_of(address.root_id(scene).ok()?, &address.dotted(), folder).ok()
}
