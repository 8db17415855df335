//! A list of parameters, and looking one up by name or path.

use std::ops::Deref;
use std::sync::Arc;

use super::param::Param;
use super::suggest::{nearest_name, with_suggestion};
use crate::error::{Error, ErrorKind, Result};

/// The rows of a regist table, the fields of a struct or the variants of an enum, as declared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Arc<[Param]>);

/// What a key of a table stands for.
pub(crate) enum Found {
    Row(usize),
    /// A nested struct, whose rows all start with this name and a dot.
    Group,
}

impl Params {
    /// The index of the parameter with this name or alias.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.iter().position(|param| param.names().any(|known| known == name))
    }

    /// The parameter with this name or alias. The error suggests the nearest.
    pub fn named(&self, name: &str) -> Result<&Param> {
        self.position(name).map(|index| &self[index]).ok_or_else(|| self.unknown(name))
    }

    /// The index of the parameter that a path starts with, and the rest of the path.
    pub fn split<'a>(&self, path: &'a str) -> Result<(usize, Option<&'a str>)> {
        // A nested struct's parameters have dots in their own names.
        let splits = path.match_indices('.').map(|(dot, _)| (&path[..dot], Some(&path[dot + 1..])));
        std::iter::once((path, None))
            .chain(splits)
            .find_map(|(name, rest)| Some((self.position(name)?, rest)))
            .ok_or_else(|| self.unknown(path))
    }

    /// Looks up a key of a table. Only a key whose value `is_table` can name a nested struct.
    pub(crate) fn find(&self, name: &str, is_table: bool) -> Result<Found> {
        match self.position(name) {
            Some(row) => Ok(Found::Row(row)),
            None if is_table && self.first_in_group(name).is_some() => Ok(Found::Group),
            None => Err(self.unknown(name)),
        }
    }

    fn first_in_group(&self, group: &str) -> Option<&str> {
        let is_within =
            |name: &&str| name.strip_prefix(group).is_some_and(|it| it.starts_with('.'));
        self.iter().flat_map(Param::names).find(is_within)
    }

    pub(crate) fn unknown(&self, name: &str) -> Error {
        let error = Error::new(ErrorKind::UnknownName, format!("there is no parameter `{name}`"));
        if let Some(first) = self.first_in_group(name) {
            return error.with_help(format!("its fields are set one by one, as `{first}`"));
        }
        // Suggest by the first segment if possible, since the rest of a path would swamp a typo in
        // it.
        let head = name
            .split_once('.')
            .map(|(head, _)| head)
            .filter(|head| self.first_in_group(head).is_none());
        let nearest = |name| nearest_name(name, self.iter().flat_map(Param::names));
        with_suggestion(
            error,
            head.filter(|head| nearest(head).is_some()).unwrap_or(name),
            self.iter().flat_map(Param::names),
        )
    }

    /// Refuses the key `name` if its `row` is among those `given`, and else adds it to them.
    pub(crate) fn note_given(&self, given: &mut Vec<usize>, row: usize, name: &str) -> Result<()> {
        if given.contains(&row) {
            return Err(
                Error::invalid(format!("is given again as `{name}`")).with_param(self[row].name())
            );
        }
        given.push(row);
        Ok(())
    }
}

/// The path to `name` within `outer`, which is empty at the top.
pub(crate) fn join<'a>(outer: &str, name: &'a str) -> std::borrow::Cow<'a, str> {
    if outer.is_empty() { name.into() } else { format!("{outer}.{name}").into() }
}

impl FromIterator<Param> for Params {
    fn from_iter<I: IntoIterator<Item = Param>>(params: I) -> Self {
        Self(params.into_iter().collect())
    }
}

impl Deref for Params {
    type Target = [Param];
    fn deref(&self) -> &[Param] {
        &self.0
    }
}
