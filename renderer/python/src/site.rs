//! Reads and edits a block's values, which are in a scene, or in a draft that has yet to join one.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use renderer::scene_core::{Block, BlockId, Error, Key, Kind, Param, Result, Scene, Value};

use crate::errors::{Failure, Outcome, caught};
use crate::handles::{Home, Link, Site};
use crate::pool::locked;
use crate::preparing::Document;
use crate::registry::registry;
use crate::values::{from_python, to_python};

/// Drafts of the blocks that an edit has freed, by the keys that they had.
pub type Freed = HashMap<u64, Site>;

/// Makes an `edit` that may free the `loose` blocks and their unnamed dependencies. It returns
/// copies of those freed, since Python may still hold them.
pub fn freeing(
    scene: &mut Scene,
    mut loose: Vec<BlockId>,
    edit: impl FnOnce(&mut Scene) -> Result<()>,
) -> Result<Freed> {
    let (mut seen, mut kept): (HashSet<_>, _) = (loose.iter().copied().collect(), Vec::new());
    while let Some(id) = loose.pop() {
        kept.push((id, scene.block(id)?.clone()));
        loose
            .extend(scene.dependencies(id)?.filter(|&it| is_unnamed(scene, it) && seen.insert(it)));
    }
    edit(scene)?;
    kept.retain(|(id, _)| !scene.contains(*id));
    Ok(kept.into_iter().map(|(id, block)| (id.to_number(), Site::of_draft(block))).collect())
}

fn is_unnamed(scene: &Scene, id: BlockId) -> bool {
    scene.name(id).is_ok_and(|name| name.is_none())
}

fn links_in(value: &Value, found: &mut Vec<BlockId>) {
    match value {
        Value::Link(id) => found.push(*id),
        Value::List(all) => all.iter().for_each(|it| links_in(it, found)),
        Value::Table(all) => all.values().for_each(|it| links_in(it, found)),
        Value::Block(inner) => inner.values().for_each(|(_, it)| links_in(it, found)),
        _ => {}
    }
}

/// `block`, with each connection led to the block that has taken its place.
pub fn relinked(block: &Block, new: &impl Fn(BlockId) -> BlockId) -> Result<Block> {
    fn relink(value: &Value, new: &impl Fn(BlockId) -> BlockId) -> Result<Value> {
        Ok(match value {
            Value::Link(id) => new(*id).into(),
            Value::List(all) => {
                Value::List(all.iter().map(|it| relink(it, new)).collect::<Result<_>>()?)
            }
            Value::Table(all) => {
                let entry = |(key, it): (&String, _)| Ok((key.clone(), relink(it, new)?));
                Value::Table(all.iter().map(entry).collect::<Result<_>>()?)
            }
            Value::Block(inner) => relinked(inner, new)?.into(),
            other => other.clone(),
        })
    }
    let mut copy = block.clone();
    for (param, value) in block.values().filter(|(_, value)| !matches!(value, Value::Array(_))) {
        copy.set(param.name(), relink(value, new)?)?;
    }
    Ok(copy)
}

impl Site {
    fn of_draft(block: Block) -> Self {
        let type_name = block.factory().name().to_owned();
        Self { id: BlockId::unattached(), type_name, home: Home::Draft(block.into()) }
    }

    pub fn in_scene(document: &Arc<Mutex<Document>>, scene: &Scene, id: BlockId) -> Result<Self> {
        let type_name = scene.block(id)?.factory().name().to_owned();
        Ok(Self { id, type_name, home: Home::Scene(document.clone()) })
    }

    pub fn block(&self, py: Python<'_>) -> Result<Block> {
        match &self.home {
            Home::Draft(block) => Ok(locked(py, block).clone()),
            Home::Scene(document) => locked(py, document).scene().block(self.id).cloned(),
        }
    }

    fn param(&self, py: Python<'_>, path: &str) -> Result<Param> {
        match &self.home {
            Home::Draft(block) => locked(py, block).param(path),
            Home::Scene(document) => locked(py, document).scene().param(self.id, path),
        }
    }

    fn value(&self, py: Python<'_>, path: &str) -> Result<Value> {
        match &self.home {
            Home::Draft(block) => locked(py, block).get(path),
            Home::Scene(document) => locked(py, document).scene().get(self.id, path),
        }
    }

    fn convert(
        &self,
        path: &str,
        object: &Bound<'_, PyAny>,
        param: Option<&Param>,
    ) -> Outcome<Value> {
        from_python(object, param).map_err(|failure| match failure {
            Failure::Own(error) => self.named(error.with_param(path)).into(),
            other => other,
        })
    }

