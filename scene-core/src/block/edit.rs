//! Reads a parameter path one block at a time, and checks an edit before it is made.

use std::borrow::Cow;

use super::factory::BlockFactory;
use super::registry::Registry;
use super::stored::Block;
use crate::config::{Change, Edit, Kind, Param, Route, Validator, Value};
use crate::error::Result;
use crate::place::Place;

/// The part of a path that concerns one block.
pub(crate) struct Step<'a> {
    pub row: usize,
    pub route: Route<'a>,
}

impl Step<'_> {
    /// The path within the connected block.
    pub fn rest(&self) -> Option<&str> {
        self.route.rest.as_deref()
    }

    /// The parameter that the step leads to in `block`, whose type is `factory`.
    pub fn param<'f>(&self, factory: &'f BlockFactory, block: &Block) -> &'f Param {
        self.route.param(&factory.params()[self.row], block.row_value(self.row))
    }

    /// That parameter's path, for messages.
    pub fn name<'f>(&self, factory: &'f BlockFactory) -> Cow<'f, str> {
        self.route.name(factory.params()[self.row].name())
    }
}

impl Registry {
    /// The type of a block that is connected to `param` and does not say: the one that `param`
    /// creates, or the only one that fits it.
    pub fn implied_type<'a>(&'a self, param: &'a Param) -> Option<&'a str> {
        let is_ref = matches!(param.kind(), Kind::Ref(_));
        // `named_output` is in every registry and only forwards another block, so it is no
        // candidate.
        let own = self.factories().filter(|factory| factory.name() != "named_output");
        let mut fitting = own.filter(|factory| is_ref && param.connects_to(factory));
        param
            .creates()
            .or_else(|| fitting.next().filter(|_| fitting.next().is_none()).map(BlockFactory::name))
    }

    /// The only parameter of the block that `param` creates, if it is a list. So `children = [...]`
    /// can stand for `children.items = [...]`.
    pub(crate) fn implied_list(&self, param: &Param) -> Option<&Param> {
        match &**self.factory(param.creates()?).ok()?.params() {
            [only] if only.is_list() => Some(only),
            _ => None,
        }
    }
}

impl Block {
    pub(crate) fn step<'a>(&self, path: &'a str, edit: Option<&Edit>) -> Result<Step<'a>> {
        let (factory, params) = (self.factory(), self.factory().params());
        let (row, rest) = params
            .split(path)
            .map_err(|error| error.with_block(format!("`{}`", factory.name())))?;
        let mut step = Step {
            row,
            route: Route::new(&params[row], params[row].name(), self.row_value(row), rest)?,
        };
        if step.rest().is_none() && matches!(edit, Some(Edit::Push(_) | Edit::Set(Value::List(_))))
        {
            let list = self.registry().implied_list(step.param(factory, self));
            step.route.rest = list.map(|list| list.name().to_owned().into());
        }
        Ok(step)
    }

    /// What was set there, or else its default.
    pub(crate) fn value_at(&self, step: &Step) -> &Value {
        step.route.value(&self.factory().params()[step.row], self.row_value(step.row))
    }

    /// The dependency that a path goes on into, where none is connected yet.
    pub(crate) fn create_for(&self, step: &Step) -> Result<Block> {
        let root = &self.factory().params()[step.row];
        match self.registry().implied_type(step.param(self.factory(), self)) {
            Some(implied) if self.value_at(step).is_none() => self.registry().create_bare(implied),
            _ => Err(step.route.dead_end(root, root.name(), self.row_value(step.row))),
        }
    }

    pub(crate) fn prepare(
        &self,
        step: &Step,
        mut edit: Edit,
        place: &Option<Place>,
        validator: Validator,
    ) -> Result<Change> {
        if let Some(rest) = step.rest() {
            let mut created = self.create_for(step)?;
            let is_reset = matches!(edit, Edit::Reset);
            created.edit(rest, edit, place.clone(), validator)?;
            // A reset must not create the block: a missing one has its defaults already.
            if is_reset {
                return Ok(Change::Nothing);
            }
            edit = Edit::Set(created.into());
        }
        let root = &self.factory().params()[step.row];
        step.route.prepare((root, root.name(), self.row_value(step.row)), edit, validator)
    }
}
