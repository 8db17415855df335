//! One field of every item in a queue.
//!
//! Indices are taken modulo the capacity, a power of two, so no access needs a bounds check.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::lanes::{Float, LANES, Mask, Uint, count, first_lanes, lane_numbers};
use super::vector::Vector;

pub(crate) const CAPACITY: usize = 1 << 13;

/// A place for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Indices([u32; LANES]);

impl Indices {
    #[inline(always)]
    pub fn new<S: Simd>(places: Uint<S>) -> Self {
        Self(places.to_array())
    }

    #[inline(always)]
    pub fn at(&self, lane: usize) -> usize {
        self.0[lane] as usize % CAPACITY
    }
}

/// What a column can hold, and eight of it.
pub(crate) trait Element: Pod {
    type Lanes<S: Simd>: SimdBase<S, Element = Self, Array = [Self; LANES], Mask = Mask<S>>;
}

impl Element for f32 {
    type Lanes<S: Simd> = Float<S>;
}

impl Element for u32 {
    type Lanes<S: Simd> = Uint<S>;
}

/// An extra cache line holds the overrun of a last vector, and starts each column in another cache
/// set.
#[derive(Zeroable)]
pub(crate) struct Column<T>([T; CAPACITY + 2 * LANES]);

impl<T: Element> Column<T> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> T::Lanes<S> {
        T::Lanes::from_slice(simd, &self.0[first % CAPACITY..][..LANES])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: usize, values: T::Lanes<S>) {
        values.store_slice(&mut self.0[first.min(CAPACITY)..][..LANES]);
    }

    /// Stores the lanes that are `kept` without gaps, and overwrites up to eight places in all.
    #[inline(always)]
    pub fn compress<S: Simd>(&mut self, first: usize, kept: Mask<S>, values: T::Lanes<S>) {
        values.compress(kept).store_slice(&mut self.0[first.min(CAPACITY)..][..LANES]);
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, places: &Indices) -> T::Lanes<S> {
        let read = |lane| self.0[places.at(lane)];
        let values = [read(0), read(1), read(2), read(3), read(4), read(5), read(6), read(7)];
        T::Lanes::load_array(simd, values)
    }
}

impl<T> Index<usize> for Column<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, place: usize) -> &T {
        &self.0[place % CAPACITY]
    }
}

impl<T> IndexMut<usize> for Column<T> {
    #[inline(always)]
    fn index_mut(&mut self, place: usize) -> &mut T {
        &mut self.0[place % CAPACITY]
    }
}

/// The three columns of a `Vec3`, a `Point` or a `Color`.
#[derive(Zeroable)]
pub(crate) struct Column3<T>([Column<f32>; 3], PhantomData<T>);

impl<T: Pod> Column3<T> {
    #[inline(always)]
    pub fn get(&self, place: usize) -> T {
        bytemuck::cast([self.0[0][place], self.0[1][place], self.0[2][place]])
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, value: T) {
        [self.0[0][place], self.0[1][place], self.0[2][place]] = bytemuck::cast(value);
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> Vector<S> {
        let [x, y, z] = &self.0;
        Vector { x: x.load(simd, first), y: y.load(simd, first), z: z.load(simd, first) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: usize, values: Vector<S>) {
        self.0[0].store(first, values.x);
        self.0[1].store(first, values.y);
        self.0[2].store(first, values.z);
    }

    #[inline(always)]
    pub fn compress<S: Simd>(&mut self, first: usize, kept: Mask<S>, values: Vector<S>) {
        self.0[0].compress(first, kept, values.x);
        self.0[1].compress(first, kept, values.y);
        self.0[2].compress(first, kept, values.z);
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, places: &Indices) -> Vector<S> {
        let [x, y, z] = &self.0;
        Vector { x: x.gather(simd, places), y: y.gather(simd, places), z: z.gather(simd, places) }
    }
}

/// Some places of a queue, in the order in which they were added.
#[derive(Zeroable)]
pub(crate) struct PlaceList {
    len: usize,
    places: Column<u32>,
}

impl PlaceList {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds `place` if it `is_taken`, without a branch.
    #[inline(always)]
    pub fn offer(&mut self, place: usize, is_taken: bool) {
        self.places.0[self.len.min(CAPACITY)] = place as u32;
        self.len += usize::from(is_taken);
    }

    /// Adds the places of some `lanes`, of which the first stands for `first`.
    #[inline(always)]
    pub fn extend<S: Simd>(&mut self, first: usize, lanes: Mask<S>) {
        let places = lane_numbers(lanes.token()) + first as u32;
        places.compress(lanes).store_slice(&mut self.places.0[self.len.min(CAPACITY)..][..LANES]);
        self.len += count(lanes);
    }

    pub fn append(&mut self, other: &Self) {
        self.places.0[self.len..][..other.len].copy_from_slice(&other.places.0[..other.len]);
        self.len += other.len;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> usize {
        self.places[at] as usize
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.places.0[..self.len].iter().map(|&place| place as usize)
    }

    /// The eight from `first` on, and which lanes hold one.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> (Indices, Mask<S>) {
        (Indices::new(self.places.load(simd, first)), first_lanes(simd, self.len - first))
    }
}
