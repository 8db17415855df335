//! Fields of any type, through a conversion from one that is supported.
//!
//! `#[param(with = C)]` on a field uses the conversion `C` for it, whichever crate its type is from.
//! `#[configurable(with = C)]` on a type of your own uses it wherever that type is a field. Files and
//! pages see only the type that is written, and a refusal comes as the value is set.
//!
//! ```
//! use std::num::{NonZeroU8, Wrapping};
//!
//! use scene_core::convert::{Conversion, Text, Via};
//! use scene_core::prelude::*;
//!
//! struct Counter;
//!
//! impl Conversion<Wrapping<u8>> for Counter {
//!     type Written = u8;
//!     fn read(written: u8) -> Result<Wrapping<u8>> {
//!         Ok(Wrapping(written))
//!     }
//!     fn write(value: &Wrapping<u8>) -> u8 {
//!         value.0
//!     }
//! }
//!
//! #[derive(Configurable)]
//! struct Parser {
//!     #[param(with = Text, default = ',')]
//!     separator: char,
//!     #[param(with = Vec<Via<u8>>)]
//!     columns: Vec<NonZeroU8>,
//!     #[param(with = Option<Counter>)]
//!     first_row: Option<Wrapping<u8>>,
//! }
//!
//! let mut parser = Parser::with_defaults();
//! parser.set("separator", ";")?;
//! parser.set("first_row", 2)?;
//! assert!(parser.push("columns", 0).is_err());
//! # Ok::<(), Error>(())
//! ```

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::TransparentWrapper;

use super::check::Check;
use super::field::{Field, Storage};
use super::param::Param;
use super::value::Value;
use crate::error::{Error, ErrorKind, Result};

/// A way to write a `T` as a supported type.
///
/// `Option<C>`, `Vec<C>` and maps of a conversion `C` convert the same containers of its type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no conversion for `{T}`",
    note = "`Text` needs `FromStr` and `Display`; `Via<W>` needs `TryFrom<W>`, `Into<W>` and `Clone`",
    note = "write the field's containers around the conversion too, as in `with = Vec<Text>`"
)]
pub trait Conversion<T>: 'static {
    /// What users write.
    type Written: Field;
    /// It may refuse.
    fn read(written: Self::Written) -> Result<T>;
    /// What `read` would turn into `value`.
    fn write(value: &T) -> Self::Written;
}

/// A string, through `FromStr` and `Display`.
pub struct Text;

#[diagnostic::do_not_recommend]
impl<T: FromStr<Err: Display> + Display> Conversion<T> for Text {
    type Written = String;

    fn read(written: String) -> Result<T> {
        written.parse().map_err(|reason| refusal(&written.into(), &reason))
    }

    fn write(value: &T) -> String {
        value.to_string()
    }
}

/// A `W`, through `TryFrom` and `Into`.
pub struct Via<W>(PhantomData<W>);

#[diagnostic::do_not_recommend]
impl<W: Field, T: TryFrom<W, Error: Display> + Into<W> + Clone> Conversion<T> for Via<W> {
    type Written = W;

    fn read(written: W) -> Result<T> {
        let shown = written.to_value();
        T::try_from(written).map_err(|reason| refusal(&shown, &reason))
    }

    fn write(value: &T) -> W {
        value.clone().into()
    }
}

struct Seconds;

impl Conversion<Duration> for Seconds {
    type Written = f64;

    fn read(seconds: f64) -> Result<Duration> {
        // `Duration::MAX` rounds up to a float that is out of range, and must still read back.
        if seconds == Duration::MAX.as_secs_f64() {
            return Ok(Duration::MAX);
        }
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| refusal(&seconds.into(), &"no duration is so long"))
    }

    fn write(duration: &Duration) -> f64 {
        duration.as_secs_f64()
    }
}

fn refusal(written: &Value, reason: &dyn Display) -> Error {
    Error::new(ErrorKind::OutOfRange, format!("cannot take {}: {reason}", written.description()))
}

impl<T, C: Conversion<T>> Conversion<Option<T>> for Option<C> {
    type Written = Option<C::Written>;

    fn read(written: Self::Written) -> Result<Option<T>> {
        written.map(C::read).transpose()
    }

    fn write(value: &Option<T>) -> Self::Written {
        value.as_ref().map(C::write)
    }
}

impl<T, C: Conversion<T>> Conversion<Vec<T>> for Vec<C> {
    type Written = Vec<C::Written>;

    fn read(written: Self::Written) -> Result<Vec<T>> {
        written.into_iter().map(C::read).collect()
    }

    fn write(value: &Vec<T>) -> Self::Written {
        value.iter().map(C::write).collect()
    }
}

macro_rules! maps {
    ($($Map:ident),*) => {$(
        impl<T, C: Conversion<T>> Conversion<$Map<String, T>> for $Map<String, C> {
            type Written = BTreeMap<String, C::Written>;

            fn read(written: Self::Written) -> Result<$Map<String, T>> {
                written.into_iter().map(|(key, it)| Ok((key, C::read(it)?))).collect()
            }

            fn write(value: &$Map<String, T>) -> Self::Written {
                value.iter().map(|(key, it)| (key.clone(), C::write(it))).collect()
            }
        }
    )*};
}

maps!(BTreeMap, HashMap);

/// `Field::describe` for a `T` that `C` converts, as with the next two.
#[doc(hidden)]
pub fn describe<C: Conversion<T>, T: 'static>(param: Param) -> Param {
    let mut param = C::Written::describe(param);
    param.checks.insert(0, Check(Arc::new(|value| from_value::<C, T>(value.clone()).map(drop))));
    param
}

#[doc(hidden)]
pub fn from_value<C: Conversion<T>, T>(value: Value) -> Result<T> {
    C::read(Field::from_value(value)?)
}

#[doc(hidden)]
pub fn to_value<C: Conversion<T>, T>(value: &T) -> Value {
    C::write(value).to_value()
}

/// A field of the type `T`, as it is stored through `C`.
#[derive(TransparentWrapper)]
#[repr(transparent)]
#[transparent(T)]
pub(super) struct Converted<T, C>(T, PhantomData<fn() -> C>);

impl<T: 'static, C: Conversion<T>> Storage for Converted<T, C> {
    fn load(&self) -> Value {
        to_value::<C, T>(&self.0)
    }

    fn store(&mut self, value: Value) -> Result<()> {
        self.0 = from_value::<C, T>(value)?;
        Ok(())
    }
}

macro_rules! converted_fields {
    ($($Type:ty: $Conversion:ty, $initial:expr, $own:expr;)*) => {$(
        impl Field for $Type {
            fn initial() -> Self {
                $initial
            }

            fn describe(param: Param) -> Param {
                describe::<$Conversion, Self>(param.within($own)).starting_as(Self::initial().into())
            }

            fn from_value(value: Value) -> Result<Self> {
                from_value::<$Conversion, Self>(value)
            }

            fn to_value(&self) -> Value {
                to_value::<$Conversion, Self>(self)
            }
        }
    )*};
}

// An address starts as the loopback, so that a server with no default is not open to the network.
converted_fields! {
    Duration: Seconds, Self::ZERO, Param::new("").with_unit("s").with_min(0.0);
    IpAddr: Text, Ipv4Addr::LOCALHOST.into(), Param::new("");
    Ipv4Addr: Text, Self::LOCALHOST, Param::new("");
    Ipv6Addr: Text, Self::LOCALHOST, Param::new("");
    SocketAddr: Text, (Ipv4Addr::LOCALHOST, 0).into(), Param::new("");
}
