//! Measures how much variance the photons remove, which sets how many are sent and where.

use scene_core::Result;

use crate::bytes::{Reader, Writer};

/// Gains are summed in whole numbers, so that their order changes no bit.
const GAIN_UNIT: f32 = 1.0 / 65_536.0;
const MOST_GAIN: f32 = 1e5;

/// The index in `sums` of the variance that photons removed, against paths alone.
const OVER_PATHS: usize = 0;
/// Of the part of all entries' gains that comes from light which paths find too.
const SHARED: usize = 1;
/// Of what it would gain to merge twice as often at receivers after a path's first.
const OF_LATER: usize = 2;
/// Of the number of such merges.
const LATER_MERGES: usize = 3;
/// How many totals come before the entries.
const TOTALS: usize = 4;

/// The variance that photons have removed, as the number of rays that would remove as much.
#[derive(Clone, Default)]
pub(crate) struct Gains {
    /// The [`TOTALS`], and then what doubling each entry's photons would gain, to first order. Empty if
    /// there is nothing.
    sums: Vec<u64>,
}

impl Gains {
    #[inline(always)]
    fn add_at(&mut self, at: usize, gain: f32) {
        if at >= self.sums.len() {
            self.sums.resize(at + 1, 0);
        }
        self.sums[at] = self.sums[at].saturating_add((gain.min(MOST_GAIN) / GAIN_UNIT) as u64);
    }

    /// A photon of an `entry` has this squared `error`, which counts so many `times`, and is `ratio` times
    /// as good as a path.
    #[inline]
    pub fn add(&mut self, entry: u32, (error, times): (f32, f32), ratio: f32) {
        self.add_at(TOTALS + entry as usize, error * times);
        self.add_at(SHARED, error * times / (1.0 + ratio));
        self.add_at(OVER_PATHS, error * (ratio - 1.0).max(0.0));
    }

    /// Counts `merges` at receivers after a path's first, which have this squared `error`.
    #[inline]
    pub fn add_later(&mut self, merges: u32, error: f32) {
        self.add_at(LATER_MERGES, merges as f32);
        self.add_at(OF_LATER, error);
    }

    pub fn merge(&mut self, other: &Self) {
        self.sums.resize(self.sums.len().max(other.sums.len()), 0);
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, it)| *sum = sum.saturating_add(*it));
    }

    fn get(&self, at: usize) -> f32 {
        self.sums.get(at).map_or(0.0, |&sum| sum as f32 * GAIN_UNIT)
    }

    /// What doubling the photons of an `entry` of the guide would gain.
    pub(super) fn of_entry(&self, entry: usize) -> f32 {
        self.get(TOTALS + entry)
    }

    pub fn over_paths_alone(&self) -> f32 {
        self.get(OVER_PATHS)
    }

    /// How much of the photons' light paths find too. It is nearly none for a small lamp.
    pub fn shared_with_paths(&self) -> f32 {
        self.get(SHARED)
            / (TOTALS..self.sums.len()).map(|at| self.get(at)).sum::<f32>().max(GAIN_UNIT)
    }

    pub fn of_each_later_merge(&self) -> f32 {
        self.get(OF_LATER) / self.get(LATER_MERGES).max(1.0)
    }

    pub(super) fn write(&self, out: &mut Writer) {
        out.list(&self.sums);
    }

    pub(super) fn read(input: &mut Reader) -> Result<Self> {
        Ok(Self { sums: input.list()? })
    }
}
