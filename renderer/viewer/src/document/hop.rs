//! Resolves an address in a scene, one key at a time.

use scene_core::{BlockId, Error, Param, Result, Scene, Value};

use super::address::{Address, Key, dotted, gone, name_of, stored};

/// What one key of an address leads through.
#[derive(Clone)]
pub struct Hop {
    /// `None` if the block is yet to be made by the parameter before it.
    pub owner: Option<BlockId>,
    /// The type of that block. For a part, the name of the variant that has it, if any.
    pub owner_type: String,
    pub param: Param,
    pub index: Option<usize>,
    /// How many elements the parameter has.
    pub length: usize,
    /// `None` for a parameter of the block itself.
    pub part: Option<Part>,
    /// Whether the value was set, and is not `Value::None`.
    pub is_filled: bool,
    /// Of the parameter, within its owner.
    path: String,
    /// Its value if it was not set. That comes from the default of what is around it.
    unset: Value,
}

/// How a parameter lies within the value before it.
#[derive(Clone)]
pub enum Part {
    Field,
    Entry(String),
    /// It is that value: a list that is an element of another.
    Element,
}

impl Hop {
    /// The value of the whole parameter, if it was set.
    pub fn stored<'a>(&self, scene: &'a Scene) -> Option<&'a Value> {
        scene.block(self.owner?).ok()?.stored(&self.path)
    }

    /// That, or else its default.
    pub fn value<'a>(&'a self, scene: &'a Scene) -> &'a Value {
        self.stored(scene).unwrap_or(&self.unset)
    }

    /// The parameter, or its element if one is meant.
    pub fn end(&self) -> &Param {
        self.param.element().filter(|_| self.index.is_some()).unwrap_or(&self.param)
    }
}

/// A parameter and its value, and whether that was set.
type Reached<'a> = (&'a Param, &'a Value, bool);

impl Address {
    /// The last of its [`hops`](Self::hops).
    pub fn last_hop(&self, scene: &Scene) -> Result<Hop> {
        self.hops(scene)?.pop().ok_or_else(gone)
    }

    /// The way to the value that it leads to. There is at least one hop.
    pub fn hops(&self, scene: &Scene) -> Result<Vec<Hop>> {
        let (mut hops, mut owner, mut first_key) =
            (Vec::<Hop>::new(), Some(self.root_id(scene)?), 0);
        let mut reached: Option<Reached> = None;
        for (count, Key(name, index)) in self.path.iter().enumerate() {
            let (owner_type, part, (param, value, is_set)) = match reached {
                Some(outer @ (param, value, _)) if param.kind().has_parts() => {
                    let (part, inner) = part_of(outer, name)?;
                    let variant = value.variant().filter(|_| !param.variants().is_empty());
                    (variant.unwrap_or_default(), Some(part), inner)
                }
                _ => {
                    let created = reached.and_then(|(param, ..)| param.creates());
                    owner = match reached.map(|(_, value, _)| value) {
                        None => owner,
                        Some(&Value::Link(id)) if name_of(scene, id).is_none() => Some(id),
                        Some(Value::None) if created.is_some() => None,
                        _ => return Err(gone()),
                    };
                    let block = owner.map(|id| scene.block(id)).transpose()?;
                    let factory = match block {
                        Some(block) => block.factory(),
                        None => scene.registry().factory(created.unwrap_or_default())?,
                    };
                    let param = factory.params().named(name)?;
                    let set = block.and_then(|block| stored(block, param));
                    first_key = count;
                    (
                        factory.name(),
                        None,
                        (param, set.unwrap_or(param.default_value()), set.is_some()),
                    )
                }
            };
            let (end, end_value) = match *index {
                Some(index) => param
                    .element()
                    .zip(value.part(&scene_core::Key::Index(index)))
                    .ok_or_else(|| Error::invalid(format!("`{name}` has no element {index}")))?,
                None => (param, value),
            };
            reached = Some((end, end_value, is_set));
            hops.push(Hop {
                owner,
                owner_type: owner_type.to_owned(),
                param: param.clone(),
                index: *index,
                length: if *value == Value::None { 0 } else { value.elements().len() },
                part,
                is_filled: is_set && *end_value != Value::None,
                path: dotted(&self.whole(count + 1).path[first_key..]),
                unset: if is_set { Value::None } else { value.clone() },
            });
        }
        if hops.is_empty() {
            Err(Error::invalid("expected a parameter, found a block"))
        } else {
            Ok(hops)
        }
    }
}

fn part_of<'a>((outer, value, is_set): Reached<'a>, name: &str) -> Result<(Part, Reached<'a>)> {
    if outer.is_list() {
        return if name.is_empty() {
            Ok((Part::Element, (outer, value, is_set)))
        } else {
            Err(gone())
        };
    }
    let (key, param, None) = outer.split(value, name)? else { return Err(gone()) };
    let found = value.part(&key);
    let part = if let scene_core::Key::Entry(entry) = key {
        Part::Entry(entry.into())
    } else {
        Part::Field
    };
    Ok((part, (param, found.unwrap_or(param.default_value()), is_set && found.is_some())))
}
