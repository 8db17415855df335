//! Finds an address's block again in a file that somebody has rearranged.
//!
//! An index means nothing once a list has changed, so each one is recorded with hashes of its
//! element and of that element's neighbours.

use scene_core::{Error, Result, Scene, Value};
use serde::{Deserialize, Serialize};

use super::address::{Address, Key, gone, strays};
use super::hop::Hop;
use super::value_hash::{ValueHash, ValueHasher, combine};

#[derive(Clone, Serialize, Deserialize)]
pub struct Bearings {
    stray: Option<Mark>,
    /// For each key, the type of the block that has it, and the element that it means.
    way: Vec<(String, Option<Mark>)>,
    /// If it ends at an element: the block's other lists of that length, such as a mixer's weights
    /// beside its inputs, and their elements that go with it.
    beside: Vec<(String, Mark)>,
}

/// What identifies one element of a list, or one unnamed root among the others.
#[derive(Clone, Serialize, Deserialize)]
struct Mark {
    index: usize,
    length: usize,
    kind: u64,
    whole: u64,
    /// How many elements are just like it, and which of those it is.
    twins: (usize, usize),
    is_alone_of_its_kind: bool,
    /// A hash of all other elements.
    others: u64,
}

fn positions(list: &[ValueHash], is_meant: impl Fn(&ValueHash) -> bool) -> Vec<usize> {
    (0..list.len()).filter(|&index| is_meant(&list[index])).collect()
}

fn others(list: &[ValueHash], index: usize) -> u64 {
    combine(list.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, it)| it.whole))
}

impl Mark {
    fn of(list: &[ValueHash], index: usize) -> Result<Self> {
        let own = *list.get(index).ok_or_else(gone)?;
        let twins = positions(list, |it| *it == own);
        Ok(Self {
            index,
            length: list.len(),
            kind: own.kind,
            whole: own.whole,
            twins: (twins.len(), twins.partition_point(|&twin| twin < index)),
            is_alone_of_its_kind: positions(list, |it| it.kind == own.kind).len() == 1,
            others: others(list, index),
        })
    }

    /// Its index in `list`. Fails if it has gone, or if several elements could be it.
    fn find(&self, list: &[ValueHash]) -> Result<usize> {
        let twins = positions(list, |it| it.whole == self.whole);
        let kin = positions(list, |it| it.kind == self.kind);
        let has_stayed = list.len() == self.length
            && (twins.contains(&self.index) || others(list, self.index) == self.others);
        match kin[..] {
            _ if twins.len() == self.twins.0 => twins.get(self.twins.1).copied().ok_or_else(gone),
            [only] if self.is_alone_of_its_kind => Ok(only),
            _ if has_stayed => Ok(self.index),
            [] => Err(gone()),
            _ => Err(Error::invalid("the file has changed too much to tell which one it was for")),
        }
    }
}

fn hashes(scene: &Scene, values: &[Value]) -> Vec<ValueHash> {
    let mut hasher = ValueHasher::new(scene);
    values.iter().map(|value| hasher.of(value)).collect()
}

fn of_strays(scene: &Scene) -> Vec<ValueHash> {
    hashes(scene, &strays(scene).map(Value::Link).collect::<Vec<_>>())
}

fn of_elements(scene: &Scene, hop: &Hop) -> Vec<ValueHash> {
    hashes(scene, hop.value(scene).elements())
}

/// `None` for a named root, which needs no mark.
fn mark_of_root(scene: &Scene, root: &str) -> Result<Option<Mark>> {
    let number = root.strip_prefix('@').and_then(|number| number.parse().ok());
    number.map(|number| Mark::of(&of_strays(scene), number)).transpose()
}

fn root_in(scene: &Scene, root: &str, mark: Option<&Mark>) -> Result<String> {
    let Some(mark) = mark else { return Ok(root.to_owned()) };
    Ok(format!("@{}", mark.find(&of_strays(scene))?))
}

impl Bearings {
    pub fn of(scene: &Scene, at: &Address) -> Result<Self> {
        let hops = if at.path.is_empty() { Vec::new() } else { at.hops(scene)? };
        let way = hops.iter().map(|hop| {
            let mark = hop.index.map(|index| Mark::of(&of_elements(scene, hop), index));
            Ok((hop.owner_type.clone(), mark.transpose()?))
        });
        let mut beside = Vec::new();
        if let Some(last @ &Hop { owner: Some(owner), index: Some(index), part: None, .. }) =
            hops.last()
        {
            for (param, value) in scene.block(owner)?.values() {
                let is_other = param.is_list() && param.name() != last.param.name();
                if is_other && value.elements().len() == last.length {
                    let mark = Mark::of(&hashes(scene, value.elements()), index)?;
                    beside.push((param.name().to_owned(), mark));
                }
            }
        }
        Ok(Self { stray: mark_of_root(scene, &at.root)?, way: way.collect::<Result<_>>()?, beside })
    }

    /// What the block that `scene` has as `root` is called in `other`.
    pub fn find_root(scene: &Scene, root: &str, other: &Scene) -> Result<String> {
        root_in(other, root, mark_of_root(scene, root)?.as_ref())
    }

    /// Translates `at`, which these bearings were taken of, into an address in `scene`.
    pub fn find(&self, scene: &Scene, at: &Address) -> Result<Address> {
        let mut found = Address::named(&root_in(scene, &at.root, self.stray.as_ref())?);
        for (Key(name, _), (owner_type, mark)) in at.path.iter().zip(&self.way) {
            let hop = found.then(Key(name.clone(), None)).last_hop(scene)?;
            if hop.owner_type != *owner_type {
                let message = format!("its `{owner_type}` is now a `{}`", hop.owner_type);
                return Err(Error::invalid(message));
            }
            let index = mark.as_ref().map(|mark| mark.find(&of_elements(scene, &hop)));
            found.path.push(Key(name.clone(), index.transpose()?));
        }
        for (name, mark) in &self.beside {
            let owner = found.first(found.path.len().saturating_sub(1));
            let list = owner.then(Key(name.clone(), None)).last_hop(scene)?;
            let index = mark.find(&of_elements(scene, &list)).ok();
            if index.is_some() && index != found.path.last().and_then(|key| key.1) {
                return Err(Error::invalid(format!("what goes with it in `{name}` has moved")));
            }
        }
        Ok(found)
    }
}
