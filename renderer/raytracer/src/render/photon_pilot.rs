//! What is found out before the first sample's photons: how large cells should be, and where to aim.
//!
//! None of it depends on the paths of any pixel, so a region that does not learn has the photons of the whole.

use std::f32::consts::PI;
use std::sync::atomic::AtomicBool;

use scene_core::{Point, Vec2};

use super::photon_budget::{MOST_WIDENED, PhotonBudget, first_count};
use super::photon_pass::PhotonPass;
use crate::integrator::{Context, PassSetup};
use crate::options::{Options, Region};
use crate::photons::{Cell, CellGrid, EmissionGuide, Footprint, Photon, Reception, first_guess};
use crate::sampling::{Sampler, mix};

/// The camera's view is probed at so many pixels each way.
const PROBES: u32 = 12;
/// Cells are no wider than those of a picture of the first size, and no narrower than of the second.
const SIDES: [f32; 2] = [48.0, 1280.0];
const RUNS: u32 = 4;
/// In one run, no entry's share of the photons falls below this multiple of what it was.
const DAMPING: f32 = 0.3;
/// If less than this share of the aimed photons land, what they light is sparse, as stray hairs are.
/// An entry whose photons have all missed may then be as good as any.
const DENSE_SHARE: f32 = 0.4;
/// Light that falls out of view counts for so much, since it is seen only after another bounce.
const OUT_OF_VIEW: f32 = 0.03;
/// The first cells are made wide enough to hold so many photons.
const FIRST_CROWDING: f32 = 4.0;
/// What the gains of a run are scaled to add up to.
const TOTAL_GAIN: f64 = 1e4;

/// How wide the pixels of a picture of this size are, and how near the camera is to what it sees.
pub(super) fn footprint(setup: PassSetup, (width, height): (u32, u32)) -> Option<Footprint> {
    let context = Context::new(setup);
    let pixel = |probe: u32| {
        let place = |step: u32, side: u32| (2 * step + 1) * side / (2 * PROBES);
        (place(probe % PROBES, width), place(probe / PROBES, height))
    };
    let probes = [(width / 2, height / 2)].into_iter().chain((0..PROBES * PROBES).map(pixel));
    let (middle, eye) =
        probes.clone().find_map(|it| Some((it, context.central_ray(it)?.origin)))?;
    let hits = probes.filter_map(|pixel| context.pixel_hit(pixel));
    let mut distances: Vec<_> = hits.map(|hit| hit.surface().point.distance(eye)).collect();
    distances.sort_by(f32::total_cmp);
    let bounds = setup.contents.world.bounds();
    let near = distances.get(distances.len() / 16).copied();
    let near = near.unwrap_or(bounds.center().distance(eye).max(0.1 * bounds.size().length()));
    let side = (width as f32 * height as f32).sqrt();
    let [width, spread] =
        context.differentials(middle).widths().map(|it| it * side / side.clamp(SIDES[0], SIDES[1]));
    let has_motion = setup.contents.has_motion();
    (width + spread * near).is_normal().then_some(Footprint {
        eye,
        width,
        spread,
        near,
        has_motion,
    })
}

/// Whether a point lies in or near a `region` of the picture. For an unusual camera, any may.
fn view_test(setup: PassSetup, size: (u32, u32), region: Region) -> impl Fn(Point) -> bool {
    let to_picture = setup.camera.world_to_ndc(&setup.contents.view, size);
    let [corner, extent] = [[region.x, region.y], [region.width, region.height]]
        .map(|[x, y]| Vec2::new(x as f32 / size.0 as f32, y as f32 / size.1 as f32));
    move |point| {
        to_picture.map(|it| it * point.to_vec().extend(1.0)).is_none_or(|place| {
            let within = (Vec2::new(place.x, place.y) / place.w - corner) / extent;
            place.w > 0.0 && (within - 0.5).abs().max_element() < 0.55
        })
    }
}

/// What a photon would add to the picture if the surface that it lands on were grey.
struct Guess {
    key: u64,
    entry: u32,
    /// Its weighted irradiance in its cell.
    light: f64,
    /// How many times as good as a path it is.
    ratio: f32,
}

