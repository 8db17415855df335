//! A block as a scene stores it, and edits of its values by path.

use std::fmt;
use std::sync::Arc;

use super::edit::Step;
use super::factory::BlockFactory;
use super::id::BlockId;
use super::registry::Registry;
use crate::config::{Change, Edit, Param, Route, Validator, Value};
use crate::error::Result;
use crate::place::Place;

/// A block as a scene stores it: a type, and the values that were set.
///
/// A parameter is named by a path. `transform.translate` reaches into the block connected to
/// `transform`, which is made if the type says how, `input.0` is an element of a list, and
/// `layers.0.weight` a field of one. A map's key needs quotes if it has a dot: `hosts."a.org"`.
/// A refused call changes nothing.
#[derive(Clone)]
pub struct Block {
    registry: Registry,
    factory: Arc<BlockFactory>,
    /// Sorted by row.
    slots: Vec<Slot>,
    place: Option<Place>,
    /// The version of its type that its values are for.
    version: u32,
}

#[derive(Clone)]
struct Slot {
    row: usize,
    value: Value,
    place: Option<Place>,
}

impl Block {
    pub(crate) fn new(registry: Registry, factory: Arc<BlockFactory>) -> Self {
        Self { registry, version: factory.version(), factory, slots: Vec::new(), place: None }
    }

    /// Its type.
    pub fn factory(&self) -> &BlockFactory {
        &self.factory
    }

    /// The version of its type that its values are for. That is the type's own, unless they came
    /// from a file of another version and were not migrated.
    pub fn version(&self) -> u32 {
        self.version
    }

    pub(crate) fn set_version(&mut self, version: u32) {
        self.version = version;
    }

