use std::fmt;
use std::sync::Arc;

use super::edit::{Change, Edit, Step};
use super::factory::BlockFactory;
use super::id::BlockId;
use super::registry::Registry;
use crate::config::{Param, Value};
use crate::error::Result;
use crate::place::Place;

/// A block as a scene stores it: a type, and the values that were set.
///
/// A parameter is named by a path. `transform.translate` reaches into the block connected to
/// `transform`, which is made if the type says how, and `input.0` is an element of a list.
/// A refused call changes nothing.
#[derive(Clone)]
pub struct Block {
    registry: Registry,
    factory: Arc<BlockFactory>,
    /// Sorted by row.
    slots: Vec<Slot>,
    place: Option<Place>,
}

#[derive(Clone)]
struct Slot {
    row: usize,
    value: Value,
    place: Option<Place>,
}

impl Block {
    pub(crate) fn new(registry: Registry, factory: Arc<BlockFactory>) -> Self {
        Self { registry, factory, slots: Vec::new(), place: None }
    }

    /// Its type.
    pub fn factory(&self) -> &BlockFactory {
        &self.factory
    }

    /// Sets a parameter, or the whole of a list. A string connects the block of that name.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(path, Edit::Set(value.into()), None)
    }

    /// As [`set`](Self::set), for a value written at `place`, which messages about it will show.
    pub fn set_at(&mut self, path: &str, value: impl Into<Value>, place: Place) -> Result<()> {
        let edit = Edit::Set(value.into());
        self.edit(path, edit, Some(place.clone())).map_err(|error| error.with_place(place))
    }

    /// Adds an element to the end of a list.
    pub fn push(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(path, Edit::Push(value.into()), None)
    }

    /// Puts a parameter back to its default.
    pub fn reset(&mut self, path: &str) -> Result<()> {
        self.edit(path, Edit::Reset, None)
    }

    /// Empties a list.
    pub fn clear(&mut self, path: &str) -> Result<()> {
        self.set(path, Value::List(Vec::new()))
    }

    /// The value of a parameter: what was set, or else its default.
    pub fn get(&self, path: &str) -> Result<Value> {
        let step = self.step(path, None)?;
        match (self.value_at(&step)?, &step.rest) {
            (value, None) => Ok(value.clone()),
            (Value::Block(inner), Some(rest)) => inner.get(rest),
            (_, Some(rest)) => self.create_for(&step)?.get(rest),
        }
    }

    /// The parameters that were set, with their values, in the order of the table.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&Param, &Value)> {
        self.slots.iter().map(|slot| (&self.factory.params()[slot.row], &slot.value))
    }

    /// Where the block was written.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// Records where the block was written, for messages about it.
    pub fn set_place(&mut self, place: Place) {
        self.place = Some(place);
    }

    /// Where the value of the parameter `name` was written.
    pub fn place_of(&self, name: &str) -> Option<&Place> {
        self.place_of_row(self.factory.params().position(name)?)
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

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = (usize, &mut Value)> {
        self.slots.iter_mut().map(|slot| (slot.row, &mut slot.value))
    }

    /// Each connection, with the parameter that makes it.
    pub(crate) fn links(&self) -> impl Iterator<Item = (&Param, BlockId)> {
        self.values().flat_map(|(param, value)| {
            value.elements().iter().filter_map(move |element| Some((param, element.as_link()?)))
        })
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

    fn row_value_mut(&mut self, row: usize) -> &mut Slot {
        let position = self.position(row).unwrap_or_else(|position| {
            let value = self.factory.params()[row].default_value().clone();
            // Scenes hold millions of blocks, and most have one or two values.
            self.slots.reserve_exact(1);
            self.slots.insert(position, Slot { row, value, place: None });
            position
        });
        &mut self.slots[position]
    }

    pub(crate) fn edit(&mut self, path: &str, edit: Edit, place: Option<Place>) -> Result<()> {
        let step = self.step(path, Some(&edit))?;
        if let (Some(rest), Ok(position)) = (&step.rest, self.position(step.row))
            && let Some(Value::Block(inner)) = step.element_of(&mut self.slots[position].value)
        {
            return inner.edit(rest, edit, place);
        }
        let change = self.prepare(&step, edit, &place)?;
        self.apply(step.row, change, place);
        Ok(())
    }

    /// Stores a value that the parameter of this row has accepted.
    pub(crate) fn store(&mut self, row: usize, value: Value, place: Place) {
        self.apply(row, Change::Whole(value), Some(place));
    }

    /// Makes a prepared change, and gives back what it replaced.
    pub(crate) fn apply(&mut self, row: usize, change: Change, place: Option<Place>) -> Value {
        let slot = self.row_value_mut(row);
        match change {
            Change::Remove => {
                self.position(row).map(|at| self.slots.remove(at).value).unwrap_or_default()
            }
            Change::Whole(value) => {
                slot.place = place;
                std::mem::replace(&mut slot.value, value)
            }
            Change::Element(index, element) => {
                std::mem::replace(&mut slot.value.elements_mut()[index], element)
            }
            Change::Append(element) => {
                if let Value::List(elements) = &mut slot.value {
                    elements.push(element);
                }
                Value::None
            }
        }
    }
}

impl Step<'_> {
    fn element_of<'v>(&self, value: &'v mut Value) -> Option<&'v mut Value> {
        match self.element {
            Some(index) => value.elements_mut().get_mut(index),
            None => Some(value),
        }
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
