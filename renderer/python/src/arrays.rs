//! NumPy arrays of any type and order as array parameters, and back.

use numpy::{Element, PyArray1, PyArrayDescrMethods, PyArrayMethods};
use numpy::{PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use renderer::scene_core::{AnyArray, Array, ElementKind, Error, ErrorKind, Param, Value};

use crate::errors::{Outcome, wrong_type};

/// How many numbers make one element.
fn width(kind: ElementKind) -> usize {
    (kind.size() / size_of::<f32>()).max(1)
}

/// How many numbers make one row. A triangle's indices are three elements.
fn columns(param: &Param, kind: ElementKind) -> Option<usize> {
    let declared = param.metadata().get("columns").and_then(Value::as_number);
    declared.map(|it| it as usize).or(Some(width(kind)).filter(|&width| width > 1))
}

fn numbers<'py, T: Element>(
    array: &Bound<'py, PyUntypedArray>,
) -> PyResult<PyReadonlyArray1<'py, T>> {
    let (py, flat) = (array.py(), array.call_method0("ravel")?);
    let packed = py.import("numpy")?.call_method1("require", (flat, T::get_dtype(py), "CA"))?;
    Ok(packed.cast_into::<PyArray1<T>>()?.try_readonly()?)
}

/// With one copy, if the array has these numbers already.
fn packed<T: Element + bytemuck::Pod>(
    array: &Bound<'_, PyUntypedArray>,
    kind: ElementKind,
) -> Outcome<AnyArray> {
    let numbers = numbers::<T>(array)?;
    let bytes = bytemuck::cast_slice(numbers.as_slice().map_err(PyErr::from)?);
    Ok(AnyArray::from_bytes(kind, bytes).ok_or_else(|| Error::invalid("expected whole rows"))?)
}

fn whole_numbers<T: TryFrom<i64>>(array: &Bound<'_, PyUntypedArray>) -> Outcome<Array<T>> {
    let whole = |number: f64| {
        let fitting = (number.fract() == 0.0).then(|| T::try_from(number as i64).ok()).flatten();
        fitting.ok_or_else(|| {
            let most = (1u64 << (8 * size_of::<T>())) - 1;
            let message = format!("expected whole numbers from 0 to {most}, found {number}");
            Error::new(ErrorKind::OutOfRange, message).into()
        })
    };
    numbers::<f64>(array)?.as_array().iter().copied().map(whole).collect()
}

pub fn from_python(
    object: &Bound<'_, PyAny>,
    param: &Param,
    kind: ElementKind,
) -> Outcome<AnyArray> {
    let py = object.py();
    let given = match object.is_instance_of::<PyBytes>() {
        true => PyByteArray::from(object)?.into_any(),
        false => object.clone(),
    };
    let array = match py.import("numpy")?.call_method1("asarray", (given,)) {
        Ok(array) => array.cast_into::<PyUntypedArray>().map_err(PyErr::from)?,
        Err(error) if error.is_instance_of::<PyValueError>(py) => {
            Err(Error::invalid("expected rows of one length"))?
        }
        Err(error) => Err(error)?,
    };
    if !b"biuf".contains(&array.dtype().kind()) || array.ndim() == 0 {
        let found =
            if array.ndim() == 0 { object.get_type().name()? } else { array.dtype().str()? };
        Err(wrong_type(format!("expected an array of numbers, found {found}")))?;
    }
    if let Some(columns) = columns(param, kind)
        && (array.len() % columns != 0
            || array.shape()[1..].last().is_some_and(|&it| it != columns))
    {
        let shape = array.getattr("shape")?;
        Err(Error::invalid(format!("expected the shape (N, {columns}), found {shape}")))?;
    }
    Ok(match kind {
        ElementKind::Byte if array.dtype().is_equiv_to(&u8::get_dtype(py)) => {
            packed::<u8>(&array, kind)?
        }
        ElementKind::Byte => whole_numbers::<u8>(&array)?.into(),
        ElementKind::Index if array.dtype().is_equiv_to(&u32::get_dtype(py)) => {
            packed::<u32>(&array, kind)?
        }
        ElementKind::Index => whole_numbers::<u32>(&array)?.into(),
        _ => packed::<f32>(&array, kind)?,
    })
}

/// A copy that cannot be written, since that would change nothing in the scene.
pub fn read_only<'py>(
    flat: Bound<'py, PyAny>,
    columns: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let length = flat.len()?;
    let array = match columns.filter(|columns| length % columns == 0) {
        Some(columns) => flat.call_method1("reshape", (length / columns, columns))?,
        None => flat,
    };
    array.getattr("flags")?.setattr("writeable", false).map(|()| array)
}

pub fn to_python<'py>(
    py: Python<'py>,
    array: &AnyArray,
    param: &Param,
) -> PyResult<Bound<'py, PyAny>> {
    let flat = match array {
        AnyArray::Byte(bytes) => PyArray1::from_slice(py, bytes).into_any(),
        AnyArray::Index(indices) => PyArray1::from_slice(py, indices).into_any(),
        other => PyArray1::from_slice(py, other.as_floats().unwrap_or_default()).into_any(),
    };
    read_only(flat, columns(param, array.kind()))
}

/// A hash by which an array is known again, without a copy of it.
#[pyfunction]
pub fn fingerprint(bytes: PyReadonlyArray1<'_, u8>) -> PyResult<u128> {
    Ok(xxhash_rust::xxh3::xxh3_128(bytes.as_slice()?))
}
