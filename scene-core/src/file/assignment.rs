//! Edits written as `BLOCK.PARAM=VALUE`.

use std::path::Path;

use toml::Spanned;
use toml::de::DeValue;

use super::context::{Context, Item, is_none};
use super::read::{LoadState, Reader};
use super::scope::Scope;
use crate::block::BlockId;
use crate::config::{Kind, Param, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Scene;
use crate::place::Source;

impl Scene {
    /// Sets a parameter from `BLOCK.PARAM=VALUE`, with the value as in a scene file.
    ///
    /// A string needs no quotes, since a shell strips them. A path is relative to the current
    /// folder.
    pub fn set_text(&mut self, assignment: &str) -> Result<()> {
        self.set_text_in(assignment, Path::new(""))
    }

    /// As [`set_text`](Self::set_text), with a path relative to `folder`.
    #[doc(hidden)]
    pub fn set_text_in(&mut self, assignment: &str, folder: &Path) -> Result<()> {
        let (id, path, source) = self.split_assignment(assignment)?;
        let value = read_text(self, &self.param(id, path)?, path, &Context::new(&source, folder)?)?;
        self.set(id, path, value)
    }

    /// As [`set_text`](Self::set_text), adding an element to a list.
    pub fn push_text(&mut self, assignment: &str) -> Result<()> {
        let (id, path, source) = self.split_assignment(assignment)?;
        self.push(id, path, self.read_element(id, path, &source)?)
    }

    /// What `source` stands for as the value of a parameter. It is read as in [`set_text`](Self::set_text).
    pub fn read_value(&self, id: BlockId, path: &str, source: &Source) -> Result<Value> {
        read_text(self, &self.param(id, path)?, path, &Context::new(source, Path::new(""))?)
    }

    /// As [`read_value`](Self::read_value), for an element to push.
    pub fn read_element(&self, id: BlockId, path: &str, source: &Source) -> Result<Value> {
        let param = self.param(id, path)?;
        let list = self.registry().implied_list(&param).unwrap_or(&param);
        let element = list.pushed().map_err(|error| error.with_param(path))?;
        read_text(self, element, path, &Context::new(source, Path::new(""))?)
    }

    fn split_assignment<'a>(&self, assignment: &'a str) -> Result<(BlockId, &'a str, Source)> {
        let malformed = || {
            Error::new(
                ErrorKind::Syntax,
                format!("expected BLOCK.PARAM=VALUE, found {assignment:?}"),
            )
        };
        // The key of a map may have `=` within its quotes.
        let is_unquoted = |&(at, _): &(usize, _)| {
            assignment[..at].replace("\\\"", "").matches('"').count().is_multiple_of(2)
        };
        let equals = assignment.match_indices('=').take(64).find(is_unquoted).map(|(at, _)| at);
        let equals = equals.or(assignment.find('=')).ok_or_else(malformed)?;
        let (target, text) = (assignment[..equals].trim(), assignment[equals + 1..].trim());
        // A block's name may have dots in it, so the longest name wins.
        let mut splits =
            target.rmatch_indices('.').map(|(dot, _)| (&target[..dot], &target[dot + 1..]));
        let (name, path) = splits
            .find(|(name, _)| self.has_name(name))
            .or(target.split_once('.'))
            .ok_or_else(malformed)?;
        Ok((self.find(name)?, path, Source::new(target, text)))
    }
}

/// The value that the whole text of `context` gives for `param`, which messages call `name`.
pub(super) fn read_text(
    scene: &Scene,
    param: &Param,
    name: &str,
    context: &Context,
) -> Result<Value> {
    let (item, mut state) = (parse_value(context, param.kind())?, LoadState::default());
    let value = Reader { scene, context, scope: &Scope::default(), state: &mut state }
        .value(param, name, &item);
    state.into_result().map(|()| value.unwrap_or_default())
}

fn parse_value<'a>(context: &'a Context, kind: &Kind) -> Result<Item<'a>> {
    let text = context.source.text();
    let as_string = || Ok(Spanned::new(0..text.len(), DeValue::String(text.into())));
    let (is_quoted, is_bracketed) = (text.starts_with(['"', '\'']), text.starts_with(['[', '{']));
    let is_text = matches!(kind, Kind::String | Kind::Path);
    match DeValue::parse(text) {
        Ok(item) if is_quoted || item.get_ref().as_table().is_some_and(is_none) => Ok(item),
        // Unquoted text is taken as it is, even if it looks like TOML, as `[::1]:80` does.
        _ if is_text && !is_quoted => as_string(),
        _ if text.starts_with('#')
            || (matches!(kind, Kind::Choice(_)) && !is_quoted && !is_bracketed) =>
        {
            as_string()
        }
        Ok(item) => Ok(item),
        Err(error) if is_quoted || is_bracketed => Err(context.syntax_error(&error)),
        Err(_) => as_string(),
    }
}
