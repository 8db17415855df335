//! Walks a parameter and its value side by side.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use super::kind::Kind;
use super::param::Param;
use super::params::Params;
use super::value::Value;
use crate::error::{Error, Result};

/// Which part of a value is meant. It displays as it is written in a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    /// An element of a list.
    Index(usize),
    /// A field of a struct or of a variant.
    Field(Cow<'a, str>),
    /// An entry of a map.
    Entry(Cow<'a, str>),
}

impl Key<'_> {
    /// The path that leads from the parameter called `root` by way of `keys`.
    pub fn path<'r>(root: &'r str, keys: &[Self]) -> Cow<'r, str> {
        keys.iter().fold(root.into(), |outer, key| format!("{outer}.{key}").into())
    }

    pub(super) fn into_owned(self) -> Key<'static> {
        match self {
            Self::Index(index) => Key::Index(index),
            Self::Field(name) => Key::Field(name.into_owned().into()),
            Self::Entry(name) => Key::Entry(name.into_owned().into()),
        }
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_bare = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        match self {
            Self::Index(index) => write!(out, "{index}"),
            Self::Entry(name) if name.is_empty() || !name.chars().all(is_bare) => {
                write!(out, "\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
            }
            Self::Field(name) | Self::Entry(name) => out.write_str(name),
        }
    }
}

impl Value {
    /// The part at `key`, if it has one.
    pub fn part(&self, key: &Key) -> Option<&Self> {
        match (self, key) {
            (Self::List(elements), Key::Index(index)) => elements.get(*index),
            (Self::Table(entries), Key::Field(name) | Key::Entry(name)) => entries.get(&**name),
            _ => None,
        }
    }
}

type VisitMut<'v> = dyn FnMut(&Param, &mut Value) -> Result<()> + 'v;

impl Param {
    /// What each element is, if it is a list or a map.
    pub fn element(&self) -> Option<&Self> {
        match &self.kind {
            Kind::List(element, _) | Kind::Map(element) => Some(element),
            _ => None,
        }
    }

    /// What is inside all its lists and maps: itself, if it is neither.
    pub fn innermost(&self) -> &Self {
        self.element().map_or(self, Self::innermost)
    }

    /// Its fields if it is a struct or a variant, and else none.
    pub fn fields(&self) -> &Params {
        static NONE: LazyLock<Params> = LazyLock::new(Params::default);
        if let Kind::Struct(fields) = &self.kind { fields } else { &NONE }
    }

    /// Its variants if it is an enum, and else none.
    pub fn variants(&self) -> &[Self] {
        if let Kind::Choice(variants) = &self.kind { variants } else { &[] }
    }

    /// The fields that it has while its value is `value`, which for an enum are that variant's.
    pub fn fields_with(&self, value: &Value) -> &Params {
        let variant = self.variants().iter().find(|it| Some(it.name()) == value.variant());
        variant.unwrap_or(self).fields()
    }

    /// What the part of `value` at `key` is, whether or not it is there.
    pub fn part(&self, value: &Value, key: &Key) -> Option<&Self> {
        match (&self.kind, key) {
            (Kind::List(element, _), Key::Index(_)) | (Kind::Map(element), Key::Entry(_)) => {
                Some(element)
            }
            (_, Key::Field(name)) => self.fields_with(value).iter().find(|it| it.name == *name),
            _ => None,
        }
    }

