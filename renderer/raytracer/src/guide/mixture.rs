//! A distribution of directions: sixteen von Mises-Fisher lobes that turn as the viewer moves.
//!
//! After Ruppert, Herholz and Lensch, "Robust Fitting of Parallax-Aware Mixtures for Path Guiding"
//! (2020).

use bytemuck::{Pod, Zeroable};
use scene_core::Vec3;

use crate::sampling::{Discrete, around_each};
use crate::simd::*;

/// Positions are given as offsets from a pivot, which the owner keeps.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mixture {
    pub(super) axes: VectorRow,
    /// To what each lobe looks at.
    pub(super) inverse_distance: Row,
    pub(super) concentration: Row,
    /// The density along each axis, times the lobe's weight.
    pub(super) peak: Row,
    pub(super) weights: Discrete,
}

/// A lobe that was chosen in each lane, as seen from that lane's point.
pub(crate) struct ChosenLobes<S: Simd> {
    axis: Vector<S>,
    concentration: Float<S>,
    /// What is left of the random number that chose it.
    turn: Float<S>,
}

impl Mixture {
    /// The density of each lobe in one `half`, given the cosines to their axes.
    #[inline(always)]
    pub(super) fn densities<S: Simd>(&self, half: usize, cosines: Float<S>) -> Float<S> {
        let simd = cosines.simd;
        self.peak.half(simd, half) * exp(self.concentration.half(simd, half) * (cosines - 1.0))
    }

    #[inline(always)]
    pub(super) fn pdf<S: Simd>(&self, simd: S, offset: Vec3, direction: Vec3) -> f32 {
        let (offset, direction) = (Vector::splat(simd, offset), Vector::splat(simd, direction));
        let mut sum = splat(simd, 0.0);
        for half in 0..2 {
            let axes = self.axes.half(simd, half) - offset * self.inverse_distance.half(simd, half);
            sum += self.densities(half, axes.dot(direction) / axes.length().max(1e-12));
        }
        sum.reduce_sum()
    }
}

impl<S: Simd> ChosenLobes<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            axis: Vector::splat(simd, Vec3::Z),
            concentration: splat(simd, 1.0),
            turn: splat(simd, 0.0),
        }
    }

    /// Chooses a lobe of `mixture` for one lane.
    #[inline(always)]
    pub(super) fn choose(&mut self, lane: usize, mixture: &Mixture, offset: Vec3, random: f32) {
        let (lobe, _, turn) = mixture.weights.sample(random).unwrap_or_default();
        self.axis.set(lane, mixture.axes.get(lobe) - offset * mixture.inverse_distance[lobe]);
        (self.concentration[lane], self.turn[lane]) = (mixture.concentration[lobe], turn);
    }

    /// A direction from each lane's lobe.
    #[inline(always)]
    pub fn sample(&self, random: Float<S>) -> Vector<S> {
        let covered = 1.0 - exp(-2.0 * self.concentration);
        let drop = -ln(1.0 - random * covered) / self.concentration;
        around_each(self.axis.normalize(), drop.min(2.0), self.turn)
    }
}
