//! Edits written as `BLOCK.PARAM=VALUE`.

use std::borrow::Cow;
use std::path::Path;

use toml::Spanned;
use toml::de::DeValue;

use super::documents::{Item, Origin};
use super::read::{Local, Reader, Shared};
use crate::block::{Block, BlockId, Edit};
use crate::config::{Kind, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Scene;
use crate::place::Source;

impl Scene {
    /// Sets a parameter from `BLOCK.PARAM=VALUE`, with the value as in a scene file.
    ///
    /// A string needs no quotes, which a shell would take. A path is relative to the current folder.
    pub fn set_text(&mut self, assignment: &str) -> Result<()> {
        let (id, path, value) = self.read_assignment(assignment, &Edit::Set(Value::None))?;
        self.set(id, path, value)
    }

    /// As [`set_text`](Self::set_text), adding an element to a list.
    pub fn push_text(&mut self, assignment: &str) -> Result<()> {
        let (id, path, value) = self.read_assignment(assignment, &Edit::Push(Value::None))?;
        self.push(id, path, value)
    }

    fn read_assignment<'a>(
        &self,
        assignment: &'a str,
        edit: &Edit,
    ) -> Result<(BlockId, &'a str, Value)> {
        let malformed = || {
            Error::new(
                ErrorKind::Syntax,
                format!("expected BLOCK.PARAM=VALUE, found {assignment:?}"),
            )
        };
        let (target, text) = assignment.split_once('=').ok_or_else(malformed)?;
        let target = target.trim();
        // A block's name may have dots in it, so the longest name wins.
        let mut splits =
            target.rmatch_indices('.').map(|(dot, _)| (&target[..dot], &target[dot + 1..]));
        let (name, path) = splits
            .find(|(name, _)| self.has_name(name))
            .or(target.split_once('.'))
            .ok_or_else(malformed)?;
        let id = self.find(name)?;

        let (owner, row, is_element) = self.owner_of(id, path, edit)?;
        let param = &owner.factory().params()[row];
        let source = Source::new(target, text.trim());
        let origin = Origin::new(&source, Path::new(""))?;
        let item = parse_value(&origin, param.kind())?;
        let mut shared = Shared::default();
        let mut reader =
            Reader { scene: self, origin: &origin, local: &Local::default(), shared: &mut shared };
        let value = if is_element {
            reader.element(param, &item)
        } else {
            reader.whole(&owner, param, &item)
        };
        Error::all(shared.errors)?;
        Ok((id, path, value.ok_or_else(malformed)?))
    }

    /// The block and row that a path ends at, and whether it means one element there.
    pub(super) fn owner_of(
        &self,
        id: BlockId,
        path: &str,
        edit: &Edit,
    ) -> Result<(Cow<'_, Block>, usize, bool)> {
        let (mut block, mut path) = (Cow::Borrowed(self.block(id)?), path.to_owned());
        loop {
            let step = block.step(&path, Some(edit))?;
            let Some(rest) = step.rest.as_deref() else {
                return Ok((
                    block,
                    step.row,
                    step.element.is_some() || matches!(edit, Edit::Push(_)),
                ));
            };
            block = match block.value_at(&step)?.as_link() {
                Some(linked) => Cow::Borrowed(self.block(linked)?),
                None => Cow::Owned(block.create_for(&step)?),
            };
            path = rest.to_owned();
        }
    }
}

fn parse_value<'a>(origin: &'a Origin, kind: &Kind) -> Result<Item<'a>> {
    let text = origin.source.text();
    let is_plain = !text.starts_with(['[', '{', '"', '\'']);
    let as_string = || Spanned::new(0..text.len(), DeValue::String(text.into()));
    match DeValue::parse(text) {
        _ if is_plain
            && (text.starts_with('#')
                || matches!(kind, Kind::String | Kind::Path | Kind::Choice(_))) =>
        {
            Ok(as_string())
        }
        Ok(item) => Ok(item),
        Err(_) if is_plain => Ok(as_string()),
        Err(error) => Err(origin.syntax_error(&error)),
    }
}
