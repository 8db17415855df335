//! A Mitsuba scene as objects with properties, in the spelling of version 3.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use scene_core::{Error, ErrorKind, Place, Result, Transform, Vec3};

use super::values::{self, Property};
use super::xml::{Element, Folders};
use crate::report::{Report, no_such, quoted, unsupported};

/// All objects. The scene itself is the first.
pub(super) struct Tree(Vec<Object>);

/// A plugin, such as `<bsdf type="diffuse">`.
pub(super) struct Object {
    pub index: usize,
    pub tag: String,
    pub kind: String,
    pub id: Option<String>,
    pub place: Place,
    entries: Vec<Entry>,
    is_read: Cell<bool>,
}

pub(super) struct Entry {
    pub name: String,
    pub value: Property,
    pub place: Place,
    is_read: Cell<bool>,
}

impl Tree {
    pub fn new(root: Element, folders: &Folders) -> Result<Self> {
        if root.tag != "scene" {
            return Err(root.error(format!("expected a Mitsuba <scene>, found <{}>", root.tag)));
        }
        let (mut tree, mut ids, mut errors) = (Self(Vec::new()), HashMap::new(), Vec::new());
        tree.add(root, folders, &mut ids, &mut errors);
        for entry in tree.0.iter_mut().flat_map(|object| &mut object.entries) {
            if let Property::Reference(id) = &entry.value {
                match ids.get(id) {
                    Some(&index) => entry.value = Property::Object(index),
                    None => errors.push(unknown_id(id, &entry.place)),
                }
            }
        }
        report_all(errors).map(|()| tree)
    }

    fn add(
        &mut self,
        mut element: Element,
        folders: &Folders,
        ids: &mut HashMap<String, usize>,
        errors: &mut Vec<Error>,
    ) -> usize {
        let (index, id) = (self.0.len(), element.get("id").map(str::to_owned));
        if let Some(id) = &id
            && ids.insert(id.clone(), index).is_some()
        {
            errors.push(element.error(format!("the id {} is taken", quoted(id))));
        }
        let kind = element.get("type").unwrap_or_default().to_lowercase();
        let children = std::mem::take(&mut element.children);
        let Element { tag, place, .. } = element;
        self.0.push(Object {
            index,
            tag,
            kind,
            id,
            place,
            entries: Vec::new(),
            is_read: false.into(),
        });
        for child in children {
            if child.tag == "alias" {
                let aliased = child.need("id").and_then(|id| {
                    let index = *ids.get(id).ok_or_else(|| unknown_id(id, &child.place))?;
                    Ok((child.need("as")?.to_owned(), index))
                });
                errors.extend(aliased.map(|(name, index)| ids.insert(name, index)).err());
                continue;
            }
            let (name, place) =
                (snake_case(child.get("name").unwrap_or_default()), child.place.clone());
            let value = match values::read(&child, folders) {
                Ok(Some(value)) => value,
                Ok(None) => Property::Object(self.add(child, folders, ids, errors)),
                Err(error) => {
                    errors.push(error.with_place(place));
                    continue;
                }
            };
            self.0[index].entries.push(Entry { name, value, place, is_read: false.into() });
        }
        index
    }

    pub fn scene(&self) -> &Object {
        &self.0[0]
    }

    pub fn all(&self, tag: &str) -> impl Iterator<Item = &Object> {
        self.0.iter().filter(move |object| object.tag == tag)
    }

    /// Whether anything within `parent`, at any depth, passes `test`.
    pub fn holds(&self, parent: &Object, test: impl Fn(&Object) -> bool) -> bool {
        self.within(parent).any(test)
    }

    /// `parent` and all that it holds, at any depth, each once.
    pub fn within<'a>(&'a self, parent: &'a Object) -> impl Iterator<Item = &'a Object> {
        let (mut waiting, mut seen) = (vec![parent], HashSet::new());
        std::iter::from_fn(move || {
            let object = waiting.pop()?;
            let held = object.entries.iter().filter_map(|entry| self.object(entry));
            waiting.extend(held.filter(|held| seen.insert(held.index)));
            Some(object)
        })
    }

    /// The object that `entry` holds, if it holds one.
    pub fn object(&self, entry: &Entry) -> Option<&Object> {
        if let Property::Object(index) = entry.value { Some(&self.0[index]) } else { None }
    }

    /// The entries of `parent` that are objects with this tag.
    pub fn children<'a>(&'a self, parent: &'a Object, tag: &str) -> Vec<(&'a Entry, &'a Object)> {
        parent.is_read.set(true);
        let objects = parent.entries.iter().filter_map(|entry| Some((entry, self.object(entry)?)));
        let found = objects.filter(|(_, object)| object.tag == tag);
        found.inspect(|(entry, _)| entry.is_read.set(true)).collect()
    }

    /// The only child with this tag.
    pub fn child<'a>(&'a self, parent: &'a Object, tag: &str) -> Result<Option<&'a Object>> {
        match self.children(parent, tag)[..] {
            [] => Ok(None),
            [(_, only)] => Ok(Some(only)),
            [_, (second, _), ..] => Err(second.error(format!("{parent} takes only one <{tag}>"))),
        }
    }

    /// Names all that was given to an object in use, and had no effect.
    pub fn warn_of_unread(&self, report: &mut Report) {
        for object in self.0.iter().filter(|object| object.is_read.get()) {
            for entry in object.entries.iter().filter(|entry| !entry.is_read.get()) {
                let what =
                    self.object(entry).map_or_else(|| quoted(&entry.name), Object::to_string);
                let message = format!("{what} in {object} is not supported, and is ignored");
                report.warn(message, || Some(entry.place.clone()));
            }
        }
    }
}

