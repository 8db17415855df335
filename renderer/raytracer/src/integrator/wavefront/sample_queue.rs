//! The light samples and directions that vertices have yet to draw, as a structure of arrays.

use bytemuck::Zeroable;

use crate::sampling::Sampler;
use crate::simd::*;

/// The kinds of sample that a vertex takes. Each has a [`SampleQueue`].
pub(super) mod technique {
    pub const LIGHT: usize = 0;
    /// A direction from its BSDF or from the guide.
    pub const BSDF: usize = 1;
    /// A direction from its coat, if it has one.
    pub const COAT: usize = 2;
    pub const COUNT: usize = 3;
}

/// The samples of one [`technique`] that vertices take after roulette and splitting.
#[derive(Zeroable)]
pub(super) struct SampleQueue {
    pub len: usize,
    pub vertex: Column<u32>,
    pub key: Column<u32>,
    pub index: Column<u32>,
    /// Counted from zero at each vertex.
    pub number: Column<u32>,
    /// One over the number of them that its vertex takes on average.
    pub weight: Column<f32>,
}

impl SampleQueue {
    /// Adds `count` samples, at most [`MOST_SPLITS`](super::MOST_SPLITS), that follow each other in a sequence.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        vertex: usize,
        first: Sampler,
        count: u32,
        weight: f32,
    ) {
        self.vertex.store(self.len, Uint::splat(simd, vertex as u32));
        self.key.store(self.len, Uint::splat(simd, first.key));
        self.index.store(self.len, lane_numbers(simd) + first.index);
        self.number.store(self.len, lane_numbers(simd));
        self.weight.store(self.len, splat(simd, weight));
        self.len += count as usize;
    }

    /// The vertices and samplers of the eight from `first` on, and which lanes hold one.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> (Indices, Sampler<Uint<S>>, Mask<S>) {
        let sampler =
            Sampler { key: self.key.load(simd, first), index: self.index.load(simd, first) };
        (Indices::new(self.vertex.load(simd, first)), sampler, first_lanes(simd, self.len - first))
    }
}