    /// The parts that `value` holds: its elements, or the fields that are set in their declared order.
    pub fn parts<'a>(&'a self, value: &'a Value) -> Vec<(Key<'a>, &'a Self, &'a Value)> {
        match (&self.kind, value) {
            (Kind::List(element, _), Value::List(all)) => {
                all.iter().enumerate().map(|(at, it)| (Key::Index(at), &**element, it)).collect()
            }
            (Kind::Map(element), Value::Table(all)) => {
                all.iter().map(|(key, it)| (Key::Entry(key.into()), &**element, it)).collect()
            }
            (_, Value::Table(set)) => {
                let fields = self.fields_with(value).iter();
                let part =
                    |it: &'a Self| Some((Key::Field(it.name().into()), it, set.get(it.name())?));
                fields.filter_map(part).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The parameter of each of its [`Value::elements`], if those are all leaves.
    fn flat_element(&self) -> Option<&Self> {
        let element = if let Kind::List(element, _) = &self.kind { element } else { self };
        (!element.kind.has_parts()).then_some(element)
    }

    /// Each value within `value` that has no parts, such as a number, a path or a connection.
    pub fn leaves<'a>(&'a self, value: &'a Value) -> impl Iterator<Item = (&'a Self, &'a Value)> {
        fn gather<'a>(param: &'a Param, value: &'a Value, all: &mut Vec<(&'a Param, &'a Value)>) {
            match param.flat_element() {
                Some(element) => all.extend(value.elements().iter().map(|it| (element, it))),
                None => {
                    param.parts(value).into_iter().for_each(|(_, it, part)| gather(it, part, all))
                }
            }
        }
        // Scenes have millions of values and nearly all are flat, so that case must not allocate.
        let (mut flat, mut nested) = ((self, &[][..]), Vec::new());
        match self.flat_element() {
            Some(element) => flat = (element, value.elements()),
            None => gather(self, value, &mut nested),
        }
        flat.1.iter().map(move |it| (flat.0, it)).chain(nested)
    }

    /// As [`leaves`](Self::leaves), with the way to each.
    pub fn visit_leaves<'a>(
        &'a self,
        value: &'a Value,
        visit: &mut impl FnMut(&[Key<'a>], &'a Self, &'a Value),
    ) {
        let (mut keys, mut pending) = (Vec::new(), vec![(0, None, self, value)]);
        while let Some((depth, key, param, value)) = pending.pop() {
            keys.truncate(depth);
            keys.extend(key);
            if !param.kind.has_parts() {
                visit(&keys, param, value);
            }
            let parts = param.parts(value).into_iter().rev();
            pending.extend(parts.map(|(key, it, part)| (keys.len(), Some(key), it, part)));
        }
    }

    /// Lets `visit` change each of the [`leaves`](Self::leaves). The error has all its refusals, by
    /// their paths from `name`.
    pub(crate) fn edit_leaves(
        &self,
        name: &str,
        value: &mut Value,
        visit: &mut VisitMut,
    ) -> Result<()> {
        if !self.kind.has_parts() {
            return visit(self, value).map_err(|error| error.with_param(name));
        }
        let fields = self.fields_with(value);
        let mut edit = |param: &Self, key: Key, part: &mut Value| {
            param.edit_leaves(&param.name_within(name, &key), part, visit).err()
        };
        match (self.element(), value) {
            (Some(element), Value::List(all)) => Error::all(
                all.iter_mut().enumerate().filter_map(|(at, it)| edit(element, Key::Index(at), it)),
            ),
            (Some(element), Value::Table(all)) => Error::all(
                all.iter_mut().filter_map(|(key, it)| edit(element, Key::Entry(key.into()), it)),
            ),
            (None, Value::Table(set)) => Error::all(fields.iter().filter_map(|field| {
                edit(field, Key::Field(field.name().into()), set.get_mut(field.name())?)
            })),
            _ => Ok(()),
        }
    }

    /// What messages call it as the part at `key` of `outer`. A plain element goes by its list's name.
    pub(crate) fn name_within<'a>(&self, outer: &'a str, key: &Key) -> Cow<'a, str> {
        match key {
            Key::Index(_) if !self.kind.has_parts() => outer.into(),
            _ => format!("{outer}.{key}").into(),
        }
    }

    /// Refuses `value` if it, or anything within it, must be set and is not.
    pub(crate) fn check_required(&self, name: &str, value: &Value) -> Result<()> {
        if value.is_none() {
            let missing = || Error::invalid(format!("must be set to {}", self.kind.expectation()));
            return if self.is_optional { Ok(()) } else { Err(missing().with_param(name)) };
        }
        let may_lack = |element: &Self| element.is_required() || element.kind.has_parts();
        let check = |(key, param, part): (Key, &Self, &Value)| {
            param.check_required(&param.name_within(name, &key), part).err()
        };
        match self.element() {
            Some(element) if may_lack(element) => {
                Error::all(self.parts(value).into_iter().filter_map(check))
            }
            Some(_) => Ok(()),
            None => Error::all(
                self.fields_with(value).iter().filter(|it| may_lack(it)).filter_map(|field| {
                    let key = Key::Field(field.name().into());
                    check((key.clone(), field, value.part(&key).unwrap_or(&field.default)))
                }),
            ),
        }
    }
}
