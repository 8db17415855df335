//! Turns TOML items into blocks and values, and gathers every mistake on the way.

use std::collections::HashMap;

use toml::de::{DeTable, DeValue};

use super::LABEL_MARK;
use super::arrays::ArrayReader;
use super::documents::{Item, MOST_ERRORS, Origin};
use crate::array::ElementKind;
use crate::block::{Block, BlockId};
use crate::blocks::NodeTransform;
use crate::config::{Configurable, Kind, Param, Value, with_suggestion};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Scene;

/// What the documents of one load have in common.
#[derive(Default)]
pub(super) struct Shared {
    pub arrays: ArrayReader,
    pub errors: Vec<Error>,
    /// Blocks that could not be made, so that references to them cause no second message.
    pub broken: Vec<String>,
}

impl Shared {
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.extend(error.into_each())).ok()
    }

    pub fn has_seen_enough(&self) -> bool {
        self.errors.len() >= MOST_ERRORS
    }
}

/// What holds within one document only.
#[derive(Default)]
pub(super) struct Local {
    pub labels: HashMap<String, BlockId>,
    /// Today's name of each type that was saved under another.
    pub renamed_types: HashMap<String, String>,
}

impl Local {
    /// An empty block of the type that `item` gives, or else of the type `implied`.
    pub fn create(
        &self,
        scene: &Scene,
        origin: &Origin,
        item: &Item,
        implied: Option<&str>,
    ) -> Result<Block> {
        let (name, span) = match (origin.table(item)?.get("type"), implied) {
            (Some(written), _) => (origin.string(written)?, written.span()),
            (None, Some(implied)) => (implied, item.span()),
            (None, None) => {
                let error =
                    Error::invalid("the block has no `type`").with_place(origin.place(item.span()));
                return Err(
                    error.with_help("add `type = \"NAME\"`; `raymason info` lists the types")
                );
            }
        };
        let name = self.renamed_types.get(name).map_or(name, String::as_str);
        let mut block = scene
            .registry()
            .create_bare(name)
            .map_err(|error| error.with_place(origin.place(span)))?;
        block.set_place(origin.place(item.span()));
        Ok(block)
    }
}

pub(super) struct Reader<'a> {
    pub scene: &'a Scene,
    pub origin: &'a Origin,
    pub local: &'a Local,
    pub shared: &'a mut Shared,
}

