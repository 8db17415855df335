//! Sixteen numbers that belong to one thing, such as the lobes of a mixture, kept as two vectors.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use scene_core::Vec3;

use super::lanes::{Float, LANES};
use super::vector::Vector;

pub(crate) const ROW: usize = 2 * LANES;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [f32; ROW]);

impl Row {
    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(value))
    }

    #[inline(always)]
    pub fn half<S: Simd>(&self, simd: S, half: usize) -> Float<S> {
        Float::from_slice(simd, &self.0[half * LANES..][..LANES])
    }

    #[inline(always)]
    pub fn set_half<S: Simd>(&mut self, half: usize, values: Float<S>) {
        values.store_slice(&mut self.0[half * LANES..][..LANES]);
    }

    #[inline(always)]
    pub fn add_to_half<S: Simd>(&mut self, half: usize, values: Float<S>) {
        self.set_half(half, self.half(values.simd, half) + values);
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        Self::from_fn(|at| self[at] * factor)
    }

    #[inline(always)]
    pub fn sum(&self) -> f32 {
        self.0.iter().sum()
    }

    /// The place of the largest value.
    pub fn largest(&self) -> usize {
        (0..ROW).fold(0, |best, at| if self[at] > self[best] { at } else { best })
    }

    pub fn smallest(&self) -> usize {
        self.scaled(-1.0).largest()
    }
}

impl Index<usize> for Row {
    type Output = f32;
    #[inline(always)]
    fn index(&self, at: usize) -> &f32 {
        &self.0[at]
    }
}

impl IndexMut<usize> for Row {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut f32 {
        &mut self.0[at]
    }
}

/// Sixteen vectors.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VectorRow(pub [Row; 3]);

impl VectorRow {
    #[inline(always)]
    pub fn get(&self, at: usize) -> Vec3 {
        Vec3::new(self.0[0][at], self.0[1][at], self.0[2][at])
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, vector: Vec3) {
        [self.0[0][at], self.0[1][at], self.0[2][at]] = vector.to_array();
    }

    #[inline(always)]
    pub fn half<S: Simd>(&self, simd: S, half: usize) -> Vector<S> {
        let [x, y, z] = &self.0;
        Vector { x: x.half(simd, half), y: y.half(simd, half), z: z.half(simd, half) }
    }

    #[inline(always)]
    pub fn add_to_half<S: Simd>(&mut self, half: usize, vectors: Vector<S>) {
        self.0[0].add_to_half(half, vectors.x);
        self.0[1].add_to_half(half, vectors.y);
        self.0[2].add_to_half(half, vectors.z);
    }
}
