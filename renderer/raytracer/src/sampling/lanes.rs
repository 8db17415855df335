//! Sixteen numbers at once, in loops that the compiler turns into vector instructions.
//!
//! Nothing is fused or reordered, so every instruction set gives the same bits.

use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use scene_core::Vec3;

use super::reuse;

pub(crate) const LANES: usize = 16;

/// Runs `work`, an `#[inline(always)]` closure, as compiled for the widest vectors that pay.
///
/// AVX-512 does not: it can slow the clock, and most of the work around its few uses is scalar.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has the feature that the function was compiled for.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Asks for `value` to be brought into the cache.
#[inline(always)]
#[allow(unsafe_code)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 processor has this instruction, which reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = function(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn map(self, function: impl Fn(f32) -> f32) -> Self {
        self.zip(self, |value, _| function(value))
    }

    /// The larger of each lane and `floor`, which also replaces NaN.
    #[inline(always)]
    pub fn at_least(self, floor: impl Into<Self>) -> Self {
        self.zip(floor.into(), |value, floor| if value > floor { value } else { floor })
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }

    /// `e` to each lane, which must not be far above zero. Good to five digits, and never denormal.
    #[inline(always)]
    pub fn exp(self) -> Self {
        // Adding this rounds to a whole number and leaves it in the lowest bits.
        const ROUNDER: f32 = 12_582_912.0;
        (self.at_least(-30.0) * std::f32::consts::LOG2_E).map(|power| {
            let rounded = power + ROUNDER;
            let x = power - (rounded - ROUNDER);
            let low = 1.0 + x * 0.693_124_2;
            let fraction = low + x * x * (0.240_240_99 + x * (0.055_906_425 + x * 0.009_582_853));
            f32::from_bits(fraction.to_bits().wrapping_add(rounded.to_bits() << 23))
        })
    }

    #[inline(always)]
    pub fn sum(mut self) -> f32 {
        for width in [8, 4, 2, 1] {
            for lane in 0..width {
                self.0[lane] += self.0[lane + width];
            }
        }
        self.0[0]
    }

    /// The lane with the largest value.
    pub fn largest(&self) -> usize {
        (0..LANES).fold(0, |best, lane| if self[lane] > self[best] { lane } else { best })
    }
}

/// A choice among sixteen things.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Choice {
    running_sum: Lanes,
}

impl Choice {
    /// Chooses in proportion to `weights`.
    #[inline(always)]
    pub fn new(mut weights: Lanes) -> Self {
        for lane in 1..LANES {
            weights[lane] += weights[lane - 1];
        }
        Self { running_sum: weights }
    }

    #[inline(always)]
    fn span(&self, lane: usize) -> (f32, f32) {
        let start = if lane == 0 { 0.0 } else { self.running_sum[lane - 1] };
        (start, self.running_sum[lane] - start)
    }

    /// The chosen lane, its probability, and a number to use in place of `random`.
    /// `None` if every weight is zero.
    #[inline(always)]
    pub fn pick(&self, random: f32) -> Option<(usize, f32, f32)> {
        let total = self.running_sum[LANES - 1];
        let target = random * total;
        let lane =
            self.running_sum.0.iter().map(|&sum| u32::from(sum <= target)).sum::<u32>() as usize;
        let (start, width) = (lane < LANES).then(|| self.span(lane))?;
        (width > 0.0).then(|| (lane, width / total, reuse(target, start, width)))
    }

    #[inline(always)]
    pub fn probability(&self, lane: usize) -> f32 {
        self.span(lane).1 / self.running_sum[LANES - 1].max(f32::MIN_POSITIVE)
    }
}

/// Sixteen vectors.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vectors(pub [Lanes; 3]);

impl Vectors {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: Vec3) {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]] = vector.to_array();
    }

    #[inline(always)]
    pub fn dot(&self, vector: Vec3) -> Lanes {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    #[inline(always)]
    pub fn dot_each(&self, other: &Self) -> Lanes {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// Each vector plus `vector` times that lane's `amount`.
    #[inline(always)]
    pub fn plus(&self, vector: Vec3, amount: Lanes) -> Self {
        let [x, y, z] = &self.0;
        Self([*x + amount * vector.x, *y + amount * vector.y, *z + amount * vector.z])
    }
}

impl From<f32> for Lanes {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::splat(value)
    }
}

impl Index<usize> for Lanes {
    type Output = f32;
    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f32 {
        &mut self.0[lane]
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

macro_rules! lanewise {
    ($($Op:ident $op:ident),*) => {$(
        impl<T: Into<Lanes>> $Op<T> for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: T) -> Self {
                self.zip(other.into(), f32::$op)
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Mul mul, Div div);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_good_to_five_digits() {
        for step in 0..2900 {
            let power = step as f32 * -0.01;
            let found = widest(
                #[inline(always)]
                || Lanes::splat(power).exp(),
            )[7];
            assert!((found / power.exp() - 1.0).abs() < 2e-5, "{power}");
        }
    }

    #[test]
    fn a_choice_never_picks_a_lane_of_no_weight() {
        let mut weights = Lanes::default();
        assert!(Choice::new(weights).pick(0.5).is_none());
        (weights[3], weights[9]) = (1.0, 3.0);
        let choice = Choice::new(weights);
        assert_eq!(choice.pick(0.0), Some((3, 0.25, 0.0)));
        assert_eq!(choice.pick(0.625), Some((9, 0.75, 0.5)));
        assert_eq!(choice.probability(15), 0.0);
    }
}