    fn named(&self, error: Error) -> Error {
        error.with_block(format_args!("`{}`", self.type_name))
    }

    /// Sets a parameter, or resets it if there is no `value`.
    fn replace(&self, py: Python<'_>, path: &str, value: Option<Value>) -> Result<Freed> {
        caught(|| match (&self.home, value) {
            (Home::Draft(block), value) => {
                let mut block = locked(py, block);
                let edited = match value {
                    Some(value) => block.set(path, value),
                    None => block.reset(path),
                };
                edited.map(|()| Freed::new()).map_err(|error| self.named(error))
            }
            (Home::Scene(document), value) => {
                let (mut document, mut loose) = (locked(py, document), Vec::new());
                let scene = document.scene_mut();
                links_in(&scene.get(self.id, path).unwrap_or_default(), &mut loose);
                loose.retain(|&it| is_unnamed(scene, it));
                freeing(scene, loose, |scene| match value {
                    Some(value) => scene.set(self.id, path, value),
                    None => scene.reset(self.id, path),
                })
            }
        })
    }
}

#[pymethods]
impl Site {
    #[new]
    fn new(type_name: &str) -> Outcome<Self> {
        Ok(Self::of_draft(registry()?.create_bare(type_name)?))
    }

    #[getter]
    fn key(&self) -> u64 {
        self.id.to_number()
    }

    /// The name of each parameter that is set.
    fn given(&self, py: Python<'_>) -> Outcome<Vec<String>> {
        Ok(self.block(py)?.values().map(|(param, _)| param.name().to_owned()).collect())
    }

    fn links(&self, py: Python<'_>) -> Outcome<Vec<Link>> {
        let mut links = Vec::new();
        links_in(&self.block(py)?.into(), &mut links);
        Ok(links.into_iter().map(Link).collect())
    }

    /// The block type that the reference at `path` creates by default. If that type's only
    /// parameter is a list, also its name, so that Python can show the reference as that list.
    fn creates(&self, py: Python<'_>, path: &str) -> Outcome<(Option<String>, Option<String>)> {
        let (param, registry) = (self.param(py, path)?, registry()?);
        let list = match param.creates().map(|name| registry.factory(name)).transpose()? {
            Some(factory)
                if let [only] = &**factory.params()
                    && only.is_list() =>
            {
                Some(only.name().to_owned())
            }
            _ => None,
        };
        Ok((param.creates().map(str::to_owned), list))
    }

    /// What parts the value at `path` has, if any: a list's length, a map's keys or a struct's names.
    fn parts(&self, py: Python<'_>, path: &str) -> Outcome<(&'static str, usize, Vec<String>)> {
        let (param, value) = (self.param(py, path)?, self.value(py, path)?);
        let names = |fields: &[Param]| fields.iter().map(|it| it.name().to_owned()).collect();
        Ok(match (param.kind(), &value) {
            (Kind::List(..), Value::List(all)) => ("list", all.len(), Vec::new()),
            (Kind::Map(_), Value::Table(all)) => ("map", all.len(), all.keys().cloned().collect()),
            (_, Value::Table(_)) => ("struct", 0, names(param.fields_with(&value))),
            (_, Value::Block(inner)) => ("struct", 0, names(inner.factory().params())),
            _ => ("none", 0, Vec::new()),
        })
    }

    fn get<'py>(&self, py: Python<'py>, path: &str) -> Outcome<Bound<'py, PyAny>> {
        Ok(to_python(py, &self.value(py, path)?, &self.param(py, path)?)?)
    }

    fn set(&self, py: Python<'_>, path: &str, object: &Bound<'_, PyAny>) -> Outcome<Freed> {
        let value = self.convert(path, object, self.param(py, path).ok().as_ref())?;
        Ok(self.replace(py, path, Some(value))?)
    }

    fn reset(&self, py: Python<'_>, path: &str) -> Outcome<Freed> {
        Ok(self.replace(py, path, None)?)
    }

    fn push(&self, py: Python<'_>, path: &str, object: &Bound<'_, PyAny>) -> Outcome<Freed> {
        let value = self.convert(path, object, self.param(py, path)?.element())?;
        caught(|| match &self.home {
            Home::Draft(block) => locked(py, block).push(path, value).map_err(|it| self.named(it)),
            Home::Scene(document) => locked(py, document).scene_mut().push(self.id, path, value),
        })?;
        Ok(Freed::new())
    }
}

/// The path of a map's entry.
#[pyfunction]
pub fn entry_path(map: &str, key: &str) -> String {
    Key::path(map, &[Key::Entry(key.into())]).into_owned()
}
