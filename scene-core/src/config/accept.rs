//! Validates and converts a value for its parameter, part by part. `coerce` handles the leaves.

use std::collections::BTreeMap;

use super::coerce::all_numbers;
use super::kind::Kind;
use super::param::Param;
use super::params::{Found, Params, join};
use super::parts::Key;
use super::suggest::with_suggestion;
use super::value::{TYPE_KEY, Value};
use crate::block::BlockId;
use crate::error::{Error, ErrorKind, Result};

type Entries = BTreeMap<String, Value>;

/// Turns what a caller gives into the value that a parameter stores, or refuses it.
#[derive(Clone, Copy)]
pub(crate) struct Validator<'a> {
    /// Finds a controller by name. A number parameter takes a string only if this finds one.
    pub block_named: &'a dyn Fn(&str) -> Option<BlockId>,
    /// Whether text may stand for a number or a switch, and the other way round. Environment
    /// variables have no types.
    pub is_lenient: bool,
}

impl Param {
    /// The value that `set` would store for `value`, or its refusal.
    pub fn accept(&self, value: Value) -> Result<Value> {
        Validator::STRICT.accept(self, &self.name, value)
    }

    /// Refuses a list by its length, or if it could be read in two ways. The first elements suffice.
    pub(crate) fn check_list(&self, length: usize, first: &[Value]) -> Result<()> {
        let refuse = |message| Error::new(ErrorKind::WrongType, message);
        match &self.kind {
            Kind::List(_, Some(fixed)) if *fixed != length => {
                Err(refuse(format!("expected a list of {fixed}, found a list of {length}")))
            }
            Kind::List(element, None)
                if *element.kind.constant() == Kind::Color
                    && first.len() == 3
                    && all_numbers(first) =>
            {
                Err(refuse("three bare numbers could be one colour or three greys".into())
                    .with_help("write each colour as three numbers: `[[r, g, b]]`"))
            }
            _ => Ok(()),
        }
    }

    /// The variant with this name or alias.
    pub(crate) fn variant_named(&self, name: &str) -> Result<&Self> {
        let names = || self.variants().iter().flat_map(|it| it.names().map(move |name| (name, it)));
        names().find(|(known, _)| *known == name).map(|(_, variant)| variant).ok_or_else(|| {
            let name = &name[..name.floor_char_boundary(60)];
            let message = format!("expected {}, found {name:?}", self.kind.expectation());
            let error = Error::new(ErrorKind::OutOfRange, message);
            with_suggestion(error, name, names().map(|(known, _)| known))
        })
    }

    /// The error for a table that does not say which variant it is.
    pub(crate) fn lacks_variant(&self) -> Error {
        Error::invalid("the table has no `type`")
            .with_help(format!("add `type = \"NAME\"`, with {}", self.kind.expectation()))
    }

    /// The value of this struct with these accepted fields, each with its row.
    pub(crate) fn struct_value(&self, fields: impl IntoIterator<Item = (usize, Value)>) -> Entries {
        let named = fields.into_iter().map(|(row, value)| (&self.fields()[row], value));
        let set = named.filter(|(field, value)| !(value.is_none() && field.default.is_none()));
        set.map(|(field, value)| (field.name.clone(), value)).collect()
    }

    /// As [`struct_value`](Self::struct_value), of this variant.
    pub(crate) fn variant_value(&self, fields: impl IntoIterator<Item = (usize, Value)>) -> Value {
        if self.fields().is_empty() {
            return self.name().into();
        }
        let mut entries = self.struct_value(fields);
        entries.insert(TYPE_KEY.into(), self.name().into());
        Value::Table(entries)
    }
}

