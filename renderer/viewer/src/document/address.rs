//! Names a block or a value in a way that outlasts undoing and reloading, which handles do not.

use std::fmt;

use scene_core::{Block, BlockId, Error, ErrorKind, Param, Result, Scene, Value};
use serde::{Deserialize, Serialize};

/// A block's name, and the way from it through unnamed blocks.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// A name, or `@N` for the Nth unnamed block that nothing depends on.
    pub root: String,
    #[serde(default)]
    pub path: Vec<Key>,
}

/// A parameter, and an index if it is an element of a list that is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(pub String, pub Option<usize>);

/// What one key of an address leads through.
#[derive(Clone)]
pub struct Hop {
    /// `None` if the block is yet to be made by the parameter before it.
    pub owner: Option<BlockId>,
    pub owner_type: String,
    pub param: Param,
    pub index: Option<usize>,
    /// How many elements the parameter has.
    pub length: usize,
}

/// The unnamed blocks that nothing depends on. No edit adds one or takes one away.
pub fn strays(scene: &Scene) -> impl Iterator<Item = BlockId> {
    let is_loose = |id| scene.dependants(id).is_ok_and(|dependants| dependants.len() == 0);
    scene.blocks().filter(move |&id| name_of(scene, id).is_none() && is_loose(id))
}

pub fn name_of(scene: &Scene, id: BlockId) -> Option<&str> {
    scene.name(id).ok().flatten()
}

/// What was set on `block` for `param`.
pub fn stored<'a>(block: &'a Block, param: &Param) -> Option<&'a Value> {
    block.values().find(|(set, _)| set.name() == param.name()).map(|(_, value)| value)
}

/// Each connection of `block`.
pub fn links(block: &Block) -> impl Iterator<Item = (&Param, Key, BlockId)> {
    block.values().flat_map(|(param, value)| {
        value.elements().iter().enumerate().filter_map(move |(index, element)| {
            let target = element.as_link()?;
            Some((param, Key(param.name().to_owned(), param.is_list().then_some(index)), target))
        })
    })
}

pub fn gone() -> Error {
    Error::new(ErrorKind::StaleHandle, "the block is no longer there")
}

impl Hop {
    /// The value of the whole parameter, if it was set.
    pub fn stored<'a>(&self, scene: &'a Scene) -> Option<&'a Value> {
        stored(scene.block(self.owner?).ok()?, &self.param)
    }
}

impl Address {
    pub fn named(name: &str) -> Self {
        Self { root: name.to_owned(), path: Vec::new() }
    }

    /// Whether it counts its way to a block, and so means another one once they have moved.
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

    /// The address of the block `target`, which is connected at `key`.
    pub fn follow(&self, scene: &Scene, key: Key, target: BlockId) -> Self {
        name_of(scene, target).map_or_else(|| self.then(key), Self::named)
    }

    /// The whole parameter that the first `count` keys lead to.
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
        self.path.iter().map(Key::to_string).collect::<Vec<_>>().join(".")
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

    /// The last of its [`hops`](Self::hops).
    pub fn last_hop(&self, scene: &Scene) -> Result<Hop> {
        self.hops(scene)?.pop().ok_or_else(gone)
    }

    /// The way to the value that it leads to. There is at least one hop.
    pub fn hops(&self, scene: &Scene) -> Result<Vec<Hop>> {
        let mut hops: Vec<Hop> = Vec::new();
        let mut value = &Value::Link(self.root_id(scene)?);
        for Key(name, index) in &self.path {
            let created = hops.last().and_then(|hop| hop.param.creates());
            let (owner, factory) = match (value, created) {
                (&Value::Link(id), _) if hops.is_empty() || name_of(scene, id).is_none() => {
                    (Some(id), scene.block(id)?.factory())
                }
                (Value::None, Some(created)) => (None, scene.registry().factory(created)?),
                _ => return Err(gone()),
            };
            let param = factory.params().named(name)?;
            let block = owner.map(|id| scene.block(id)).transpose()?;
            value = block.and_then(|block| stored(block, param)).unwrap_or(param.default_value());
            let (owner_type, length) = (factory.name().to_owned(), value.elements().len());
            hops.push(Hop { owner, owner_type, param: param.clone(), index: *index, length });
            if let Some(index) = *index {
                let element = value.elements().get(index).filter(|_| param.is_list());
                value = element
                    .ok_or_else(|| Error::invalid(format!("`{name}` has no element {index}")))?;
            }
        }
        if hops.is_empty() {
            Err(Error::invalid("expected a parameter, found a block"))
        } else {
            Ok(hops)
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)?;
        self.1.map_or(Ok(()), |index| write!(out, ".{index}"))
    }
}

/// As `--set` writes it.
impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.root)?;
        self.path.iter().try_for_each(|key| write!(out, ".{key}"))
    }
}
