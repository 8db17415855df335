//! The binned surface area heuristic, on all three axes at once.
//!
//! After Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies" (2007).

use rayon::prelude::*;
use scene_core::glam::Vec3A;

use super::reference::{LeafCosts, Reference};
use crate::accel::aabb::Aabb;

/// Slices a box into `N` bins, a power of two, on each axis.
#[derive(Clone, Copy)]
pub(super) struct Grid<const N: usize> {
    start: Vec3A,
    scale: Vec3A,
}

impl<const N: usize> Grid<N> {
    pub fn over(bounds: Aabb) -> Self {
        let scale = (N as f32 - 0.01) / (bounds.max - bounds.min);
        let scale = Vec3A::select(scale.cmplt(Vec3A::INFINITY), scale, Vec3A::ZERO);
        Self { start: bounds.min, scale }
    }

    /// The bins of a point within the box.
    #[inline]
    pub fn bins(&self, point: Vec3A) -> [usize; 3] {
        // The sum is rounded to a whole number, which then lies in its lowest bits.
        let rounded = (point - self.start) * self.scale - 0.495 + 12_582_912.0;
        rounded.to_array().map(|sum| sum.to_bits() as usize % N)
    }

    /// Where a bin starts.
    #[inline]
    pub fn plane(&self, axis: usize, bin: usize) -> f32 {
        self.start[axis] + (bin as f32 - 0.005) / self.scale[axis]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bin {
    pub bounds: Aabb,
    /// How many references start here.
    pub entering: u32,
    /// How many end here.
    pub leaving: u32,
}

/// A way to part references: those before `bin` on `axis`, and the rest.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub cost: f32,
    pub axis: usize,
    pub bin: usize,
    pub bounds: [Aabb; 2],
    pub counts: [u32; 2],
}

pub(super) struct Bins<const N: usize>(pub [[Bin; N]; 3]);

impl<const N: usize> Bins<N> {
    const EMPTY: Self = Self([[Bin { bounds: Aabb::EMPTY, entering: 0, leaving: 0 }; N]; 3]);

    /// Adds every reference. Bins only count and take bounds, so the order cannot matter.
    #[inline]
    pub fn fill(references: &[Reference], add: impl Fn(&mut Self, &Reference) + Sync) -> Self {
        const CHUNK: usize = 16_384;
        let fill_chunk = |chunk: &[Reference]| {
            let mut bins = Self::EMPTY;
            chunk.iter().for_each(|reference| add(&mut bins, reference));
            bins
        };
        if references.len() < 4 * CHUNK {
            return fill_chunk(references);
        }
        let filled = references.par_chunks(CHUNK).map(|chunk| Box::new(fill_chunk(chunk)));
        *filled.reduce(|| Box::new(Self::EMPTY), Self::merged)
    }

    /// Adds `count` of the references, picked by the golden ratio so as not to beat with a grid.
    #[inline]
    pub fn sample(
        references: &[Reference],
        count: usize,
        add: impl Fn(&mut Self, &Reference),
    ) -> Self {
        let mut bins = Self::EMPTY;
        for fraction in (0..count as u32).map(|number| number.wrapping_mul(0x9e37_79b9)) {
            let index = (u64::from(fraction) * references.len() as u64) >> 32;
            add(&mut bins, &references[index as usize]);
        }
        bins
    }

    #[expect(clippy::boxed_local, reason = "keeps the frames of rayon's recursion small")]
    fn merged(mut self: Box<Self>, other: Box<Self>) -> Box<Self> {
        for (bin, other) in self.0.iter_mut().flatten().zip(other.0.iter().flatten()) {
            bin.bounds = bin.bounds.union(other.bounds);
            bin.entering += other.entering;
            bin.leaving += other.leaving;
        }
        self
    }

    #[inline]
    pub fn add_whole(&mut self, axis: usize, bin: usize, bounds: Aabb) {
        let bin = &mut self.0[axis][bin];
        bin.bounds = bin.bounds.union(bounds);
        bin.entering += 1;
        bin.leaving += 1;
    }

    /// The cheapest split that leaves something on each side, and `most` references in all.
    #[inline]
    pub fn best_split(&self, costs: &LeafCosts, most: usize) -> Option<Split> {
        let (mut least, mut best) = (f32::INFINITY, None);
        for (axis, bins) in self.0.iter().enumerate() {
            let mut above = [(0.0, 0); N];
            let (mut bounds, mut count) = (Aabb::EMPTY, 0);
            for bin in (1..N).rev() {
                bounds = bounds.union(bins[bin].bounds);
                count += bins[bin].leaving;
                above[bin] = (bounds.half_area() * costs.estimate(count), count);
            }
            (bounds, count) = (Aabb::EMPTY, 0);
            for bin in 1..N {
                bounds = bounds.union(bins[bin - 1].bounds);
                count += bins[bin - 1].entering;
                let (cost_above, count_above) = above[bin];
                let cost = bounds.half_area() * costs.estimate(count) + cost_above;
                let allowed = (count > 0) & (count_above > 0);
                if (cost < least) & allowed & ((count + count_above) as usize <= most) {
                    (least, best) = (cost, Some((axis, bin, [count, count_above])));
                }
            }
        }
        let (axis, bin, counts) = best?;
        let union = |bins: &[Bin]| bins.iter().fold(Aabb::EMPTY, |all, bin| all.union(bin.bounds));
        let (below, above) = self.0[axis].split_at(bin);
        Some(Split { cost: least, axis, bin, bounds: [union(below), union(above)], counts })
    }
}

/// Moves the references for which `goes_first` holds to the front, and counts them.
#[inline]
pub(super) fn partition(
    references: &mut [Reference],
    goes_first: impl Fn(&Reference) -> bool,
) -> usize {
    let mut front = 0;
    for index in 0..references.len() {
        // Always swapping costs less than a branch that cannot be predicted.
        let advance = goes_first(&references[index]);
        references.swap(front, index);
        front += usize::from(advance);
    }
    front
}
