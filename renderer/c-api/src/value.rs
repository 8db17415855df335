//! Reads parameters.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use scene_core::{Param, Value};

use crate::handles::{RmBlock, with_block};
use crate::pointers::{out, text};
use crate::status::{RmStatus, guard, keep, past_the_end};

/// Which fields of an `RmValue` count. Later versions may add to these.
#[repr(i32)]
#[expect(non_camel_case_types, reason = "these are the names in C")]
pub enum RmValueKind {
    /// It is not set.
    RM_VALUE_NONE = 0,
    /// `integer` is 0 or 1.
    RM_VALUE_BOOL = 1,
    /// See `integer`.
    RM_VALUE_INT = 2,
    /// The first `count` of `numbers`: one for a float, three for a colour, 16 for a matrix by rows.
    RM_VALUE_NUMBERS = 3,
    /// See `text`.
    RM_VALUE_TEXT = 4,
    /// It is connected to `block`.
    RM_VALUE_BLOCK = 5,
    /// A list of `count` elements, which are read as "param.0" and so on.
    RM_VALUE_LIST = 6,
    /// An array of `count` elements.
    RM_VALUE_ARRAY = 7,
    /// A struct, a map, or a variant with data whose name is `text`. It has `count` parts that are
    /// set, which `rm_get_key` names, and which are read as "param.key".
    RM_VALUE_TABLE = 8,
}

/// The value of a parameter. The fields that its kind does not use are zero.
#[repr(C)]
pub struct RmValue {
    pub kind: RmValueKind,
    pub count: usize,
    pub integer: i64,
    pub numbers: [f64; 16],
    pub text: *const c_char,
    pub block: RmBlock,
}

impl RmValue {
    fn of_kind(kind: RmValueKind) -> Self {
        Self { kind, count: 0, integer: 0, numbers: [0.0; 16], text: std::ptr::null(), block: 0 }
    }

    fn of_numbers<T: Copy + Into<f64>>(given: &[T]) -> Self {
        let numbers = std::array::from_fn(|index| given.get(index).map_or(0.0, |&one| one.into()));
        Self { numbers, count: given.len(), ..Self::of_kind(RmValueKind::RM_VALUE_NUMBERS) }
    }

    /// Any value but a connection. `store` finds a home for text.
    pub fn constant(
        param: &Param,
        value: &Value,
        store: impl FnOnce(&str) -> *const c_char,
    ) -> Self {
        use RmValueKind::*;
        match value {
            &Value::Bool(switch) => Self { integer: switch.into(), ..Self::of_kind(RM_VALUE_BOOL) },
            &Value::Int(integer) => Self { integer, ..Self::of_kind(RM_VALUE_INT) },
            &Value::Float(number) => Self::of_numbers(&[number]),
            Value::Transform(transform) => Self::of_numbers(&transform.to_rows()),
            Value::String(text) => Self { text: store(text), ..Self::of_kind(RM_VALUE_TEXT) },
            Value::Path(path) => {
                Self { text: store(&path.to_string_lossy()), ..Self::of_kind(RM_VALUE_TEXT) }
            }
            Value::List(list) => Self { count: list.len(), ..Self::of_kind(RM_VALUE_LIST) },
            Value::Table(_) => Self {
                count: param.parts(value).len(),
                text: value
                    .variant()
                    .filter(|_| !param.variants().is_empty())
                    .map_or(std::ptr::null(), store),
                ..Self::of_kind(RM_VALUE_TABLE)
            },
            Value::Array(array) => Self { count: array.len(), ..Self::of_kind(RM_VALUE_ARRAY) },
            other => other
                .as_channels()
                .map_or(Self::of_kind(RM_VALUE_NONE), |channels| Self::of_numbers(&channels)),
        }
    }
}

/// What a parameter was set to, or else its default. Text in it is valid until this thread's next
/// call of this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_get(
    block: RmBlock,
    param: *const c_char,
    value: *mut RmValue,
) -> RmStatus {
    thread_local!(static TEXT: RefCell<CString> = RefCell::default());
    guard(|| {
        // SAFETY: the host promises its pointers.
        let (param, value) = unsafe { (text(param, "param")?, out(value, "value")?) };
        value.write(with_block(block, |open, id| {
            Ok(match open.scene.get(id, param)? {
                Value::Link(source) => RmValue {
                    block: open.handle_of(source),
                    ..RmValue::of_kind(RmValueKind::RM_VALUE_BLOCK)
                },
                constant => RmValue::constant(&open.scene.param(id, param)?, &constant, |text| {
                    keep(&TEXT, text)
                }),
            })
        })?);
        Ok(())
    })
}

/// The key of a part of an RM_VALUE_TABLE, as it is written in a path. It is valid until this
/// thread's next call of this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_get_key(
    block: RmBlock,
    param: *const c_char,
    index: usize,
    key: *mut *const c_char,
) -> RmStatus {
    thread_local!(static KEY: RefCell<CString> = RefCell::default());
    guard(|| {
        // SAFETY: the host promises its pointers.
        let (path, key) = unsafe { (text(param, "param")?, out(key, "key")?) };
        key.write(with_block(block, |open, id| {
            let (param, value) = (open.scene.param(id, path)?, open.scene.get(id, path)?);
            let parts = param.parts(&value);
            let (key, ..) = parts.get(index).ok_or_else(|| past_the_end(index, parts.len()))?;
            Ok(keep(&KEY, &key.to_string()))
        })?);
        Ok(())
    })
}
