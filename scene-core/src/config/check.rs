//! Code of a type's own that may refuse a value: the `check` of a field, or a conversion.

use std::fmt;
use std::sync::Arc;

use super::field::Field;
use super::param::Param;
use super::value::Value;
use crate::error::{Result, catch_panic};

type Function = dyn Fn(&Value) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Check(pub Arc<Function>);

impl Param {
    /// Refuses the values that `check` does. `F` is the type of the field.
    ///
    /// It runs when a constant is set, and again at `init`. It is not asked about `None`.
    pub fn with_check<F: Field>(self, check: fn(&F) -> Result<()>) -> Self {
        self.with_check_of(F::from_value, check)
    }

    /// As [`with_check`](Self::with_check), for a type that `read` makes of a value.
    #[doc(hidden)]
    pub fn with_check_of<T: 'static>(
        mut self,
        read: fn(Value) -> Result<T>,
        check: fn(&T) -> Result<()>,
    ) -> Self {
        self.checks.push(Check(Arc::new(move |value| check(&read(value.clone())?))));
        self
    }

    /// Runs the checks on an accepted value. If it has a connection or lacks a required part, they
    /// are put off until `init`.
    pub(crate) fn checked(&self, value: Value) -> Result<Value> {
        let is_pending =
            |(param, leaf): (&Self, &Value)| leaf.is_connection() || param.takes_as_name(leaf);
        if self.has_check()
            && !self.leaves(&value).any(is_pending)
            && self.check_required("", &value).is_ok()
        {
            self.run_checks(&value)?;
        }
        Ok(value)
    }

    pub(crate) fn run_checks(&self, value: &Value) -> Result<()> {
        let run =
            || self.checks.iter().filter(|_| !value.is_none()).try_for_each(|check| check.0(value));
        catch_panic(run)
    }
}

/// What a `check` may give.
#[diagnostic::on_unimplemented(
    message = "a `check` cannot give `{Self}`",
    label = "expected a function that gives `Result<()>`",
    note = "give `Ok(())`, or `Err(Error::invalid(\"why it is refused\"))`"
)]
pub trait Verdict {
    /// The check's result.
    fn into_result(self) -> Result<()>;
}

impl Verdict for Result<()> {
    fn into_result(self) -> Self {
        self
    }
}

/// Functions cannot be compared, so any two checks count as equal.
impl PartialEq for Check {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Check {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Check")
    }
}
