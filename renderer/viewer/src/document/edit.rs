//! One change to a scene, and what it takes to undo it and to write it into a file.

use std::path::Path;

use scene_core::{Error, Result, Scene, Value};
use serde::{Deserialize, Serialize};

use super::address::Address;
use super::draft::{Draft, Reviver};
use super::hop::Hop;

#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub at: Address,
    pub action: Action,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    Set(Draft),
    Push(Draft),
    Reset,
    /// Takes out the element of a list that the address ends at.
    Remove,
}

/// An edit that was made.
#[derive(Clone)]
pub struct Step {
    pub edit: Edit,
    pub inverse: Edit,
    /// The way to the value before the edit.
    pub hops: Vec<Hop>,
    /// The value or element that was set or pushed, as in a scene file.
    pub text: Option<String>,
    /// The whole parameter afterwards, as in a scene file. `None` if it is too big for that.
    pub after: Option<String>,
    /// If that is a part of a block's parameter: how many hops lead to that one, and its text.
    pub outer: Option<(usize, String)>,
}

impl Edit {
    /// Makes the edit. A refused one changes nothing.
    pub fn apply(&self, scene: &mut Scene, reviver: &mut Reviver) -> Result<()> {
        let root = self.at.root_id(scene)?;
        let path = self.at.dotted();
        match (&self.action, self.at.path.last().and_then(|key| key.1)) {
            (Action::Set(draft), _) => {
                reviver.with_value(scene, draft, |scene, value| scene.set(root, &path, value))
            }
            (Action::Push(draft), _) => {
                reviver.with_value(scene, draft, |scene, value| scene.push(root, &path, value))
            }
            (Action::Reset, _) => scene.reset(root, &path),
            (Action::Remove, Some(index)) => {
                let path = self.whole().dotted();
                let list = scene.get(root, &path)?;
                let kept = list.elements().iter().enumerate().filter(|(at, _)| *at != index);
                scene.set(
                    root,
                    &path,
                    Value::List(kept.map(|(_, element)| element.clone()).collect()),
                )
            }
            (Action::Remove, None) => {
                Err(Error::invalid("only an element of a list can be removed"))
            }
        }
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

    /// Whether it moves the elements of a list that come after one.
    pub fn shifts(&self) -> bool {
        matches!(self.action, Action::Remove)
    }

    /// The parameter that it changes.
    pub fn whole(&self) -> Address {
        self.at.whole(self.at.path.len())
    }

    /// Makes the edit and records it. Paths in the record are relative to `folder`.
    pub fn record(self, scene: &mut Scene, reviver: &mut Reviver, folder: &Path) -> Result<Step> {
        let hops = self.at.hops(scene)?;
        let inverse = self.inverse(scene, &hops)?;
        self.apply(scene, reviver)?;
        let after = text_at(scene, &self.whole(), folder);
        let mut written = self.at.clone();
        if let (Action::Push(_), Some(key), Some(hop)) =
            (&self.action, written.path.last_mut(), hops.last())
        {
            key.1 = Some(hop.length);
        }
        let count = hops
            .iter()
            .rposition(|hop| hop.part.is_none())
            .map(|at| at + 1)
            .filter(|&it| it < hops.len());
        let outer =
            count.and_then(|count| Some((count, text_at(scene, &self.at.whole(count), folder)?)));
        Ok(Step { text: text_at(scene, &written, folder), edit: self, inverse, hops, after, outer })
    }

    /// Puts back the first thing on the way that is not there, since the edit makes all after it.
    fn inverse(&self, scene: &Scene, hops: &[Hop]) -> Result<Self> {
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

/// The value at `address` as in a scene file in `folder`.
pub fn text_at(scene: &Scene, address: &Address, folder: &Path) -> Option<String> {
    scene.text_of(address.root_id(scene).ok()?, &address.dotted(), folder).ok()
}
