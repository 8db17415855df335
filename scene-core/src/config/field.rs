//! The Rust types that a parameter can have, and those of them that have no parts.

use std::any::Any;
use std::path::PathBuf;

use glam::{Quat, Vec2, Vec3};

use super::configurable::Init;
use super::kind::Kind;
use super::param::Param;
use super::parts::Key;
use super::table::Table;
use super::value::Value;
use crate::array::{Array, Element};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Channels, Color, Point, Transform};

/// A type that a field of a [`Configurable`](crate::Configurable) struct can have.
///
/// The [crate's page](crate#field-types) lists them. The trait is not for implementing by hand: a
/// type of yours gets it from the derive, and that of another crate is used through a
/// [conversion](crate::convert).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter",
    label = "not a parameter type",
    note = "a struct or an enum of your own needs the derive",
    note = "for another crate's type, add `#[param(with = Text)]` or another conversion from `scene_core::convert`",
    note = "the containers are `Option`, `Vec`, arrays, and `BTreeMap` or `HashMap` whose keys are `String`",
    note = "if it is no parameter, mark the field `#[param(skip)]`"
)]
pub trait Field: Sized + 'static {
    /// Whether it is or holds a struct, which may have hooks.
    #[doc(hidden)]
    const HAS_HOOKS: bool = false;

    #[doc(hidden)]
    fn initial() -> Self;

    /// Gives `param` its kind, and the default that a new element of this type has.
    #[doc(hidden)]
    fn describe(param: Param) -> Param;

    /// Takes a value that the parameter has accepted.
    #[doc(hidden)]
    fn from_value(value: Value) -> Result<Self>;

    #[doc(hidden)]
    fn to_value(&self) -> Value;

    #[doc(hidden)]
    fn register<T: 'static>(
        table: &mut Table<T>,
        param: Param,
        read: fn(&T) -> &Self,
        write: fn(&mut T) -> &mut Self,
    ) {
        table.add_row(Self::describe(param), Self::HAS_HOOKS, read, write);
    }

    /// As `register`, for the one field of a variant that has no name for it.
    #[doc(hidden)]
    fn register_unnamed<T: 'static>(
        table: &mut Table<T>,
        param: Param,
        read: fn(&T) -> &Self,
        write: fn(&mut T) -> &mut Self,
    ) {
        Self::register(table, param, read, write);
    }

    /// Stores a number that needs no conversion and no message. `false` leaves it to the table.
    #[doc(hidden)]
    #[inline]
    fn set_number(&mut self, _value: &Value, _min: f64, _max: f64) -> bool {
        false
    }

    /// This and the next two reach one part in place. With their defaults, an edit loads and stores
    /// the whole field.
    #[doc(hidden)]
    fn field_part(&self, _key: &Key) -> Option<&dyn Storage> {
        None
    }

    #[doc(hidden)]
    fn field_part_mut(&mut self, _key: &Key) -> Option<&mut dyn Storage> {
        None
    }

    /// Adds to the end of a list, or under a key to a map.
    #[doc(hidden)]
    fn add_element(&mut self, _key: Option<&str>, _element: &Value) -> Option<Result<()>> {
        None
    }

    #[doc(hidden)]
    fn init_parts(&mut self, _init: &mut Init) -> Result<()> {
        Ok(())
    }

    #[doc(hidden)]
    fn exit_parts(&mut self) {}
}

/// A field with its type erased. The methods are those of [`Field`].
#[allow(missing_docs)]
pub trait Storage: Any {
    fn load(&self) -> Value;
    fn store(&mut self, value: Value) -> Result<()>;
    fn part(&self, _key: &Key) -> Option<&dyn Storage> {
        None
    }
    fn part_mut(&mut self, _key: &Key) -> Option<&mut dyn Storage> {
        None
    }
    fn add(&mut self, _key: Option<&str>, _element: &Value) -> Option<Result<()>> {
        None
    }
    fn init(&mut self, _init: &mut Init) -> Result<()> {
        Ok(())
    }
    fn exit(&mut self) {}
}

impl<F: Field> Storage for F {
    fn load(&self) -> Value {
        self.to_value()
    }

    fn store(&mut self, value: Value) -> Result<()> {
        *self = F::from_value(value)?;
        Ok(())
    }

    fn part(&self, key: &Key) -> Option<&dyn Storage> {
        self.field_part(key)
    }

    fn part_mut(&mut self, key: &Key) -> Option<&mut dyn Storage> {
        self.field_part_mut(key)
    }

