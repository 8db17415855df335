//! The description of one parameter.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::check::Check;
use super::condition::Condition;
use super::kind::Kind;
use super::value::Value;

/// All that is known about a parameter: a row of a regist table, or a part of one.
///
/// The range, unit and `holds` of a list or a map are stored with its element type. The getters
/// give the same answer on both.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) doc: String,
    pub(crate) kind: Kind,
    pub(crate) is_optional: bool,
    pub(crate) default: Value,
    pub(crate) checks: Vec<Check>,
    pub(crate) creates: Option<String>,
    pub(crate) holds: bool,
    pub(crate) is_uniform: bool,
    pub(crate) unit: Option<String>,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    /// The range of the Rust type of an int.
    pub(crate) int_range: (i64, i64),
    pub(crate) soft_min: Option<f64>,
    pub(crate) soft_max: Option<f64>,
    pub(crate) label: Option<String>,
    pub(crate) group: Option<String>,
    pub(crate) is_hidden: bool,
    pub(crate) condition: Option<Condition>,
    pub(crate) metadata: BTreeMap<String, Value>,
    /// A mistake in the declaration that the other fields do not reveal, such as a nested `Option`.
    pub(crate) flaw: Option<String>,
}

impl Param {
    /// A parameter called `name`. Its type and default come from the field that it is added for.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            aliases: Vec::new(),
            doc: String::new(),
            kind: Kind::Float,
            is_optional: false,
            default: Value::None,
            checks: Vec::new(),
            creates: None,
            holds: false,
            is_uniform: false,
            unit: None,
            min: None,
            max: None,
            int_range: (i64::MIN, i64::MAX),
            soft_min: None,
            soft_max: None,
            label: None,
            group: None,
            is_hidden: false,
            condition: None,
            metadata: BTreeMap::new(),
            flaw: None,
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

    /// Says where a slider starts. A number below it can still be typed.
    pub fn with_soft_min(self, soft_min: f64) -> Self {
        Self { soft_min: Some(soft_min), ..self }
    }

    /// Says where a slider ends. A number above it can still be typed.
    pub fn with_soft_max(self, soft_max: f64) -> Self {
        Self { soft_max: Some(soft_max), ..self }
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

    /// Gives what a page calls it, in place of its name in words.
    pub fn with_label(self, label: &str) -> Self {
        Self { label: Some(label.to_owned()), ..self }
    }

    /// Gives the heading that a page shows it under.
    pub fn with_group(self, group: &str) -> Self {
        Self { group: Some(group.to_owned()), ..self }
    }

    /// Keeps it off pages and listings. It can still be set.
    pub fn with_hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    /// Says when it has an effect.
    pub fn with_condition(self, condition: Condition) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// Adds a constant that only other tools read.
    pub fn with_metadata(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.metadata.insert(key.to_owned(), value.into());
        self
    }

    /// Its name. That of a nested struct's field has dots in it, and an element has its list's.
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
        self.innermost().unit.as_deref()
    }

    /// Its type.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Whether it is a list, of any length or of a fixed one.
    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List(..))
    }

    /// Whether it may be [`Value::None`].
    pub fn is_optional(&self) -> bool {
        self.is_optional
    }

    /// Whether it has no default and must be set.
    pub fn is_required(&self) -> bool {
        !self.is_optional && self.default.is_none()
    }

    /// Its value until it is set.
    pub fn default_value(&self) -> &Value {
        &self.default
    }

    /// The least value of each of its numbers.
    pub fn min(&self) -> Option<f64> {
        let innermost = self.innermost();
        innermost.min.or(narrow(innermost.int_range.0))
    }

    /// The greatest value of each of its numbers.
    pub fn max(&self) -> Option<f64> {
        let innermost = self.innermost();
        innermost.max.or(narrow(innermost.int_range.1))
    }

    /// Where a slider starts, if that is not at [`min`](Self::min).
    pub fn soft_min(&self) -> Option<f64> {
        self.innermost().soft_min
    }

    /// Where a slider ends, if that is not at [`max`](Self::max).
    pub fn soft_max(&self) -> Option<f64> {
        self.innermost().soft_max
    }

    /// The type of the dependency that is made for it.
    pub fn creates(&self) -> Option<&str> {
        self.creates.as_deref()
    }

    /// Whether it places its target, which then no longer stands by itself.
    pub fn holds(&self) -> bool {
        self.innermost().holds
    }

    /// Whether one number may stand for every axis.
    pub fn is_uniform(&self) -> bool {
        self.innermost().is_uniform
    }

    /// What a page calls it. Without a label of its own, `base_color` is "Base color".
    pub fn label(&self) -> String {
        self.label.clone().unwrap_or_else(|| {
            let words = self.name.replace(['_', '.'], " ");
            let mut letters = words.trim().chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        })
    }

    /// The heading that a page shows it under.
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// Whether pages and listings leave it out.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// When it has an effect, if that is not always.
    pub fn condition(&self) -> Option<&Condition> {
        self.condition.as_ref()
    }

    /// Whether code of the type's own may refuse a value that is in range.
    pub fn has_check(&self) -> bool {
        !self.checks.is_empty()
    }

    /// The constants that it carries for other tools.
    pub fn metadata(&self) -> &BTreeMap<String, Value> {
        &self.metadata
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// Makes it a list or a map. `describe` gives the element type, which takes over the range, the
    /// unit and the flags.
    pub(crate) fn containing(
        mut self,
        describe: impl FnOnce(Self) -> Self,
        kind: impl FnOnce(Arc<Self>) -> Kind,
    ) -> Self {
        let element = describe(Self {
            unit: self.unit.take(),
            min: self.min.take(),
            max: self.max.take(),
            soft_min: self.soft_min.take(),
            soft_max: self.soft_max.take(),
            holds: std::mem::take(&mut self.holds),
            is_uniform: std::mem::take(&mut self.is_uniform),
            ..Self::new(&self.name)
        });
        Self { kind: kind(Arc::new(element)), ..self }
    }

    /// Merges the options that a type declares for itself, `own`, into those of a field of that
    /// type. The field's win, but ranges are intersected and all checks run.
    #[doc(hidden)]
    pub fn within(mut self, own: Self) -> Self {
        let narrower = |a: Option<f64>, b: Option<f64>, of: fn(f64, f64) -> f64| {
            a.into_iter().chain(b).reduce(of)
        };
        self.checks.splice(0..0, own.checks);
        Self {
            doc: if self.doc.is_empty() { own.doc } else { self.doc },
            unit: self.unit.or(own.unit),
            min: narrower(self.min, own.min, f64::max),
            max: narrower(self.max, own.max, f64::min),
            soft_min: self.soft_min.or(own.soft_min),
            soft_max: self.soft_max.or(own.soft_max),
            creates: self.creates.or(own.creates),
            holds: self.holds || own.holds,
            is_uniform: self.is_uniform || own.is_uniform,
            metadata: own.metadata.into_iter().chain(self.metadata).collect(),
            ..self
        }
    }

    /// Gives the value that a new element of its type starts as.
    #[doc(hidden)]
    pub fn starting_as(self, default: Value) -> Self {
        Self { default, ..self }
    }
}

/// A limit of an int's Rust type, if it is near enough to be worth showing.
fn narrow(limit: i64) -> Option<f64> {
    (limit.unsigned_abs() <= u16::MAX.into()).then_some(limit as f64)
}