/// How many photons share a cell, in the mean by their light.
fn crowding(guesses: &mut [Guess]) -> f32 {
    guesses.sort_by_key(|guess| guess.key);
    let light = |guesses: &[Guess]| guesses.iter().map(|guess| guess.light).sum::<f64>();
    let cells = guesses.chunk_by(|a, b| a.key == b.key);
    let sum: f64 = cells.map(|cell| light(cell) * (cell.len() as f64 - 0.5)).sum();
    (sum / light(guesses).max(f64::MIN_POSITIVE)) as f32
}

impl PhotonPass<'_> {
    /// A budget whose guide has seen where the light falls, if any photon is worth sending. The outer
    /// `None` is for a run that is cancelled.
    pub fn pilot(&self, options: &Options, cancel: &AtomicBool) -> Option<Option<PhotonBudget>> {
        let (contents, (width, height)) = (self.setup.contents, options.size());
        let region = if options.is_learning() {
            options.region()
        } else {
            Region { x: 0, y: 0, width, height }
        };
        let is_in_view = view_test(self.setup, options.size(), region);
        let count = first_count(region.width as f32 * region.height as f32);
        let trial = (count / 4).clamp(2048, 1 << 14);
        let mut guide = first_guess(contents, self.casters, &self.footprint, trial);
        let (mut guesses, mut started, mut best_ratio) = (Vec::new(), 0, None::<f32>);
        for run in 0..RUNS {
            (guesses, started) = self.pilot_run(&mut guide, run, &is_in_view, cancel)?;
            best_ratio = guesses.iter().map(|guess| guess.ratio).chain(best_ratio).reduce(f32::max);
        }

        // A render that learns finds out for itself whether they pay.
        let is_needed = contents.lights.has_deltas() || best_ratio == Some(f32::INFINITY);
        let may_pay = best_ratio
            .is_some_and(|ratio| options.is_learning() || ratio * count as f32 > trial as f32);
        let landed = guesses.len() as f32 / started.max(1) as f32;
        guide.end_pilot(count, (1.0 - landed / DENSE_SHARE).max(0.0));
        let sparseness = FIRST_CROWDING * trial as f32 / (crowding(&mut guesses) * count as f32);
        // If no photon has landed, the sparseness is not finite.
        let widened = match (0.0..1.0).contains(&sparseness) {
            true => (MOST_WIDENED * sparseness.sqrt()).max(1.0),
            false => MOST_WIDENED,
        };
        Some((is_needed || may_pay).then(|| PhotonBudget::new(guide, is_needed, widened)))
    }

    /// Sends the `guide`'s photons into the widest cells, and aims it by where they fall.
    /// It also gives how many were started.
    fn pilot_run(
        &self,
        guide: &mut EmissionGuide,
        run: u32,
        is_in_view: impl Fn(Point) -> bool,
        cancel: &AtomicBool,
    ) -> Option<(Vec<Guess>, usize)> {
        let sampler = Sampler::new(mix(self.seed, run.into()), 0);
        let grid = CellGrid::new(self.footprint, sampler, 0.0, MOST_WIDENED);
        let chunks = self.trace((guide, &grid), sampler, |point, cell| (point, cell), cancel)?;
        let guess = |&((point, cell), photon): &((Point, Cell), Photon)| {
            let area = PI * grid.area_at(point, photon.is_in_medium()) / MOST_WIDENED.powi(2);
            let ratio = photon.advantage.ratio(&Reception { area, exposure: 1.0 });
            let weight = if is_in_view(point) { 1.0 } else { OUT_OF_VIEW } / (1.0 + ratio.recip());
            let light = f64::from(weight * photon.power.average()) / f64::from(cell.measure);
            Guess { key: cell.key, entry: photon.entry, light, ratio }
        };
        let guesses: Vec<_> = chunks.iter().flat_map(|chunk| &chunk.left).map(guess).collect();
        let total =
            guesses.iter().map(|guess| guess.light.powi(2)).sum::<f64>().max(f64::MIN_POSITIVE);
        for &Guess { entry, light, ratio, .. } in &guesses {
            guide.gains.add(entry, ((TOTAL_GAIN * (light * light / total)) as f32, 1.0), ratio);
        }
        chunks.iter().for_each(|chunk| guide.record(&chunk.records));
        guide.learn(1.0, 1.0);
        guide.share_out(guide.count(), DAMPING);
        guide.forget_needs();
        Some((guesses, chunks.iter().map(|chunk| chunk.records.len()).sum()))
    }
}
