use std::ops::Deref;

use super::kind::Kind;
use super::suggest::with_suggestion;
use super::value::Value;
use crate::error::{Error, ErrorKind, Result};

/// One row of a regist table: all that is known about a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) doc: String,
    pub(crate) unit: Option<String>,
    pub(crate) kind: Kind,
    pub(crate) is_list: bool,
    pub(crate) is_optional: bool,
    pub(crate) default: Value,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    /// The range of the Rust type of an int.
    pub(crate) int_range: (i64, i64),
    pub(crate) creates: Option<String>,
    pub(crate) holds: bool,
    pub(crate) is_uniform: bool,
}

impl Param {
    /// A parameter called `name`. Its type and default come from the field that it is added for.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            aliases: Vec::new(),
            doc: String::new(),
            unit: None,
            kind: Kind::Float,
            is_list: false,
            is_optional: false,
            default: Value::None,
            min: None,
            max: None,
            int_range: (i64::MIN, i64::MAX),
            creates: None,
            holds: false,
            is_uniform: false,
        }
    }

    /// Adds another name that it answers to.
    pub fn with_alias(mut self, alias: &str) -> Self {
        self.aliases.push(alias.to_owned());
        self
    }

    /// Gives it its help.
    pub fn with_doc(self, doc: &str) -> Self {
        Self { doc: doc.to_owned(), ..self }
    }

    /// Names its unit, for the help.
    pub fn with_unit(self, unit: &str) -> Self {
        Self { unit: Some(unit.to_owned()), ..self }
    }

    /// Refuses a number, or a channel, below `min`.
    pub fn with_min(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    /// Refuses a number, or a channel, above `max`.
    pub fn with_max(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Names the type of the dependency that is made for this reference.
    pub fn with_create(self, type_name: &str) -> Self {
        Self { creates: Some(type_name.to_owned()), ..self }
    }

    /// Makes this reference place its target, which then no longer stands by itself.
    pub fn with_holds(self) -> Self {
        Self { holds: true, ..self }
    }

    /// Lets one number stand for every axis of this vector.
    pub fn with_uniform(self) -> Self {
        Self { is_uniform: true, ..self }
    }

    /// Its name. That of a nested struct's field has dots in it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The other names that it answers to.
    pub fn aliases(&self) -> &[String] {
        &self.aliases
    }

    /// Its help.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// Its unit.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// Its type, or that of each element if it is a list.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Whether it takes `push`.
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// Whether it may be [`Value::None`].
    pub fn is_optional(&self) -> bool {
        self.is_optional
    }

    /// Whether it has no default and must be set.
    pub fn is_required(&self) -> bool {
        !self.is_optional && self.default == Value::None
    }

    /// Its value until it is set.
    pub fn default_value(&self) -> &Value {
        &self.default
    }

    /// The least value of each of its numbers.
    pub fn min(&self) -> Option<f64> {
        self.min.or(narrow(self.int_range.0))
    }

    /// The greatest value of each of its numbers.
    pub fn max(&self) -> Option<f64> {
        self.max.or(narrow(self.int_range.1))
    }

    /// The type of the dependency that is made for it.
    pub fn creates(&self) -> Option<&str> {
        self.creates.as_deref()
    }

    /// Whether it places its target, which then no longer stands by itself.
    pub fn holds(&self) -> bool {
        self.holds
    }

    /// Whether one number may stand for every axis.
    pub fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub(crate) fn missing(&self) -> Error {
        Error::invalid(format!("must be set to {}", self.kind.expectation())).with_param(&self.name)
    }

    /// Why the declaration cannot work, if it cannot.
    fn flaw(&self) -> Option<String> {
        let has_range = self.min.is_some() || self.max.is_some();
        let has_numbers = match self.kind {
            Kind::Bool => false,
            Kind::Array(_) | Kind::Channels => true,
            _ => self.kind.is_animatable(),
        };
        let is_ref = matches!(self.kind, Kind::Ref(_));
        let is_vector = matches!(self.kind.constant(), Kind::Vector | Kind::Vector2);
        if self.names().any(|name| name == "type" || name.split('.').any(|part| !is_word(part))) {
            Some("its names must be words of letters, digits and `_`, and not `type`".into())
        } else if has_range && !has_numbers {
            Some("it has a range but holds no number".into())
        } else if self.creates.is_some() && (!is_ref || self.is_list) {
            Some("only a single `Ref` can have `create`".into())
        } else if self.holds && !is_ref {
            Some("only a `Ref` can have `holds`".into())
        } else if self.is_uniform && !is_vector {
            Some("only a vector can be `uniform`".into())
        } else if self.is_required() {
            None
        } else {
            let refusal = self.accept(self.default.clone()).err()?;
            Some(format!("its default is refused: {}", refusal.message()))
        }
    }
}

/// A limit of an int's Rust type, if it is near enough to be worth showing.
fn narrow(limit: i64) -> Option<f64> {
    (limit.unsigned_abs() <= u16::MAX.into()).then_some(limit as f64)
}

/// Whether `text` can name a parameter or a block type.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// The rows of a regist table, in the order of their declaration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(pub(crate) Vec<Param>);

impl Params {
    /// The index of the parameter with this name or alias.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.iter().position(|param| param.names().any(|known| known == name))
    }

    /// The parameter with this name or alias. The error suggests the nearest.
    pub fn named(&self, name: &str) -> Result<&Param> {
        self.index_of(name).map(|index| &self[index])
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| self.unknown(name))
    }

    pub(crate) fn unknown(&self, name: &str) -> Error {
        let error = Error::new(ErrorKind::UnknownName, format!("there is no parameter `{name}`"));
        with_suggestion(error, name, self.iter().flat_map(Param::names))
    }

    /// Refuses the mistakes in a declaration that the compiler cannot see.
    pub(crate) fn check(&self) -> Result<()> {
        Error::all(self.iter().enumerate().filter_map(|(index, param)| {
            let shadowed = param.names().find(|name| self.position(name) != Some(index));
            let flaw = shadowed.map(|name| format!("the name `{name}` is declared twice"));
            Some(Error::invalid(flaw.or_else(|| param.flaw())?).with_param(&param.name))
        }))
    }
}

impl Deref for Params {
    type Target = [Param];
    fn deref(&self) -> &[Param] {
        &self.0
    }
}
