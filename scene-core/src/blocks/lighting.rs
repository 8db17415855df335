//! The types of a node's ray visibility, light group and light linking parameters.

use crate::prelude::*;

/// A sort of ray that an object can be hidden from.
#[derive(Configurable, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RayType {
    /// The camera does not see it, but it still shines and casts shadows.
    Camera,
    /// It casts no shadow.
    Shadow,
    /// It sends no light to diffuse reflections.
    Diffuse,
    /// It is not seen in mirrors and highlights.
    Glossy,
    /// It is not seen through glass, and does not shine through what is translucent.
    Transmission,
    /// It sends no light to scattering in a medium.
    Volume,
}

impl RayType {
    /// Its bit in a mask of ray types.
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The first type that a mask has.
    pub fn of_mask(mask: u8) -> Option<Self> {
        use RayType::*;
        [Camera, Shadow, Diffuse, Glossy, Transmission, Volume]
            .into_iter()
            .find(|it| mask & it.bit() != 0)
    }
}

/// Some nodes, each with all below it. The nearest node above an object that is named here decides.
///
/// They are names and not connections, since a lamp is often a child of what it is linked to.
#[derive(Configurable, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeSet {
    /// The names of the nodes that are linked. All are if this is empty.
    pub include: Vec<String>,
    /// The names of the nodes that are not linked.
    pub exclude: Vec<String>,
}

impl NodeSet {
    pub fn is_everything(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    pub fn check(&self) -> Result<()> {
        let included: std::collections::HashSet<_> = self.include.iter().collect();
        match self.exclude.iter().find(|name| included.contains(name)) {
            Some(name) => Err(Error::invalid(format!("`{name}` is both included and excluded"))),
            None => Ok(()),
        }
    }
}

/// Only plain names, since a group's name becomes that of an EXR layer and is typed in lists.
pub(super) fn check_light_group(name: &str) -> Result<()> {
    const LONGEST: usize = 64;
    let is_plain = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
    if (1..=LONGEST).contains(&name.len()) && name.chars().all(is_plain) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "expected 1 to {LONGEST} letters, digits, spaces, `_` and `-`, found {name:?}"
    )))
}
