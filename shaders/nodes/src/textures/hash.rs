//! Bob Jenkins' lookup3 (2006), seeded as Blender seeds it, for one key or for a vector of them.

use fearless_simd::prelude::*;

trait Word: Copy {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn rotated(self, bits: u32) -> Self;
    fn filled(self, bits: u32) -> Self;
}

impl Word for u32 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn rotated(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }

    #[inline(always)]
    fn filled(self, bits: u32) -> Self {
        bits
    }
}

#[derive(Clone, Copy)]
struct SimdWord<S: Simd>(S::u32s);

impl<S: Simd> Word for SimdWord<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline(always)]
    fn rotated(self, bits: u32) -> Self {
        Self((self.0 << bits) | (self.0 >> (32 - bits)))
    }

    #[inline(always)]
    fn filled(self, bits: u32) -> Self {
        Self(S::u32s::splat(self.0.token(), bits))
    }
}

/// Of one to four words.
#[inline(always)]
fn hash<W: Word>(key: &[W]) -> W {
    let mut state = [key[0].filled(0xdead_beef + 4 * key.len() as u32 + 13); 3];
    for (word, &part) in state.iter_mut().zip(key) {
        *word = word.plus(part);
    }
    if let Some(&fourth) = key.get(3) {
        for [first, second, third] in [[4, 6, 8], [16, 19, 4]] {
            state = mix(mix(mix(state, first), second), third);
        }
        state[0] = state[0].plus(fourth);
    }
    let state = final_mix(final_mix(final_mix(state, 14), 11), 25);
    final_mix(final_mix(final_mix(final_mix(state, 16), 4), 14), 24)[1]
}

/// One line of lookup3's `mix`. Like `final_mix`, it returns the three words rotated by one place,
/// ready for the next line.
#[inline(always)]
fn mix<W: Word>([a, b, c]: [W; 3], bits: u32) -> [W; 3] {
    [b, c.plus(b), a.minus(c).xor(c.rotated(bits))]
}

#[inline(always)]
fn final_mix<W: Word>([a, b, c]: [W; 3], bits: u32) -> [W; 3] {
    [b, c.xor(b).minus(b.rotated(bits)), a]
}

const SPAN: f32 = u32::MAX as f32;

/// A number from 0 to 1 for one to four floats.
#[inline]
pub fn random<const N: usize>(key: [f32; N]) -> f32 {
    hash(&key.map(f32::to_bits)) as f32 / SPAN
}

/// The hash of each lane.
#[inline(always)]
pub fn hashes<S: Simd, const N: usize>(key: [S::u32s; N]) -> S::u32s {
    let mut words = [SimdWord::<S>(key[0]); N];
    for at in 0..N {
        words[at] = SimdWord(key[at]);
    }
    hash(&words).0
}

/// [`random`] in each lane.
#[inline(always)]
pub fn randoms<S: Simd, const N: usize>(key: [S::f32s; N]) -> S::f32s {
    let mut bits = [key[0].to_bits(); N];
    for at in 0..N {
        bits[at] = key[at].to_bits();
    }
    hashes::<S, N>(bits).to_float::<S::f32s>() * SPAN.recip()
}

/// Three such numbers.
pub fn random_triple<const N: usize>(key: [f32; N]) -> [f32; 3] {
    let [second, third] = match key[..] {
        [x] => [random([x, 1.0]), random([x, 2.0])],
        [x, y] => [random([x, y, 1.0]), random([x, y, 2.0])],
        [x, y, z] => [random([x, y, z, 1.0]), random([x, y, z, 2.0])],
        [x, y, z, w] => [random([z, x, w, y]), random([w, z, y, x])],
        _ => unreachable!("a texture has one to four dimensions"),
    };
    [random(key), second, third]
}
