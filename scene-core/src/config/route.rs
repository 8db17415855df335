//! Follows a path into a parameter's value, and edits the part that it leads to.

use std::borrow::Cow;

use super::accept::Validator;
use super::kind::Kind;
use super::param::Param;
use super::parts::Key;
use super::suggest::with_suggestion;
use super::value::{TYPE_KEY, Value};
use crate::error::{Error, ErrorKind, Result};

/// What a caller asks for.
#[derive(Clone)]
pub(crate) enum Edit {
    Set(Value),
    Push(Value),
    Reset,
}

/// An edit that can no longer be refused by its parameter.
#[derive(Clone)]
pub(crate) enum Change {
    Set(Value),
    Append(Value),
    Remove,
    Nothing,
}

/// The way from a parameter, its root, to a part of its value.
#[derive(Default)]
pub(crate) struct Route<'a> {
    keys: Vec<Key<'static>>,
    /// What is left of the path on reaching a leaf. It is a path within the block connected there.
    pub rest: Option<Cow<'a, str>>,
    /// Whether it leads through an optional value that is not set, or a key that a map lacks.
    is_vacant: bool,
    /// Whether a value that contains the part has a `check`, which an edit must then run again.
    is_checked: bool,
}

impl<'a> Route<'a> {
    /// Follows `path` from `root`, which has this `value`. Errors name their parameter from `name`.
    pub fn new(root: &Param, name: &str, value: &Value, mut path: Option<&'a str>) -> Result<Self> {
        let (mut route, mut param, mut value) = (Self::default(), root, value);
        while let Some(text) = path {
            // `response.type` is another way to write `response`, as in a file.
            if text == TYPE_KEY && matches!(param.kind, Kind::Choice(_)) {
                return Ok(route);
            }
            if !param.kind.has_parts() {
                break;
            }
            let (key, part, rest) =
                param.split(value, text).map_err(|it| it.with_param(&route.name(name)))?;
            let found = value.part(&key);
            if let (Key::Index(index), None) = (&key, found) {
                let length = if let Value::List(all) = value { all.len() } else { 0 };
                let message = format!("has no element {index}: the list has {length}");
                return Err(
                    Error::new(ErrorKind::OutOfRange, message).with_param(&route.name(name))
                );
            }
            route.is_vacant |= value.is_none() || (found.is_none() && matches!(key, Key::Entry(_)));
            route.is_checked |= param.has_check();
            route.keys.push(key.into_owned());
            (param, value, path) = (part, found.unwrap_or(&part.default), rest);
        }
        Ok(Self { rest: path.map(Cow::Borrowed), ..route })
    }

    /// Whether it leads to the root itself.
    pub fn is_whole(&self) -> bool {
        self.keys.is_empty()
    }

