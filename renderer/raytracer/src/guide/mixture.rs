//! A distribution of directions: sixteen von Mises-Fisher lobes that turn as the viewer moves.
//!
//! After Ruppert, Herholz and Lensch, "Robust Fitting of Parallax-Aware Mixtures for Path Guiding"
//! (2020). Here the number of lobes is fixed, the weakest being recycled to split the strongest,
//! and the BSDF takes part in the fit as a fixed lobe, so the others learn only what it misses.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use scene_core::{Vec2, Vec3};

use crate::sampling::{Choice, LANES, Lanes, Vectors, around, widest};

/// Narrower lobes would be lost in the rounding of a cosine.
const LEAST_SPREAD: f32 = 1e-4;
/// A fitted lobe's spread is multiplied by this, since too narrow costs more than too wide.
const WIDENING: f32 = 1.1;
/// How much more it is multiplied by, and how much is added, if it rests on one sample.
const WIDENING_BY_DOUBT: f32 = 2.0;
const SPREAD_BY_DOUBT: f32 = 0.2;
/// The weight of the BSDF in the fit, beside that of all the lobes.
const BSDF_WEIGHT: f32 = 0.4;
/// A lobe is split if it outweighs the weakest so many times, and is worth so many samples.
const IMBALANCE: f32 = 6.0;
const LEAST_WORTH: f32 = 8.0;

/// Positions are given as offsets from a pivot, which the owner keeps.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mixture {
    axes: Vectors,
    /// One over the distance to what each lobe looks at.
    nearness: Lanes,
    sharpness: Lanes,
    /// The density along each axis, times the lobe's weight.
    peak: Lanes,
    choice: Choice,
}

impl Mixture {
    #[inline(always)]
    fn densities(&self, cosines: Lanes) -> Lanes {
        self.peak * (self.sharpness * (cosines - 1.0)).exp()
    }

    #[inline(always)]
    pub fn pdf(&self, offset: Vec3, direction: Vec3) -> f32 {
        let axes = self.axes.plus(-offset, self.nearness);
        let lengths = axes.dot_each(&axes).sqrt().at_least(1e-12);
        self.densities(axes.dot(direction) / lengths).sum()
    }

    #[inline(always)]
    pub fn sample(&self, offset: Vec3, random: Vec2) -> Option<Vec3> {
        let (lane, _, turn) = self.choice.pick(random.x)?;
        let axis = (self.axes.get(lane) - offset * self.nearness[lane]).try_normalize()?;
        let sharpness = self.sharpness[lane];
        let covered = if sharpness > 8.0 { 1.0 } else { 1.0 - (-2.0 * sharpness).exp() };
        let drop = -(1.0 - random.y * covered).ln() / sharpness;
        Some(around(axis, drop.min(2.0), turn))
    }
}

/// Light that arrived, as it would be seen from the pivot.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub direction: Vec3,
    pub nearness: f32,
    pub weight: f32,
    /// The density with which the direction was drawn.
    pub pdf: f32,
    /// The density with which the BSDF alone would have drawn it.
    pub bsdf_pdf: f32,
}

/// The weighted sums of all that each lobe has explained.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Evidence {
    weight: Lanes,
    weight_squared: Lanes,
    directions: Vectors,
    nearness: Lanes,
}

impl Evidence {
    /// Wide lobes of next to no weight, spread over the side that `normal` points to.
    pub fn vague(normal: Vec3) -> Self {
        const WEIGHT: f32 = 1e-12;
        let mut evidence = Self { weight: WEIGHT.into(), ..Self::default() };
        for lane in 0..LANES {
            let (drop, turn) =
                ((lane as f32 + 0.5) / LANES as f32, (lane as f32 * 0.618_034).fract());
            evidence.directions.set(lane, around(normal, drop, turn) * (0.9 * WEIGHT));
        }
        evidence
    }

