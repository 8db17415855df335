//! Where each key and value of a TOML text stands.
//!
//! `toml_edit` does the parsing. This tree only gives its tables, inline tables and dotted keys one
//! shape, with the byte ranges that [`splice`](super::splice) needs.

use std::ops::Range;

use scene_core::{Error, ErrorKind, Result};
use toml_edit::{Document, Item, Table, TableLike, TomlError, Value};

pub struct SyntaxNode {
    /// Where its `key = value` starts, or itself if it has no key.
    pub start: usize,
    /// The value, or the header of a table that has one.
    pub span: Range<usize>,
    pub shape: Shape,
}

pub enum Shape {
    Table(Form, Vec<(String, SyntaxNode)>),
    List(Vec<SyntaxNode>),
    /// A list written as `[[tables]]`.
    Tables(Vec<SyntaxNode>),
    String(String),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Header,
    Inline,
    /// Only a part of dotted keys or of other tables' headers.
    Implied,
}

pub fn syntax_error(error: TomlError) -> Error {
    Error::new(ErrorKind::Syntax, error.message())
}

impl SyntaxNode {
    pub fn parse(text: &str) -> Result<Self> {
        let document = Document::parse(text).map_err(syntax_error)?;
        Ok(Self {
            start: 0,
            span: 0..0,
            shape: Shape::Table(Form::Header, entries(text, document.as_table())),
        })
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Shape::Table(_, entries) = &self.shape { entries } else { &[] }
    }

    pub fn elements(&self) -> Option<&[Self]> {
        if let Shape::List(elements) | Shape::Tables(elements) = &self.shape {
            Some(elements)
        } else {
            None
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(own, _)| own == key).map(|(_, node)| node)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Shape::String(text) = &self.shape { Some(text) } else { None }
    }

    pub fn form(&self) -> Option<Form> {
        if let Shape::Table(form, _) = self.shape { Some(form) } else { None }
    }

    /// Whether it is written in one piece, after a `=` or in a list.
    pub fn is_value(&self) -> bool {
        !matches!(self.shape, Shape::Table(Form::Header | Form::Implied, _) | Shape::Tables(_))
    }

    /// The nodes just below it.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.entries().iter().map(|(_, node)| node).chain(self.elements().unwrap_or_default())
    }

    /// From the start of its first piece to the end of its last, with whatever lies between.
    pub fn extent(&self) -> Option<Range<usize>> {
        if self.is_value() {
            return Some(self.start..self.span.end);
        }
        let header = (self.form() == Some(Form::Header)).then(|| self.span.clone());
        let pieces = self.children().filter_map(Self::extent).chain(header);
        pieces.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
    }

    /// The last of the `key = value` that stand directly in this table.
    pub fn last_pair(&self) -> Option<&Self> {
        let pairs = self.children().filter_map(|node| match node.form() {
            Some(Form::Implied) => node.last_pair(),
            _ => node.is_value().then_some(node),
        });
        pairs.max_by_key(|node| node.start)
    }
}

fn entries(text: &str, table: &dyn TableLike) -> Vec<(String, SyntaxNode)> {
    let entry = |(name, item): (&str, &Item)| {
        let node = match item {
            Item::Value(value) => {
                // The key's own span leaves out the dotted keys before it.
                let key = table.key(name)?.span()?.start;
                let before = text[..key].rfind(['\n', '{', ',']).map_or(0, |at| at + 1);
                let dotted = text[before..key].trim_start_matches('\u{feff}').trim_start();
                SyntaxNode { start: key - dotted.len(), ..value_node(text, value) }
            }
            Item::Table(table) => table_node(text, table),
            Item::ArrayOfTables(tables) => {
                let tables = tables.iter().map(|table| table_node(text, table)).collect();
                SyntaxNode { start: 0, span: 0..0, shape: Shape::Tables(tables) }
            }
            Item::None => return None,
        };
        Some((name.to_owned(), node))
    };
    table.iter().filter_map(entry).collect()
}

fn table_node(text: &str, table: &Table) -> SyntaxNode {
    let form = if table.is_dotted() || table.is_implicit() { Form::Implied } else { Form::Header };
    let span = table.span().unwrap_or_default();
    SyntaxNode { start: span.start, span, shape: Shape::Table(form, entries(text, table)) }
}

fn value_node(text: &str, value: &Value) -> SyntaxNode {
    let shape = match value {
        Value::String(string) => Shape::String(string.value().clone()),
        Value::Array(elements) => {
            Shape::List(elements.iter().map(|element| value_node(text, element)).collect())
        }
        Value::InlineTable(table) if table.is_dotted() => {
            Shape::Table(Form::Implied, entries(text, table))
        }
        Value::InlineTable(table) => Shape::Table(Form::Inline, entries(text, table)),
        _ => Shape::Other,
    };
    let span = value.span().unwrap_or_default();
    SyntaxNode { start: span.start, span, shape }
}
