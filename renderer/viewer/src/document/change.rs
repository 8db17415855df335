//! Unsaved edits, with what is needed to replay them on files that have changed meanwhile.
//!
//! These types are stored in the journal, so the names of their fields are a file format.

use std::path::Path;

use scene_core::{Error, Result, Scene};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::address::Address;
use super::bearings::Bearings;
use super::edit::{Action, Edit, text_at};
use super::value_hash::ValueHasher;

const MOST_QUOTED_BYTES: usize = 400;

/// A command, or its undoing.
#[derive(Serialize, Deserialize)]
pub struct Change {
    /// `None` for the edit of one value, which speaks for itself.
    pub label: Option<String>,
    pub edits: Vec<Portable>,
}

/// An edit with hashes of its value before and after, which detect a conflict in another scene.
#[derive(Serialize, Deserialize)]
pub struct Portable {
    pub edit: Edit,
    start: Start,
    end: Digest,
    quote: String,
}

/// How things stood before an edit.
#[derive(Serialize, Deserialize)]
pub struct Start {
    bearings: Bearings,
    value: Digest,
}

/// Two hashes of a value, of which either may match. `text` ignores how a path is spelt, and
/// `likeness` ignores which unnamed blocks are shared.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Digest {
    text: Option<u64>,
    likeness: u64,
}

impl Digest {
    fn agrees_with(self, other: Self) -> bool {
        self.likeness == other.likeness || (self.text.is_some() && self.text == other.text)
    }
}

/// What an edit replaces: the one value that it sets, or else the whole parameter.
fn subject(edit: &Edit) -> Address {
    if matches!(edit.action, Action::Set(_)) { edit.at.clone() } else { edit.whole() }
}

/// The value that `edit` replaces, and the start of its text.
fn read(scene: &Scene, edit: &Edit, folder: &Path) -> (Digest, Option<String>) {
    if edit.action.is_of_block() {
        let likeness = edit.at.block(scene).map(|id| ValueHasher::new(scene).of_block(id));
        // A rename does not conflict with changes to the block's values, so only its type counts.
        let is_renamed = matches!(edit.action, Action::Rename(_));
        let likeness = likeness.map_or(0, |it| if is_renamed { it.kind } else { it.whole });
        return (Digest { text: None, likeness }, None);
    }
    let at = subject(edit);
    let likeness = at.value(scene).map_or(0, |value| ValueHasher::new(scene).of(&value).whole);
    let mut text = text_at(scene, &at, folder);
    let reading = Digest { text: text.as_ref().map(|text| xxh3_64(text.as_bytes())), likeness };
    if let Some(text) = text.as_mut().filter(|text| text.len() > MOST_QUOTED_BYTES) {
        text.replace_range(text.floor_char_boundary(MOST_QUOTED_BYTES).., "…");
    }
    (reading, text)
}

impl Start {
    pub fn of(scene: &Scene, edit: &Edit, folder: &Path) -> Result<Self> {
        Ok(Self { bearings: Bearings::of(scene, &edit.at)?, value: read(scene, edit, folder).0 })
    }
}

impl Change {
    /// For a message.
    pub fn quote(&self) -> &str {
        self.label.as_deref().or(self.edits.first().map(|it| &*it.quote)).unwrap_or_default()
    }
}

impl Portable {
    /// For an edit that has just been made in `scene`.
    pub fn new(scene: &Scene, edit: Edit, start: Start, folder: &Path) -> Self {
        let (end, text) = read(scene, &edit, folder);
        let value = text.map(|text| format!(" = {text}")).unwrap_or_default();
        Self { quote: format!("{}{value}", subject(&edit)), edit, start, end }
    }

    /// The same edit, of the same block, in another scene.
    pub fn edit_for(&self, scene: &Scene) -> Result<Edit> {
        let at = self.start.bearings.find(scene, &self.edit.at)?;
        Ok(Edit { at, action: self.edit.action.clone() })
    }

    /// Whether `edit`, from [`Self::edit_for`], has yet to be made in `scene`. Fails if somebody
    /// else has changed the same value.
    pub fn is_needed(&self, scene: &Scene, edit: &Edit, folder: &Path) -> Result<bool> {
        match read(scene, edit, folder) {
            (now, _) if now.agrees_with(self.start.value) => Ok(true),
            (now, _) if now.agrees_with(self.end) => Ok(false),
            (_, Some(now)) => Err(Error::invalid(format!("the file now says {now}"))),
            (_, None) => Err(Error::invalid("the file has changed it too")),
        }
    }
}
