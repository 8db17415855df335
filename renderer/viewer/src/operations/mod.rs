//! What the user does to whole blocks. Each is a few edits, and one step of the history.

mod add;
mod camera;
mod delete;
mod duplicate;
mod editor;
mod materials;
mod names;
mod outcome;
mod parenting;
mod specimen;
mod transform;
mod wires;

pub use add::{Addition, menu};
use editor::Editor;
pub use outcome::{Outcome, ViewChange};
use scene_core::{BlockId, Result};
use serde::Deserialize;
use transform::Movement;
use wires::Source;

use crate::document::{Address, Addresses, Transaction, title};
use crate::paint::Viewport;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", deny_unknown_fields)]
pub enum Operation {
    /// A new material also goes `to` an object.
    Add {
        what: Addition,
        to: Option<Address>,
    },
    Rename {
        at: Address,
        name: String,
    },
    Duplicate {
        at: Address,
    },
    Delete {
        at: Address,
    },
    /// Hides what is shown, and shows what is hidden.
    Hide {
        at: Address,
    },
    /// To the top level if there is no `parent`.
    Reparent {
        at: Address,
        parent: Option<Address>,
    },
    /// About the block's origin if there is no `pivot`, which is in the world.
    Transform {
        at: Address,
        by: Movement,
        pivot: Option<[f32; 3]>,
    },
    Give {
        material: Address,
        to: Address,
    },
    /// Gives the parameter a copy of the block that it shares.
    Unshare {
        at: Address,
    },
    /// Connects `from` `to` an input, and disconnects the input that the wire was pulled `off`.
    Wire {
        from: Source,
        to: Option<Address>,
        off: Option<Address>,
    },
    /// Puts the scene's camera where the view is.
    AdoptView,
    LookThrough {
        at: Address,
    },
    /// On a point given in fractions of the picture.
    Focus {
        x: f32,
        y: f32,
    },
}

impl Operation {
    pub fn addresses(&self) -> Vec<&Address> {
        use Operation::*;
        match self {
            Rename { at, .. } | Duplicate { at } | Delete { at } | Hide { at } => vec![at],
            Transform { at, .. } | Unshare { at } | LookThrough { at } => vec![at],
            Add { to, .. } => to.iter().collect(),
            Reparent { at, parent } => parent.iter().chain([at]).collect(),
            Give { material, to } => vec![material, to],
            Wire { from, to, off } => to.iter().chain(off).chain([&from.at]).collect(),
            AdoptView | Focus { .. } => Vec::new(),
        }
    }

    /// `viewport` is the picture on show, of the scene at `seconds`.
    pub fn apply(
        self,
        transaction: &mut Transaction,
        viewport: Result<Viewport>,
        seconds: f64,
    ) -> Result<Outcome> {
        let mut editor = Editor { transaction, viewport, seconds, outcome: Outcome::default() };
        let selected = self.make(&mut editor)?;
        let selected = selected.and_then(|id| Addresses::new(editor.scene()).of(id));
        Ok(Outcome { selected, ..editor.outcome })
    }

    /// Gives the block to select.
    fn make(self, editor: &mut Editor) -> Result<Option<BlockId>> {
        let block = |editor: &Editor, at: &Address| at.block(editor.scene());
        let optional =
            |editor: &Editor, at: Option<Address>| at.map(|at| block(editor, &at)).transpose();
        match self {
            Self::Add { what, to } => editor.add(what, optional(editor, to)?).map(Some),
            Self::Rename { at, name } => editor.rename(block(editor, &at)?, name.trim()).map(Some),
            Self::Duplicate { at } => editor.duplicate(block(editor, &at)?).map(Some),
            Self::Delete { at } => editor.delete(block(editor, &at)?),
            Self::Hide { at } => editor.toggle_visible(block(editor, &at)?).map(|()| None),
            Self::Reparent { at, parent } => {
                editor.reparent(block(editor, &at)?, optional(editor, parent)?).map(Some)
            }
            Self::Transform { at, by, pivot } => editor.transform(block(editor, &at)?, by, pivot),
            Self::Give { material, to } => {
                editor.give(block(editor, &material)?, block(editor, &to)?).map(Some)
            }
            Self::Unshare { at } => editor.unshare(at).map(|()| None),
            Self::Wire { from, to, off } => editor.wire(from, to, off).map(Some),
            Self::AdoptView => editor.adopt_view().map(|()| None),
            Self::LookThrough { at } => editor.look_through(block(editor, &at)?).map(|()| None),
            Self::Focus { x, y } => editor.focus(x, y).map(|()| None),
        }
    }
}
