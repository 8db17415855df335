//! Whether a render has photons, and how many. Costs are counted in rays, and never timed.

use scene_core::Result;

use super::schedule::{Pass, Tally};
use crate::bytes::{Reader, Writer, damaged};
use crate::photons::EmissionGuide;

/// Memory bounds the photons that one sample sends.
pub(super) const MOST_PHOTONS: u32 = 1 << 20;
const FEWEST_PHOTONS: u32 = 256;
/// The photons for each pixel before anything is learned.
const FIRST_PER_PIXEL: f32 = 0.25;
/// After that, photons cost between these multiples of what paths do.
const LEAST_COST: f32 = 0.01;
const MOST_COST: f32 = 2.0;
/// Where photons are too few even so, cells are up to so many times as wide.
pub(super) const MOST_WIDENED: f32 = 4.0;
/// Where paths find this share of the photons' light too, the lamps are large and their caustics
/// soft. Cells can then be `SOFT_WIDENED` times as wide.
const SOFT_SHARE: f32 = 0.15;
const SOFT_WIDENED: f32 = 2.5;
/// What a photon costs to start, and each of its rays, beside a ray of a path.
const START_COST: f32 = 1.0;
const RAY_COST: f32 = 1.5;
/// What having photons at all adds to the cost of paths, and what one merge costs.
const OVERHEAD: f32 = 0.05;
const MERGE_COST: f32 = 0.4;
const LEAST_LATER_CHANCE: f32 = 1.0 / 16.0;
const PLAIN_SAMPLE_COST: f32 = 6.0;
/// Counts fall no faster than by this factor in a pass.
const DAMPING: f32 = 0.5;
/// Each is a number of samples, and the share of their cost that photons must have gained by then
/// to be kept.
const TRIALS: [(u32, f32); 3] = [(3, 0.5), (6, 1.0), (16, 1.0)];

pub(super) fn bounded(count: f32) -> u32 {
    (count as u32).clamp(FEWEST_PHOTONS, MOST_PHOTONS)
}

pub(super) fn first_count(pixels: f32) -> u32 {
    bounded(FIRST_PER_PIXEL * pixels).min(MOST_PHOTONS / 4)
}

/// What a pass has cost.
pub(super) struct PassCost {
    /// The samples of each pixel before it, and in it.
    start: u32,
    samples: u32,
    /// The rays of the paths of one sample.
    paths: f32,
    /// The rays of each of its pixels.
    per_pixel: f32,
}

impl PassCost {
    pub fn of(pass: &Pass, tallies: impl Iterator<Item = Tally>) -> Self {
        let add = |[cost, pixels]: [f64; 2], it: Tally| {
            [cost + f64::from(it.cost), pixels + f64::from(it.samples)]
        };
        let (samples, [cost, pixels]) = (pass.end() - pass.start, tallies.fold([0.0; 2], add));
        let per_pixel = (cost / pixels.max(1.0)) as f32 * samples as f32;
        Self { start: pass.start, samples, paths: cost as f32 / samples as f32, per_pixel }
    }
}

pub(super) struct PhotonBudget {
    pub guide: EmissionGuide,
    /// Whether some light can be found by photons alone, which then never stop.
    is_needed: bool,
    /// The photons of this pass, and their rays.
    sent: [u64; 2],
    /// The first sample whose photons are not counted yet. A resumed render sends some again.
    uncounted: u32,
    /// The rays that each pixel has had.
    per_pixel: f32,
    widened: f32,
    /// See [`Photons`](crate::photons::Photons).
    pub later_chance: f32,
}

impl PhotonBudget {
    pub fn new(guide: EmissionGuide, is_needed: bool, widened: f32) -> Self {
        Self {
            guide,
            is_needed,
            sent: [0; 2],
            uncounted: 0,
            per_pixel: 0.0,
            widened,
            later_chance: 1.0,
        }
    }

    /// How many times as wide as usual its cells are.
    pub fn widened(&self) -> f32 {
        self.widened
    }

    /// The paths so far, counted in samples that do not split. One that splits may count as dozens.
    pub fn work(&self) -> f32 {
        self.per_pixel / PLAIN_SAMPLE_COST
    }

    /// Counts the `rays` of a `sample`'s photons. False if that sample was counted already.
    pub fn count(&mut self, sample: u32, rays: u64) -> bool {
        let is_new = sample >= self.uncounted;
        if is_new {
            self.sent = [self.sent[0] + u64::from(self.guide.count()), self.sent[1] + rays];
            self.uncounted = sample + 1;
        }
        is_new
    }

    /// Settles the photons of the next pass. False if they are not worth having.
    pub fn end_pass(&mut self, pass: &PassCost) -> bool {
        let ([sent, rays], samples) = (std::mem::take(&mut self.sent), pass.samples as f32);
        self.per_pixel += pass.per_pixel;
        // The first sample has no picture to weigh its errors by.
        if !std::mem::replace(&mut self.guide.knows_pixels, true) || sent == 0 {
            self.guide.share_out(self.guide.count(), 1.0);
            return true;
        }
        let cost = START_COST + RAY_COST * rays as f32 / sent as f32;
        let (gain, count) =
            (self.guide.gains.over_paths_alone() / samples, self.guide.count() as f32);
        let change = (self.guide.gains.of_each_later_merge() / MERGE_COST).sqrt().max(DAMPING);
        self.later_chance = (self.later_chance * change).clamp(LEAST_LATER_CHANCE, 1.0);
        let softness = (self.guide.gains.shared_with_paths() / SOFT_SHARE).min(1.0);
        let wanted = self.guide.learn(samples, cost);
        let most = (MOST_COST * pass.paths / cost).min(MOST_PHOTONS as f32);
        // Wider cells take the place of the photons that would cost too much.
        let change = (wanted / most).sqrt().max(DAMPING).min(DAMPING.recip());
        let widened =
            (self.widened * change).clamp(1.0 + softness * (SOFT_WIDENED - 1.0), MOST_WIDENED);
        self.guide.scale_needs((self.widened / widened).powi(2));
        let wanted =
            (wanted * self.widened / widened).max(DAMPING * count).min(4.0 * count).min(most);
        let wanted = wanted.max(LEAST_COST * pass.paths / cost);
        self.guide.share_out(bounded(wanted), DAMPING);
        self.widened = widened;
        let price = cost * count.min(wanted) + OVERHEAD * pass.paths;
        let fails = |&(after, share): &(u32, f32)| {
            pass.start + pass.samples == after && gain < share * price
        };
        self.is_needed || !TRIALS.iter().any(fails)
    }

    pub fn write(&self, out: &mut Writer) {
        self.guide.write(out);
        out.value(self.sent);
        out.value([self.per_pixel, self.widened, self.later_chance]);
        out.value([self.uncounted, self.is_needed.into()]);
    }

    /// For a scene with so many `groups` of lights.
    pub fn read(input: &mut Reader, groups: usize) -> Result<Self> {
        let (guide, sent) = (EmissionGuide::read(input, groups, MOST_PHOTONS)?, input.value()?);
        let ([per_pixel, widened, later_chance], [uncounted, is_needed]): ([f32; 3], [u32; 2]) =
            (input.value()?, input.value()?);
        let budget = Self {
            guide,
            is_needed: is_needed != 0,
            sent,
            uncounted,
            per_pixel,
            widened,
            later_chance,
        };
        let is_sound = per_pixel.is_finite()
            && (1.0..=MOST_WIDENED).contains(&widened)
            && (LEAST_LATER_CHANCE..=1.0).contains(&later_chance);
        is_sound.then_some(budget).ok_or_else(damaged)
    }
}
