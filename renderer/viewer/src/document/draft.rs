//! Values apart from any scene, so that they can be set again after undoing or reloading.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use scene_core::{BlockId, Error, ErrorKind, Result, Scene, Value};
use serde::{Deserialize, Serialize};

use super::flat::Flat;

const MOST_DEPTH: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Flat", try_from = "Flat")]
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
    pub type_name: String,
    pub values: Vec<(String, Draft)>,
}

/// Makes drafts into values, and remembers what stands in for each block that was freed.
#[derive(Default)]
pub struct Reviver {
    successors: HashMap<BlockId, BlockId>,
    /// The blocks made for one value, by the address in memory of their drafts, which may be shared.
    made: HashMap<usize, BlockId>,
}

impl Draft {
    pub fn new_block(type_name: String, values: Vec<(String, Self)>) -> Self {
        Self::Unnamed(Arc::new(Unnamed { original: None, type_name, values }))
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

    pub fn of(scene: &Scene, value: &Value) -> Result<Self> {
        Self::copy(scene, value, &mut HashMap::new(), 0)
    }

    fn copy(
        scene: &Scene,
        value: &Value,
        copies: &mut HashMap<BlockId, Self>,
        depth: usize,
    ) -> Result<Self> {
        if depth > MOST_DEPTH {
            let message =
                format!("unnamed blocks nested deeper than {MOST_DEPTH} cannot be edited here");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let id = match value {
            Value::Link(id) => *id,
            Value::List(elements) => {
                let drafts =
                    elements.iter().map(|element| Self::copy(scene, element, copies, depth));
                return drafts.collect::<Result<_>>().map(Self::List);
            }
            Value::Table(entries) => {
                let drafts = entries
                    .iter()
                    .map(|(key, it)| Ok((key.clone(), Self::copy(scene, it, copies, depth)?)));
                return drafts.collect::<Result<_>>().map(Self::Table);
            }
            constant => return Ok(Self::Constant(constant.clone())),
        };
        if let Some(name) = scene.name(id)? {
            return Ok(Self::Named(name.to_owned()));
        }
        if !copies.contains_key(&id) {
            let block = scene.block(id)?;
            let values = block.values().map(|(param, value)| {
                Ok((param.name().to_owned(), Self::copy(scene, value, copies, depth + 1)?))
            });
            let (type_name, values) =
                (block.factory().name().to_owned(), values.collect::<Result<_>>()?);
            copies.insert(
                id,
                Self::Unnamed(Arc::new(Unnamed { original: Some(id), type_name, values })),
            );
        }
        Ok(copies[&id].clone())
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
        made.into_iter().for_each(|id| _ = scene.remove(id));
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
        let id = scene.add_unnamed(block)?;
        self.made.insert(key, id);
        self.successors.extend(line.last().map(|&last| (last, id)));
        Ok(id)
    }
}