    /// Lets the past count for less.
    pub fn fade(&mut self, factor: f32) {
        // The floor keeps a lobe that sees nothing from sinking into denormal numbers.
        let factors = self.weight.map(|weight| if weight > 1e-12 { factor } else { 1.0 });
        for sums in [&mut self.weight, &mut self.nearness].into_iter().chain(&mut self.directions.0)
        {
            *sums = *sums * factors;
        }
        self.weight_squared = self.weight_squared * factors * factors;
    }

    /// Moves the pivot by `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        for lane in 0..LANES {
            let (axis, length) = self.directions.get(lane).normalize_and_length();
            let moved = axis - offset * (self.nearness[lane] / self.weight[lane]);
            let (axis, stretch) = moved.normalize_and_length();
            self.directions.set(lane, axis * length);
            self.nearness[lane] /= stretch.max(0.5);
        }
    }

    /// How many samples of equal weight each lobe's evidence is worth.
    #[inline(always)]
    fn worth(&self) -> Lanes {
        (self.weight * self.weight / self.weight_squared.at_least(1e-26)).at_least(1.0)
    }

    /// The most likely mixture, with lobes widened where they rest on few samples.
    pub fn mixture(&self) -> Mixture {
        widest(
            #[inline(always)]
            || {
                let [x, y, z] = &self.directions.0;
                let means = Vectors([*x / self.weight, *y / self.weight, *z / self.weight]);
                let length = means.dot_each(&means).sqrt().at_least(1e-12);
                let doubt = Lanes::splat(1.0) / self.worth();
                let spread = (Lanes::splat(1.0) - length) * (doubt * WIDENING_BY_DOUBT + WIDENING)
                    + doubt * doubt * SPREAD_BY_DOUBT;
                let mean = (Lanes::splat(1.0) - spread.at_least(LEAST_SPREAD)).at_least(0.1);
                let sharpness = mean.map(|mean| mean * (3.0 - mean * mean) / (1.0 - mean * mean));
                let shares = self.weight / self.weight.sum();
                let covered = Lanes::splat(1.0) - (sharpness * -2.0).exp();
                let [x, y, z] = means.0;
                Mixture {
                    axes: Vectors([x / length, y / length, z / length]),
                    nearness: self.nearness / self.weight,
                    sharpness,
                    peak: shares * sharpness / (covered * TAU),
                    choice: Choice::new(shares),
                }
            },
        )
    }

    /// Shares `arrivals` among the lobes of `mixture`. Returns the second moment that sampling
    /// would have had with each of the given `shares` drawn from the mixture.
    pub fn gather(&mut self, mixture: &Mixture, arrivals: &[Arrival], shares: Lanes) -> Lanes {
        widest(
            #[inline(always)]
            || {
                let (mut sums, mut moments) = (*self, Lanes::default());
                for arrival in arrivals {
                    let densities = mixture.densities(mixture.axes.dot(arrival.direction));
                    let pdf = densities.sum();
                    let parts =
                        densities * (arrival.weight / (pdf + BSDF_WEIGHT * arrival.bsdf_pdf));
                    // Squaring a sliver would make denormal numbers, which are slow.
                    let parts = parts.map(|part| if part > 1e-15 { part } else { 0.0 });
                    sums.weight += parts;
                    sums.weight_squared += parts * parts;
                    sums.directions = sums.directions.plus(arrival.direction, parts);
                    sums.nearness += parts * arrival.nearness;
                    let blended = shares * (pdf - arrival.bsdf_pdf) + arrival.bsdf_pdf;
                    moments +=
                        Lanes::splat(arrival.weight * arrival.weight * arrival.pdf) / blended;
                }
                *self = sums;
                moments
            },
        )
    }

    /// Gives up the weakest lobe to split the strongest along its longest side, if that is worth it.
    pub fn rebalance(&mut self, arrivals: &[Arrival]) {
        let (strong, weak) = (self.weight.largest(), (self.weight * -1.0).largest());
        if self.weight[strong] < IMBALANCE * self.weight[weak] || self.worth()[strong] < LEAST_WORTH
        {
            return;
        }
        let (axis, length) =
            (self.directions.get(strong) / self.weight[strong]).normalize_and_length();
        let spread = (1.0 - length).max(LEAST_SPREAD);
        let (across, along) = axis.any_orthonormal_pair();
        // Squaring offsets as complex numbers makes opposite sides agree.
        let mut stretch = Vec2::ZERO;
        for arrival in arrivals.iter().filter(|it| 1.0 - it.direction.dot(axis) < 4.0 * spread) {
            let offset = Vec2::new(arrival.direction.dot(across), arrival.direction.dot(along));
            stretch += offset.rotate(offset) * arrival.weight;
        }
        let longest = (stretch.normalize_or(Vec2::X) + Vec2::X).normalize_or(Vec2::Y);
        let step = (across * longest.x + along * longest.y) * (0.8 * spread.sqrt());
        let weight = 0.5 * self.weight[strong];
        let (squared, nearness) = (0.5 * self.weight_squared[strong], 0.5 * self.nearness[strong]);
        for (lane, step) in [(strong, step), (weak, -step)] {
            self.directions.set(lane, (axis + step).normalize() * (weight * (1.0 - 0.7 * spread)));
            (self.weight[lane], self.weight_squared[lane], self.nearness[lane]) =
                (weight, squared, nearness);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sampling::Sampler;

    const UNIFORM: f32 = 0.5 / TAU;

    fn points(key: u64, count: u32) -> impl Iterator<Item = Vec2> {
        (0..count).map(move |index| Vec2::from_slice(&Sampler::new(key, index).point()))
    }

    fn sphere(key: u64, count: u32) -> impl Iterator<Item = Vec3> {
        points(key, count).map(|random| around(Vec3::Y, 2.0 * random.x, random.y))
    }

    /// Fitted to a dim sky with a bright patch around +Z, two units away.
    fn fitted() -> Mixture {
        let mut evidence = Evidence::vague(Vec3::Z);
        for round in 0..8 {
            let arrival = |direction: Vec3| {
                let weight = if direction.z > 0.98 { 100.0 } else { 0.1 };
                Arrival { direction, nearness: 0.5, weight, pdf: UNIFORM, bsdf_pdf: UNIFORM }
            };
            let (arrivals, mixture) =
                (sphere(round, 2048).map(arrival).collect::<Vec<_>>(), evidence.mixture());
            evidence.fade(0.5);
            evidence.gather(&mixture, &arrivals, Lanes::default());
            evidence.rebalance(&arrivals);
        }
        evidence.mixture()
    }

    #[test]
    fn the_fit_finds_a_patch_and_follows_it_as_the_viewer_moves() {
        let (mixture, aside) = (fitted(), Vec3::new(2.0, 0.0, 0.0));
        assert!(mixture.pdf(Vec3::ZERO, Vec3::Z) > 4.0);
        assert!(mixture.pdf(aside, Vec3::new(-1.0, 0.0, 1.0).normalize()) > 4.0);
        assert!(mixture.pdf(aside, Vec3::Z) < 0.1);
    }

    #[test]
    fn samples_follow_the_density() {
        let offset = Vec3::new(0.3, -0.4, 0.1);
        for mixture in [fitted(), Evidence::vague(Vec3::X).mixture()] {
            let masses =
                sphere(1, 16_384).map(|it| (it, mixture.pdf(offset, it) / UNIFORM / 16_384.0));
            let (total, mean) =
                masses.fold((0.0, Vec3::ZERO), |sum, (it, mass)| (sum.0 + mass, sum.1 + it * mass));
            let drawn: Vec3 =
                points(2, 4096).filter_map(|random| mixture.sample(offset, random)).sum();
            assert!((total - 1.0).abs() < 0.01, "{total}");
            assert!(mean.distance(drawn / 4096.0) < 0.01);
        }
    }
}