    /// The path of the part, if the root is called `root`.
    pub fn name<'n>(&self, root: &'n str) -> Cow<'n, str> {
        Key::path(root, &self.keys)
    }

    /// What the part is.
    pub fn param<'p>(&self, root: &'p Param, value: &Value) -> &'p Param {
        param_at(root, value, &self.keys)
    }

    /// What was set there, or else its default.
    pub fn value<'v>(&self, root: &'v Param, value: &'v Value) -> &'v Value {
        let step = |(param, value): (&'v Param, &'v Value), key| {
            let part = param.part(value, key).unwrap_or(param);
            (part, value.part(key).unwrap_or(&part.default))
        };
        self.keys.iter().fold((root, value), step).1
    }

    /// What was set there.
    pub fn stored<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        self.keys.iter().try_fold(value, Value::part)
    }

    pub fn stored_mut<'v>(&self, value: &'v mut Value) -> Option<&'v mut Value> {
        self.keys.iter().try_fold(value, |value, key| match (value, key) {
            (Value::List(all), Key::Index(index)) => all.get_mut(*index),
            (Value::Table(all), Key::Field(name) | Key::Entry(name)) => all.get_mut(&**name),
            _ => None,
        })
    }

    /// As [`value`](Self::value), but a key that a map lacks is an error.
    pub fn get<'v>(&self, root: &'v Param, name: &str, value: &'v Value) -> Result<&'v Value> {
        let mut outer = Self::default();
        for key in self.keys.iter().filter(|_| self.is_vacant) {
            let map = outer.value(root, value);
            if let (Key::Entry(entry), None) = (key, map.part(key)) {
                let error = Error::new(ErrorKind::UnknownName, format!("has no entry `{entry}`"));
                let known = if let Value::Table(all) = map { Some(all.keys()) } else { None };
                let error =
                    with_suggestion(error, entry, known.into_iter().flatten().map(String::as_str));
                return Err(error.with_param(&outer.name(name)));
            }
            outer.keys.push(key.clone());
        }
        Ok(self.value(root, value))
    }

    /// The error for a path that goes on where nothing is connected.
    pub fn dead_end(&self, root: &Param, name: &str, value: &Value) -> Error {
        let (rest, held) = (self.rest.as_deref().unwrap_or_default(), self.value(root, value));
        let message = format!("has no parameter `{rest}`, since it holds {}", held.description());
        let error = Error::new(ErrorKind::UnknownName, message).with_param(&self.name(name));
        match self.keys.last() {
            Some(Key::Entry(entry)) => error
                .with_help(format!("a key with a dot in it needs quotes: `\"{entry}.{rest}\"`")),
            _ => error,
        }
    }

    /// Checks an edit of the part.
    pub fn prepare(
        &self,
        (root, name, value): (&Param, &str, &Value),
        edit: Edit,
        validator: Validator,
    ) -> Result<Change> {
        let (param, own_name) = (self.param(root, value), self.name(name));
        let is_field = matches!(self.keys.last(), Some(Key::Field(_)));
        let change = match edit {
            Edit::Set(given) => match validator.accept(param, &own_name, given)? {
                Value::None if is_field && param.default.is_none() && !self.is_vacant => {
                    Change::Remove
                }
                accepted => Change::Set(accepted),
            },
            Edit::Push(given) => {
                let element = param.pushed().map_err(|error| error.with_param(&own_name))?;
                let length =
                    if let Value::List(all) = self.value(root, value) { all.len() } else { 0 };
                let name = element.name_within(&own_name, &Key::Index(length));
                Change::Append(validator.accept(element, &name, given)?)
            }
            Edit::Reset if self.is_vacant => Change::Nothing,
            Edit::Reset if matches!(self.keys.last(), Some(Key::Index(_))) => {
                let error =
                    Error::new(ErrorKind::WrongType, "an element of a list can only be set");
                return Err(error.with_param(&own_name));
            }
            Edit::Reset => Change::Remove,
        };
        if self.is_checked || (param.has_check() && matches!(change, Change::Append(_))) {
            let mut changed = value.clone();
            self.apply(root, &mut changed, change.clone());
            for depth in (0..=self.keys.len()).rev() {
                let outer = Route { keys: self.keys[..depth].to_vec(), ..Route::default() };
                let Some(part) = outer.stored(&changed) else { continue };
                let checked = outer.param(root, &changed).checked(part.clone());
                checked.map_err(|error| error.with_param(&outer.name(name)))?;
            }
        }
        Ok(change)
    }

    /// Makes a prepared change, and gives back what it replaced.
    pub fn apply(&self, root: &Param, value: &mut Value, change: Change) -> Value {
        let (keys, last) = match (&change, self.keys.split_last()) {
            (Change::Nothing, _) => return Value::None,
            (Change::Remove, Some((last, outer))) => (outer, Some(last)),
            _ => (&self.keys[..], None),
        };
        let (mut param, mut value) = (root, value);
        for key in keys {
            param = param.part(value, key).unwrap_or(param);
            if value.is_none() {
                *value = Value::table([]);
            }
            value = match (value, key) {
                (Value::List(all), Key::Index(index)) => &mut all[*index],
                (Value::Table(all), Key::Field(name) | Key::Entry(name)) => {
                    all.entry(name.to_string()).or_insert_with(|| param.default.clone())
                }
                _ => unreachable!("the route was found in this value"),
            };
        }
        match (change, value, last) {
            (Change::Remove, Value::Table(all), Some(Key::Field(name) | Key::Entry(name))) => {
                all.remove(&**name).unwrap_or_default()
            }
            (Change::Append(element), Value::List(all), _) => {
                all.push(element);
                Value::None
            }
            (Change::Append(element), unset, _) => {
                std::mem::replace(unset, Value::List(vec![element]))
            }
            (Change::Set(new), old, _) => std::mem::replace(old, new),
            (_, old, _) => std::mem::replace(old, param.default.clone()),
        }
    }
}

