//! Eight floats at a time. The kernels are written once, over [`Lanes`].

use std::ops::{Add, Div, Mul, Sub};

use scene_core::glam::Vec4;

/// Eight floats in SIMD registers. Comparisons give one bit a lane.
pub(super) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// Calls `kernel` as a function of its own that may use this instruction set.
    /// The closure must be `#[inline(always)]`, or it is compiled without.
    fn run<R>(kernel: impl FnOnce() -> R) -> R;

    fn splat(value: f32) -> Self;
    fn load(values: &[f32; 8]) -> Self;
    fn to_array(self) -> [f32; 8];

    /// `self * factor + term`, rounded once or twice.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// `a * b - c * d` without cancellation. Swapping the products changes only the sign.
    fn difference_of_products(a: Self, b: Self, c: Self, d: Self) -> Self;

    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn less(self, other: Self) -> u32;

    /// The latest of `entries` and 0, and the lanes where that is not after any of `exits`.
    fn overlap(entries: [Self; 3], exits: [Self; 4]) -> (Self, u32);
}

/// Work that can be done with any [`Lanes`].
pub(super) trait Kernel {
    type Output;
    fn run<V: Lanes>(self) -> Self::Output;
}

/// Two 128-bit vectors: SSE2, NEON or SIMD128, as glam has them.
#[derive(Clone, Copy)]
pub(super) struct Portable(Vec4, Vec4);

macro_rules! operators {
    ($($Trait:ident $method:ident),*) => {$(
        impl $Trait for Portable {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Lanes for Portable {
    #[inline(never)]
    fn run<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(Vec4::splat(value), Vec4::splat(value))
    }

    #[inline(always)]
    fn load(values: &[f32; 8]) -> Self {
        Self(Vec4::from_slice(&values[..4]), Vec4::from_slice(&values[4..]))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        bytemuck::cast([self.0, self.1])
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    #[inline(always)]
    fn difference_of_products(a: Self, b: Self, c: Self, d: Self) -> Self {
        // A double holds the product of two floats exactly.
        let half = |a: Vec4, b: Vec4, c: Vec4, d: Vec4| {
            (a.as_dvec4() * b.as_dvec4() - c.as_dvec4() * d.as_dvec4()).as_vec4()
        };
        Self(half(a.0, b.0, c.0, d.0), half(a.1, b.1, c.1, d.1))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.min(other.1))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    fn less(self, other: Self) -> u32 {
        self.0.cmplt(other.0).bitmask() | self.1.cmplt(other.1).bitmask() << 4
    }

    #[inline(always)]
    fn overlap([x, y, z]: [Self; 3], exits: [Self; 4]) -> (Self, u32) {
        let entry = x.max(y).max(z.max(Self::splat(0.0)));
        let exit = exits[0].min(exits[1]).min(exits[2].min(exits[3]));
        (entry, exit.less(entry) ^ 0xff)
    }
}
