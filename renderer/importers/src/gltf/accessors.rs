//! Typed arrays out of buffer views.

use std::collections::HashMap;
use std::sync::Mutex;

use bytemuck::Pod;
use scene_core::{AnyArray, Array, Element, Result};

use super::buffers::Buffers;
use super::document::element;
use super::schema::{Accessor, Sparse};
use crate::limits::{MESH_ELEMENTS, UNSTORED_NUMBERS};
use crate::report::{malformed, quoted};
use crate::scalar::Scalar;

/// `count` elements of `width` numbers, `stride` bytes apart.
#[derive(Clone, Copy)]
pub(super) struct Elements<'a> {
    pub bytes: &'a [u8],
    pub scalar: Scalar,
    pub width: usize,
    pub stride: usize,
    pub count: usize,
}

impl Elements<'_> {
    /// Refuses elements that overlap, or that the bytes do not hold.
    pub fn checked(self) -> Result<Self> {
        let Self { bytes, scalar, width, stride, count } = self;
        let size = width * scalar.size();
        if stride < size {
            return Err(malformed(format!("its elements of {size} bytes are only {stride} apart")));
        }
        if count > 0 && (count - 1).saturating_mul(stride).saturating_add(size) > bytes.len() {
            return Err(malformed(format!(
                "{} bytes cannot hold its {count} elements",
                bytes.len()
            )));
        }
        Ok(self)
    }

    /// Puts element `index` into `numbers`.
    #[inline]
    fn copy<N>(&self, index: usize, numbers: &mut [N], convert: impl Fn(f64) -> N) {
        let element = &self.bytes[index * self.stride..];
        for (number, bytes) in numbers.iter_mut().zip(element.chunks(self.scalar.size())) {
            *number = convert(self.scalar.read::<false>(bytes).unwrap_or_default());
        }
    }
}

/// A vertex attribute: its accessor, and the data that replaces its buffer view if Draco has
/// decoded it.
#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub accessor: usize,
    pub decoded: Option<Elements<'a>>,
}

impl From<usize> for Column<'_> {
    fn from(accessor: usize) -> Self {
        Self { accessor, decoded: None }
    }
}

pub(super) struct Accessors<'a> {
    pub buffers: Buffers<'a>,
    /// Primitives often share their vertices, which should then be in memory once.
    shared: Mutex<HashMap<(usize, &'static str), AnyArray>>,
}

impl<'a> Accessors<'a> {
    pub fn new(buffers: Buffers<'a>) -> Self {
        Self { buffers, shared: Mutex::default() }
    }

    /// How many numbers make an element.
    pub fn width(&self, accessor: usize) -> Result<usize> {
        width(element("accessors", &self.buffers.document.root.accessors, accessor)?)
    }

    /// The elements, each of which must have as many numbers as `T` has floats.
    pub fn floats<'c, T: Pod>(&self, column: impl Into<Column<'c>>) -> Result<Vec<T>> {
        self.read(column.into(), |number, unit| match unit {
            Some(unit) => (number as f32 / unit).max(-1.0),
            None => number as f32,
        })
    }

    /// The elements, each of which must have as many numbers as `T` has `u32`s.
    pub fn integers<'c, T: Pod>(&self, column: impl Into<Column<'c>>) -> Result<Vec<T>> {
        self.read(column.into(), |number, _| if number < 0.0 { u32::MAX } else { number as u32 })
    }

    /// What `make` gives, kept for the next primitive that uses `column` for the same `purpose`.
    pub fn shared<T: Element>(
        &self,
        column: Column,
        purpose: &'static str,
        make: impl FnOnce() -> Result<Vec<T>>,
    ) -> Result<Array<T>> {
        if column.decoded.is_some() {
            return make().map(Array::from);
        }
        let key = (column.accessor, purpose);
        let shared = || self.shared.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let known = shared().get(&key).and_then(AnyArray::of).cloned();
        let array = known.map_or_else(|| make().map(Array::from), Ok)?;
        shared().insert(key, array.clone().into());
        Ok(array)
    }

    fn read<T: Pod, N: Pod>(
        &self,
        column: Column,
        convert: impl Fn(f64, Option<f32>) -> N,
    ) -> Result<Vec<T>> {
        let document = self.buffers.document;
        document.within(("accessors", &document.root.accessors), column.accessor, |accessor| {
            let (width, scalar) =
                (size_of::<T>() / size_of::<N>(), scalar(accessor.component_type)?);
            if self::width(accessor)? != width
                || column.decoded.is_some_and(|decoded| decoded.width != width)
            {
                return Err(malformed(format!(
                    "a {} is used where {width} numbers are needed",
                    accessor.shape
                )));
            }
            let stored = match (column.decoded, accessor.buffer_view) {
                (None, Some(view)) => Some(self.elements(
                    view,
                    accessor.byte_offset,
                    scalar,
                    width,
                    accessor.count,
                )?),
                (decoded, _) => decoded,
            };
            let count = stored.map_or(accessor.count, |stored| stored.count);
            match stored {
                Some(_) => MESH_ELEMENTS.check(count / 3)?,
                None => UNSTORED_NUMBERS.check(count.saturating_mul(width))?,
            }
            let unit = stored
                .map_or(scalar, |stored| stored.scalar)
                .unit()
                .filter(|_| accessor.normalized);
            let convert = |number| convert(number, unit);

            let mut elements = vec![T::zeroed(); count];
            let numbers: &mut [N] = bytemuck::cast_slice_mut(&mut elements);
            if let Some(stored) = stored {
                for (index, element) in numbers.chunks_exact_mut(width).enumerate() {
                    stored.copy(index, element, convert);
                }
            }
            if let Some(Sparse { count: changes, indices, values }) = &accessor.sparse {
                let index_type = self::scalar(indices.component_type)?;
                let indices = self.elements(
                    indices.buffer_view,
                    indices.byte_offset,
                    index_type,
                    1,
                    *changes,
                )?;
                let values =
                    self.elements(values.buffer_view, values.byte_offset, scalar, width, *changes)?;
                for change in 0..*changes {
                    let mut index = [0];
                    indices.copy(change, &mut index, |number| number as usize);
                    let [index] = index;
                    let changed = numbers.chunks_exact_mut(width).nth(index).ok_or_else(|| {
                        malformed(format!(
                            "sparse index {index} is out of range: there are {count} elements"
                        ))
                    })?;
                    values.copy(change, changed, convert);
                }
            }
            Ok(elements)
        })
    }

    fn elements(
        &self,
        view: usize,
        offset: usize,
        scalar: Scalar,
        width: usize,
        count: usize,
    ) -> Result<Elements<'_>> {
        let (bytes, stride) = self.buffers.view(view)?;
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(width * scalar.size());
        Elements { bytes: bytes.get(offset..).unwrap_or_default(), scalar, width, stride, count }
            .checked()
    }
}

fn scalar(component_type: u32) -> Result<Scalar> {
    Ok(match component_type {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5124 => Scalar::I32,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        other => return Err(malformed(format!("{other} is not a `componentType`"))),
    })
}

fn width(accessor: &Accessor) -> Result<usize> {
    Ok(match accessor.shape.as_str() {
        "SCALAR" => 1,
        "VEC2" => 2,
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        other => {
            return Err(malformed(format!(
                "nothing that is rendered has the type {}",
                quoted(other)
            )));
        }
    })
}
