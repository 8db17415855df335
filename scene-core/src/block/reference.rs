//! `Ref`, the field type of a connection to another block.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::instance::Instance;
use crate::config::{Field, Kind, Param, RoleId, Value, mismatch};
use crate::error::Result;

/// A connection to a block that plays the role `R`: a `dyn Trait`, or a block's own struct.
///
/// As a field it must be set, which is checked before `init`. Use `Option<Ref<R>>` if it need not be.
///
/// # Panics
/// On use in a struct that was made by hand and has not passed `init`.
pub struct Ref<R: ?Sized>(Option<(Arc<R>, Instance)>);

impl<R: ?Sized> Ref<R> {
    pub(super) fn new(object: Arc<R>, instance: Instance) -> Self {
        Self(Some((object, instance)))
    }

    #[inline]
    fn connection(&self) -> &(Arc<R>, Instance) {
        self.0.as_ref().expect("a `Ref` was used before it was connected")
    }

    /// The connected block.
    #[inline]
    pub fn instance(&self) -> &Instance {
        &self.connection().1
    }
}

impl<R: ?Sized> Deref for Ref<R> {
    type Target = R;
    #[inline]
    fn deref(&self) -> &R {
        &self.connection().0
    }
}

impl<R: ?Sized> Clone for Ref<R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<R: ?Sized> fmt::Debug for Ref<R> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Ref").field(&self.0.as_ref().map(|(_, instance)| instance)).finish()
    }
}

impl<R: ?Sized + 'static> Field for Ref<R> {
    fn initial() -> Self {
        Self(None)
    }

    fn describe(param: Param) -> Param {
        Param { kind: Kind::Ref(RoleId::of::<R>()), ..param }
    }

    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Instance(instance) => instance.role().ok_or_else(mismatch),
            Value::None => Ok(Self(None)),
            _ => Err(mismatch()),
        }
    }

    fn to_value(&self) -> Value {
        self.0.as_ref().map(|(_, instance)| instance.clone()).into()
    }
}