/// Each different error, up to as many as anyone would read.
pub(super) fn report_all(errors: Vec<Error>) -> Result<()> {
    let mut seen = HashSet::new();
    Error::all(errors.into_iter().filter(|error| seen.insert(error.message().to_owned())).take(20))
}

fn unknown_id(id: &str, place: &Place) -> Error {
    Error::new(ErrorKind::UnknownName, format!("nothing has the id {}", quoted(id)))
        .with_place(place.clone())
}

/// Versions before 2 write `toWorld` and `intIOR`.
fn snake_case(name: &str) -> String {
    let (mut snake, mut after_lowercase) = (String::new(), false);
    for letter in name.chars() {
        if after_lowercase && letter.is_ascii_uppercase() {
            snake.push('_');
        }
        after_lowercase = letter.is_ascii_lowercase();
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

impl Entry {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).with_place(self.place.clone())
    }

    pub fn expected(&self, what: &str) -> Error {
        let message = format!("{} must be {what}", quoted(&self.name));
        Error::new(ErrorKind::WrongType, message).with_place(self.place.clone())
    }
}

impl Object {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.is_read.set(true);
        self.entries
            .iter()
            .find(|entry| entry.name == name)
            .inspect(|entry| entry.is_read.set(true))
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// Accepts properties that do not change what the picture converges to.
    pub fn ignore(&self, names: &[&str]) {
        names.iter().for_each(|name| _ = self.entry(name));
    }

    fn typed<'a, T>(
        &'a self,
        name: &str,
        what: &str,
        pick: impl FnOnce(&'a Property) -> Option<T>,
    ) -> Result<Option<T>> {
        self.entry(name)
            .map(|entry| pick(&entry.value).ok_or_else(|| entry.expected(what)))
            .transpose()
    }

    pub fn number(&self, name: &str) -> Result<Option<f32>> {
        self.typed(name, "a <float>", |value| match value {
            Property::Number(number) => Some(*number as f32),
            _ => None,
        })
    }

    pub fn integer(&self, name: &str) -> Result<Option<i64>> {
        self.typed(name, "a whole number", |value| match value {
            Property::Number(number) if number.fract() == 0.0 => Some(*number as i64),
            _ => None,
        })
    }

    pub fn boolean(&self, name: &str) -> Result<Option<bool>> {
        self.typed(name, "a <boolean>", |value| match value {
            Property::Boolean(boolean) => Some(*boolean),
            _ => None,
        })
    }

    pub fn is(&self, name: &str) -> Result<bool> {
        Ok(self.boolean(name)?.unwrap_or(false))
    }

    pub fn text(&self, name: &str) -> Result<Option<&str>> {
        self.typed(name, "a <string>", |value| match value {
            Property::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn vector(&self, name: &str) -> Result<Option<Vec3>> {
        self.typed(name, "a <point> or a <vector>", |value| match value {
            Property::Vector(vector) => Some(*vector),
            _ => None,
        })
    }

    pub fn transform(&self, name: &str) -> Result<Transform> {
        let transform = self.typed(name, "a <transform> that does not move", |value| match value {
            Property::Transform(transform) => Some(*transform),
            _ => None,
        });
        transform.map(Option::unwrap_or_default)
    }

    /// What `choices` pair with the string called `name`.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        let chosen = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(text));
        chosen.map(|(_, value)| Some(*value)).ok_or_else(|| {
            no_such(name, text, choices.iter().map(|(choice, _)| (*choice).to_owned()))
                .with_place(self.entry(name).map(|entry| entry.place.clone()))
        })
    }

    /// The file that `filename` names.
    pub fn file(&self, folders: &Folders) -> Result<std::path::PathBuf> {
        match self.text("filename")?.zip(self.entry("filename")) {
            Some((name, entry)) => folders.find(name, &entry.place),
            None => Err(self.lacks("a `filename`")),
        }
    }

    pub fn lacks(&self, what: &str) -> Error {
        Error::invalid(format!("{self} needs {what}")).with_place(self.place.clone())
    }

    /// The error for a type that is none of `supported`.
    pub fn unsupported(&self, supported: &str) -> Error {
        unsupported(format!("{self} is not supported"))
            .with_place(self.place.clone())
            .with_help(format!("these are: {supported}"))
    }
}

impl std::fmt::Display for Object {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.kind.as_str() {
            "" => write!(out, "<{}>", self.tag),
            kind => write!(out, "the {} {}", self.tag, quoted(kind)),
        }
    }
}
