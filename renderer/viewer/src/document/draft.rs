//! Values apart from any scene, so that they can be set again after undoing or reloading.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use scene_core::{BlockId, Error, ErrorKind, Place, Result, Scene, Value};

use super::address::name_of;

const MOST_DEPTH: usize = 256;

#[derive(Clone)]
pub enum Draft {
    Constant(Value),
    Named(String),
    Unnamed(Arc<Unnamed>),
    List(Vec<Draft>),
    Table(Vec<(String, Draft)>),
}

pub struct Unnamed {
    /// The block that it was copied from, which others may still share.
    original: Option<BlockId>,
    place: Option<Place>,
    pub type_name: String,
    pub values: Vec<(String, Draft)>,
}

/// Makes drafts into values. It remembers which new block replaced each freed one, so that a block
/// that was shared is shared again after an undo.
#[derive(Clone, Default)]
pub struct Reviver {
    successors: HashMap<BlockId, BlockId>,
    /// The blocks made for one value, by the address in memory of their drafts, which may be shared.
    made: HashMap<usize, BlockId>,
}

impl Draft {
    pub fn new_block(type_name: String, values: Vec<(String, Self)>) -> Self {
        Self::Unnamed(Arc::new(Unnamed { original: None, place: None, type_name, values }))
    }

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Constant(value.into())
    }

    /// A connection to one of the named outputs of the block called `name`.
    pub fn output(name: &str, output: &str) -> Self {
        let (of, output) = (Self::Named(name.to_owned()), Self::constant(output));
        Self::new_block("named_output".into(), vec![("of".into(), of), ("output".into(), output)])
    }

    /// The named blocks that it connects to, however deep.
    pub fn names(&self) -> Vec<&str> {
        let (mut names, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![self]);
        while let Some(draft) = pending.pop() {
            match draft {
                Self::Named(name) => names.push(&**name),
                Self::List(drafts) => pending.extend(drafts),
                Self::Table(entries) => pending.extend(entries.iter().map(|(_, draft)| draft)),
                Self::Unnamed(block) if seen.insert(Arc::as_ptr(block)) => {
                    pending.extend(block.values.iter().map(|(_, draft)| draft));
                }
                _ => {}
            }
        }
        names
    }

    /// A draft of `value`. Setting it reuses those of its unnamed blocks that still exist.
    pub fn of(scene: &Scene, value: &Value) -> Result<Self> {
        Copier { scene, replacements: None, copies: HashMap::new() }.value(value, 0)
    }

    /// What makes the block again once it has been deleted.
    pub fn of_block(scene: &Scene, id: BlockId) -> Result<Self> {
        let block = Copier { scene, replacements: None, copies: HashMap::new() }.block(id, 0)?;
        Ok(Self::Unnamed(Arc::new(block)))
    }

    /// A deep copy of the block and its unnamed blocks. Links to the keys of `replacements` go to
    /// the blocks with those names instead.
    pub fn duplicate(
        scene: &Scene,
        id: BlockId,
        replacements: &HashMap<BlockId, String>,
    ) -> Result<Self> {
        let mut copier = Copier { scene, replacements: Some(replacements), copies: HashMap::new() };
        Ok(Self::Unnamed(Arc::new(copier.block(id, 0)?)))
    }
}

struct Copier<'a> {
    scene: &'a Scene,
    /// `None` unless the copies are to be blocks of their own.
    replacements: Option<&'a HashMap<BlockId, String>>,
    copies: HashMap<BlockId, Draft>,
}

impl Copier<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> Result<Draft> {
        let id = match value {
            Value::Link(id) => *id,
            Value::List(elements) => {
                let drafts = elements.iter().map(|element| self.value(element, depth));
                return drafts.collect::<Result<_>>().map(Draft::List);
            }
            Value::Table(entries) => {
                let drafts =
                    entries.iter().map(|(key, it)| Ok((key.clone(), self.value(it, depth)?)));
                return drafts.collect::<Result<_>>().map(Draft::Table);
            }
            constant => return Ok(Draft::Constant(constant.clone())),
        };
        if let Some(name) = self.scene.name(id)? {
            let replacement = self.replacements.and_then(|all| all.get(&id));
            return Ok(Draft::Named(replacement.map_or(name, String::as_str).to_owned()));
        }
        if !self.copies.contains_key(&id) {
            let copy = Draft::Unnamed(Arc::new(self.block(id, depth)?));
            self.copies.insert(id, copy);
        }
        Ok(self.copies[&id].clone())
    }

    fn block(&mut self, id: BlockId, depth: usize) -> Result<Unnamed> {
        if depth > MOST_DEPTH {
            let message =
                format!("unnamed blocks nested deeper than {MOST_DEPTH} cannot be edited here");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let (block, is_same) = (self.scene.block(id)?, self.replacements.is_none());
        let values = block
            .values()
            .map(|(param, value)| Ok((param.name().to_owned(), self.value(value, depth + 1)?)));
        Ok(Unnamed {
            original: is_same.then_some(id),
            place: block.place().filter(|_| is_same).cloned(),
            type_name: block.factory().name().to_owned(),
            values: values.collect::<Result<_>>()?,
        })
    }
}

impl Reviver {
    /// Hands the value of `draft` to `apply`. If that refuses, the scene is as it was.
    pub fn with_value(
        &mut self,
        scene: &mut Scene,
        draft: &Draft,
        apply: impl FnOnce(&mut Scene, Value) -> Result<()>,
    ) -> Result<()> {
        let outcome = self.value(scene, draft).and_then(|value| apply(scene, value));
        // This frees those that nothing was connected to.
        let made: BTreeSet<_> = self.made.drain().map(|(_, id)| id).collect();
        for id in made {
            if name_of(scene, id).is_none() {
                _ = scene.remove(id);
            }
        }
        outcome
    }

    fn value(&mut self, scene: &mut Scene, draft: &Draft) -> Result<Value> {
        match draft {
            Draft::Constant(value) => Ok(value.clone()),
            Draft::Named(name) => scene.find(name).map(Value::Link),
            Draft::List(drafts) => drafts
                .iter()
                .map(|draft| self.value(scene, draft))
                .collect::<Result<_>>()
                .map(Value::List),
            Draft::Table(entries) => {
                let values =
                    entries.iter().map(|(key, it)| Ok((key.clone(), self.value(scene, it)?)));
                values.collect::<Result<_>>().map(Value::Table)
            }
            Draft::Unnamed(unnamed) => self.block(scene, unnamed).map(Value::Link),
        }
    }

    fn block(&mut self, scene: &mut Scene, unnamed: &Unnamed) -> Result<BlockId> {
        let key = std::ptr::from_ref(unnamed).addr();
        if let Some(&made) = self.made.get(&key) {
            return Ok(made);
        }
        let line: Vec<_> =
            std::iter::successors(unnamed.original, |id| self.successors.get(id).copied())
                .collect();
        if let Some(&living) = line.last().filter(|&&id| scene.contains(id)) {
            return Ok(living);
        }
        let mut block = scene.registry().create_bare(&unnamed.type_name)?;
        for (name, draft) in &unnamed.values {
            block.set(name, self.value(scene, draft)?)?;
        }
        unnamed.place.iter().for_each(|place| block.set_place(place.clone()));
        let id = scene.add_unnamed(block)?;
        self.made.insert(key, id);
        self.successors.extend(line.last().map(|&last| (last, id)));
        Ok(id)
    }
}
