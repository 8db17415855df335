//! Carries a [`Value`] across. Whatever is not needed once a sample travels this way, as records:
//! lists whose fields are known by position.

use std::collections::BTreeMap;
use std::path::Path;

use super::handle::{Handle, Held};
use super::stand_in;
use crate::array::{AnyArray, ElementKind};
use crate::config::{Field, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::layout::Layout;
use crate::math::Channels;

/// A borrowed value: `length` bytes, or for a list that many further `Datum`s.
#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct Datum {
    tag: u32,
    data: *const u8,
    length: usize,
}

const NONE: u32 = 0;
const BOOL: u32 = 1;
const INT: u32 = 2;
const FLOAT: u32 = 3;
const STRING: u32 = 4;
const COLOR: u32 = 5;
const VECTOR2: u32 = 6;
const VECTOR: u32 = 7;
const POINT: u32 = 8;
const ROTATION: u32 = 9;
const CHANNELS: u32 = 10;
const TRANSFORM: u32 = 11;
const PATH: u32 = 12;
const LIST: u32 = 13;
const BLOCK: u32 = 14;
/// A list in which each value follows its key.
const TABLE: u32 = 15;
/// An array's tag is this plus its position in [`ELEMENTS`].
const ARRAY: u32 = 256;

pub const ELEMENTS: [ElementKind; 7] = {
    use ElementKind::*;
    [Byte, Index, Float, Vector2, Vector, Point, Color]
};

/// Lends `value` to `receive`.
pub fn lend<T>(value: &Value, receive: impl FnOnce(&Datum) -> T) -> Result<T> {
    let mut wrapping = Wrapping::default();
    Ok(receive(&wrapping.wrap(value)?))
}

/// Owns what a `Datum` points to besides the value itself.
#[derive(Default)]
struct Wrapping {
    lists: Vec<Vec<Datum>>,
    handles: Vec<Vec<Handle>>,
    blocks: Vec<Held>,
}

impl Wrapping {
    fn list(&mut self, tag: u32, list: Vec<Datum>) -> Datum {
        let datum = Datum { tag, data: list.as_ptr().cast(), length: list.len() };
        self.lists.push(list);
        datum
    }

    fn wrap(&mut self, value: &Value) -> Result<Datum> {
        use bytemuck::{bytes_of, cast_slice};
        let (tag, bytes) = match value {
            Value::None => (NONE, &[][..]),
            Value::Bool(switch) => (BOOL, bytes_of(switch)),
            Value::Int(int) => (INT, bytes_of(int)),
            Value::Float(number) => (FLOAT, bytes_of(number)),
            Value::String(text) => (STRING, text.as_bytes()),
            Value::Color(color) => (COLOR, bytes_of(color)),
            Value::Vector2(vector) => (VECTOR2, bytes_of(vector)),
            Value::Vector(vector) => (VECTOR, bytes_of(vector)),
            Value::Point(point) => (POINT, bytes_of(point)),
            Value::Rotation(rotation) => (ROTATION, bytes_of(rotation)),
            Value::Channels(channels) => (CHANNELS, cast_slice(channels)),
            Value::Transform(transform) => (TRANSFORM, bytes_of(&**transform)),
            Value::Path(path) => (PATH, path.as_os_str().as_encoded_bytes()),
            Value::Array(array) => {
                let position = ELEMENTS.iter().position(|&kind| kind == array.kind());
                (ARRAY + position.ok_or_else(unreadable)? as u32, array.as_bytes())
            }
            Value::List(elements) => {
                let list = elements.iter().map(|one| self.wrap(one)).collect::<Result<_>>()?;
                return Ok(self.list(LIST, list));
            }
            Value::Table(entries) => {
                let mut list = Vec::new();
                for (key, value) in entries {
                    list.extend([
                        Datum { tag: STRING, data: key.as_ptr(), length: key.len() },
                        self.wrap(value)?,
                    ]);
                }
                return Ok(self.list(TABLE, list));
            }
            Value::Instance(instance) => {
                let block = stand_in::send(instance);
                let handle = vec![block.handle()];
                let datum = Datum { tag: BLOCK, data: handle.as_ptr().cast(), length: 1 };
                self.blocks.push(block);
                self.handles.push(handle);
                return Ok(datum);
            }
            Value::Link(_) | Value::Block(_) => return Err(unreadable()),
        };
        Ok(Datum { tag, data: bytes.as_ptr(), length: bytes.len() })
    }
}

impl Datum {
    /// Copies the value into this binary's memory.
    ///
    /// # Safety
    /// It must come from a call to [`lend`] that has not returned.
    pub unsafe fn copy(&self) -> Result<Value> {
        use std::slice::from_raw_parts;
        // SAFETY: `wrap` points at `length` things of the type that the tag says.
        unsafe {
            match self.tag {
                LIST => {
                    let elements = from_raw_parts(self.data.cast::<Self>(), self.length);
                    elements.iter().map(|one| one.copy()).collect::<Result<_>>().map(Value::List)
                }
                TABLE => {
                    let (entries, _) =
                        from_raw_parts(self.data.cast::<Self>(), self.length).as_chunks();
                    let entry = |[key, value]: &[Self; 2]| {
                        Ok((String::from_value(key.copy()?)?, value.copy()?))
                    };
                    entries.iter().map(entry).collect::<Result<_>>().map(Value::Table)
                }
                BLOCK => stand_in::receive(*self.data.cast()).map(Value::Instance),
                tag => plain(tag, from_raw_parts(self.data, self.length)).ok_or_else(unreadable),
            }
        }
    }
}

fn plain(tag: u32, bytes: &[u8]) -> Option<Value> {
    fn read<T: bytemuck::Pod>(bytes: &[u8]) -> Option<T> {
        bytemuck::try_pod_read_unaligned(bytes).ok()
    }
    Some(match tag {
        NONE => Value::None,
        BOOL => Value::Bool(read::<u8>(bytes)? != 0),
        INT => Value::Int(read(bytes)?),
        FLOAT => Value::Float(read(bytes)?),
        STRING => str::from_utf8(bytes).ok()?.into(),
        COLOR => Value::Color(read(bytes)?),
        VECTOR2 => Value::Vector2(read(bytes)?),
        VECTOR => Value::Vector(read(bytes)?),
        POINT => Value::Point(read(bytes)?),
        ROTATION => Value::Rotation(read(bytes)?),
        CHANNELS => Channels::new(bytemuck::try_cast_slice(bytes).ok()?)?.into(),
        TRANSFORM => Value::Transform(Box::new(read(bytes)?)),
        #[cfg(unix)]
        PATH => {
            Path::new::<std::ffi::OsStr>(std::os::unix::ffi::OsStrExt::from_bytes(bytes)).into()
        }
        #[cfg(not(unix))]
        PATH => Path::new(str::from_utf8(bytes).ok()?).into(),
        _ => AnyArray::from_bytes(*ELEMENTS.get(tag.checked_sub(ARRAY)? as usize)?, bytes)?.into(),
    })
}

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
