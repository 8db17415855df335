//! What is learned about one small part of the scene's surfaces.

use bytemuck::{Pod, Zeroable};
use scene_core::{Point, Vec3};

use super::fit::{DirectionSample, SufficientStatistics};
use super::mixture::{ChosenLobes, Mixture};
use super::moments::{MomentSums, Moments};
use super::record::{RayClass, Record};
use crate::lights::{LightChoices, Lights};
use crate::sampling::Discrete;
use crate::simd::*;

/// The probabilities with which directions may be drawn from the mixture. The BSDF always keeps some.
const PROBABILITIES: Row =
    Row([0.0, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9]);
/// So many fresh records halve the weight of the past, and a pass keeps at least this much of it.
const MIXTURE_MEMORY: (f32, f32) = (600.0, 0.5);
const MOMENT_MEMORY: (f32, f32) = (6000.0, 0.6);
/// A cell is young while a pass brings this share of the records that it remembers.
const YOUTH: f32 = 0.5;
/// How often a young cell's mixture is fitted to the same records.
const YOUNG_ROUNDS: u32 = 3;
/// What one round of fitting keeps of the one before.
const REFIT_KEEP: f32 = 0.3;
/// The most that moving to the pivot may turn a direction, in radians.
const MOST_PARALLAX: f32 = 0.5;
/// The probability that is shared evenly among the groups of lights, and among the regions.
const CHOICE_FLOOR: f32 = 0.05;
/// A choice among lights stays until its second moment is this multiple of the least. Each change
/// spoils the stratification of a pixel's later samples against its earlier ones.
const CHOICE_TOLERANCE: f32 = 1.1;
/// A light is tiny if it is sampled with this density, as one of about three degrees across is.
pub(crate) const TINY_LIGHT_PDF: f32 = 500.0;
/// Tiny lights count where they give this share of the direct light.
const TINY_SHARE: f32 = 0.1;
/// The cost of a guided ray beside that of a plain one.
const GUIDED_COST: f32 = 1.15;
/// A mixture is fitted only where a perfect one would divide the second moment by this.
const LEAST_ROOM: f32 = 1.5;
/// The penalty on a high guiding probability where one sample makes most of the second moment.
const OUTLIER_PENALTY: f32 = 0.6;
/// The cost of sampling a light, in rays.
const LIGHT_COST: f32 = 0.7;
/// A cell is not used until it has seen so many.
const LEAST_RECORDS: f32 = 64.0;
/// The same for paths of one class.
const LEAST_OWN_RECORDS: f32 = 16.0;

/// All that a path reads of a cell.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct GuidingDistribution {
    pivot: Vec3,
    /// That of drawing a direction from the mixture.
    pub probability: f32,
    pub light: Moments,
    scatter: [Moments; RayClass::COUNT],
    /// Whether much of its direct light comes from sources that a mirror finds only by luck.
    pub is_lit_by_tiny: bool,
    pub light_choices: LightChoices,
    mixture: Mixture,
}

impl GuidingDistribution {
    #[inline(always)]
    pub fn scatter(&self, class: RayClass) -> &Moments {
        &self.scatter[class.index()]
    }

    #[inline(always)]
    pub fn pdf<S: Simd>(&self, simd: S, point: Point, direction: Vec3) -> f32 {
        self.mixture.pdf(simd, point.to_vec() - self.pivot, direction)
    }

    /// Chooses the lobe that one lane draws its direction from.
    #[inline(always)]
    pub fn choose_lobe<S: Simd>(
        &self,
        lobes: &mut ChosenLobes<S>,
        lane: usize,
        point: Point,
        random: f32,
    ) {
        lobes.choose(lane, &self.mixture, point.to_vec() - self.pivot, random);
    }
}

/// Sums over past passes, the older counting for less.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CellStatistics {
    directions: SufficientStatistics,
    /// The second moment of scattering with each of [`PROBABILITIES`].
    guided_moments: Row,
    /// The second moment of light sampling if each group were always chosen.
    group_moments: Row,
    /// The same for each region of the environment, which `group_moments` leaves out.
    region_moments: Row,
    light_choices: LightChoices,
    pivot: Vec3,
    /// How many records it has had, each split taking half. It does not fade.
    pub seen: f32,
    lights: MomentSums,
    scatters: [MomentSums; RayClass::COUNT],
    /// How many of the light samples went to the environment.
    environment_samples: f32,
    /// The second moment of light sampling by `light_choices`.
    light_squares: f32,
    /// The sum of the light samples that came from tiny sources.
    tiny_light: f32,
}

