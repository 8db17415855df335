//! What all stages share: the samples of a wave, its limits, and tests of flags in lanes.

use crate::guide::Guide;
use crate::integrator::context::Context;
use crate::integrator::path::CameraSample;
use crate::lights::{LightSampleContext, LightSampler};
use crate::simd::*;

/// The most samples that start together.
pub(crate) const WAVE: usize = 256;
/// A sample splits into no more paths than this, so every queue fits its columns.
pub(super) const MOST_BRANCHES: usize = CAPACITY / WAVE;
/// The most lights, and the most rays, that one vertex samples.
pub(crate) const MOST_SPLITS: u32 = LANES as u32;

/// What every stage reads.
#[derive(Clone, Copy)]
pub(super) struct Wave<'w, 'a> {
    pub context: &'w Context<'a>,
    pub samples: &'w [CameraSample],
    pub guide: &'w Guide,
}

impl<'w> Wave<'w, '_> {
    /// The choice among lights at a point in a `cell`.
    #[inline(always)]
    pub fn light_sampler(&self, context: LightSampleContext, cell: u32) -> LightSampler<'w> {
        let learned = self.guide.distribution(cell).map(|it| &it.light_choices);
        LightSampler { lights: &self.context.setup.contents.lights, context, learned }
    }
}

/// `bit` in the `lanes`, and zero in the others.
#[inline(always)]
pub(super) fn flag_where<S: Simd>(lanes: Mask<S>, bit: u32) -> Uint<S> {
    lanes.to_vector().cast_unsigned() & bit
}

/// The lanes whose `flags` have this `bit`.
#[inline(always)]
pub(super) fn has<S: Simd>(flags: Uint<S>, bit: u32) -> Mask<S> {
    (flags & bit).simd_eq(bit)
}
