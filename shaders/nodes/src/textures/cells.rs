//! Worley's cellular noise (1996): a random point in each cell of a lattice, and searches among them.
//! The smooth minimum and the distance to an edge follow Quilez's articles on Voronoi noise.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use scene_core::prelude::*;
use scene_core::procedural::lerp;

use super::hash::{random_triple, randoms};
use crate::safe::smoothstep;

/// How distance is measured.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum Metric {
    /// In a straight line.
    Euclidean,
    /// Along the axes.
    Manhattan,
    /// Along the one axis that is farthest.
    Chebychev,
    /// By the norm of `exponent`.
    Minkowski,
}

/// A point that a search has found.
#[derive(Clone, Copy)]
pub struct Found<const D: usize> {
    pub distance: f32,
    pub color: Color,
    pub position: [f32; D],
}

#[derive(Clone, Copy)]
pub struct Lattice {
    pub randomness: f32,
    pub metric: Metric,
    pub exponent: f32,
}

/// Room for the 81 cells around one in four dimensions, in whole vectors.
const MOST_CELLS: usize = 96;

/// The points of the cells around a place, as seen from that place.
struct Neighbours<const D: usize> {
    cell: [f32; D],
    offsets: [[f32; MOST_CELLS]; D],
    /// Sort keys, which grow with the distance.
    keys: [f32; MOST_CELLS],
}

impl<const D: usize> Neighbours<D> {
    const COUNT: usize = 3usize.pow(D as u32);

    #[inline(always)]
    fn new<S: Simd>(simd: S, lattice: &Lattice, place: [f32; D]) -> Self {
        let mut new =
            Self { cell: floor(place), offsets: [[0.0; MOST_CELLS]; D], keys: [0.0; MOST_CELLS] };
        let width = S::f32s::LEN;
        for first in (0..Self::COUNT).step_by(width) {
            let mut offsets = points(simd, new.cell, 3, first, lattice.randomness);
            for axis in 0..D {
                offsets[axis] -= place[axis] - new.cell[axis];
                offsets[axis].store_slice(&mut new.offsets[axis][first..][..width]);
            }
            let is_real = lane_indices(simd, first).simd_lt(Self::COUNT as f32);
            let keys =
                is_real.select(lattice.keys::<S, D>(offsets), S::f32s::splat(simd, f32::MAX));
            keys.store_slice(&mut new.keys[first..][..width]);
        }
        new
    }

    #[inline(always)]
    fn offset(&self, index: usize) -> [f32; D] {
        from_fn(|axis| self.offsets[axis][index])
    }

    /// The index of the nearest point that has not been taken yet.
    #[inline(always)]
    fn take_nearest<S: Simd>(&mut self, simd: S) -> usize {
        let (mut least, mut indices) = (S::f32s::splat(simd, f32::MAX), S::f32s::splat(simd, 0.0));
        for first in (0..Self::COUNT).step_by(S::f32s::LEN) {
            let keys = S::f32s::from_slice(simd, &self.keys[first..][..S::f32s::LEN]);
            let is_less = keys.simd_lt(least);
            (least, indices) =
                (is_less.select(keys, least), is_less.select(lane_indices(simd, first), indices));
        }
        let last = S::f32s::splat(simd, (Self::COUNT - 1) as f32);
        let index = least.simd_eq(least.reduce_min()).select(indices, last).reduce_min() as usize;
        self.keys[index] = f32::MAX;
        index
    }

    /// The least distance to a plane halfway between the nearest point and another.
    #[inline(always)]
    fn distance_to_edge<S: Simd>(&mut self, simd: S) -> f32 {
        if D == 1 {
            let [left, own, right, ..] = self.offsets[0];
            return 0.5 * (own + left).abs().min((own + right).abs());
        }
        let (nearest, mut least) = (self.take_nearest(simd), S::f32s::splat(simd, f32::MAX));
        for first in (0..Self::COUNT).step_by(S::f32s::LEN) {
            let (mut squares, mut heights) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 0.0));
            for offsets in &self.offsets {
                let others = S::f32s::from_slice(simd, &offsets[first..][..S::f32s::LEN]);
                let apart = others - offsets[nearest];
                squares += apart * apart;
                heights += apart * (others + offsets[nearest]);
            }
            let counts =
                squares.simd_gt(1e-4) & lane_indices(simd, first).simd_lt(Self::COUNT as f32);
            least = counts.select(least.min(heights * 0.5 / squares.sqrt()), least);
        }
        least.reduce_min()
    }
}

#[inline(always)]
fn floor<const D: usize>(mut place: [f32; D]) -> [f32; D] {
    for along in &mut place {
        *along = along.floor();
    }
    place
}

#[inline(always)]
fn lane_indices<S: Simd>(simd: S, first: usize) -> S::f32s {
    const LANES: [f32; 16] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
    S::f32s::from_slice(simd, &LANES[..S::f32s::LEN]) + first as f32
}

/// The points of a vector of cells from the `first` on, in a block that is `side` cells wide around `cell`.
#[inline(always)]
fn points<S: Simd, const D: usize>(
    simd: S,
    cell: [f32; D],
    side: usize,
    first: usize,
    randomness: f32,
) -> [S::f32s; D] {
    let mut rest = lane_indices(simd, first);
    let (mut steps, mut keys) = ([rest; D], [rest; 4]);
    for axis in 0..D {
        let next = ((rest + 0.5) * (side as f32).recip()).floor();
        steps[axis] = rest - next * side as f32 - (side / 2) as f32;
        (keys[axis], rest) = (steps[axis] + cell[axis], next);
    }
    let ([x, y, z, w], one, two) = (keys, S::f32s::splat(simd, 1.0), S::f32s::splat(simd, 2.0));
    let jitter = match D {
        1 => [randoms::<S, _>([x]), x, x, x],
        2 => [randoms::<S, _>([x, y]), randoms::<S, _>([x, y, one]), x, x],
        3 => [
            randoms::<S, _>([x, y, z]),
            randoms::<S, _>([x, y, z, one]),
            randoms::<S, _>([x, y, z, two]),
            x,
        ],
        _ => [
            randoms::<S, _>(keys),
            randoms::<S, _>([w, x, y, z]),
            randoms::<S, _>([z, w, x, y]),
            randoms::<S, _>([y, z, w, x]),
        ],
    };
    for axis in 0..D {
        steps[axis] += jitter[axis] * randomness;
    }
    steps
}

