//! Shuffled, Owen-scrambled Sobol points, two dimensions at a time.
//!
//! After Burley, "Practical Hash-based Owen Scrambling" (2020), with Vegdahl's permutation. The
//! first two dimensions need no tables, so the same code serves one sample or a vector of them.

use std::ops::{BitAnd, BitOr, BitXor, Shr};

use scene_core::Vec2;

use crate::simd::*;

/// A well-mixed number made from two.
#[inline]
pub(crate) fn mix(key: u64, salt: u64) -> u64 {
    let sum = key.wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let product = u128::from(sum) * u128::from(sum ^ 0xe703_7ed1_a0b4_28db);
    (product >> 64) as u64 ^ product as u64
}

/// A `u32` or a vector of them, whose arithmetic wraps.
pub(crate) trait Bits:
    Copy
    + BitXor<Output = Self>
    + Shr<u32, Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<u32, Output = Self>
{
    fn constant(self, value: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn reversed(self) -> Self;

    /// Wellons's `lowbias32`.
    #[inline(always)]
    fn hashed(self) -> Self {
        let bits = (self ^ self >> 16).times(self.constant(0x7feb_352d));
        let bits = (bits ^ bits >> 15).times(self.constant(0x846c_a68b));
        bits ^ bits >> 16
    }

    /// A permutation in which each bit depends on the bits below it alone.
    #[inline(always)]
    fn scrambled(self, seed: Self) -> Self {
        let bits = self ^ self.times(self.constant(0x3d20_adea));
        let bits = bits.plus(seed).times(seed >> 16 | 1);
        let bits = bits ^ bits.times(self.constant(0x0552_6c56));
        bits ^ bits.times(self.constant(0x53a2_2864))
    }
}

macro_rules! bits {
    ([$($generics:tt)*] $Type:ty, $constant:expr, $plus:expr, $times:expr) => {
        impl<$($generics)*> Bits for $Type {
            #[inline(always)]
            fn constant(self, value: u32) -> Self {
                $constant(self, value)
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                $times(self, other)
            }
            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }
        }
    };
}
bits!([] u32, |_, value| value, u32::wrapping_add, u32::wrapping_mul);
bits!([S: Simd] Uint<S>, |like: Self, value| Self::splat(like.simd, value), std::ops::Add::add, std::ops::Mul::mul);

/// One sample of a sequence. Samplers with one key are stratified against each other.
#[derive(Clone, Copy)]
pub(crate) struct Sampler<B = u32> {
    pub key: B,
    pub index: B,
}

/// A number has so many random bits.
const UNIT: f32 = 1.0 / (1 << 24) as f32;

impl<B: Bits> Sampler<B> {
    /// The same sample of an independent sequence.
    #[inline(always)]
    pub fn fork(self, branch: u32) -> Self {
        let step = self.key.constant(branch.wrapping_add(1).wrapping_mul(0x9e37_79b9));
        Self { key: self.key.plus(step).hashed(), ..self }
    }

    /// The index, moved about within each aligned run of a power of two.
    #[inline(always)]
    fn shuffled_index(self) -> B {
        self.index.reversed().scrambled(self.key).reversed()
    }

    /// The coordinate of the point with these reversed digits.
    #[inline(always)]
    fn coordinate(self, reversed: B, axis: u32) -> B {
        reversed.scrambled(self.fork(!axis - 1).key).reversed() >> 8
    }

    #[inline(always)]
    fn pair_bits(self) -> [B; 2] {
        let first = self.shuffled_index();
        // The second generator matrix is Pascal's triangle modulo two.
        let mut second = first ^ first >> 16;
        for (shift, mask) in
            [(8, 0xff00_ff00), (4, 0xf0f0_f0f0), (2, 0xcccc_cccc), (1, 0xaaaa_aaaa)]
        {
            second = second ^ (second & mask) >> shift;
        }
        [self.coordinate(first, 0), self.coordinate(second, 1)]
    }

    #[inline(always)]
    fn number_bits(self) -> B {
        let own = self.fork(!3);
        own.coordinate(own.shuffled_index(), 0)
    }
}

impl Sampler {
    /// Sample `index` of the sequence that `key` names.
    #[inline]
    pub fn new(key: u64, index: u32) -> Self {
        Self { key: mix(key, 0) as u32, index }
    }

    /// A number that no other sample has, to seed a generator with.
    #[inline]
    pub fn seed(self) -> u64 {
        u64::from(self.key) << 32 | u64::from(self.index)
    }

    /// A point in the unit square.
    #[inline]
    pub fn pair(self) -> Vec2 {
        Vec2::from(self.pair_bits().map(|bits| bits as f32 * UNIT))
    }

    /// A number below one, which is independent of the pair.
    #[inline]
    pub fn number(self) -> f32 {
        self.number_bits() as f32 * UNIT
    }
}

impl<S: Simd> Sampler<Uint<S>> {
    #[inline(always)]
    pub fn pairs(self) -> [Float<S>; 2] {
        let [x, y] = self.pair_bits();
        [to_float(x) * UNIT, to_float(y) * UNIT]
    }

    #[inline(always)]
    pub fn numbers(self) -> Float<S> {
        to_float(self.number_bits()) * UNIT
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Sampler {
        Sampler { key: self.key[lane], index: self.index[lane] }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_run_of_1024_points_fills_every_stratum() {
        for (key, start) in [(1, 0), (2, 3072), (3, 1 << 20)] {
            let samplers = || (start..start + 1024).map(|index| Sampler::new(key, index).fork(5));
            let filled = |cell: &dyn Fn(Sampler) -> Vec2| {
                samplers()
                    .map(|it| cell(it).to_array().map(|x| x as u32))
                    .collect::<HashSet<_>>()
                    .len()
            };
            assert_eq!(filled(&|it| Vec2::new(it.number() * 1024.0, 0.0)), 1024);
            for columns in [1.0, 2.0, 32.0, 256.0, 1024.0] {
                assert_eq!(filled(&|it| it.pair() * Vec2::new(columns, 1024.0 / columns)), 1024);
            }
        }
    }

    #[test]
    fn a_vector_of_samplers_gives_what_each_gives_alone() {
        vectorized!(simd => {
            let key = Uint::from_fn(simd, |lane| mix(lane as u64, 1) as u32);
            let samplers = Sampler { key, index: key >> 20 }.fork(3);
            let ([x, y], numbers) = (samplers.pairs(), samplers.numbers());
            for lane in 0..LANES {
                let alone = Sampler { key: key[lane], index: key[lane] >> 20 }.fork(3);
                assert_eq!((alone.pair(), alone.number()), (Vec2::new(x[lane], y[lane]), numbers[lane]));
            }
        });
    }

    #[test]
    fn axes_forks_and_neighbouring_keys_are_uncorrelated() {
        const KEYS: u64 = 20_000;
        let numbers = |key| {
            let (sampler, next) = (Sampler::new(key, 0), Sampler::new(key + 1, 0));
            let (Vec2 { x, y }, fork) = (sampler.pair(), sampler.fork(0));
            [
                x,
                y,
                sampler.number(),
                fork.pair().x,
                fork.number(),
                sampler.fork(1).number(),
                next.pair().x,
            ]
        };
        for first in 0..7 {
            for second in 0..first {
                let product = |it: [f32; 7]| (it[first] - 0.5) * (it[second] - 0.5) * 12.0;
                let correlation = (0..KEYS).map(numbers).map(product).sum::<f32>() / KEYS as f32;
                assert!(correlation.abs() < 0.03, "{first} and {second}: {correlation}");
            }
        }
    }
}