impl CellStatistics {
    pub fn new(normal: Vec3, is_all_round: bool) -> Self {
        Self { directions: SufficientStatistics::prior(normal, is_all_round), ..Self::default() }
    }

    /// Whether there were samples enough to go by.
    pub fn is_trained(&self) -> bool {
        self.seen >= LEAST_RECORDS
    }

    pub fn fade(&mut self, factor: f32) {
        self.directions.fade(factor);
        self.fade_moments(factor);
    }

    fn fade_moments(&mut self, factor: f32) {
        for moments in [&mut self.guided_moments, &mut self.group_moments, &mut self.region_moments]
        {
            *moments = moments.scaled(factor);
        }
        self.environment_samples *= factor;
        self.tiny_light *= factor;
        self.lights.fade(factor);
        self.scatters.iter_mut().for_each(|sums| sums.fade(factor));
    }

    /// Makes `pivot` the point from which directions are seen.
    pub fn center_on(&mut self, pivot: Vec3) {
        self.directions.shift(pivot - self.pivot);
        self.pivot = pivot;
    }

    /// Takes in the records of a pass. `samples` is room to work in.
    pub fn train(
        &mut self,
        records: &[Record],
        lights: &Lights,
        samples: &mut Vec<DirectionSample>,
    ) {
        let fresh = records.len() as f32;
        // A cell that is seldom visited forgets slowly.
        let keep = |(memory, least): (f32, f32)| (memory / (memory + fresh)).max(least);
        self.directions.fade(keep(MIXTURE_MEMORY));
        self.fade_moments(keep(MOMENT_MEMORY));
        let remembered: f32 = self.main_scatters().iter().map(|sums| sums.count).sum();
        let rounds = if fresh > YOUTH * remembered { YOUNG_ROUNDS } else { 1 };
        self.seen += fresh;
        let (mut rays, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for record in records {
            self.count(record);
            if let Some(ray) = record.scatter().filter(|it| it.bsdf_pdf > 0.0) {
                (rays, sum) = (rays + 1.0, sum + ray.smoothed);
                squares += ray.smoothed * ray.smoothed * ray.pdf / ray.bsdf_pdf;
            }
        }
        self.choose_among_lights(lights);
        // No guide has a second moment below the square of the mean. Where the BSDF is near that, as
        // under an open sky, a fit would be wasted, and the mixture counts as finding nothing.
        if rays >= LEAST_RECORDS && squares * rays < LEAST_ROOM * sum * sum {
            let moment = |at: usize| self.guided_moments[at] + squares / (1.0 - PROBABILITIES[at]);
            self.guided_moments = Row::from_fn(moment);
            return;
        }
        samples.clear();
        for record in records {
            samples.extend(self.direction_sample(record));
        }
        let mut past = self.directions;
        for round in 0..rounds {
            let mixture = self.directions.mixture();
            self.directions = past;
            let moments = self.directions.gather(&mixture, samples, &PROBABILITIES);
            // Only a mixture that has not seen these records can be judged by them.
            if round == 0 {
                self.guided_moments = Row::from_fn(|at| self.guided_moments[at] + moments[at]);
            }
            self.directions.rebalance(samples);
            if round + 1 < rounds {
                past = self.directions;
                past.fade(REFIT_KEEP);
            }
        }
    }

    /// Those of all rays but the coats'.
    fn main_scatters(&self) -> &[MomentSums] {
        &self.scatters[..RayClass::COAT.index()]
    }

    fn count(&mut self, record: &Record) {
        if let Some(light) = record.light() {
            self.lights.add(light.value, LIGHT_COST);
            self.tiny_light += if light.is_tiny != 0 { light.value } else { 0.0 };
            let moment = light.value * light.value * light.probability;
            match self.region_moments.0.get_mut(usize::from(light.region)) {
                Some(sum) => {
                    (*sum, self.environment_samples) =
                        (*sum + moment, self.environment_samples + 1.0)
                }
                None => self.group_moments[usize::from(light.group) % ROW] += moment,
            }
        }
        if let Some(scatter) = record.scatter() {
            self.scatters[scatter.class.index()].add(scatter.value, scatter.cost);
        }
    }

    fn direction_sample(&self, record: &Record) -> Option<DirectionSample> {
        let scatter = record.scatter().filter(|it| it.smoothed > 0.0 && it.bsdf_pdf > 0.0)?;
        let offset = record.point.to_vec() - self.pivot;
        // The parallax of a source very near the pivot would be extreme, so its distance is
        // clamped.
        let inverse_distance =
            scatter.inverse_distance.min(MOST_PARALLAX / offset.length().max(1e-12));
        let (direction, stretch) =
            (scatter.direction + offset * inverse_distance).normalize_and_length();
        Some(DirectionSample {
            direction,
            inverse_distance: inverse_distance / stretch,
            weight: scatter.smoothed,
            pdf: scatter.pdf,
            bsdf_pdf: scatter.bsdf_pdf,
        })
    }

    /// The guiding probability that would have given the least noise.
    fn best_probability(&self) -> f32 {
        // Where one bright path makes most of the moment, there are others that have not been
        // seen, and only the BSDF's samples can find them.
        let largest = self.main_scatters().iter().map(|it| it.largest).fold(0.0, f32::max);
        let squares: f32 = self.main_scatters().iter().map(|it| it.squares).sum();
        let doubt = OUTLIER_PENALTY * largest / squares.max(f32::MIN_POSITIVE);
        let risk = |probability: f32| 1.0 + doubt * probability / (1.0 - probability);
        let mut losses = Row::from_fn(|at| self.guided_moments[at] * risk(PROBABILITIES[at]));
        losses[0] /= GUIDED_COST;
        if losses[0] > 0.0 { PROBABILITIES[losses.smallest()] } else { 0.0 }
    }

    fn choose_among_lights(&mut self, lights: &Lights) {
        let (mut moments, LightChoices { groups, regions }) =
            (self.group_moments, &mut self.light_choices);
        if let Some(environment) = &lights.environment {
            let count = environment
                .distribution
                .region_weights()
                .0
                .iter()
                .filter(|&&weight| weight > 0.0)
                .count();
            moments[environment.group] +=
                improve(regions, &self.region_moments, count, self.environment_samples);
        }
        self.light_squares = improve(groups, &moments, lights.tree.groups(), self.lights.count);
    }

    /// What paths should do here.
    pub fn distribution(&self) -> GuidingDistribution {
        let light = MomentSums { squares: self.light_squares, ..self.lights };
        // Paths with few records of their own class go by those that have the most.
        let commonest =
            self.main_scatters().iter().copied().max_by(|a, b| a.count.total_cmp(&b.count));
        let scatters = self.scatters.map(|own| match commonest {
            Some(commonest) if own.count < LEAST_OWN_RECORDS => commonest,
            _ => own,
        });
        GuidingDistribution {
            pivot: self.pivot,
            probability: self.best_probability(),
            light: light.moments(),
            scatter: scatters.map(MomentSums::moments),
            light_choices: self.light_choices,
            is_lit_by_tiny: self.tiny_light > TINY_SHARE * self.lights.sum,
            mixture: self.directions.mixture(),
        }
    }
}

/// Brings a `choice` among the first `count` things near the least second moment, and gives that
/// moment. `moments` has that of each thing, as so many `samples` found it.
fn improve(choice: &mut Discrete, moments: &Row, count: usize, samples: f32) -> f32 {
    let roots = Row(moments.0.map(f32::sqrt));
    let mut chances = roots.scaled(roots.sum().max(f32::MIN_POSITIVE).recip());
    // A choice that has brought no light so far must keep some probability.
    let floor = CHOICE_FLOOR / count as f32 + 1.0 / samples.max(1.0);
    chances.0[..count].iter_mut().for_each(|chance| *chance += floor);
    let moment_of =
        |choice: &Discrete| (0..count).map(|at| moments[at] / choice.probability(at)).sum::<f32>();
    let best = Discrete::new(chances);
    let (present, least) = (moment_of(choice), moment_of(&best));
    if present <= CHOICE_TOLERANCE * least {
        return present;
    }
    *choice = best;
    least
}
