//! Structs that start with their `size`, so that they can grow at the end.
//!
//! A host that was built with an older header has shorter ones, and no byte past their end is read
//! or written.

use std::marker::PhantomData;

use crate::pointers::bad_argument;
use crate::status::Outcome;

/// A `repr(C)` struct whose first field is its size.
pub trait Extensible {
    /// Its size in the first header, which a later field does not change.
    const FIRST_SIZE: usize;
}

/// How many bytes the host's struct and ours have in common.
///
/// # Safety
/// `theirs` must be null, or lead to a struct that starts with its size.
unsafe fn common_size<T: Extensible>(theirs: *const T, name: &str) -> Outcome<usize> {
    // SAFETY: the caller promises the first field.
    match unsafe { theirs.cast::<usize>().as_ref() } {
        None => Err(bad_argument(name, "is null")),
        Some(&size) if size < T::FIRST_SIZE => {
            Err(bad_argument(name, &format!("has the `size` {size}: set that to its `sizeof`")))
        }
        Some(&size) => Ok(size.min(size_of::<T>())),
    }
}

/// A copy of the host's struct. The fields that it lacks have their defaults.
///
/// # Safety
/// `theirs` must be null, or lead to as many bytes of a `T` as its size says.
pub unsafe fn read<T: Extensible + Default>(theirs: *const T, name: &str) -> Outcome<T> {
    let mut ours = T::default();
    // SAFETY: the caller promises the bytes, and both structs have the common ones.
    unsafe {
        let size = common_size(theirs, name)?;
        theirs.cast::<u8>().copy_to_nonoverlapping((&raw mut ours).cast(), size);
    }
    Ok(ours)
}

/// The host's struct, to be filled.
pub struct OutStruct<'a, T> {
    theirs: *mut T,
    size: usize,
    borrow: PhantomData<&'a mut T>,
}

impl<T: Extensible> OutStruct<'_, T> {
    /// # Safety
    /// `theirs` must be null, or lead to as many bytes as its size says, which nothing else uses.
    pub unsafe fn new(theirs: *mut T, name: &str) -> Outcome<Self> {
        // SAFETY: the caller promises the struct.
        let size = unsafe { common_size(theirs, name) }?;
        Ok(Self { theirs, size, borrow: PhantomData })
    }

    /// Fills the fields that both sides know. `size` then says how far they go.
    pub fn write(self, ours: T) {
        // SAFETY: `new` found that both structs have these bytes, and the size comes first.
        unsafe {
            self.theirs.cast::<u8>().copy_from_nonoverlapping((&raw const ours).cast(), self.size);
            self.theirs.cast::<usize>().write(self.size);
        }
    }
}