fn param_at<'p>(param: &'p Param, value: &Value, keys: &[Key]) -> &'p Param {
    let Some((key, part)) = keys.first().and_then(|key| Some((key, param.part(value, key)?)))
    else {
        return param;
    };
    param_at(part, value.part(key).unwrap_or(&part.default), &keys[1..])
}

impl Change {
    pub fn value_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Set(value) | Self::Append(value) => Some(value),
            Self::Remove | Self::Nothing => None,
        }
    }
}

impl Param {
    /// What `clear` sets it to. Only a list or a map accepts that.
    pub(crate) fn empty_value(&self) -> Value {
        if matches!(self.kind, Kind::Map(_)) { Value::table([]) } else { Value::List(Vec::new()) }
    }

    /// What `push` adds to it.
    pub(crate) fn pushed(&self) -> Result<&Self> {
        let message = match &self.kind {
            Kind::List(element, None) => return Ok(element),
            Kind::List(_, Some(length)) => format!("always has {length} elements"),
            other => format!("takes {}, not a list", other.expectation()),
        };
        Err(Error::new(ErrorKind::WrongType, message).with_help("use `set` in place of `push`"))
    }

    /// The part of `value` that `path` starts with, whether or not it is there, and the rest of the path.
    pub fn split<'p: 'k, 'a: 'k, 'k>(
        &'p self,
        value: &Value,
        path: &'a str,
    ) -> Result<(Key<'k>, &'p Self, Option<&'a str>)> {
        let (first, rest) =
            path.split_once('.').map_or((path, None), |(first, rest)| (first, Some(rest)));
        match &self.kind {
            Kind::List(element, _) => {
                let no_index = |_| {
                    Error::new(
                        ErrorKind::UnknownName,
                        format!("is a list, and `{first}` is no index"),
                    )
                };
                Ok((Key::Index(first.parse().map_err(no_index)?), element, rest))
            }
            Kind::Map(element) if path.starts_with('"') => {
                unquoted(&path[1..]).map(|(key, rest)| (Key::Entry(key.into()), &**element, rest))
            }
            Kind::Map(element) => Ok((Key::Entry(first.into()), element, rest)),
            _ => {
                let fields = self.fields_with(value);
                let (row, rest) =
                    fields.split(path).map_err(|error| self.with_variant_help(error, path))?;
                Ok((Key::Field(fields[row].name().into()), &fields[row], rest))
            }
        }
    }

    fn with_variant_help(&self, error: Error, path: &str) -> Error {
        match self.variants().iter().find(|variant| variant.fields().split(path).is_ok()) {
            Some(variant) => {
                error.with_help(format!("set it to `{}` first, which has that", variant.name))
            }
            None => error,
        }
    }
}

/// The key that ends at the first quote of `text` with no backslash before it, and the path after that.
fn unquoted(text: &str) -> Result<(String, Option<&str>)> {
    let (mut key, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        match (letter, letters.as_str()) {
            ('"', "") => return Ok((key, None)),
            ('"', rest) if rest.starts_with('.') => return Ok((key, Some(&rest[1..]))),
            ('"', _) => break,
            ('\\', _) => key.extend(letters.next()),
            _ => key.push(letter),
        }
    }
    Err(Error::new(ErrorKind::Syntax, "expected a key in quotes, and then a dot or the end"))
}
