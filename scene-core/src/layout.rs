//! A fingerprint of the types that cross between a program and its Rust plugins.
//!
//! Only what both compilers must agree on goes in: names as they are written, sizes, alignments,
//! offsets, the order of variants and the signatures of functions.

use std::collections::BTreeSet;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use glam::{Mat3, Vec2, Vec3};

pub(crate) use configurable_derive::__Layout as Layout;

/// A type whose layout is the same under any compiler. The derive refuses one with no `repr`, and
/// needs this of every field, so nothing can cross that the fingerprint does not cover.
pub(crate) trait Layout {
    fn describe(fingerprint: &mut Fingerprint);
}

/// An FNV-1a hash of descriptions.
pub(crate) struct Fingerprint {
    hash: u64,
    /// The types described so far. Function tables are recursive, so each is described only once.
    described: BTreeSet<&'static str>,
}

impl Fingerprint {
    pub fn new() -> Self {
        Self { hash: 0xcbf2_9ce4_8422_2325, described: BTreeSet::new() }
    }

    pub fn word(&mut self, word: &str) {
        for byte in word.bytes().chain([0]) {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    pub fn number(&mut self, number: usize) {
        self.word(&number.to_string());
    }

    /// Adds a type's name, size and alignment, and says whether its parts are still to be added.
    pub fn begin<T>(&mut self, name: &str) -> bool {
        self.word(name);
        self.number(size_of::<T>());
        self.number(align_of::<T>());
        self.described.insert(std::any::type_name::<T>())
    }

    pub fn finish(&self) -> u64 {
        self.hash
    }
}

macro_rules! plain {
    ($($Type:ty),*) => {$(
        impl Layout for $Type {
            fn describe(fingerprint: &mut Fingerprint) {
                fingerprint.begin::<Self>(stringify!($Type));
            }
        }
    )*};
}

plain!(bool, i8, u8, u32, u64, usize, f32, f64, c_void, Vec2, Vec3, Mat3);

macro_rules! wrappers {
    ($($word:literal: $Wrapper:ty),*) => {$(
        impl<T: Layout> Layout for $Wrapper {
            fn describe(fingerprint: &mut Fingerprint) {
                fingerprint.word($word);
                T::describe(fingerprint);
            }
        }
    )*};
}

wrappers!("&": &T, "&mut": &mut T, "*const": *const T, "*mut": *mut T, "uninit": MaybeUninit<T>);

impl<T> Layout for PhantomData<T> {
    fn describe(_: &mut Fingerprint) {}
}

impl<T: Layout, const N: usize> Layout for [T; N] {
    fn describe(fingerprint: &mut Fingerprint) {
        fingerprint.number(N);
        T::describe(fingerprint);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fingerprint of the type `Outer` among these items.
    macro_rules! of {
        ($($item:item)*) => {{
            $(#[derive(Layout)] #[allow(dead_code)] $item)*
            let mut fingerprint = Fingerprint::new();
            Outer::describe(&mut fingerprint);
            fingerprint.finish()
        }};
    }

    #[test]
    fn changes_that_keep_every_size_are_noticed() {
        let all = [
            of!(
                #[repr(C)]
                struct Outer {
                    a: f32,
                    b: f32,
                }
            ),
            of!(
                #[repr(C)]
                struct Outer {
                    b: f32,
                    a: f32,
                }
            ),
            of!(
                #[repr(C)]
                struct Outer {
                    a: f32,
                    b: u32,
                }
            ),
            of!(
                #[repr(u32)]
                enum Outer {
                    A,
                    B,
                }
            ),
            of!(
                #[repr(u32)]
                enum Outer {
                    A,
                    B,
                    C,
                }
            ),
            of!(
                #[repr(u32)]
                enum Outer {
                    A = 1,
                    B = 0,
                }
            ),
            of!(
                #[repr(C, u32)]
                enum Outer {
                    A(f32),
                    B { x: u8, y: u8 },
                }
            ),
            of!(
                #[repr(C, u32)]
                enum Outer {
                    A(f32),
                    B { y: u8, x: u8 },
                }
            ),
            of!(
                #[repr(C)]
                struct Outer {
                    call: extern "C" fn(&f32),
                }
            ),
            of!(
                #[repr(C)]
                struct Outer {
                    call: extern "C" fn(&f32) -> bool,
                }
            ),
            of!(
                #[repr(C)]
                struct Outer {
                    call: extern "C" fn(&f32, u32),
                }
            ),
            of!(
                #[repr(C)]
                struct Outer(extern "C" fn(&Inner));
                #[repr(C)]
                struct Inner(*const Outer, u32);
            ),
            of!(
                #[repr(C)]
                struct Outer(extern "C" fn(&Inner));
                #[repr(C)]
                struct Inner(*const Outer, f32);
            ),
        ];
        assert_eq!(BTreeSet::from(all).len(), all.len());
    }

    #[test]
    fn comments_and_places_are_no_part_of_it() {
        let commented = of!(
            #[doc = "Two numbers."]
            #[repr(C)]
            struct Outer {
                a: f32,
                b: f32,
            }
        );
        assert_eq!(
            commented,
            of!(
                #[repr(C)]
                struct Outer {
                    a: f32,
                    b: f32,
                }
            )
        );
    }
}
