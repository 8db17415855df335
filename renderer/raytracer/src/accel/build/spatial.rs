//! Spatial splits, which cut a primitive and put it on both sides.
//!
//! After Stich, Friedrich and Dietrich, "Spatial Splits in Bounding Volume Hierarchies" (2009). The
//! copies go into spare room at the end of a node's references.

use scene_core::glam::Vec3A;

use super::bins::{Bins, Grid, Split, partition};
use super::reference::{Hull, LeafCosts, Name, Reference};
use crate::accel::aabb::Aabb;

const BINS: usize = 16;

pub(super) struct SpatialSplit<'a> {
    pub split: Split,
    grid: Grid<BINS>,
    hull: &'a (dyn Fn(Name) -> Hull + Sync),
}

impl<'a> SpatialSplit<'a> {
    /// The best plane through `bounds` that makes no more than `most` references.
    #[inline(never)]
    pub fn find(
        references: &[Reference],
        bounds: Aabb,
        most: usize,
        costs: &LeafCosts,
        hull: &'a (dyn Fn(Name) -> Hull + Sync),
    ) -> Option<Self> {
        let grid = Grid::over(bounds);
        let bins = Bins::<BINS>::fill(references, |bins, reference| {
            let whole = reference.bounds();
            let (first, last) = (grid.bins(whole.min), grid.bins(whole.max));
            let mut shape = None;
            for axis in 0..3 {
                let bins = &mut bins.0[axis];
                let mut rest = whole;
                for (bin, filled) in bins.iter_mut().enumerate().take(last[axis]).skip(first[axis])
                {
                    let shape = shape.get_or_insert_with(|| hull(reference.name()));
                    let [below, above] = cut(shape, rest, axis, grid.plane(axis, bin + 1));
                    filled.bounds = filled.bounds.union(below);
                    rest = above;
                }
                bins[last[axis]].bounds = bins[last[axis]].bounds.union(rest);
                bins[first[axis]].entering += 1;
                bins[last[axis]].leaving += 1;
            }
        });
        Some(Self { split: bins.best_split(costs, most)?, grid, hull })
    }

    /// Parts the first `used` references, and returns how many each side has. They follow each
    /// other at the start of `references`.
    #[inline(never)]
    pub fn apply(&self, references: &mut [Reference], used: usize) -> [usize; 2] {
        let Split { axis, bin, bounds: mut sides, counts, .. } = self.split;
        let plane = self.grid.plane(axis, bin);
        let is_below = |point| self.grid.bins(point)[axis] < bin;
        let mut below = partition(&mut references[..used], |it| is_below(it.bounds().max));
        let crossing = partition(&mut references[below..used], |it| is_below(it.bounds().min));
        let mut counts = counts.map(|count| count as f32);
        let mut end = used;
        let crossers = below..below + crossing;
        for index in crossers {
            let (whole, name) = (references[index].bounds(), references[index].name());
            let parts = cut(&(self.hull)(name), whole, axis, plane);
            // What it costs more to keep the reference whole on one side than to cut it.
            let [keep_below, keep_above] = [0, 1].map(|side| {
                let growth = sides[side].union(whole).half_area() - sides[side].half_area();
                growth * counts[side] - sides[1 - side].half_area()
            });
            let side = match parts.map(Aabb::is_empty) {
                [false, false] if keep_below.min(keep_above) >= 0.0 => {
                    references[index] = Reference::new(parts[0], name);
                    references[end] = Reference::new(parts[1], name);
                    end += 1;
                    0
                }
                empty => {
                    let side = usize::from(!empty[1] && (empty[0] || keep_above < keep_below));
                    sides[side] = sides[side].union(whole);
                    counts[1 - side] -= 1.0;
                    side
                }
            };
            if side == 0 {
                references.swap(below, index);
                below += 1;
            }
        }
        [below, end - below]
    }
}

/// The bounds of the parts of `hull` within `bounds` that lie below and above a plane.
#[inline]
fn cut(hull: &Hull, bounds: Aabb, axis: usize, plane: f32) -> [Aabb; 2] {
    let mut parts = [Aabb::EMPTY; 2];
    let heights = hull.corners.map(|corner| corner[axis] - plane);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let (start, end): (Vec3A, Vec3A) = (hull.corners[from], hull.corners[to]);
        let side = usize::from(heights[from] > 0.0);
        parts[side] = parts[side].including(start);
        if (heights[from] > 0.0) != (heights[to] > 0.0) {
            let crossing = start + (end - start) * (heights[from] / (heights[from] - heights[to]));
            parts = parts.map(|part| part.including(crossing));
        }
    }
    parts.map(|part| part.grown(hull.radius).intersection(bounds))
}
