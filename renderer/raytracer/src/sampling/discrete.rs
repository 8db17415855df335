//! Choosing one of a few things.

use bytemuck::{Pod, Zeroable};

use crate::simd::{ROW, Row};

/// The largest `f32` below one.
pub(crate) const BELOW_ONE: f32 = 1.0 - f32::EPSILON / 2.0;

/// Stretches the part of the unit interval that `random` fell in, so that it can be used again.
#[inline(always)]
pub(crate) fn remap(random: f32, start: f32, width: f32) -> f32 {
    ((random - start) / width).clamp(0.0, BELOW_ONE)
}

/// A distribution over sixteen things.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Discrete {
    /// Ends at one, or is zero throughout.
    cdf: Row,
}

impl Discrete {
    /// Chooses in proportion to `weights`.
    #[inline(always)]
    pub fn new(weights: Row) -> Self {
        Self::of_first(ROW, |at| weights[at])
    }

    /// As [`Self::new`], if only the first `count` have any weight. It takes time in proportion.
    #[inline(always)]
    pub fn of_first(count: usize, weight: impl Fn(usize) -> f32) -> Self {
        let (mut sums, mut sum) = (Row([f32::INFINITY; ROW]), 0.0);
        for at in 0..count.min(ROW) {
            sum += weight(at);
            sums[at] = sum;
        }
        let total = sum.max(f32::MIN_POSITIVE);
        Self { cdf: Row::from_fn(|at| (if sums[at] < sum { sums[at] } else { sum }) / total) }
    }

    #[inline(always)]
    fn span(&self, at: usize) -> (f32, f32) {
        let start =
            std::hint::select_unpredictable(at == 0, 0.0, self.cdf[at.wrapping_sub(1) % ROW]);
        (start, self.cdf[at % ROW] - start)
    }

    /// The chosen thing, its probability, and a number to use in place of `random`.
    /// `None` if every weight is zero.
    #[inline(always)]
    pub fn sample(&self, random: f32) -> Option<(usize, f32, f32)> {
        let at = self.cdf.0.iter().map(|&sum| u32::from(sum <= random)).sum::<u32>() as usize;
        let (start, width) = self.span(at);
        (at < ROW && width > 0.0).then(|| (at, width, remap(random, start, width)))
    }

    #[inline(always)]
    pub fn probability(&self, at: usize) -> f32 {
        self.span(at).1
    }
}

/// Moves the items that pass `test` to the front, and counts them.
pub(crate) fn partition<T>(items: &mut [T], test: impl Fn(&T) -> bool) -> usize {
    let mut passed = 0;
    for index in 0..items.len() {
        if test(&items[index]) {
            items.swap(passed, index);
            passed += 1;
        }
    }
    passed
}

#[test]
fn a_thing_of_no_weight_is_never_chosen() {
    let mut weights = Row::default();
    assert!(Discrete::new(weights).sample(0.5).is_none());
    (weights[3], weights[9]) = (1.0, 3.0);
    let discrete = Discrete::new(weights);
    assert_eq!(discrete.sample(0.0), Some((3, 0.25, 0.0)));
    assert_eq!(discrete.sample(0.625), Some((9, 0.75, 0.5)));
    assert_eq!(discrete.probability(15), 0.0);
}
