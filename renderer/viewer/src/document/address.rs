//! Addresses name a block or a value by its path. Unlike a `BlockId`, they survive undo and reload.

use std::fmt;
use std::path::Path;

use scene_core::{Block, BlockId, Error, ErrorKind, Param, Result, Scene, Value};
use serde::{Deserialize, Serialize};

/// A root block, and the path from it through unnamed blocks and the parts of their parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// A name, or `@N` for the Nth unnamed block that nothing depends on.
    pub root: String,
    #[serde(default)]
    pub path: Vec<Key>,
}

/// One segment of a path: the name of a parameter, field or map entry, and an index if it means one
/// element of that. The name is empty for a list within a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(pub String, pub Option<usize>);

/// The unnamed blocks that nothing depends on. They are in the order of their files, so that one
/// whose deletion is undone gets its number back.
pub fn strays(scene: &Scene) -> impl Iterator<Item = BlockId> {
    let is_stray = |&id: &BlockId| name_of(scene, id).is_none() && is_root(scene, id);
    let mut strays: Vec<_> = scene.blocks().filter(is_stray).collect();
    strays.sort_by_key(|&id| spot_of(scene, id));
    strays.into_iter()
}

/// Whether an address can start at the block.
pub fn is_root(scene: &Scene, id: BlockId) -> bool {
    name_of(scene, id).is_some() || scene.dependants(id).is_ok_and(|all| all.len() == 0)
}

/// The file and the byte at which a block was written.
pub fn spot_of(scene: &Scene, id: BlockId) -> Option<(&Path, usize)> {
    let place = scene.block(id).ok()?.place()?;
    Some((place.source().path(), place.bytes().start))
}

pub fn name_of(scene: &Scene, id: BlockId) -> Option<&str> {
    scene.name(id).ok().flatten()
}

/// A block's name, or else its type.
pub fn title(scene: &Scene, id: BlockId) -> String {
    let of_type = || scene.block(id).map_or("block", |block| block.factory().name());
    name_of(scene, id).unwrap_or_else(of_type).to_owned()
}

/// What was set on `block` for `param`.
pub fn stored<'a>(block: &'a Block, param: &Param) -> Option<&'a Value> {
    block.values().find(|(set, _)| set.name() == param.name()).map(|(_, value)| value)
}

/// Visits each leaf value of `block`, with the path to it.
pub fn visit_leaves<'a>(block: &'a Block, mut visit: impl FnMut(Vec<Key>, &'a Param, &'a Value)) {
    for (row, value) in block.values() {
        row.visit_leaves(value, &mut |parts, param, leaf| {
            let mut keys = vec![Key(row.name().to_owned(), None)];
            for part in parts {
                match (part, keys.last_mut()) {
                    (&scene_core::Key::Index(index), Some(Key(_, vacant @ None))) => {
                        *vacant = Some(index)
                    }
                    (&scene_core::Key::Index(index), _) => {
                        keys.push(Key(String::new(), Some(index)))
                    }
                    (named, _) => keys.push(Key(named.to_string(), None)),
                }
            }
            visit(keys, param, leaf);
        });
    }
}

/// Each connection of `block`.
pub fn links(block: &Block) -> Vec<(&Param, Vec<Key>, BlockId)> {
    let mut links = Vec::new();
    visit_leaves(block, |keys, param, leaf| {
        links.extend(leaf.as_link().map(|target| (param, keys, target)))
    });
    links
}

/// The path that `keys` make, as a scene takes it.
pub fn dotted(keys: &[Key]) -> String {
    let segments = keys
        .iter()
        .flat_map(|Key(name, index)| [Some(name.clone()), index.map(|it| it.to_string())]);
    Vec::from_iter(segments.flatten().filter(|segment| !segment.is_empty())).join(".")
}

pub fn gone() -> Error {
    Error::new(ErrorKind::StaleHandle, "the block is no longer there")
}

impl Address {
    pub fn named(name: &str) -> Self {
        Self { root: name.to_owned(), path: Vec::new() }
    }

    /// Whether it has an index in it, and so may mean another block once elements have moved.
    pub fn is_positional(&self) -> bool {
        self.is_stray() || self.path.iter().any(|key| key.1.is_some())
    }

    pub fn is_stray(&self) -> bool {
        self.root.starts_with('@')
    }

    /// Its first `count` keys.
    pub fn first(&self, count: usize) -> Self {
        Self { root: self.root.clone(), path: self.path[..count].to_vec() }
    }

    pub fn then(&self, key: Key) -> Self {
        Self { root: self.root.clone(), path: self.path.iter().cloned().chain([key]).collect() }
    }

    /// Where `keys` lead from here.
    pub fn along(&self, keys: &[Key]) -> Self {
        Self { root: self.root.clone(), path: [&self.path, keys].concat() }
    }

    /// The address of the block `target`, which is connected where `keys` lead from here.
    pub fn follow(&self, scene: &Scene, keys: &[Key], target: BlockId) -> Self {
        name_of(scene, target).map_or_else(|| self.along(keys), Self::named)
    }

    /// Its first `count` keys, without the index of the last: the list instead of its element.
    pub fn whole(&self, count: usize) -> Self {
        let mut whole = self.first(count);
        whole.path.last_mut().into_iter().for_each(|key| key.1 = None);
        whole
    }

    pub fn root_id(&self, scene: &Scene) -> Result<BlockId> {
        match self.root.strip_prefix('@') {
            Some(number) => {
                number.parse().ok().and_then(|nth| strays(scene).nth(nth)).ok_or_else(gone)
            }
            None => scene.find(&self.root),
        }
    }

    /// The path as the scene takes it.
    pub fn dotted(&self) -> String {
        dotted(&self.path)
    }

    /// The block that it leads to.
    pub fn block(&self, scene: &Scene) -> Result<BlockId> {
        self.value(scene)?.as_link().ok_or_else(gone)
    }

    /// What was set there, or else the default.
    pub fn value(&self, scene: &Scene) -> Result<Value> {
        let root = self.root_id(scene)?;
        if self.path.is_empty() { Ok(Value::Link(root)) } else { scene.get(root, &self.dotted()) }
    }
}

/// As `--set` writes it.
impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.root)?;
        if self.path.is_empty() { Ok(()) } else { write!(out, ".{}", self.dotted()) }
    }
}
