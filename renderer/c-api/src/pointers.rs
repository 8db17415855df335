//! Reads and writes through the host's pointers. Each takes the argument's name, for its error.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Failure, Outcome, RmStatus};

pub fn bad_argument(name: &str, fault: &str) -> Failure {
    Failure(RmStatus::RM_BAD_ARGUMENT, format!("the argument `{name}` {fault}"))
}

/// # Safety
/// `text` must be null, or end in a zero and last for `'a`.
pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    if text.is_null() {
        return Err(bad_argument(name, "is null"));
    }
    // SAFETY: the caller promises the text.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| bad_argument(name, "is not UTF-8"))
}

/// Refuses what cannot be an array of `count` things. An empty one may be null.
fn check_array<T>(first: *const T, count: usize, name: &str) -> Outcome {
    if first.is_null() && count > 0 {
        Err(bad_argument(name, "is null"))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(bad_argument(name, "is larger than memory"))
    } else {
        Ok(())
    }
}

/// # Safety
/// `first` must be null, or lead to `count` things that last for `'a`.
pub unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    check_array(first, count, name)?;
    // SAFETY: the caller promises the things, and `first` is not null.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } })
}

/// # Safety
/// `first` must be null, or lead to room for `count` things that nothing else uses for `'a`.
pub unsafe fn out_array<'a, T>(
    first: *mut T,
    count: usize,
    name: &str,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    check_array(first, count, name)?;
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: the caller promises the room, and `first` is not null.
    Ok(unsafe { std::slice::from_raw_parts_mut(first.cast(), count) })
}

/// # Safety
/// As for [`out_array`], with one thing.
pub unsafe fn out<'a, T>(result: *mut T, name: &str) -> Outcome<&'a mut MaybeUninit<T>> {
    // SAFETY: the caller promises the room.
    Ok(&mut unsafe { out_array(result, 1, name) }?[0])
}
