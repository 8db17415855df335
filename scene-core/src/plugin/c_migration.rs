//! The `migrate` callback of a shader in C.

use std::ffi::{c_char, c_void};

use super::c_abi::{RmStored, RmText};
use super::c_params::text;
use crate::block::Stored;
use crate::config::Value;
use crate::error::{Error, Result};

/// What the `context` points to during the callback.
struct Context<'a> {
    stored: &'a mut Stored,
    refusals: Vec<Error>,
}

/// # Safety
/// `migrate` must be a callback as `raymason_plugin.h` describes it.
pub unsafe fn run(
    migrate: unsafe extern "C" fn(&RmStored) -> *const c_char,
    stored: &mut Stored,
) -> Result<()> {
    let (size, version) = (size_of::<RmStored>(), stored.version());
    let mut own = Context { stored, refusals: Vec::new() };
    let context = (&raw mut own).cast();
    // SAFETY: the context outlives the call, and a refusal is a C string.
    let refusal = unsafe {
        text(migrate(&RmStored {
            size,
            version,
            context,
            rename,
            remove,
            scale,
            get_number,
            set_number,
        }))
    }?;
    Error::all(
        own.refusals.into_iter().chain((!refusal.is_empty()).then(|| Error::invalid(refusal))),
    )
}

/// Writes the functions of an `RmStored`.
macro_rules! functions {
    ($(fn $function:ident($context:ident, $name:ident $(, $argument:ident: $Type:ty)?) $(-> $Result:ty)? $body:block)*) => {$(
        unsafe extern "C" fn $function($context: *mut c_void, $name: RmText $(, $argument: $Type)?) $(-> $Result)? {
            // SAFETY: the header's helpers pass the callback's context, and strings with their lengths.
            let ($context, $name) = unsafe { (&mut *$context.cast::<Context>(), $name.read().unwrap_or_default()) };
            $body
        }
    )*};
}

functions! {
    fn rename(context, old, new: RmText) {
        // SAFETY: as for the first name.
        context.stored.rename(old, unsafe { new.read() }.unwrap_or_default());
    }

    fn remove(context, name) {
        context.stored.remove(name);
    }

    fn scale(context, name, factor: f64) {
        context.refusals.extend(context.stored.convert_numbers(name, |number| number * factor).err());
    }

    fn get_number(context, name, out: *mut f64) -> bool {
        let number = context.stored.get(name).and_then(Value::as_number);
        // SAFETY: the header's helper passes room for a double.
        number.map(|number| unsafe { out.write(number) }).is_some()
    }

    fn set_number(context, name, number: f64) {
        context.stored.set(name, Stored::number(number));
    }
}
