//! When a parameter has an effect, as data that a page can read.

use std::fmt;

use super::kind::Kind;
use super::param::Param;
use super::params::Params;
use super::value::Value;

/// When a parameter has an effect, by the values of others beside it. It displays as it is declared.
///
/// A parameter can be set whether or not its condition holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition(pub(crate) Vec<Vec<Comparison>>);

/// A test of one parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// Its name.
    pub param: String,
    /// How it must stand to `value`.
    pub relation: Relation,
    /// A number, a switch, a string or a variant's name. Nothing for `On` and `Off`.
    pub value: Value,
}

/// How a [`Comparison`] compares. A colour or a vector is `Equal` if all its numbers are, and
/// passes an inequality if any of them does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// It is true, set, not zero or not empty.
    On,
    /// It is not on.
    Off,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

impl Relation {
    pub(crate) const ALL: [Self; 8] = {
        use Relation::*;
        [On, Off, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
    };

    /// `on`, `off`, or its operator.
    pub fn symbol(self) -> &'static str {
        ["on", "off", "==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

impl Condition {
    /// That the parameter called `param` stands in this relation to `value`.
    pub fn new(param: &str, relation: Relation, value: impl Into<Value>) -> Self {
        Self(vec![vec![Comparison { param: param.to_owned(), relation, value: value.into() }]])
    }

    /// That both hold.
    pub fn and(self, other: Self) -> Self {
        let pairs = self
            .0
            .iter()
            .flat_map(|own| other.0.iter().map(move |other| [&own[..], other].concat()));
        Self(pairs.collect())
    }

    /// That either holds.
    pub fn or(self, other: Self) -> Self {
        Self([self.0, other.0].concat())
    }

    /// It holds if all the comparisons of any one of these do.
    pub fn alternatives(&self) -> &[Vec<Comparison>] {
        &self.0
    }

    /// Whether it may hold, given the values of `siblings`. A shaded or animated value passes any
    /// test, since it may be anything.
    pub fn holds<'a>(
        &self,
        siblings: &'a Params,
        value_of: impl Fn(&'a Param) -> &'a Value,
    ) -> bool {
        let holds = |it: &Comparison| {
            siblings.named(&it.param).is_ok_and(|param| it.holds(param, value_of(param)))
        };
        self.0.iter().any(|all| all.iter().all(holds))
    }

    /// The same, for fields that are now called `outer.name`.
    pub(super) fn nested_in(mut self, outer: &str) -> Self {
        self.0.iter_mut().flatten().for_each(|it| it.param = format!("{outer}.{}", it.param));
        self
    }
}

impl Comparison {
    fn holds(&self, param: &Param, value: &Value) -> bool {
        if value.is_connection() {
            return self.relation != Relation::Off || !matches!(param.kind, Kind::Ref(_));
        }
        let channels = || value.as_channels().map(|it| it.iter().copied().map(f64::from).collect());
        let numbers: Option<Vec<f64>> = value.as_number().map(|it| vec![it]).or_else(channels);
        // The limit is rounded as the value was.
        let is_wide = matches!(param.kind, Kind::Int | Kind::Double);
        let limit =
            self.value.as_number().map(|it| if is_wide { it } else { f64::from(it as f32) });
        let any = |test: fn(&f64, &f64) -> bool, limit: Option<f64>| {
            numbers.iter().flatten().any(|number| limit.is_some_and(|limit| test(number, &limit)))
        };
        let is_on = || match value {
            Value::None | Value::Bool(false) => false,
            _ if param.is_optional => true,
            Value::String(text) => !text.is_empty(),
            Value::Path(path) => !path.as_os_str().is_empty(),
            Value::List(elements) => !elements.is_empty(),
            Value::Table(entries) => !entries.is_empty(),
            Value::Array(array) => !array.is_empty(),
            _ => numbers.is_none() || any(f64::ne, Some(0.0)),
        };
        let is_equal = || match self.value.as_str() {
            Some(name) => value.variant() == Some(name),
            None if numbers.is_some() => !any(f64::ne, limit),
            None => *value == self.value,
        };
        match self.relation {
            Relation::On => is_on(),
            Relation::Off => !is_on(),
            Relation::Equal => is_equal(),
            Relation::NotEqual => !is_equal(),
            Relation::Less => any(f64::lt, limit),
            Relation::LessOrEqual => any(f64::le, limit),
            Relation::Greater => any(f64::gt, limit),
            Relation::GreaterOrEqual => any(f64::ge, limit),
        }
    }

    /// Why it is no valid test of these `siblings`, if it is not.
    pub(super) fn flaw(&self, siblings: &Params) -> Option<String> {
        let param = match siblings.named(&self.param) {
            Ok(param) => param,
            Err(error) => return Some(error.message().to_owned()),
        };
        let is_equality = matches!(self.relation, Relation::Equal | Relation::NotEqual);
        let fits = match (param.kind.constant(), &self.value) {
            _ if matches!(self.relation, Relation::On | Relation::Off) => true,
            (Kind::Choice(variants), Value::String(name)) => {
                is_equality && variants.iter().any(|variant| variant.name() == &**name)
            }
            (Kind::String, Value::String(_)) | (Kind::Bool, Value::Bool(_)) => is_equality,
            (kind, value) => {
                kind.is_animatable() && *kind != Kind::Bool && value.as_number().is_some()
            }
        };
        (!fits).then(|| format!("`{self}` cannot be asked of {}", param.kind.expectation()))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (param, symbol) = (&self.param, self.relation.symbol());
        match (self.relation, &self.value) {
            (Relation::On, _) => out.write_str(param),
            (Relation::Off, _) => write!(out, "!{param}"),
            (_, Value::String(text)) => write!(out, "{param} {symbol} {text:?}"),
            (_, Value::Bool(switch)) => write!(out, "{param} {symbol} {switch}"),
            (_, other) => write!(out, "{param} {symbol} {}", other.as_number().unwrap_or(f64::NAN)),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let all = |all: &Vec<Comparison>| {
            Vec::from_iter(all.iter().map(ToString::to_string)).join(" && ")
        };
        out.write_str(&Vec::from_iter(self.0.iter().map(all)).join(" || "))
    }
}
