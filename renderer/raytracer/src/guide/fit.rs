//! Fits a [`Mixture`] to the light that arrived, by weighted expectation maximisation.
//!
//! Unlike in Ruppert et al. 2020, the number of lobes is fixed, the weakest being recycled to split
//! the strongest, and the BSDF takes part as a fixed lobe, so the others learn only what it misses.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use scene_core::{Vec2, Vec3};

use super::mixture::Mixture;
use crate::sampling::{Discrete, around};
use crate::simd::*;

/// Narrower lobes would be lost in the rounding of a cosine.
const LEAST_SPREAD: f32 = 1e-4;
/// A fitted lobe's spread is multiplied by this, since too narrow costs more than too wide.
const WIDENING: f32 = 1.1;
/// How much more it is multiplied by, and how much is added, if it rests on one sample.
const WIDENING_BY_DOUBT: f32 = 2.0;
const SPREAD_BY_DOUBT: f32 = 0.2;
/// The weight of the BSDF in the fit, beside that of all the lobes.
const BSDF_WEIGHT: f32 = 0.4;
/// A lobe is split if it outweighs the weakest so many times, and rests on so many samples.
const IMBALANCE: f32 = 6.0;
const LEAST_SAMPLES: f32 = 8.0;
/// The weight of a lobe that has seen nothing.
const LEAST_WEIGHT: f32 = 1e-12;

/// Light that arrived, as it would be seen from the pivot.
#[derive(Clone, Copy)]
pub(super) struct DirectionSample {
    pub direction: Vec3,
    pub inverse_distance: f32,
    pub weight: f32,
    /// The density with which the direction was drawn.
    pub pdf: f32,
    /// The density with which the BSDF alone would have drawn it.
    pub bsdf_pdf: f32,
}

/// The weighted sums of all that each lobe has explained.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SufficientStatistics {
    weight: Row,
    weight_squared: Row,
    directions: VectorRow,
    inverse_distance: Row,
}

impl SufficientStatistics {
    /// Wide lobes of next to no weight, spread over the side that `normal` points to, or all round.
    pub fn prior(normal: Vec3, is_all_round: bool) -> Self {
        let mut prior = Self { weight: Row([LEAST_WEIGHT; ROW]), ..Self::default() };
        for lobe in 0..ROW {
            let (drop, turn) =
                ((lobe as f32 + 0.5) / ROW as f32, (lobe as f32 * 0.618_034).fract());
            let drop = if is_all_round { 2.0 * drop } else { drop };
            prior.directions.set(lobe, around(normal, drop, turn) * (0.9 * LEAST_WEIGHT));
        }
        prior
    }

    /// Lets the past count for less.
    pub fn fade(&mut self, factor: f32) {
        // The floor keeps a lobe that sees nothing from sinking into denormal numbers.
        let factors = self.weight.0.map(|weight| if weight > LEAST_WEIGHT { factor } else { 1.0 });
        for sums in
            [&mut self.weight, &mut self.inverse_distance].into_iter().chain(&mut self.directions.0)
        {
            *sums = Row::from_fn(|lobe| sums[lobe] * factors[lobe]);
        }
        self.weight_squared =
            Row::from_fn(|lobe| self.weight_squared[lobe] * factors[lobe].powi(2));
    }

