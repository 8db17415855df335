//! The passes of a render, and what each hands on to the next about the picture as a whole.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

/// A pass aims at one record for two pixels, within these bounds.
const RECORDS: RangeInclusive<f32> = 300_000.0..=1_000_000.0;
/// So many passes double the samples.
const PASSES_PER_DOUBLING: u32 = 8;
/// Under adaptive sampling the mean paths per sample grow by one every so many samples, up to
/// `MOST_PATHS`.
const SAMPLES_PER_PATH: u32 = 4;
const MOST_PATHS: u32 = 4;
/// The efficiency until the picture's noise has been measured. With less, roulette would drop the
/// lights of surfaces in plain view, and a simple scene would start far noisier than it need be.
const FIRST_EFFICIENCY: f32 = 2.7;
/// Error matters less in pixels below this share of the picture's typical brightness.
const DARKNESS: f32 = 0.4;
/// Later samples count for more once the variance has fallen by this factor.
const NOTABLE_GAIN: f32 = 1.3;
/// A sample's error counts up to so many times the typical one. A few fireflies or edges of
/// lights must not set the efficiency of a whole pass.
const OUTLIER: f32 = 100.0;
const WORST_VARIANCE: f32 = 10.0;

/// What a group measured during the pass.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tally {
    pub samples: f32,
    /// In rays.
    pub cost: f32,
    /// The sum of the samples' squared relative errors.
    pub error: f32,
    /// The sum of the roots of the pixels' brightness, which the lights in view do not swamp.
    pub root_brightness: f32,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.samples += other.samples;
        self.cost += other.cost;
        self.error += other.error;
        self.root_brightness += other.root_brightness;
    }
}

/// One pass. Its bounds depend on nothing but the passes before, so a render can be made longer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pass {
    /// How many samples each pixel has when the pass starts.
    pub start: u32,
    /// What its samples count for. Those taken before much was learned count for less.
    pub weight: f32,
    /// How many paths a sample is on average.
    pub paths: f32,
    /// The relative variance of a path when the weight was last raised, or zero.
    variance: f32,
    /// See [`crate::integrator::Learning`].
    pub efficiency: f32,
    pub darkness: f32,
    /// The share of its samples that leave records for the guide.
    pub recorded: f32,
}

impl Pass {
    /// A pass after `start` samples of which nothing was learned.
    pub fn first(start: u32, pixels: u64) -> Self {
        let (efficiency, darkness) = (FIRST_EFFICIENCY, 1e-9);
        let pass = Self {
            start,
            weight: 1.0,
            paths: 1.0,
            variance: 0.0,
            efficiency,
            darkness,
            recorded: 0.0,
        };
        pass.recording(pixels, 6.0)
    }

    /// How many samples each pixel has when the pass ends.
    pub fn end(&self) -> u32 {
        self.start.saturating_add(1 << (self.start / PASSES_PER_DOUBLING).max(1).ilog2())
    }

    /// The mean paths per sample for adaptive sampling, which starts after `plain_samples`. A
    /// higher mean leaves more paths to move between pixels.
    pub fn wanted_paths(&self, plain_samples: u32) -> f32 {
        (self.start.saturating_sub(plain_samples) / SAMPLES_PER_PATH + 1).min(MOST_PATHS) as f32
    }

    /// The most that one sample's squared relative error counts for.
    pub fn most_error(&self) -> f32 {
        OUTLIER
            * if self.variance > 0.0 { self.variance.min(WORST_VARIANCE) } else { WORST_VARIANCE }
    }

    pub fn unrecorded(self) -> Self {
        Self { recorded: 0.0, ..self }
    }

    fn recording(self, pixels: u64, cost: f32) -> Self {
        let budget = (0.5 * pixels as f32).clamp(*RECORDS.start(), *RECORDS.end());
        let vertices = pixels as f32 * (self.end() - self.start) as f32 * cost * 0.6;
        Self { recorded: (budget / vertices).min(1.0), ..self }
    }

    /// The pass after this one, which made these `tallies` and leaves so many `pixels` to sample.
    /// `lit_share` is that of the pixels that are not black, while all are sampled.
    /// `allocate` shares out its paths, and says how many a sample then is on average.
    pub fn next<'a>(
        &self,
        tallies: impl Iterator<Item = &'a Tally>,
        pixels: u64,
        lit_share: Option<f32>,
        is_learning: bool,
        allocate: impl FnOnce(&Self) -> f32,
    ) -> Self {
        let mut sums = [0.0; 4];
        for tally in tallies {
            let values: [f32; 4] = bytemuck::cast(*tally);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += f64::from(value));
        }
        let [_, cost, variance, root_brightness] = sums.map(|sum| (sum / sums[0].max(1.0)) as f32);
        let (cost, variance) = (cost / self.paths, variance * self.paths);
        let mut next = Self { start: self.end(), ..*self };
        // Once some tiles have stopped, the rest no longer speak for the whole picture.
        if let Some(lit_share) = lit_share {
            // A black background says nothing of how bright the subject is.
            next.darkness = (DARKNESS * (root_brightness / lit_share.max(1e-3)).powi(2)).max(1e-9);
            if self.start >= 2 && variance > 0.0 && is_learning {
                next.follow(cost, variance);
            }
        }
        next.paths = allocate(&next);
        next.weight *= next.paths / self.paths;
        next.recording(pixels, cost * next.paths)
    }

    /// Heeds the `cost` and the relative `variance` that a path had in the pass before.
    fn follow(&mut self, cost: f32, variance: f32) {
        let efficiency = (cost / variance).sqrt().clamp(0.05, 30.0);
        self.efficiency = (efficiency * self.efficiency).sqrt();
        if self.variance == 0.0 {
            self.variance = variance;
        } else if variance * NOTABLE_GAIN < self.variance {
            self.weight *= (self.variance / variance).min(4.0);
            self.variance = variance;
        }
    }
}
