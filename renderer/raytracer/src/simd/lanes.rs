//! The vector types, and the choice of an instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};

pub(crate) const LANES: usize = 8;

pub(crate) type Float<S> = f32x8<S>;
pub(crate) type Uint<S> = u32x8<S>;
pub(crate) type Mask<S> = mask32x8<S>;

/// Evaluates `$kernel` with `$simd` bound to the best instruction set, or to the best of `$level`.
///
/// SSE4.2 is left out, since each set is one more copy of every kernel.
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        $crate::simd::vectorized!(fearless_simd::Level::new(), $simd => $kernel)
    };
    ($level:expr, $simd:ident => $kernel:expr) => {{
        let level: fearless_simd::Level = $level;
        cfg_select! {
            target_arch = "x86_64" => {{
                use fearless_simd::Simd;
                if let Some($simd) = level.as_avx512() {
                    $simd.vectorize(#[inline(always)] || $kernel)
                } else if let Some($simd) = level.as_avx2() {
                    $simd.vectorize(#[inline(always)] || $kernel)
                } else {
                    let $simd = level.as_sse2().expect("x86-64 has SSE2");
                    $simd.vectorize(#[inline(always)] || $kernel)
                }
            }}
            _ => { fearless_simd::dispatch!(level, $simd => $kernel) }
        }
    }};
}
pub(crate) use vectorized;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Float<S> {
    Float::splat(simd, value)
}

/// One number for each lane. Plain loads are quicker than the processors' own gathers.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, read: impl Fn(usize) -> f32) -> Float<S> {
    let values = [read(0), read(1), read(2), read(3), read(4), read(5), read(6), read(7)];
    Float::load_array(simd, values)
}

#[inline(always)]
pub(crate) fn gather_whole<S: Simd>(simd: S, read: impl Fn(usize) -> u32) -> Uint<S> {
    gather(simd, |lane| f32::from_bits(read(lane))).to_bits()
}

/// The lanes that pass a `test`.
#[inline(always)]
pub(crate) fn lanes_where<S: Simd>(simd: S, test: impl Fn(usize) -> bool) -> Mask<S> {
    gather_whole(simd, |lane| test(lane).into()).simd_eq(1)
}

#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> Uint<S> {
    Uint::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// How many lanes are set.
#[inline(always)]
pub(crate) fn count<S: Simd>(mask: Mask<S>) -> usize {
    mask.to_bitmask().count_ones() as usize
}

/// The first `count` lanes, or all if there are fewer.
#[inline(always)]
pub(crate) fn first_lanes<S: Simd>(simd: S, count: usize) -> Mask<S> {
    lane_numbers(simd).cast_signed().simd_lt(count as i32)
}

/// The numbers of the lanes that are set, rising.
#[inline(always)]
pub(crate) fn lanes_of<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
            bits &= bits.wrapping_sub(1);
            lane
        },
    )
}

/// For numbers below 2^31, which convert in one instruction.
#[inline(always)]
pub(crate) fn to_float<S: Simd>(whole: Uint<S>) -> Float<S> {
    whole.cast_signed().to_float()
}

/// Rounds numbers from 0 to 2^31 down.
#[inline(always)]
pub(crate) fn to_whole<S: Simd>(value: Float<S>) -> Uint<S> {
    value.to_int::<i32x8<S>>().cast_unsigned()
}

/// Asks for the memory of a `T` at `address` to be brought into the cache.
#[inline(always)]
#[allow(unsafe_code)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has this instruction, which reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast::<i8>().wrapping_add(offset)) };
    }
}
