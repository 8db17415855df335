//! The Rust types that a parameter can have.

use std::path::PathBuf;

use glam::{Quat, Vec2, Vec3};

use super::configurable::Configurable;
use super::kind::Kind;
use super::param::Param;
use super::table::Table;
use super::value::Value;
use crate::array::{Array, Element};
use crate::math::{Channels, Color, Point, Transform};

/// A type that a field of a [`Configurable`] struct can have.
///
/// These are numbers, `bool`, `String`, `PathBuf`, the value types of this crate, [`Array`],
/// [`Input`](crate::Input), [`SurfacePort`](crate::SurfacePort), [`Ref`](crate::Ref) and derived
/// unit enums, each alone, in an `Option` or in a `Vec`; and other configurable structs. The trait
/// is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter",
    label = "not a parameter type",
    note = "derive `Configurable` for it, use one of the types listed at `Field`, or mark the field `#[param(skip)]`",
    note = "an `Option` or `Vec` holds single values: for a list of structs use parallel lists, or `Vec<Ref<_>>`"
)]
pub trait Field: Sized + 'static {
    #[doc(hidden)]
    fn initial() -> Self;

    #[doc(hidden)]
    fn register<T: 'static>(
        table: &mut Table<T>,
        param: Param,
        read: fn(&T) -> &Self,
        write: fn(&mut T) -> &mut Self,
    );

    /// Stores a number that needs no conversion and no message. `false` leaves it to the table.
    #[doc(hidden)]
    #[inline]
    fn set_number(&mut self, _value: &Value, _min: f64, _max: f64) -> bool {
        false
    }
}

/// A field type that is one value, and so can also be optional or in a list.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be in an `Option` or `Vec` parameter",
    label = "not a single value",
    note = "for a list of structs use parallel lists, or make the struct a block and use `Vec<Ref<_>>`"
)]
pub trait Single: Sized + 'static {
    /// The ints that the type can hold.
    const INT_RANGE: (i64, i64) = (i64::MIN, i64::MAX);
    /// Its type in the table.
    fn kind() -> Kind;
    /// Takes a value that the parameter has accepted. `None` for a link that no scene resolved.
    fn from_value(value: Value) -> Option<Self>;
    /// What `get` gives.
    fn to_value(&self) -> Value;
}

/// A field with its type erased. A `false` result means that nothing was stored.
pub trait Storage {
    /// The whole value.
    fn load(&self) -> Value;
    /// Replaces the whole value.
    fn store(&mut self, value: Value) -> bool;
    /// Adds to a list.
    fn append(&mut self, _element: Value) -> bool {
        false
    }
}

impl<S: Single> Storage for S {
    fn load(&self) -> Value {
        self.to_value()
    }

    fn store(&mut self, value: Value) -> bool {
        S::from_value(value).map(|single| *self = single).is_some()
    }
}

impl<S: Single> Storage for Option<S> {
    fn load(&self) -> Value {
        self.as_ref().map_or(Value::None, S::to_value)
    }

    fn store(&mut self, value: Value) -> bool {
        let stored = if value == Value::None { Some(None) } else { S::from_value(value).map(Some) };
        stored.map(|option| *self = option).is_some()
    }
}

impl<S: Single> Storage for Vec<S> {
    fn load(&self) -> Value {
        Value::List(self.iter().map(S::to_value).collect())
    }

    fn store(&mut self, value: Value) -> bool {
        let Value::List(elements) = value else { return false };
        let elements: Option<Self> = elements.into_iter().map(S::from_value).collect();
        elements.map(|elements| *self = elements).is_some()
    }

    fn append(&mut self, element: Value) -> bool {
        S::from_value(element).map(|single| self.push(single)).is_some()
    }
}

/// Adds a row for a field `F` that holds values of type `S`.
pub fn register_single<S: Single, F: Storage + 'static, T: 'static>(
    table: &mut Table<T>,
    param: Param,
    read: fn(&T) -> &F,
    write: fn(&mut T) -> &mut F,
) {
    table.add_row(Param { kind: S::kind(), int_range: S::INT_RANGE, ..param }, read, write);
}

/// Writes [`Field::register`] for a type that holds values of the [`Single`] type given.
#[doc(hidden)]
#[macro_export]
macro_rules! __register_as {
    ($Single:ty $(, $flag:ident)?) => {
        fn register<Owner: 'static>(
            table: &mut $crate::Table<Owner>,
            param: $crate::Param,
            read: fn(&Owner) -> &Self,
            write: fn(&mut Owner) -> &mut Self,
        ) {
            $(let param = $crate::Param { $flag: true, ..param };)?
            $crate::__private::register_single::<$Single, Self, Owner>(table, param, read, write);
        }
    };
}

impl<S: Single> Field for Option<S> {
    fn initial() -> Self {
        None
    }

    __register_as!(S, is_optional);
}

impl<S: Single> Field for Vec<S> {
    fn initial() -> Self {
        Self::new()
    }

    __register_as!(S, is_list);
}

#[diagnostic::do_not_recommend]
impl<C: Configurable> Field for C {
    fn initial() -> Self {
        C::with_defaults()
    }

    fn register<T: 'static>(
        table: &mut Table<T>,
        param: Param,
        read: fn(&T) -> &Self,
        write: fn(&mut T) -> &mut Self,
    ) {
        table.add_struct(Some(&param), read, write);
    }
}

macro_rules! plain_fields {
    ($($Type:ty: $kind:ident, $pattern:pat => $unpacked:expr;)*) => {$(
        impl Single for $Type {
            fn kind() -> Kind {
                Kind::$kind
            }

            fn from_value(value: Value) -> Option<Self> {
                if let $pattern = value { Some($unpacked) } else { None }
            }

            fn to_value(&self) -> Value {
                self.clone().into()
            }
        }

        impl Field for $Type {
            fn initial() -> Self {
                Self::default()
            }

            __register_as!(Self);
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
        impl Single for $Type {
            const INT_RANGE: (i64, i64) = $int_range;

            fn kind() -> Kind {
                Kind::$kind
            }

            fn from_value(value: Value) -> Option<Self> {
                if let $pattern = value { $unpacked } else { None }
            }

            fn to_value(&self) -> Value {
                (*self).into()
            }
        }

        impl Field for $Type {
            fn initial() -> Self {
                Self::default()
            }

            __register_as!(Self);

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

impl<E: Element> Single for Array<E> {
    fn kind() -> Kind {
        Kind::Array(E::KIND)
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Array(array) = value { array.of().cloned() } else { None }
    }

    fn to_value(&self) -> Value {
        self.clone().into()
    }
}

impl<E: Element> Field for Array<E> {
    fn initial() -> Self {
        Self::default()
    }

    __register_as!(Self);
}
