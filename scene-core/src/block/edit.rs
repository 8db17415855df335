//! Reads a parameter path one block at a time, and checks an edit before it is made.

use super::stored::Block;
use crate::config::{Param, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::place::Place;

/// What a caller asks for.
pub(crate) enum Edit {
    Set(Value),
    Push(Value),
    Reset,
}

/// An edit of one row that can no longer be refused by its parameter.
pub(crate) enum Change {
    Whole(Value),
    Element(usize, Value),
    Append(Value),
    Remove,
}

impl Change {
    pub fn value_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Whole(value) | Self::Element(_, value) | Self::Append(value) => Some(value),
            Self::Remove => None,
        }
    }
}

/// The part of a path that concerns one block.
pub(crate) struct Step<'a> {
    pub row: usize,
    pub element: Option<usize>,
    /// The path within the connected block.
    pub rest: Option<std::borrow::Cow<'a, str>>,
}

impl Block {
    pub(crate) fn step<'a>(&self, path: &'a str, edit: Option<&Edit>) -> Result<Step<'a>> {
        let params = self.factory().params();
        // A nested struct's parameters have dots in their own names.
        let splits = path.match_indices('.').map(|(dot, _)| (&path[..dot], Some(&path[dot + 1..])));
        let (row, mut rest) = std::iter::once((path, None))
            .chain(splits)
            .find_map(|(name, rest)| Some((params.position(name)?, rest)))
            .ok_or_else(|| {
                params.unknown(path).with_block(format!("`{}`", self.factory().name()))
            })?;
        let param = &params[row];
        let mut element = None;
        if let Some(path) = rest.filter(|_| param.is_list()) {
            let (index, inner) =
                path.split_once('.').map_or((path, None), |(index, inner)| (index, Some(inner)));
            let no_index = || {
                Error::new(ErrorKind::UnknownName, format!("is a list, and `{index}` is no index"))
            };
            element = Some(index.parse().map_err(|_| no_index().with_param(param.name()))?);
            rest = inner;
        }
        let wants_list = matches!(edit, Some(Edit::Push(_) | Edit::Set(Value::List(_))));
        let implied =
            || self.implied_list(param).filter(|_| wants_list).map(|name| name.to_owned().into());
        Ok(Step { row, element, rest: rest.map(Into::into).or_else(implied) })
    }

    /// The list that stands for `param` when it creates a block that is nothing but that list.
    pub(crate) fn implied_list(&self, param: &Param) -> Option<&str> {
        match &**self.registry().factory(param.creates()?).ok()?.params() {
            [only] if only.is_list() => Some(only.name()),
            _ => None,
        }
    }

    pub(crate) fn value_at(&self, step: &Step) -> Result<&Value> {
        let value = self.row_value(step.row);
        let Some(index) = step.element else { return Ok(value) };
        value.elements().get(index).ok_or_else(|| {
            let message =
                format!("has no element {index}: the list has {}", value.elements().len());
            Error::new(ErrorKind::OutOfRange, message)
                .with_param(self.factory().params()[step.row].name())
        })
    }

    /// The dependency that a path goes on into, where none is connected yet.
    pub(crate) fn create_for(&self, step: &Step) -> Result<Block> {
        let param = &self.factory().params()[step.row];
        match (param.creates(), self.value_at(step)?) {
            (Some(created), Value::None) => self.registry().create_bare(created),
            (_, value) => {
                let rest = step.rest.as_deref().unwrap_or_default();
                let message =
                    format!("has no parameter `{rest}`, since it holds {}", value.description());
                Err(Error::new(ErrorKind::UnknownName, message).with_param(param.name()))
            }
        }
    }

    pub(crate) fn prepare(
        &self,
        step: &Step,
        mut edit: Edit,
        place: &Option<Place>,
    ) -> Result<Change> {
        self.value_at(step)?;
        if let Some(rest) = &step.rest {
            let mut created = self.create_for(step)?;
            let is_reset = matches!(edit, Edit::Reset);
            created.edit(rest, edit, place.clone())?;
            // What is not there is at its defaults already.
            if is_reset {
                return Ok(Change::Remove);
            }
            edit = Edit::Set(created.into());
        }
        let param = &self.factory().params()[step.row];
        match (edit, step.element) {
            (Edit::Set(value), None) => param.accept(value).map(Change::Whole),
            (Edit::Push(value), None) => param.accept_pushed(value).map(Change::Append),
            (Edit::Reset, None) => Ok(Change::Remove),
            (Edit::Set(value), Some(index)) => {
                Ok(Change::Element(index, param.accept_element(value)?))
            }
            (_, Some(_)) => {
                Err(Error::new(ErrorKind::WrongType, "an element of a list can only be set")
                    .with_param(param.name()))
            }
        }
    }
}
