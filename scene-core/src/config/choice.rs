//! An enum as a field. Each variant has a table, as a struct does.

use std::any::{TypeId, type_name};

use super::configurable::Init;
use super::field::mismatch;
use super::kind::Kind;
use super::param::Param;
use super::rows::Rows;
use super::table::Table;
use super::value::Value;
use crate::error::Result;

/// What the derive says of an enum. Variants go by their positions.
pub trait Choice: Sized + 'static {
    /// Declares the fields of a variant, and gives its name and help. `None` past the last.
    fn regist(variant: usize, table: &mut Table<Self>) -> Option<Param>;
    /// A variant before anything is set.
    fn with_defaults(variant: usize) -> Self;
    /// Which variant it is.
    fn variant(&self) -> usize;
}

fn tables<E: Choice>() -> &'static [Rows] {
    fn build<E: Choice>() -> Vec<Rows> {
        let mut tables = Vec::new();
        loop {
            let mut table = Table::new();
            let Some(head) = E::regist(tables.len(), &mut table) else { return tables };
            tables.push(table.builder.finish(head, &E::with_defaults(tables.len())));
        }
    }
    Rows::shared(TypeId::of::<E>(), type_name::<E>(), build::<E>)
}

/// `None` only while the tables of an enum that contains itself are being built.
fn table_of<E: Choice>(choice: &E) -> Option<&'static Rows> {
    tables::<E>().get(choice.variant())
}

/// `Field::describe` for an enum. A new value starts as the variant `initial`.
pub fn describe<E: Choice>(param: Param, doc: &str, initial: usize) -> Param {
    describe_variants(param.within(Param::new("").with_doc(doc)), tables::<E>(), initial)
}

fn describe_variants(param: Param, tables: &[Rows], initial: usize) -> Param {
    let default = tables.get(initial).map(|rows| rows.head.variant_value([])).unwrap_or_default();
    Param {
        kind: Kind::Choice(tables.iter().map(|rows| rows.head.clone()).collect()),
        default,
        ..param
    }
}

/// Makes the variant that `value` names, and stores its fields.
pub fn from_value<E: Choice>(value: Value) -> Result<E> {
    let tables = tables::<E>();
    let variant = position(tables, &value)?;
    let mut made = E::with_defaults(variant);
    tables[variant].fill(&mut made, value)?;
    Ok(made)
}

fn position(tables: &[Rows], value: &Value) -> Result<usize> {
    tables.iter().position(|rows| Some(rows.head.name()) == value.variant()).ok_or_else(mismatch)
}

/// Its name, with its fields if it has any.
pub fn to_value<E: Choice>(choice: &E) -> Value {
    table_of(choice).map_or(Value::None, |rows| rows.value_of_variant(choice))
}

/// Initialises its fields.
pub fn init<E: Choice>(choice: &mut E, init: &mut Init) -> Result<()> {
    table_of(choice).map_or(Ok(()), |rows| rows.init(choice, init))
}

/// Exits its fields.
pub fn exit<E: Choice>(choice: &mut E) {
    if let Some(rows) = table_of(choice) {
        rows.exit(choice);
    }
}

impl Rows {
    fn value_of_variant(&self, choice: &dyn std::any::Any) -> Value {
        self.head.variant_value(self.values(choice))
    }
}
