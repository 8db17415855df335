//! Carries a [`Value`] across: one binary lends it as a [`Datum`], and the other copies that.

use std::path::Path;

use super::record::unreadable;
use super::rust_abi::{Datum, Handle, Held};
use crate::array::{AnyArray, ElementKind};
use crate::block::Instance;
use crate::config::{Field, Value};
use crate::error::Result;
use crate::math::Channels;

/// Gives what the other binary gets for a block within a value.
pub type SendBlock = fn(&Instance) -> Held;
/// Gives what this binary uses for such a block, whose handle must be valid.
pub type ReceiveBlock = unsafe fn(Handle) -> Result<Instance>;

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

/// Lends `value` to `borrower`. Without `send` it may hold no block.
pub fn lend<T>(
    value: &Value,
    send: Option<SendBlock>,
    borrower: impl FnOnce(&Datum) -> T,
) -> Result<T> {
    let mut wrapping = Wrapping { send, ..Wrapping::default() };
    Ok(borrower(&wrapping.wrap(value)?))
}

/// Owns what a `Datum` points to besides the value itself.
#[derive(Default)]
struct Wrapping {
    send: Option<SendBlock>,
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
                let block = self.send.ok_or_else(unreadable)?(instance);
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
    /// Copies the value into this binary's memory. Without `receive` it may hold no block.
    ///
    /// # Safety
    /// It must come from a call to [`lend`] that has not returned.
    pub unsafe fn copy(&self, receive: Option<ReceiveBlock>) -> Result<Value> {
        use std::slice::from_raw_parts;
        // SAFETY: `wrap` points at `length` things of the type that the tag says.
        unsafe {
            match self.tag {
                LIST => {
                    let elements = from_raw_parts(self.data.cast::<Self>(), self.length);
                    elements
                        .iter()
                        .map(|one| one.copy(receive))
                        .collect::<Result<_>>()
                        .map(Value::List)
                }
                TABLE => {
                    let (entries, _) =
                        from_raw_parts(self.data.cast::<Self>(), self.length).as_chunks();
                    let entry = |[key, value]: &[Self; 2]| {
                        Ok((String::from_value(key.copy(receive)?)?, value.copy(receive)?))
                    };
                    entries.iter().map(entry).collect::<Result<_>>().map(Value::Table)
                }
                BLOCK => receive.ok_or_else(unreadable)?(*self.data.cast()).map(Value::Instance),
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