impl Reader<'_> {
    /// Sets each key of `table` on `block`.
    pub fn configure(&mut self, block: &mut Block, table: &DeTable) {
        self.configure_group(block, table, "", &mut Vec::new());
    }

    fn configure_group(
        &mut self,
        block: &mut Block,
        table: &DeTable,
        prefix: &str,
        given: &mut Vec<usize>,
    ) {
        let factory = block.shared_factory().clone();
        let params = factory.params();
        for (key, item) in table {
            if self.shared.has_seen_enough() || (prefix.is_empty() && key.get_ref() == "type") {
                continue;
            }
            let name = format!("{prefix}{}", key.get_ref());
            let at_key = |error: Error| error.with_place(self.origin.place(key.span()));
            let Some(row) = params.position(&name) else {
                let group = format!("{name}.");
                let is_group =
                    params.iter().flat_map(Param::names).any(|known| known.starts_with(&group));
                match item.get_ref().as_table().filter(|_| is_group) {
                    Some(inner) => self.configure_group(block, inner, &group, given),
                    None => self.shared.errors.push(at_key(
                        params.unknown(&name).with_block(format!("`{}`", factory.name())),
                    )),
                }
                continue;
            };
            if given.contains(&row) {
                let error = Error::invalid(format!("is given again as `{name}`"))
                    .with_param(params[row].name());
                self.shared.errors.push(at_key(error));
                continue;
            }
            given.push(row);
            if let Some(value) = self.whole(block, &params[row], item) {
                block.store(row, value, self.origin.place(item.span()));
            }
        }
    }

    /// The accepted value for `param` of `owner`. `None` once its mistakes are noted.
    pub fn whole(&mut self, owner: &Block, param: &Param, item: &Item) -> Option<Value> {
        match item.get_ref() {
            DeValue::Table(table) if table.len() == 1 && is_true(table.get("none")) => {
                self.placed(param.accept(Value::None), param, item)
            }
            DeValue::Array(items) if param.is_list() => {
                if let Ok(bare) =
                    items.iter().take(4).map(|item| self.bare(item)).collect::<Result<Vec<_>>>()
                {
                    self.placed(param.refuse_ambiguous_colors(&bare), param, item)?;
                }
                // Every element is read, so that each one's mistake is noted.
                let elements: Vec<_> =
                    items.iter().map(|element| self.element(param, element)).collect();
                elements.into_iter().collect::<Option<_>>().map(Value::List)
            }
            DeValue::Array(_) if owner.implied_list(param).is_some() => {
                let created = self.scene.registry().create_bare(param.creates()?);
                let mut list = self.placed(created, param, item)?;
                let value = self.whole(&list, &list.factory().params()[0], item)?;
                list.set_place(self.origin.place(item.span()));
                list.store(0, value, self.origin.place(item.span()));
                Some(list.into())
            }
            _ if param.is_list() => {
                let error =
                    self.origin.expected("a list", item).with_help("write `[...]` around it");
                self.placed(Err(error), param, item)
            }
            _ => self.element(param, item),
        }
    }

    /// The accepted value for a single parameter, or for one element of a list.
    pub fn element(&mut self, param: &Param, item: &Item) -> Option<Value> {
        if self.shared.has_seen_enough() {
            return None;
        }
        let kind = param.kind();
        let takes_blocks = kind.is_connectable() || kind.is_animatable();
        let value = match (item.get_ref(), kind) {
            (DeValue::Table(_), Kind::Array(element)) => self.stored_array(*element, item),
            (DeValue::Table(_), Kind::Transform) => self.transform(item),
            (DeValue::Table(table), _)
                if kind.is_connectable() || (takes_blocks && table.contains_key("type")) =>
            {
                self.inline_block(item, param.creates()).map(Value::from)
            }
            (DeValue::Table(_) | DeValue::Datetime(_), _) => {
                Err(self.origin.expected(&kind.expectation(), item))
            }
            (DeValue::String(path), Kind::Path) => Ok(self.origin.path(path).into()),
            (DeValue::String(name), _) if takes_blocks && !name.starts_with('#') => {
                if self.shared.broken.iter().any(|broken| broken == name) {
                    return None;
                }
                self.link(param, name)
            }
            _ => self.bare(item),
        };
        self.placed(value.and_then(|value| param.accept_element(value)), param, item)
    }

    fn placed<T>(&mut self, result: Result<T>, param: &Param, item: &Item) -> Option<T> {
        let origin = self.origin;
        self.shared.note(
            result.map_err(|error| {
                error.with_param(param.name()).with_place(origin.place(item.span()))
            }),
        )
    }

    fn link(&self, param: &Param, name: &str) -> Result<Value> {
        let found = if name.starts_with(LABEL_MARK) {
            self.local.labels.get(name).copied()
        } else {
            self.scene.lookup(name)
        };
        match found {
            Some(id) => param.check_connection(self.scene.block(id)?.factory()).map(|()| id.into()),
            None if param.kind().is_connectable() => {
                let error =
                    Error::new(ErrorKind::UnknownName, format!("there is no block `{name}`"));
                Err(match self.scene.registry().factory(name) {
                    Ok(_) => error.with_help(format!(
                        "for a new block of this type, write `{{ type = \"{name}\" }}`"
                    )),
                    Err(_) => with_suggestion(error, name, self.scene.names()),
                })
            }
            None => Ok(name.into()),
        }
    }

    fn inline_block(&mut self, item: &Item, implied: Option<&str>) -> Result<Block> {
        let mut block = self.local.create(self.scene, self.origin, item, implied)?;
        self.configure(&mut block, self.origin.table(item)?);
        Ok(block)
    }

    /// A transform as a value is written with the keys of the `transform` block.
    fn transform(&mut self, item: &Item) -> Result<Value> {
        let block = self.inline_block(item, Some("transform"))?;
        let mut transform = NodeTransform::with_defaults();
        block.values().try_for_each(|(param, value)| transform.set(param.name(), value.clone()))?;
        transform.init()?;
        Ok(transform.matrix().into())
    }

    fn stored_array(&mut self, kind: ElementKind, item: &Item) -> Result<Value> {
        let origin = self.origin;
        origin.check_keys(origin.table(item)?, &["file", "offset", "count"])?;
        let path = origin.path(origin.string(origin.required(item, "file")?)?);
        let offset = origin.integer(origin.required(item, "offset")?)?;
        let count = origin.integer(origin.required(item, "count")?)?;
        self.shared.arrays.array(path, kind, offset, count).map(Value::Array)
    }

    /// An item as it stands, with no parameter to give it a meaning.
    fn bare(&self, item: &Item) -> Result<Value> {
        match item.get_ref() {
            DeValue::String(text) => Ok(Value::from(&**text)),
            DeValue::Boolean(switch) => Ok(Value::Bool(*switch)),
            DeValue::Integer(_) => self.origin.integer(item).map(Value::Int),
            DeValue::Float(float) => float
                .as_str()
                .parse()
                .map(Value::Float)
                .map_err(|_| self.origin.expected("a number", item)),
            DeValue::Array(items) => {
                items.iter().map(|item| self.bare(item)).collect::<Result<_>>().map(Value::List)
            }
            DeValue::Table(_) | DeValue::Datetime(_) => Err(self.origin.expected("a number", item)),
        }
    }
}

fn is_true(item: Option<&Item>) -> bool {
    item.and_then(|item| item.get_ref().as_bool()) == Some(true)
}
