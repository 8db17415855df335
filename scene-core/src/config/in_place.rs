//! Reads and edits a struct's own fields by path.
//!
//! It goes down through the Rust values as far as they let it, so that an edit of one element costs
//! no more in a long list. What is left is loaded, edited as a scene's values are, and stored again.

use std::any::Any;

use super::accept::Validator;
use super::field::Storage;
use super::kind::Kind;
use super::param::Param;
use super::parts::Key;
use super::route::{Edit, Route};
use super::rows::Rows;
use super::value::Value;
use crate::error::{Error, Result};

/// A field or a part of one, and the path that is left to follow within it.
#[derive(Clone, Copy)]
pub(crate) struct InPlace<'a> {
    param: &'a Param,
    /// What messages call it.
    name: &'a str,
    /// The whole path, which ends in `rest`.
    path: &'a str,
    rest: Option<&'a str>,
}

impl Rows {
    /// The row that `path` starts with.
    pub fn locate<'a>(&'a self, path: &'a str) -> Result<(usize, InPlace<'a>)> {
        self.check()?;
        let (row, rest) = self.params().split(path)?;
        let param = &self.params()[row];
        Ok((row, InPlace { param, name: param.name(), path, rest }))
    }

    pub fn get(&self, owner: &dyn Any, path: &str) -> Result<Value> {
        let (row, at) = self.locate(path)?;
        at.inspect(self.field(owner, row), |at, route, value| {
            route.get(at.param, at.name, value).cloned()
        })
    }

    #[inline(never)]
    pub fn edit(&self, owner: &mut dyn Any, path: &str, edit: Edit) -> Result<()> {
        let (row, at) = self.locate(path)?;
        at.edit(self.field_mut(owner, row), edit)
    }

    /// What `path` leads to.
    pub fn param_at<'a>(&'a self, owner: &dyn Any, path: &'a str) -> Result<&'a Param> {
        let (row, at) = self.locate(path)?;
        match at.rest {
            None => Ok(at.param),
            Some(_) => at.inspect(self.field(owner, row), |at, route, value| {
                Ok(route.param(at.param, value))
            }),
        }
    }

    /// Refuses each value that `set` would have, and each that must be set and is not.
    pub fn check_values(&self, owner: &dyn Any) -> Result<()> {
        self.check_required(owner)?;
        Error::all(
            self.values(owner).filter_map(|(row, value)| self.params()[row].accept(value).err()),
        )
    }

    pub fn check_required(&self, owner: &dyn Any) -> Result<()> {
        self.check()?;
        Error::all(self.values(owner).filter_map(|(row, value)| {
            self.params()[row].check_required(self.params()[row].name(), &value).err()
        }))
    }
}

impl<'a> InPlace<'a> {
    /// The next part on the path. `None` at an enum, whose fields depend on its value, and at a
    /// parameter with a check, which must see the whole value.
    fn next(self) -> Option<(Key<'a>, Self)> {
        let rest = self.rest.filter(|_| !self.param.has_check())?;
        let has_own_parts =
            matches!(self.param.kind, Kind::List(..) | Kind::Map(_) | Kind::Struct(_));
        let (key, param, rest) =
            has_own_parts.then(|| self.param.split(&Value::None, rest).ok())??;
        let name = &self.path[..self.path.len() - rest.map_or(0, |rest| rest.len() + 1)];
        // A path that goes on past a leaf is refused from here, where its key is known.
        (rest.is_none() || param.kind.has_parts())
            .then_some((key, Self { param, name, rest, ..self }))
    }

    fn route(self, value: &Value) -> Result<Route<'a>> {
        let route = Route::new(self.param, self.name, value, self.rest)?;
        if route.rest.is_some() {
            Err(route.dead_end(self.param, self.name, value))
        } else {
            Ok(route)
        }
    }

    fn inspect<T>(
        self,
        field: &dyn Storage,
        read: impl FnOnce(Self, Route, &Value) -> Result<T>,
    ) -> Result<T> {
        if let Some((key, next)) = self.next()
            && let Some(part) = field.part(&key)
        {
            return next.inspect(part, read);
        }
        let value = field.load();
        read(self, self.route(&value)?, &value)
    }

    fn edit(self, field: &mut dyn Storage, edit: Edit) -> Result<()> {
        let named = |error: Error| error.within(self.name);
        let next = self.next().filter(|(key, next)| {
            // Resetting an element is left to its list or map, which removes it or refuses.
            !matches!(edit, Edit::Reset) || next.rest.is_some() || matches!(key, Key::Field(_))
        });
        if let Some((key, next)) = &next
            && let Some(part) = field.part_mut(key)
        {
            return next.edit(part, edit);
        }
        let added = match (&edit, &next, self.rest) {
            (Edit::Set(_) | Edit::Push(_), Some((Key::Entry(key), next)), _) => {
                Some((Some(&**key), next.edited(next.param.default.clone(), edit.clone())?))
            }
            (Edit::Push(element), _, None) if !self.param.has_check() => {
                let param = self.param.pushed().map_err(named)?;
                Some((None, Validator::STRICT.accept(param, self.name, element.clone())?))
            }
            _ => None,
        };
        if let Some(outcome) = added.and_then(|(key, element)| field.add(key, &element)) {
            return outcome.map_err(named);
        }
        let is_replaced = self.rest.is_none() && !matches!(edit, Edit::Push(_));
        let value = self.edited(if is_replaced { Value::None } else { field.load() }, edit)?;
        field.store(value).map_err(named)
    }

    fn edited(self, mut value: Value, edit: Edit) -> Result<Value> {
        let route = self.route(&value)?;
        let change = route.prepare((self.param, self.name, &value), edit, Validator::STRICT)?;
        route.apply(self.param, &mut value, change);
        Ok(value)
    }
}