    fn add(&mut self, key: Option<&str>, element: &Value) -> Option<Result<()>> {
        self.add_element(key, element)
    }

    fn init(&mut self, init: &mut Init) -> Result<()> {
        self.init_parts(init)
    }

    fn exit(&mut self) {
        self.exit_parts();
    }
}

/// The error for an accepted value that its field cannot hold, which is a link that no scene resolved.
#[cold]
pub fn mismatch() -> Error {
    Error::new(ErrorKind::WrongType, "blocks can be connected only in a scene")
}

macro_rules! plain_fields {
    ($($Type:ty: $kind:ident, $pattern:pat => $unpacked:expr;)*) => {$(
        impl Field for $Type {
            fn initial() -> Self {
                Self::default()
            }

            fn describe(param: Param) -> Param {
                Param { kind: Kind::$kind, default: Self::initial().into(), ..param }
            }

            fn from_value(value: Value) -> Result<Self> {
                if let $pattern = value { Ok($unpacked) } else { Err(mismatch()) }
            }

            fn to_value(&self) -> Value {
                self.clone().into()
            }
        }
    )*};
}

plain_fields! {
    bool: Bool, Value::Bool(switch) => switch;
    String: String, Value::String(text) => text.to_string();
    PathBuf: Path, Value::Path(path) => path.to_path_buf();
    Color: Color, Value::Color(color) => color;
    Vec2: Vector2, Value::Vector2(vector) => vector;
    Vec3: Vector, Value::Vector(vector) => vector;
    Point: Point, Value::Point(point) => point;
    Quat: Rotation, Value::Rotation(rotation) => rotation;
    Channels: Channels, Value::Channels(channels) => channels;
    Transform: Transform, Value::Transform(transform) => *transform;
}

macro_rules! number_fields {
    ($($Type:ty: $kind:ident, $int_range:expr, $pattern:pat => $unpacked:expr;)*) => {$(
        impl Field for $Type {
            fn initial() -> Self {
                Self::default()
            }

            fn describe(param: Param) -> Param {
                let default = Self::initial().into();
                Param { kind: Kind::$kind, int_range: $int_range, default, ..param }
            }

            fn from_value(value: Value) -> Result<Self> {
                if let $pattern = value { $unpacked } else { None }.ok_or_else(mismatch)
            }

            fn to_value(&self) -> Value {
                (*self).into()
            }

            #[inline]
            fn set_number(&mut self, value: &Value, min: f64, max: f64) -> bool {
                let number: Option<Self> = if let $pattern = *value { $unpacked } else { None };
                let allowed = min.max(f64::MIN)..=max.min(f64::MAX);
                let number = number.filter(|&number| allowed.contains(&(number as f64)));
                number.map(|number| *self = number).is_some()
            }
        }
    )*};
}

const ANY_INT: (i64, i64) = (i64::MIN, i64::MAX);

number_fields! {
    f32: Float, ANY_INT, Value::Float(number) => Some(number as f32);
    f64: Double, ANY_INT, Value::Float(number) => Some(number);
    i64: Int, ANY_INT, Value::Int(int) => Some(int);
    i8: Int, (i8::MIN as i64, i8::MAX as i64), Value::Int(int) => int.try_into().ok();
    i16: Int, (i16::MIN as i64, i16::MAX as i64), Value::Int(int) => int.try_into().ok();
    i32: Int, (i32::MIN as i64, i32::MAX as i64), Value::Int(int) => int.try_into().ok();
    u8: Int, (0, u8::MAX as i64), Value::Int(int) => int.try_into().ok();
    u16: Int, (0, u16::MAX as i64), Value::Int(int) => int.try_into().ok();
    u32: Int, (0, u32::MAX as i64), Value::Int(int) => int.try_into().ok();
    u64: Int, (0, i64::MAX), Value::Int(int) => int.try_into().ok();
    usize: Int, (0, isize::MAX as i64), Value::Int(int) => int.try_into().ok();
}

impl<E: Element> Field for Array<E> {
    fn initial() -> Self {
        Self::default()
    }

    fn describe(param: Param) -> Param {
        Param { kind: Kind::Array(E::KIND), default: Self::initial().into(), ..param }
    }

    fn from_value(value: Value) -> Result<Self> {
        if let Value::Array(array) = value { array.of().cloned() } else { None }
            .ok_or_else(mismatch)
    }

    fn to_value(&self) -> Value {
        self.clone().into()
    }
}
