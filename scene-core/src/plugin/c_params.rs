//! The parameter table of a shader in C, and the struct that it describes.

use std::any::Any;
use std::ffi::{CStr, CString, c_char, c_void};

use glam::Vec3;

use super::c_abi::*;
use super::record::unreadable;
use crate::config::{Field as _, InputKind, Kind, Param, Value};
use crate::error::{Error, Result};
use crate::math::{Color, Point};
use crate::shading::{Input, ShaderOutput};

/// The text of a C string, which is empty for null.
///
/// # Safety
/// `text` must be null or end in a zero.
pub unsafe fn text(text: *const c_char) -> Result<String> {
    if text.is_null() {
        return Ok(String::new());
    }
    // SAFETY: the caller promises the zero.
    let text = unsafe { CStr::from_ptr(text) };
    let invalid = |_| Error::invalid(format!("the text {text:?} is not UTF-8"));
    text.to_str().map(str::to_owned).map_err(invalid)
}

/// What the `shader` of a connected input points to.
pub enum Connection {
    Float(Input<f32>),
    Color(Input<Color>),
    Vector(Input<Vec3>),
}

/// A parameter, and where it goes in the struct.
#[derive(Clone)]
pub struct Field {
    pub param: Param,
    offset: usize,
    element_size: usize,
}

impl Field {
    /// # Safety
    /// The strings of `row` must be null or end in a zero.
    pub unsafe fn read(row: &RmParam) -> Result<Self> {
        // SAFETY: the caller promises the strings.
        let [name, doc, initial_text, unit, label, group] =
            [row.name, row.doc, row.initial_text, row.unit, row.label, row.group]
                .map(|string| unsafe { text(string) });
        let param = Param::new(&name?).with_doc(&doc?);
        let (kind, element_size) = match row.kind & !RM_LIST {
            RM_FLOAT => (Kind::Float, size_of::<f32>()),
            RM_BOOL => (Kind::Bool, size_of::<bool>()),
            RM_INT => (Kind::Int, size_of::<i32>()),
            RM_STRING => (Kind::String, size_of::<*const c_char>()),
            RM_COLOR => (Kind::Color, size_of::<Color>()),
            RM_VECTOR => (Kind::Vector, size_of::<Vec3>()),
            RM_POINT => (Kind::Point, size_of::<Point>()),
            RM_FLOAT_INPUT => (Kind::Input(InputKind::Float), size_of::<RmFloatInput>()),
            RM_COLOR_INPUT => (Kind::Input(InputKind::Color), size_of::<RmColorInput>()),
            RM_VECTOR_INPUT => (Kind::Input(InputKind::Vector), size_of::<RmVectorInput>()),
            other => {
                let message = format!("{other} is not a kind of parameter");
                return Err(Error::invalid(message).with_param(param.name()));
            }
        };
        let numbers = row.initial.map(|number| number as f32);
        let default = match kind.constant() {
            Kind::Float => numbers[0].into(),
            Kind::Bool => (numbers[0] != 0.0).into(),
            Kind::Int => (row.initial[0] as i64).into(),
            Kind::Color => Color::from(numbers).into(),
            Kind::Vector => Vec3::from(numbers).into(),
            Kind::Point => Point::from(numbers).into(),
            _ => initial_text?.into(),
        };
        let given = |text: String| Some(text).filter(|text| !text.is_empty());
        let bound = |flag: u32, bound| (row.flags & flag != 0).then_some(bound);
        let param = Param {
            min: bound(RM_HAS_MIN, row.min),
            max: bound(RM_HAS_MAX, row.max),
            soft_min: bound(RM_HAS_SOFT_MIN, row.soft_min),
            soft_max: bound(RM_HAS_SOFT_MAX, row.soft_max),
            unit: given(unit?),
            label: given(label?),
            group: given(group?),
            is_hidden: row.flags & RM_HIDDEN != 0,
            ..param
        };
        let describe = |param| match kind {
            Kind::Int => i32::describe(param).starting_as(default),
            kind => Param { kind, default, ..param },
        };
        let param = match row.kind & RM_LIST {
            0 => describe(param),
            _ => param
                .containing(describe, |it| Kind::List(it, None))
                .starting_as(Value::List(Vec::new())),
        };
        Ok(Self { param, offset: row.offset, element_size })
    }

