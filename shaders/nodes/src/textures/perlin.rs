//! Perlin's improved noise (2002) with Blender's hash and gradients, at a point in each lane.

use fearless_simd::prelude::*;

use super::hash::hashes;

/// What brings each number of dimensions to about -1 to 1.
const GAINS: [f32; 4] = [0.25, 0.6616, 0.982, 0.8344];
/// Far from the origin a float has too few digits for a cell, so the noise repeats.
const PERIOD: f32 = 100_000.0;

#[inline(always)]
pub fn perlin<S: Simd, const D: usize>(point: [S::f32s; D]) -> S::f32s {
    let (mut cell, mut within, mut fade) = ([point[0].to_bits(); D], point, point);
    for axis in 0..D {
        let along = near_the_origin::<S>(point[axis]);
        cell[axis] = along.floor().to_int::<S::i32s>().cast_unsigned();
        let part = along - along.floor();
        (within[axis], fade[axis]) =
            (part, part * part * part * (part * (part * 6.0 - 15.0) + 10.0));
    }
    let one = S::f32s::splat(point[0].token(), 1.0);
    let mut sum = one * 0.0;
    for corner in 0..1u32 << D {
        let (mut key, mut offsets, mut weight) = (cell, [one; 4], one);
        for axis in 0..D {
            let step = corner >> axis & 1;
            key[axis] += step;
            offsets[axis] = within[axis] - step as f32;
            weight *= if step == 1 { fade[axis] } else { one - fade[axis] };
        }
        sum += weight * gradient::<S, D>(hashes::<S, D>(key), offsets);
    }
    sum * GAINS[D - 1]
}

#[inline(always)]
fn near_the_origin<S: Simd>(along: S::f32s) -> S::f32s {
    let within = along - (along * PERIOD.recip()).trunc() * PERIOD;
    along.abs().simd_ge(10.0 * PERIOD).select(within + 0.5, within)
}

/// The slope that `hash` chooses, times the offset from its corner.
#[inline(always)]
fn gradient<S: Simd, const D: usize>(hash: S::u32s, [x, y, z, w]: [S::f32s; 4]) -> S::f32s {
    let choice = hash & [7, 7, 15, 31][D - 1];
    match D {
        1 => signed::<S>(x * (choice + 1).cast_signed().to_float::<S::f32s>(), hash, 3),
        2 => {
            let is_low = choice.simd_lt(4);
            signed::<S>(is_low.select(x, y), hash, 0)
                + signed::<S>(is_low.select(y, x) * 2.0, hash, 1)
        }
        3 => {
            let second = choice.simd_lt(4).select(y, (choice & 13).simd_eq(12).select(x, z));
            signed::<S>(choice.simd_lt(8).select(x, y), hash, 0) + signed::<S>(second, hash, 1)
        }
        _ => {
            signed::<S>(choice.simd_lt(24).select(x, y), hash, 0)
                + signed::<S>(choice.simd_lt(16).select(y, z), hash, 1)
                + signed::<S>(choice.simd_lt(8).select(z, w), hash, 2)
        }
    }
}

/// `value`, negated where `hash` has this `bit`.
#[inline(always)]
fn signed<S: Simd>(value: S::f32s, hash: S::u32s, bit: u32) -> S::f32s {
    // `from_bits` is not always inlined, and would then run without the wide instructions.
    (value.to_bits() ^ ((hash >> bit) << 31)).bitcast()
}
