//! A number for each place of a box of whole coordinates.

use std::ops::{Index, IndexMut};

use rayon::prelude::*;
use scene_core::glam::IVec3;

#[derive(Clone)]
pub(super) struct Lattice {
    size: IVec3,
    /// With X fastest.
    values: Vec<f32>,
}

fn place(number: i32, size: IVec3) -> IVec3 {
    IVec3::new(number % size.x, number / size.x % size.y, number / (size.x * size.y))
}

fn places(size: IVec3) -> impl IndexedParallelIterator<Item = IVec3> {
    (0..size.element_product()).into_par_iter().map(move |number| place(number, size))
}

/// The places of a lattice of this `size` within `reach` of a `middle` one along each axis.
pub(super) fn neighbours(middle: IVec3, reach: i32, size: IVec3) -> impl Iterator<Item = IVec3> {
    let least = (middle - reach).max(IVec3::ZERO);
    let sides = (middle + reach + 1).min(size) - least;
    (0..sides.element_product()).map(move |number| least + place(number, sides))
}

impl Lattice {
    /// `value` is given each place and its number.
    pub fn from_fn(size: IVec3, value: impl Fn(IVec3, usize) -> f32 + Sync) -> Self {
        Self { size, values: places(size).enumerate().map(|(at, it)| value(it, at)).collect() }
    }

    pub fn try_from_fn(size: IVec3, value: impl Fn(IVec3) -> Option<f32> + Sync) -> Option<Self> {
        Some(Self { size, values: places(size).map(&value).collect::<Option<_>>()? })
    }

    #[inline(always)]
    pub fn size(&self) -> IVec3 {
        self.size
    }

    pub fn places(&self) -> impl IndexedParallelIterator<Item = IVec3> {
        places(self.size)
    }

    #[inline(always)]
    pub fn number(&self, place: IVec3) -> usize {
        (place.x + self.size.x * (place.y + self.size.y * place.z)) as usize
    }

    pub fn most(&self) -> f32 {
        self.values.iter().copied().fold(0.0, f32::max)
    }
}

impl Index<IVec3> for Lattice {
    type Output = f32;

    #[inline(always)]
    fn index(&self, place: IVec3) -> &f32 {
        &self.values[self.number(place)]
    }
}

impl IndexMut<IVec3> for Lattice {
    fn index_mut(&mut self, place: IVec3) -> &mut f32 {
        let number = self.number(place);
        &mut self.values[number]
    }
}
