//! The mistakes in a declaration that the compiler cannot see.

use super::kind::Kind;
use super::param::Param;
use super::params::Params;
use super::value::{TYPE_KEY, Value};
use crate::error::{Error, Result};

impl Params {
    /// Refuses each of these fields that cannot work.
    pub(crate) fn check(&self) -> Result<()> {
        Error::all(self.iter().enumerate().filter_map(|(index, param)| {
            let flaw = self.name_flaw(index).or_else(|| {
                let comparisons = param.condition.iter().flat_map(|it| it.0.iter().flatten());
                let flaw = comparisons.filter_map(|it| it.flaw(self)).next();
                flaw.map(|flaw| format!("its condition is refused: {flaw}"))
            });
            let refusal = flaw.map(Error::invalid).or_else(|| param.check_declaration().err());
            let refusal = refusal.or_else(|| param.default_flaw().map(Error::invalid))?;
            Some(refusal.within(&param.name))
        }))
    }

    fn name_flaw(&self, index: usize) -> Option<String> {
        let is_bad = |name: &str| name == TYPE_KEY || !name.split('.').all(is_word);
        if self[index].names().any(is_bad) {
            return Some(
                "its names must be words of letters, digits and `_`, and not `type`".into(),
            );
        }
        let shadowed = self[index].names().find(|name| self.position(name) != Some(index));
        shadowed.map(|name| format!("the name `{name}` is declared twice"))
    }
}

impl Param {
    fn check_declaration(&self) -> Result<()> {
        if let Some(flaw) = self.flaw.as_deref().or_else(|| self.option_flaw()) {
            return Err(Error::invalid(flaw));
        }
        match &self.kind {
            Kind::List(element, _) | Kind::Map(element) => element.check_declaration(),
            Kind::Choice(variants) => variants.iter().try_for_each(Self::check_declaration),
            _ => self.fields().check(),
        }
    }

    fn option_flaw(&self) -> Option<&'static str> {
        let bounds = [self.min, self.soft_min, self.soft_max, self.max];
        let has_numbers = match self.kind.constant() {
            Kind::Bool => false,
            Kind::Array(_) | Kind::Channels => true,
            other => other.is_animatable(),
        };
        let is_ref = matches!(self.kind, Kind::Ref(_));
        let is_vector = matches!(self.kind.constant(), Kind::Vector | Kind::Vector2);

        Some(if bounds.iter().any(Option::is_some) && !has_numbers {
            "it has a range but holds no number"
        } else if !bounds.iter().flatten().is_sorted() {
            "`min`, `soft_min`, `soft_max` and `max` must rise in that order"
        } else if self.creates.is_some() && !is_ref {
            "only a single `Ref` can have `create`"
        } else if self.holds && !is_ref {
            "only a `Ref` can have `holds`"
        } else if self.is_uniform && !is_vector {
            "only a vector can be `uniform`"
        } else if self.metadata.values().any(Value::is_connection) {
            "its metadata must be constants"
        } else {
            return None;
        })
    }

    /// Why the default has the wrong type or range, if it has. `check` functions are not run: a
    /// default that one refuses, such as an empty name, means that the user must set a value.
    fn default_flaw(&self) -> Option<String> {
        let leaves = self.leaves(&self.default).filter(|(_, leaf)| !leaf.is_none());
        let constants = leaves.filter(|(param, _)| !matches!(param.kind, Kind::Choice(_)));
        let refusal =
            constants.filter_map(|(param, leaf)| param.accept_leaf(leaf.clone()).err()).next()?;
        Some(format!("its default is refused: {}", refusal.message()))
    }
}

/// Whether `text` can name a parameter or a block type.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
