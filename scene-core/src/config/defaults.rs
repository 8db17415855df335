//! What `#[param(default = ...)]` accepts for each field type.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::PathBuf;

use crate::math::Color;

/// Like `From`, but with so few impls that a bare literal always finds its type.
#[diagnostic::on_unimplemented(
    message = "`{Written}` cannot be the default of a `{Self}`",
    label = "expected `{Self}`",
    note = "write a value of the field's type"
)]
pub trait DefaultFrom<Written> {
    /// The default that `written` stands for.
    fn default_from(written: Written) -> Self;
}

impl<T> DefaultFrom<T> for T {
    fn default_from(written: T) -> Self {
        written
    }
}

impl<T> DefaultFrom<T> for Option<T> {
    fn default_from(written: T) -> Self {
        Some(written)
    }
}

impl<T: DefaultFrom<Written>, Written, const N: usize> DefaultFrom<[Written; N]> for Vec<T> {
    fn default_from(written: [Written; N]) -> Self {
        written.into_iter().map(T::default_from).collect()
    }
}

macro_rules! maps {
    ($($Map:ident),*) => {$(
        impl<T: DefaultFrom<Written>, Written, const N: usize> DefaultFrom<[(&str, Written); N]>
            for $Map<String, T>
        {
            fn default_from(written: [(&str, Written); N]) -> Self {
                written.into_iter().map(|(key, it)| (key.to_owned(), T::default_from(it))).collect()
            }
        }
    )*};
}

maps!(BTreeMap, HashMap);

macro_rules! by_from {
    ($($Written:ty => $Type:ty),*) => {$(
        impl DefaultFrom<$Written> for $Type {
            fn default_from(written: $Written) -> Self {
                written.into()
            }
        }
    )*};
}

by_from!(&str => String, &str => PathBuf, f32 => Color, i16 => f32, i32 => f64);
by_from!(Ipv4Addr => IpAddr, Ipv6Addr => IpAddr);

/// `Default`, with advice for a type that has a conversion and lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no value to start from",
    label = "not `Default`",
    note = "add `default = ...` beside `with`, or implement `Default`"
)]
pub trait Initial {
    /// Its value until it is set.
    fn initial() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> Initial for T {
    fn initial() -> Self {
        Self::default()
    }
}
