//! [`Lanes`] in one 256-bit register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use super::lanes::{Kernel, Lanes};

/// Proof that this processor has the instructions that [`Avx2`] uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HasAvx2(());

impl HasAvx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }
}

/// Private, so that the only way to its methods is through a [`HasAvx2`].
#[derive(Clone, Copy)]
struct Avx2(__m256);

macro_rules! intrinsics {
    ($body:expr) => {
        // SAFETY: code for `Avx2` is reached only through `HasAvx2::run`, after detection.
        unsafe { $body }
    };
}

macro_rules! operators {
    ($($Trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl $Trait for Avx2 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(intrinsics!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps);
operators!(Mul mul _mm256_mul_ps, Div div _mm256_div_ps);

impl Avx2 {
    #[inline(always)]
    fn bits(self) -> __m256i {
        bytemuck::cast(self.0)
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn run<R>(kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn enabled<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        intrinsics!(enabled(kernel))
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(intrinsics!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(values: &[f32; 8]) -> Self {
        Self(intrinsics!(_mm256_loadu_ps(values.as_ptr())))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(intrinsics!(_mm256_fmadd_ps(self.0, factor.0, term.0)))
    }

    #[inline(always)]
    fn difference_of_products(a: Self, b: Self, c: Self, d: Self) -> Self {
        let (first, second) = (a * b, c * d);
        let first_error = Self(intrinsics!(_mm256_fmsub_ps(a.0, b.0, first.0)));
        let second_error = Self(intrinsics!(_mm256_fmsub_ps(c.0, d.0, second.0)));
        (first - second) + (first_error - second_error)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(intrinsics!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(intrinsics!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn less(self, other: Self) -> u32 {
        intrinsics!(_mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0))) as u32
    }

    /// Compares floats as integers, which is quicker. That misorders only two negative numbers,
    /// and a negative entry loses to 0 while any negative exit is a miss.
    #[inline(always)]
    fn overlap([x, y, z]: [Self; 3], exits: [Self; 4]) -> (Self, u32) {
        intrinsics!({
            let entry = _mm256_max_epi32(
                _mm256_max_epi32(x.bits(), y.bits()),
                _mm256_max_epi32(z.bits(), _mm256_setzero_si256()),
            );
            let exit = _mm256_min_epi32(
                _mm256_min_epi32(exits[0].bits(), exits[1].bits()),
                _mm256_min_epi32(exits[2].bits(), exits[3].bits()),
            );
            let missed = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(entry, exit)));
            (Self(_mm256_castsi256_ps(entry)), missed as u32 ^ 0xff)
        })
    }
}
