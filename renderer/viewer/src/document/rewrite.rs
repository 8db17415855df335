//! What it takes to write the edit of one value into a file.

use std::path::Path;

use scene_core::{BlockId, Result, Scene};

use super::edit::{Action, Edit, text_at};
use super::hop::Hop;

pub struct Rewrite {
    pub edit: Edit,
    /// The block that its address starts at, which may be renamed later.
    pub root: BlockId,
    /// The way to the value before the edit.
    pub hops: Vec<Hop>,
    /// The value or element that was set or pushed, as in a scene file.
    pub text: Option<String>,
    /// The whole parameter afterwards, as in a scene file. `None` if it is too big for that.
    pub after: Option<String>,
    /// If that is a part of a block's parameter: how many hops lead to that one, and its text.
    pub outer: Option<(usize, String)>,
}

impl Rewrite {
    /// For an edit that has just been made along `hops`. Its paths are relative to `folder`.
    pub fn new(scene: &Scene, edit: Edit, hops: Vec<Hop>, folder: &Path) -> Result<Self> {
        let mut written = edit.at.clone();
        if let (Action::Push(_), Some(key), Some(hop)) =
            (&edit.action, written.path.last_mut(), hops.last())
        {
            key.1 = Some(hop.length);
        }
        let count = hops.iter().rposition(|hop| hop.part.is_none()).map(|at| at + 1);
        let outer = count
            .filter(|&count| count < hops.len())
            .and_then(|count| Some((count, text_at(scene, &edit.at.whole(count), folder)?)));
        Ok(Self {
            root: edit.at.root_id(scene)?,
            text: text_at(scene, &written, folder),
            after: text_at(scene, &edit.whole(), folder),
            edit,
            hops,
            outer,
        })
    }

    /// Takes out all of the root's parameter that this one lies in.
    pub fn reset(&self) -> Self {
        let edit = Edit { at: self.edit.at.whole(1), action: Action::Reset };
        let hops = self.hops[..1].to_vec();
        Self { edit, root: self.root, hops, text: None, after: None, outer: None }
    }
}
