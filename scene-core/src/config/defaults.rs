//! What `#[param(default = ...)]` accepts for each field type.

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