    /// Sets a parameter, or the whole of a list. A string connects the block of that name.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(path, Edit::Set(value.into()), None, Validator::STRICT)
    }

    /// As [`set`](Self::set), for a value written at `place`, which messages about it will show.
    pub fn set_at(&mut self, path: &str, value: impl Into<Value>, place: Place) -> Result<()> {
        let edit = Edit::Set(value.into());
        self.edit(path, edit, Some(place.clone()), Validator::STRICT)
            .map_err(|error| error.with_place(place))
    }

    /// Adds an element to the end of a list.
    pub fn push(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(path, Edit::Push(value.into()), None, Validator::STRICT)
    }

    /// Puts a parameter back to its default, or takes an entry out of a map.
    pub fn reset(&mut self, path: &str) -> Result<()> {
        self.edit(path, Edit::Reset, None, Validator::STRICT)
    }

    /// Empties a list or a map.
    pub fn clear(&mut self, path: &str) -> Result<()> {
        self.set(path, self.param(path)?.empty_value())
    }

    /// The value of a parameter: what was set, or else its default.
    pub fn get(&self, path: &str) -> Result<Value> {
        self.inspect(path, &|block, step| {
            let root = &block.factory.params()[step.row];
            step.route.get(root, root.name(), block.row_value(step.row)).cloned()
        })
    }

    /// What a path leads to. Within an enum, that depends on the variant that is set.
    pub fn param(&self, path: &str) -> Result<Param> {
        self.inspect(path, &|block, step| Ok(step.param(&block.factory, block).clone()))
    }

    fn inspect<T>(&self, path: &str, read: &dyn Fn(&Self, &Step) -> Result<T>) -> Result<T> {
        let step = self.step(path, None)?;
        match (self.value_at(&step), step.rest()) {
            (_, None) => read(self, &step),
            (Value::Block(inner), Some(rest)) => inner.inspect(rest, read),
            (_, Some(rest)) => self.create_for(&step)?.inspect(rest, read),
        }
    }

    /// What was set at a path within this block itself, if anything.
    pub fn stored(&self, path: &str) -> Option<&Value> {
        let step = self.step(path, None).ok().filter(|step| step.rest().is_none())?;
        step.route.stored(&self.slots[self.position(step.row).ok()?].value)
    }

    /// The parameters that were set, with their values, in the order of the table.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&Param, &Value)> {
        self.slots.iter().map(|slot| (&self.factory.params()[slot.row], &slot.value))
    }

    /// Each value within those that has no parts, such as a number, a path or a connection.
    pub fn leaves(&self) -> impl Iterator<Item = (&Param, &Value)> {
        self.values().flat_map(|(param, value)| param.leaves(value))
    }

    /// Where the block was written.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// Records where the block was written, for messages about it.
    pub fn set_place(&mut self, place: Place) {
        self.place = Some(place);
    }

    /// Where the value of the parameter that `path` starts with was written.
    pub fn place_of(&self, path: &str) -> Option<&Place> {
        self.place_of_row(self.factory.params().split(path).ok()?.0)
    }

    pub(crate) fn place_of_row(&self, row: usize) -> Option<&Place> {
        self.slots[self.position(row).ok()?].place.as_ref()
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.registry
    }

    pub(crate) fn shared_factory(&self) -> &Arc<BlockFactory> {
        &self.factory
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (usize, &Value)> {
        self.slots.iter().map(|slot| (slot.row, &slot.value))
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = (&Param, &mut Value)> {
        self.slots.iter_mut().map(|slot| (&self.factory.params()[slot.row], &mut slot.value))
    }

    /// Each connection, with the parameter or the part of one that makes it.
    pub(crate) fn links(&self) -> impl Iterator<Item = (&Param, BlockId)> {
        self.leaves().filter_map(|(param, leaf)| Some((param, leaf.as_link()?)))
    }

    fn position(&self, row: usize) -> Result<usize, usize> {
        self.slots.binary_search_by_key(&row, |slot| slot.row)
    }

    pub(crate) fn row_value(&self, row: usize) -> &Value {
        match self.position(row) {
            Ok(position) => &self.slots[position].value,
            Err(_) => self.factory.params()[row].default_value(),
        }
    }

    /// The position of a row's slot, which is made if there is none.
    fn slot_for(&mut self, row: usize) -> usize {
        self.position(row).unwrap_or_else(|position| {
            let value = self.factory.params()[row].default_value().clone();
            // Scenes hold millions of blocks, and most have one or two values.
            self.slots.reserve_exact(1);
            self.slots.insert(position, Slot { row, value, place: None });
            position
        })
    }

    pub(crate) fn edit(
        &mut self,
        path: &str,
        edit: Edit,
        place: Option<Place>,
        validator: Validator,
    ) -> Result<()> {
        let step = self.step(path, Some(&edit))?;
        if let (Some(rest), Ok(position)) = (step.rest(), self.position(step.row))
            && let Some(Value::Block(inner)) =
                step.route.stored_mut(&mut self.slots[position].value)
        {
            return inner.edit(rest, edit, place, validator);
        }
        let change = self.prepare(&step, edit, &place, validator)?;
        self.apply(&step, change, place);
        Ok(())
    }

    /// Stores a value that the parameter of this row has accepted.
    pub(crate) fn store(&mut self, row: usize, value: Value, place: Place) {
        self.apply(&Step { row, route: Route::default() }, Change::Set(value), Some(place));
    }

    /// Makes a prepared change, and gives back what it replaced.
    pub(crate) fn apply(&mut self, step: &Step, change: Change, place: Option<Place>) -> Value {
        let is_whole = step.route.is_whole();
        match change {
            Change::Nothing => return Value::None,
            Change::Remove if is_whole => {
                return self
                    .position(step.row)
                    .map(|at| self.slots.remove(at).value)
                    .unwrap_or_default();
            }
            _ => {}
        }
        let position = self.slot_for(step.row);
        let slot = &mut self.slots[position];
        if is_whole && matches!(change, Change::Set(_)) {
            slot.place = place;
        }
        step.route.apply(&self.factory.params()[step.row], &mut slot.value, change)
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        self.factory == other.factory && self.rows().eq(other.rows())
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct(self.factory.name());
        self.values().for_each(|(param, value)| _ = fields.field(param.name(), value));
        fields.finish()
    }
}
