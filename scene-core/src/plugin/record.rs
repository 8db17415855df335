//! Whatever is not needed once a sample crosses as a record: a list whose fields are known by position.

use std::collections::BTreeMap;

use crate::config::{Field, Value};
use crate::error::{Error, ErrorKind, Result};

/// The error for a value that has no form in the ABI, or not the one that was expected.
pub fn unreadable() -> Error {
    Error::new(ErrorKind::Unsupported, "this value cannot cross between a plugin and the program")
}

/// Makes a record of these fields.
macro_rules! record {
    ($($field:expr),* $(,)?) => {
        $crate::config::Value::List(vec![$($crate::config::Value::from($field)),*])
    };
}
pub(super) use record;

/// Reads the fields of a record in order.
pub struct Record(std::vec::IntoIter<Value>);

impl Record {
    pub fn new(record: Value) -> Self {
        Self(if let Value::List(fields) = record { fields } else { Vec::new() }.into_iter())
    }

    pub fn value(&mut self) -> Value {
        self.0.next().unwrap_or_default()
    }

    pub fn field<T: Field>(&mut self) -> Result<T> {
        T::from_value(self.value()).map_err(|_| unreadable())
    }

    pub fn optional<T: Field>(&mut self) -> Option<T> {
        self.field::<Option<T>>().ok().flatten()
    }

    pub fn list<T: Field>(&mut self) -> Result<Vec<T>> {
        self.field::<Option<Vec<T>>>().map(Option::unwrap_or_default)
    }

    pub fn table(&mut self) -> BTreeMap<String, Value> {
        if let Value::Table(entries) = self.value() { entries } else { BTreeMap::new() }
    }

    /// The next field, which is a list of records.
    pub fn records(&mut self) -> impl Iterator<Item = Self> + use<> {
        Self::each(self.value())
    }

    /// The records of a list.
    pub fn each(list: Value) -> impl Iterator<Item = Self> {
        Self::new(list).0.map(Self::new)
    }
}