impl Validator<'_> {
    pub const STRICT: Validator<'static> = Validator { block_named: &|_| None, is_lenient: false };

    /// As [`Param::accept`], for a parameter that messages call `name`.
    pub fn accept(self, param: &Param, name: &str, value: Value) -> Result<Value> {
        let accepted = self.parts(param, name, value).and_then(|value| param.checked(value));
        accepted.map_err(|error| error.with_param(name))
    }

    fn parts(self, param: &Param, name: &str, value: Value) -> Result<Value> {
        let part = |element: &Param, key: Key, value| {
            self.accept(element, &element.name_within(name, &key), value)
        };
        match (&param.kind, value) {
            (_, Value::None) if param.is_optional => Ok(Value::None),
            (Kind::List(element, _), Value::List(all)) => {
                param.check_list(all.len(), &all)?;
                let all =
                    all.into_iter().enumerate().map(|(at, it)| part(element, Key::Index(at), it));
                all.collect::<Result<_>>().map(Value::List)
            }
            (Kind::List(_, None), other) => {
                Err(param.wrong_type(&other).with_help("write `[...]` around it, or `push` it"))
            }
            (Kind::Map(element), Value::Table(mut all)) => {
                for (key, value) in &mut all {
                    *value = part(element, Key::Entry(key.into()), std::mem::take(value))?;
                }
                Ok(Value::Table(all))
            }
            (Kind::Struct(fields), Value::Table(given)) => {
                Ok(Value::Table(param.struct_value(self.fields(fields, name, given)?)))
            }
            (Kind::Choice(_), Value::String(variant)) => {
                Ok(param.variant_named(&variant)?.variant_value([]))
            }
            (Kind::Choice(_), Value::Table(mut given)) => {
                let written = given.remove(TYPE_KEY).ok_or_else(|| param.lacks_variant())?;
                let variant = param
                    .variant_named(written.as_str().ok_or_else(|| param.wrong_type(&written))?)?;
                Ok(variant.variant_value(self.fields(variant.fields(), name, given)?))
            }
            (_, other) => param.accept_leaf(self.reinterpreted(&param.kind, other)),
        }
    }

    /// The accepted value of each field that is `given`, with its row.
    fn fields(self, fields: &Params, outer: &str, given: Entries) -> Result<Vec<(usize, Value)>> {
        let (mut accepted, mut rows, mut pending) = (Vec::new(), Vec::new(), Vec::from_iter(given));
        while let Some((key, value)) = pending.pop() {
            match (fields.find(&key, matches!(value, Value::Table(_)))?, value) {
                (Found::Group, Value::Table(inner)) => {
                    pending
                        .extend(inner.into_iter().map(|(name, it)| (format!("{key}.{name}"), it)));
                }
                (Found::Group, _) => {}
                (Found::Row(row), value) => {
                    fields.note_given(&mut rows, row, &key).map_err(|error| error.within(outer))?;
                    let field = &fields[row];
                    accepted.push((row, self.accept(field, &join(outer, field.name()), value)?));
                }
            }
        }
        Ok(accepted)
    }

    fn reinterpreted(self, kind: &Kind, value: Value) -> Value {
        let other = match (kind.constant(), &value) {
            (_, Value::String(name)) if kind.is_animatable() && !self.is_lenient => {
                (self.block_named)(name).map(Value::Link)
            }
            _ if !self.is_lenient => None,
            (Kind::Bool, Value::String(text)) => switch_from_text(text).map(Value::Bool),
            (Kind::Bool, &Value::Int(int @ (0 | 1))) => Some(Value::Bool(int == 1)),
            (Kind::String | Kind::Path, Value::Int(int)) => Some(int.to_string().into()),
            (Kind::String | Kind::Path, Value::Bool(switch)) => Some(switch.to_string().into()),
            (Kind::String | Kind::Path, _) => None,
            (_, Value::String(text)) => {
                let text = text.trim();
                text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::Float)).ok()
            }
            _ => None,
        };
        other.unwrap_or(value)
    }
}

/// A switch, as flags and environment variables write it.
pub(crate) fn switch_from_text(text: &str) -> Option<bool> {
    match &*text.trim().to_lowercase() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