    fn end(&self) -> usize {
        let size = if self.param.is_list() { size_of::<RmList>() } else { self.element_size };
        self.offset.saturating_add(size)
    }
}

/// Refuses fields that overlap, or lie outside a struct of `size` bytes.
pub fn check_layout(fields: &[Field], size: usize) -> Result<()> {
    Error::all(fields.iter().enumerate().filter_map(|(index, field)| {
        let overlaps = |other: &&Field| other.offset < field.end() && field.offset < other.end();
        let message = match fields[..index].iter().find(overlaps) {
            _ if field.end() > size => format!("it ends beyond the `struct_size` of {size}"),
            Some(other) => format!("its `offset` makes it overlap `{}`", other.param.name()),
            None => return None,
        };
        Some(Error::invalid(message).with_param(field.param.name()))
    }))
}

/// Zeroed memory that is aligned for any field, with all that its pointers lead to.
pub struct Struct {
    memory: Vec<u128>,
    owned: Vec<Box<dyn Any + Send + Sync>>,
}

impl Struct {
    pub fn zeroed(size: usize) -> Self {
        Self { memory: vec![0; size.div_ceil(size_of::<u128>()).max(1)], owned: Vec::new() }
    }

    pub fn as_ptr(&self) -> *const c_void {
        self.memory.as_ptr().cast()
    }

    pub fn as_mut_ptr(&mut self) -> *mut c_void {
        self.memory.as_mut_ptr().cast()
    }

    pub fn store(&mut self, field: &Field, value: &Value) -> Result<()> {
        let (kind, elements) = (field.param.innermost().kind(), value.elements());
        if !field.param.is_list() {
            return self.store_one(field.offset, kind, value);
        }
        let mut items = Self::zeroed(elements.len() * field.element_size);
        for (index, element) in elements.iter().enumerate() {
            items.store_one(index * field.element_size, kind, element)?;
        }
        self.write(field.offset, [items.as_ptr().expose_provenance(), elements.len()]);
        self.owned.push(Box::new(items));
        Ok(())
    }

    fn store_one(&mut self, offset: usize, kind: &Kind, value: &Value) -> Result<()> {
        match (kind, value) {
            (Kind::Input(InputKind::Float), _) => {
                self.store_input(offset, value, Connection::Float)?
            }
            (Kind::Input(InputKind::Color), _) => {
                self.store_input(offset, value, Connection::Color)?
            }
            (Kind::Input(_), _) => self.store_input(offset, value, Connection::Vector)?,
            (_, &Value::Float(number)) => self.write(offset, number as f32),
            (_, &Value::Bool(switch)) => self.write(offset, switch),
            (_, &Value::Int(int)) => self.write(offset, int as i32),
            (_, &Value::Color(color)) => self.write(offset, color),
            (_, &Value::Vector(vector)) => self.write(offset, vector),
            (_, &Value::Point(point)) => self.write(offset, point),
            (_, Value::String(text)) => {
                let text = CString::new(&**text).map_err(|_| {
                    Error::invalid("a shader in C cannot take text with a zero in it")
                })?;
                self.write(offset, text.as_ptr().expose_provenance());
                self.owned.push(Box::new(text));
            }
            _ => return Err(unreadable()),
        }
        Ok(())
    }

    fn store_input<T: ShaderOutput + bytemuck::Pod>(
        &mut self,
        offset: usize,
        value: &Value,
        connect: fn(Input<T>) -> Connection,
    ) -> Result<()> {
        let input = Input::<T>::from_value(value.clone())?;
        if let Some(constant) = input.constant() {
            self.write(offset + size_of::<*const c_void>(), constant);
        } else {
            let connection = std::sync::Arc::new(connect(input));
            self.write(offset, std::sync::Arc::as_ptr(&connection).expose_provenance());
            self.owned.push(Box::new(connection));
        }
        Ok(())
    }

    fn write<T: bytemuck::NoUninit>(&mut self, offset: usize, value: T) {
        let memory: &mut [u8] = bytemuck::cast_slice_mut(&mut self.memory);
        memory[offset..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    }
}