    /// Moves the pivot by `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        for lobe in 0..ROW {
            let (axis, length) = self.directions.get(lobe).normalize_and_length();
            let moved = axis - offset * (self.inverse_distance[lobe] / self.weight[lobe]);
            let (axis, stretch) = moved.normalize_and_length();
            self.directions.set(lobe, axis * length);
            self.inverse_distance[lobe] /= stretch.max(0.5);
        }
    }

    /// How many samples of equal weight a lobe's sums are worth.
    #[inline(always)]
    fn effective_samples(&self, lobe: usize) -> f32 {
        (self.weight[lobe].powi(2) / self.weight_squared[lobe].max(1e-26)).max(1.0)
    }

    /// The most likely mixture, with lobes widened where they rest on few samples.
    pub fn mixture(&self) -> Mixture {
        let weights = self.weight.scaled(self.weight.sum().recip());
        let doubts = Row::from_fn(|lobe| self.effective_samples(lobe).recip());
        let mut mixture = Mixture { weights: Discrete::new(weights), ..Mixture::default() };
        vectorized!(simd => for half in 0..2 {
            let (scale, doubt) = (1.0 / self.weight.half(simd, half), doubts.half(simd, half));
            let means = self.directions.half(simd, half) * scale;
            let spread = (1.0 - means.length()) * doubt.mul_add(WIDENING_BY_DOUBT, WIDENING) + doubt * doubt * SPREAD_BY_DOUBT;
            let mean = (1.0 - spread.max_precise(LEAST_SPREAD)).max(0.1);
            let concentration = mean * (3.0 - mean * mean) / (1.0 - mean * mean);
            let covered = 1.0 - exp(-2.0 * concentration);
            mixture.axes.add_to_half(half, means.normalize());
            mixture.inverse_distance.set_half(half, self.inverse_distance.half(simd, half) * scale);
            mixture.concentration.set_half(half, concentration);
            mixture.peak.set_half(half, weights.half(simd, half) * concentration / (covered * TAU));
        });
        mixture
    }

    /// Shares `samples` among the lobes of `mixture`. Returns the second moment that sampling
    /// would have had with each of the given guiding `probabilities`.
    pub fn gather(
        &mut self,
        mixture: &Mixture,
        samples: &[DirectionSample],
        probabilities: &Row,
    ) -> Row {
        let (mut sums, mut moments) = (*self, Row::default());
        vectorized!(simd => for sample in samples {
            let direction = Vector::splat(simd, sample.direction);
            let densities = [
                mixture.densities(0, mixture.axes.half(simd, 0).dot(direction)),
                mixture.densities(1, mixture.axes.half(simd, 1).dot(direction)),
            ];
            let pdf = (densities[0] + densities[1]).reduce_sum();
            let scale = sample.weight / (pdf + BSDF_WEIGHT * sample.bsdf_pdf);
            for (half, densities) in densities.into_iter().enumerate() {
                // Squaring a sliver would make denormal numbers, which are slow.
                let parts = densities * scale;
                let parts = parts.simd_gt(1e-15).select(parts, splat(simd, 0.0));
                sums.weight.add_to_half(half, parts);
                sums.weight_squared.add_to_half(half, parts * parts);
                sums.directions.add_to_half(half, direction * parts);
                sums.inverse_distance.add_to_half(half, parts * sample.inverse_distance);
                let blended = probabilities.half(simd, half).mul_add(pdf - sample.bsdf_pdf, sample.bsdf_pdf);
                moments.add_to_half(half, sample.weight * sample.weight * sample.pdf / blended);
            }
        });
        *self = sums;
        moments
    }

    /// Gives up the weakest lobe to split the strongest along its longest side, if that is worth it.
    pub fn rebalance(&mut self, samples: &[DirectionSample]) {
        let (strong, weak) = (self.weight.largest(), self.weight.smallest());
        if self.weight[strong] < IMBALANCE * self.weight[weak]
            || self.effective_samples(strong) < LEAST_SAMPLES
        {
            return;
        }
        let (axis, length) =
            (self.directions.get(strong) / self.weight[strong]).normalize_and_length();
        let spread = (1.0 - length).max(LEAST_SPREAD);
        let (across, along) = axis.any_orthonormal_pair();
        // Squaring offsets as complex numbers makes opposite sides agree.
        let mut stretch = Vec2::ZERO;
        for sample in samples {
            let offset = Vec2::new(sample.direction.dot(across), sample.direction.dot(along));
            let is_within = 1.0 - sample.direction.dot(axis) < 4.0 * spread;
            stretch += offset.rotate(offset) * (sample.weight * f32::from(is_within));
        }
        let longest = (stretch.normalize_or(Vec2::X) + Vec2::X).normalize_or(Vec2::Y);
        let step = (across * longest.x + along * longest.y) * (0.8 * spread.sqrt());
        let [weight, squared, inverse_distance] =
            [self.weight, self.weight_squared, self.inverse_distance]
                .map(|sums| 0.5 * sums[strong]);
        for (lobe, step) in [(strong, step), (weak, -step)] {
            self.directions.set(lobe, (axis + step).normalize() * (weight * (1.0 - 0.7 * spread)));
            (self.weight[lobe], self.weight_squared[lobe]) = (weight, squared);
            self.inverse_distance[lobe] = inverse_distance;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guide::mixture::ChosenLobes;
    use crate::sampling::Sampler;

    const UNIFORM: f32 = 0.5 / TAU;

    fn points(key: u64, count: u32) -> impl Iterator<Item = Vec2> {
        (0..count).map(move |index| Sampler::new(key, index).pair())
    }

    fn sphere(key: u64, count: u32) -> impl Iterator<Item = Vec3> {
        points(key, count).map(|random| around(Vec3::Y, 2.0 * random.x, random.y))
    }

    fn pdf(mixture: &Mixture, offset: Vec3, direction: Vec3) -> f32 {
        vectorized!(simd => mixture.pdf(simd, offset, direction))
    }

    /// Fitted to a dim sky with a bright patch around +Z, two units away.
    fn fitted() -> Mixture {
        let mut statistics = SufficientStatistics::prior(Vec3::Z, false);
        for round in 0..8 {
            let sample = |direction: Vec3| {
                let weight = if direction.z > 0.98 { 100.0 } else { 0.1 };
                DirectionSample {
                    direction,
                    inverse_distance: 0.5,
                    weight,
                    pdf: UNIFORM,
                    bsdf_pdf: UNIFORM,
                }
            };
            let (samples, mixture) =
                (sphere(round, 2048).map(sample).collect::<Vec<_>>(), statistics.mixture());
            statistics.fade(0.5);
            statistics.gather(&mixture, &samples, &Row::default());
            statistics.rebalance(&samples);
        }
        statistics.mixture()
    }

    #[test]
    fn the_fit_finds_a_patch_and_follows_it_as_the_viewer_moves() {
        let (mixture, aside) = (fitted(), Vec3::new(2.0, 0.0, 0.0));
        assert!(pdf(&mixture, Vec3::ZERO, Vec3::Z) > 4.0);
        assert!(pdf(&mixture, aside, Vec3::new(-1.0, 0.0, 1.0).normalize()) > 4.0);
        assert!(pdf(&mixture, aside, Vec3::Z) < 0.1);
    }

    #[test]
    fn samples_follow_the_density() {
        let offset = Vec3::new(0.3, -0.4, 0.1);
        for mixture in [fitted(), SufficientStatistics::prior(Vec3::X, false).mixture()] {
            let masses =
                sphere(1, 16_384).map(|it| (it, pdf(&mixture, offset, it) / UNIFORM / 16_384.0));
            let (total, mean) =
                masses.fold((0.0, Vec3::ZERO), |sum, (it, mass)| (sum.0 + mass, sum.1 + it * mass));
            let draw = |random: Vec2| {
                vectorized!(simd => {
                    let mut lobes = ChosenLobes::new(simd);
                    lobes.choose(0, &mixture, offset, random.x);
                    lobes.sample(splat(simd, random.y)).get::<Vec3>(0)
                })
            };
            assert!((total - 1.0).abs() < 0.01, "{total}");
            assert!(mean.distance(points(2, 4096).map(draw).sum::<Vec3>() / 4096.0) < 0.01);
        }
    }
}