/// The cell with this `index` in such a block.
#[inline(always)]
fn cell_in<const D: usize>(cell: [f32; D], side: usize, index: usize) -> [f32; D] {
    from_fn(|axis| cell[axis] + ((index / side.pow(axis as u32) % side) as f32 - (side / 2) as f32))
}

impl Lattice {
    #[inline]
    pub fn length<const D: usize>(&self, offset: [f32; D]) -> f32 {
        let sides = offset.into_iter().map(f32::abs);
        match self.metric {
            Metric::Euclidean => sides.map(|it| it * it).sum::<f32>().sqrt(),
            Metric::Minkowski if D > 1 => {
                sides.map(|it| it.powf(self.exponent)).sum::<f32>().powf(self.exponent.recip())
            }
            Metric::Manhattan | Metric::Minkowski => sides.sum(),
            Metric::Chebychev => sides.fold(0.0, f32::max),
        }
    }

    /// The length of each offset, which for a straight line is left squared.
    #[inline(always)]
    fn keys<S: Simd, const D: usize>(&self, offsets: [S::f32s; D]) -> S::f32s {
        let mut keys = S::f32s::splat(offsets[0].token(), 0.0);
        if self.metric == Metric::Minkowski {
            for (lane, key) in keys.as_mut_slice().iter_mut().enumerate() {
                *key = self.length(offsets.map(|it| it[lane]));
            }
            return keys;
        }
        for side in offsets {
            keys = match self.metric {
                Metric::Euclidean => keys + side * side,
                Metric::Chebychev => keys.max(side.abs()),
                _ => keys + side.abs(),
            };
        }
        keys
    }

    /// The nearest point for `rank` 0, and the next for 1. It is black unless it `needs_color`.
    pub fn nearest<const D: usize>(
        &self,
        place: [f32; D],
        rank: usize,
        needs_color: bool,
    ) -> Found<D> {
        let (cell, offset) = dispatch!(Level::new(), simd => {
            let mut around = Neighbours::new(simd, self, place);
            let nearest = around.take_nearest(simd);
            let index = if rank == 0 { nearest } else { around.take_nearest(simd) };
            (cell_in(around.cell, 3, index), around.offset(index))
        });
        Found {
            distance: self.length(offset),
            color: if needs_color { random_triple(cell).into() } else { Color::BLACK },
            position: from_fn(|axis| place[axis] + offset[axis]),
        }
    }

    /// A blend of the points that are within `smoothness` of being the nearest.
    pub fn smooth<const D: usize>(
        &self,
        place: [f32; D],
        smoothness: f32,
        needs_color: bool,
    ) -> Found<D> {
        dispatch!(Level::new(), simd => self.blend(simd, place, smoothness, needs_color))
    }

    #[inline(always)]
    fn blend<S: Simd, const D: usize>(
        &self,
        simd: S,
        place: [f32; D],
        smoothness: f32,
        needs_color: bool,
    ) -> Found<D> {
        let (cell, count) = (floor(place), 5usize.pow(D as u32));
        let mut blend = Found { distance: f32::MAX, color: Color::BLACK, position: [0.0; D] };
        for first in (0..count).step_by(S::f32s::LEN) {
            let mut offsets = points(simd, cell, 5, first, self.randomness);
            for axis in 0..D {
                offsets[axis] -= place[axis] - cell[axis];
            }
            let keys = self.keys::<S, D>(offsets);
            let distances = if self.metric == Metric::Euclidean { keys.sqrt() } else { keys };
            let is_real = lane_indices(simd, first).simd_lt(count as f32);
            let mut lanes = (is_real & distances.simd_lt(blend.distance + smoothness)).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let share = smoothstep(
                    0.5 + 0.5 * ((blend.distance - distances[lane]) / smoothness).min(1.0),
                );
                if share > 0.0 {
                    let dip = smoothness * share * (1.0 - share);
                    let less = dip / (1.0 + 3.0 * smoothness);
                    blend.distance = blend.distance * (1.0 - share) + distances[lane] * share - dip;
                    blend.position = from_fn(|axis| {
                        lerp(blend.position[axis], offsets[axis][lane], share) - less
                    });
                    if needs_color {
                        let color = random_triple(cell_in(cell, 5, first + lane));
                        blend.color = blend.color.lerp(color.into(), share) - less;
                    }
                }
            }
        }
        Found { position: from_fn(|axis| blend.position[axis] + place[axis]), ..blend }
    }

    pub fn distance_to_edge<const D: usize>(&self, place: [f32; D]) -> f32 {
        let straight = Self { metric: Metric::Euclidean, ..*self };
        dispatch!(Level::new(), simd => Neighbours::new(simd, &straight, place).distance_to_edge(simd))
    }

    /// Half the distance from the nearest point to its own nearest.
    pub fn sphere_radius<const D: usize>(&self, place: [f32; D]) -> f32 {
        let straight = Self { metric: Metric::Euclidean, ..*self };
        let point = straight.nearest(place, 0, false).position;
        0.5 * straight.nearest(point, 1, false).distance
    }
}
