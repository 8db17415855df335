//! A configurable struct as a field.

use super::configurable::{Configurable, Init};
use super::field::{Field, Storage};
use super::param::Param;
use super::parts::Key;
use super::rows::Rows;
use super::table::Table;
use super::value::Value;
use crate::error::Result;

#[diagnostic::do_not_recommend]
impl<C: Configurable> Field for C {
    const HAS_HOOKS: bool = true;

    fn initial() -> Self {
        C::with_defaults()
    }

    fn describe(param: Param) -> Param {
        Rows::of::<C>().describe(param)
    }

    fn from_value(value: Value) -> Result<Self> {
        let mut made = C::with_defaults();
        Rows::of::<C>().fill(&mut made, value)?;
        Ok(made)
    }

    fn to_value(&self) -> Value {
        let rows = Rows::of::<C>();
        Value::Table(rows.head.struct_value(rows.values(self)))
    }

    /// As a direct field of another struct, it adds its rows to that one's table, with dotted
    /// names.
    fn register<T: 'static>(
        table: &mut Table<T>,
        param: Param,
        read: fn(&T) -> &Self,
        write: fn(&mut T) -> &mut Self,
    ) {
        table.add_struct(param, read, write);
    }

    fn register_unnamed<T: 'static>(
        table: &mut Table<T>,
        param: Param,
        read: fn(&T) -> &Self,
        write: fn(&mut T) -> &mut Self,
    ) {
        table.add_struct(Param { name: String::new(), ..param }, read, write);
    }

    fn field_part(&self, key: &Key) -> Option<&dyn Storage> {
        let rows = Rows::of::<C>();
        Some(rows.field(self, rows.row_of(key)?))
    }

    fn field_part_mut(&mut self, key: &Key) -> Option<&mut dyn Storage> {
        let rows = Rows::of::<C>();
        Some(rows.field_mut(self, rows.row_of(key)?))
    }

    fn init_parts(&mut self, init: &mut Init) -> Result<()> {
        Rows::of::<C>().init(self, init)
    }

    fn exit_parts(&mut self) {
        Rows::of::<C>().exit(self);
    }
}

impl Rows {
    fn describe(&self, param: Param) -> Param {
        let Param { kind, default, flaw, doc, .. } = self.head.clone();
        Param { kind, default, flaw, ..param.within(Param::new("").with_doc(&doc)) }
    }

    fn row_of(&self, key: &Key) -> Option<usize> {
        if let Key::Field(name) = key { self.params().position(name) } else { None }
    }
}
