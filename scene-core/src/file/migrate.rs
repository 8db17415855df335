//! Hands a block's table to its type's migration, and makes a table of what comes back.
//!
//! What the migration left alone or only moved keeps its place in the file, for messages.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use typed_arena::Arena;

use super::context::{Context, Item, is_none};
use super::text::scalar_text;
use crate::block::{Block, Stored};
use crate::config::{Kind, TYPE_KEY, Value};
use crate::error::{Error, Result};

/// The table of `block`, which lies at `span`, as today's version would have it.
pub(super) fn migrate<'a>(
    context: &Context,
    block: &Block,
    table: &DeTable<'a>,
    span: Range<usize>,
    texts: &'a Arena<String>,
) -> Result<DeTable<'a>> {
    let mut stored = Stored { version: block.version(), values: entries(context, table)? };
    stored.values.remove(TYPE_KEY);
    let migrated = block.factory().migrate(&mut stored);
    let rewritten = migrated
        .and_then(|()| Rewriter { context, texts }.table(&stored.values, Some(table), &span));
    rewritten.map_err(|error| {
        error.map_each(|error| {
            let key = error.param().and_then(|name| name.split('.').next());
            let span = key.and_then(|key| table.get(key)).map_or(span.clone(), Item::span);
            let label = format!("a `{}` from version {}", block.factory().name(), block.version());
            error.with_block(label).with_place(context.place(span))
        })
    })
}

fn entries(context: &Context, table: &DeTable) -> Result<BTreeMap<String, Value>> {
    table
        .iter()
        .map(|(key, item)| Ok((key.get_ref().to_string(), untyped(context, item)?)))
        .collect()
}

fn untyped(context: &Context, item: &Item) -> Result<Value> {
    match item.get_ref() {
        DeValue::Table(table) if is_none(table) => Ok(Value::None),
        DeValue::Table(table) => entries(context, table).map(Value::Table),
        DeValue::Array(items) => {
            items.iter().map(|it| untyped(context, it)).collect::<Result<_>>().map(Value::List)
        }
        _ => context.scalar(item),
    }
}

struct Rewriter<'o, 'a> {
    context: &'o Context,
    /// Owns the text of new values, since a `DeValue` borrows its text.
    texts: &'a Arena<String>,
}

impl<'a> Rewriter<'_, 'a> {
    fn is_written_as(&self, value: &Value, item: &Item) -> bool {
        untyped(self.context, item).is_ok_and(|written| written == *value)
    }

    fn table(
        &self,
        values: &BTreeMap<String, Value>,
        old: Option<&DeTable<'a>>,
        span: &Range<usize>,
    ) -> Result<DeTable<'a>> {
        let gone: Vec<_> = old
            .into_iter()
            .flatten()
            .filter(|(key, _)| !values.contains_key(&**key.get_ref()))
            .collect();
        let entry = |(name, value): (&String, &Value)| {
            let moved = || gone.iter().copied().find(|(_, item)| self.is_written_as(value, item));
            let before = old.and_then(|old| old.get_key_value(&**name)).or_else(moved);
            // `is_none` knows a bare `none` by the length of its span. A new key gets an empty
            // span, so it is never taken for one.
            let key = Spanned::new(
                before.map_or(span.start..span.start, |(key, _)| key.span()),
                name.clone().into(),
            );
            Ok((
                key,
                self.item(value, before.map(|(_, item)| item), span)
                    .map_err(|error| error.within(name))?,
            ))
        };
        values.iter().map(entry).collect()
    }

    fn item(
        &self,
        value: &Value,
        old: Option<&Item<'a>>,
        outer: &Range<usize>,
    ) -> Result<Item<'a>> {
        if let Some(old) = old.filter(|old| self.is_written_as(value, old)) {
            return Ok(old.clone());
        }
        let (mut span, old) = (old.map_or(outer.clone(), Item::span), old.map(Item::get_ref));
        let new = match value {
            Value::Table(values) => {
                // An empty span marks a table that the migration emptied. The reader skips such a
                // table if its parameter is gone.
                if values.is_empty() {
                    span.end = span.start;
                }
                DeValue::Table(self.table(values, old.and_then(DeValue::as_table), &span)?)
            }
            Value::List(all) => {
                let items = all
                    .iter()
                    .enumerate()
                    .map(|(at, it)| self.item(it, old.and_then(|old| old.get(at)), &span));
                DeValue::Array(items.collect::<Result<_>>()?)
            }
            Value::Link(_) | Value::Block(_) | Value::Instance(_) => {
                return Err(Error::invalid(
                    "a migration gives a block by its name, or as a table with a `type`",
                ));
            }
            other => {
                let text = self.texts.alloc(scalar_text(&Kind::Double, other));
                let parsed = DeValue::parse(text)
                    .map_err(|_| Error::invalid(format!("the migration gives {text}")));
                with_span(parsed?.into_inner(), &span)
            }
        };
        Ok(Spanned::new(span, new))
    }
}

/// The elements of a list that was parsed by itself are given the place of the whole.
fn with_span<'a>(value: DeValue<'a>, span: &Range<usize>) -> DeValue<'a> {
    let DeValue::Array(items) = value else { return value };
    DeValue::Array(
        items
            .into_iter()
            .map(|it| Spanned::new(span.clone(), with_span(it.into_inner(), span)))
            .collect(),
    )
}
