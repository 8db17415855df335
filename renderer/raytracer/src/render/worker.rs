//! One thread's part in a pass: taking samples and adding them to the film.

use std::cell::Cell;

use super::adaptive::PixelNoise;
use super::film::{Grid, TILE_PIXELS, Tile, brightness};
use super::layers::{LayerWriter, blend_in};
use super::layout::BASE_CHANNELS;
use super::schedule::{Pass, Tally};
use crate::guide::{Guide, Record};
use crate::integrator::{
    CameraSample, Context, Learning, MOST_SPLITS, PixelEstimate, RayDifferentials, SampleResults,
    SequencePlaces, WAVE, Wavefront,
};
use crate::options::{Integrator, Options};
use crate::sampling::{Sampler, mix};
use crate::world::RayStream;

/// So many tiles that follow each other make a group, whose samples are taken together.
pub(super) const GROUP_TILES: usize = WAVE / TILE_PIXELS;

/// What a group has gathered for the passes to come.
#[derive(Clone)]
pub(super) struct Notes {
    pub tally: Tally,
    pub records: Vec<Record>,
    pub places: [SequencePlaces; WAVE],
}

impl Notes {
    /// For a group whose next sample has this number. Its sequences start past all that earlier
    /// samples can have used.
    pub fn new(sample: u32) -> Self {
        Self {
            tally: Tally::default(),
            records: Vec::new(),
            places: [[sample.wrapping_mul(MOST_SPLITS); _]; WAVE],
        }
    }
}

/// Some tiles, with all that is kept for them.
pub(super) struct TileGroup<'b> {
    pub first_tile: usize,
    pub tiles: &'b mut [Tile],
    pub values: &'b mut [f32],
    pub notes: &'b mut Notes,
    /// Empty if each sample is one path.
    pub noise: &'b mut [PixelNoise],
}

impl TileGroup<'_> {
    /// The fewest samples of its tiles, if some that has not settled has fewer than `wanted`.
    pub fn next_sample(&self, wanted: u32) -> Option<u32> {
        let unsettled = self.tiles.iter().filter(|tile| tile.settled == 0);
        unsettled.map(|tile| tile.samples).min().filter(|&least| least < wanted)
    }
}

/// A thread's memory. Clearing its columns takes as long as a thousand paths, so it lasts from render to render.
pub(super) struct Workspace {
    wavefront: Wavefront,
    /// For the rays through the centres of pixels.
    stream: RayStream,
    samples: Vec<CameraSample>,
    estimates: Vec<PixelEstimate>,
    results: SampleResults,
    /// For each pixel of a group, the sum over the paths of one sample, laid out as on the film.
    sums: Vec<f32>,
}

thread_local! {
    static SPARE: Cell<Option<Workspace>> = const { Cell::new(None) };
}

impl Workspace {
    /// The one that this thread has put back, or a new one.
    pub fn take() -> Self {
        SPARE.take().unwrap_or_else(|| Self {
            wavefront: Wavefront::new(),
            stream: RayStream::default(),
            samples: Vec::with_capacity(WAVE),
            estimates: Vec::with_capacity(WAVE),
            results: SampleResults::default(),
            sums: Vec::new(),
        })
    }

    pub fn put_back(self) {
        SPARE.set(Some(self));
    }
}

pub(super) struct Worker<'a> {
    pub context: Context<'a>,
    pub workspace: Workspace,
    pub options: &'a Options,
    pub layers: LayerWriter<'a>,
    pub guide: &'a Guide,
    pub grid: Grid,
    pub channels: usize,
    pub pass: Pass,
    /// The samples of all pixels that it has taken.
    pub taken: u64,
}

impl Worker<'_> {
    /// Brings a group up to `wanted` samples, one at a time, while `may_go_on` of the samples that
    /// the worker has taken. Says whether it got there.
    pub fn fill(
        &mut self,
        group: &mut TileGroup,
        wanted: u32,
        may_go_on: impl Fn(u64) -> bool,
    ) -> bool {
        let mut differentials = [RayDifferentials::default(); GROUP_TILES];
        for (tile, differentials) in
            (group.first_tile..).zip(&mut differentials[..group.tiles.len()])
        {
            let region = self.grid.tile(tile);
            *differentials = self
                .context
                .differentials((region.x + region.width / 2, region.y + region.height / 2));
        }
        while let Some(sample) = group.next_sample(wanted) {
            if self.context.panic.borrow().is_some() || !may_go_on(self.taken) {
                return false;
            }
            self.take_sample(group, sample, &differentials);
        }
        true
    }

    /// Takes one more in each tile that has `earlier` samples.
    fn take_sample(
        &mut self,
        group: &mut TileGroup,
        earlier: u32,
        differentials: &[RayDifferentials],
    ) {
        let is_due = |tile: &Tile| tile.settled == 0 && tile.samples == earlier;
        let (seed, number) =
            (mix(self.options.seed(), 0), self.options.sample_range().start + earlier);
        let mut recording = Recording::new(mix(!seed, group.first_tile as u64), number, &self.pass);
        self.workspace.sums.clear();
        self.workspace.sums.resize(group.values.len(), 0.0);
        for (tile, &differentials) in differentials.iter().enumerate().take(group.tiles.len()) {
            if !is_due(&group.tiles[tile]) {
                continue;
            }
            for (slot, pixel) in self.grid.pixels(group.first_tile + tile) {
                let (slot, key) = (tile * TILE_PIXELS + slot, pixel_key(seed, pixel));
                let (paths, extra) =
                    group.noise.get(slot).map_or((1, 0), |it| (it.paths(), it.extra_paths));
                let brightness = brightness(&group.values[slot * self.channels..]);
                let estimate = PixelEstimate {
                    slot,
                    brightness,
                    samples: earlier as f32 + extra as f32,
                    path_weight: self.pass.paths / paths as f32,
                };
                let (exposure, sharing) = (self.exposure(&estimate), 0.5 + 0.5 * paths as f32);
                for path in 0..paths {
                    let sampler = Sampler::new(key, number.wrapping_add(extra).wrapping_add(path));
                    let sample = self.context.camera_sample(pixel, sampler, differentials);
                    self.workspace.samples.push(CameraSample { exposure, sharing, ..sample });
                    self.workspace.estimates.push(estimate);
                    if self.workspace.samples.len() == WAVE {
                        self.trace_wave(group, recording.next());
                    }
                }
            }
        }
        self.trace_wave(group, recording.next());
        for (tile, &differentials) in differentials.iter().enumerate().take(group.tiles.len()) {
            if is_due(&group.tiles[tile]) {
                self.add_to_film(group, tile);
                if earlier == 0 && self.layers.layout.has(|layer| !layer.is_averaged()) {
                    self.fill_central(group, tile, differentials);
                }
            }
        }
    }

    /// See [`CameraSample::exposure`]. Only photons need it.
    #[inline(always)]
    fn exposure(&self, &PixelEstimate { brightness, path_weight, .. }: &PixelEstimate) -> f32 {
        let darkness = self.pass.darkness;
        match self.context.setup.photons.is_some_and(|it| it.guide.knows_pixels) {
            true => path_weight / (brightness * brightness + darkness * darkness).sqrt(),
            // As for a grey surface.
            false => 2.0,
        }
    }

    /// Follows the paths that wait, and adds them to the sums.
    fn trace_wave(&mut self, group: &mut TileGroup, is_recorded: bool) {
        let Workspace { wavefront, samples, estimates, results, sums, .. } = &mut self.workspace;
        let (Notes { tally, records, places }, is_learning) =
            (&mut *group.notes, self.options.is_learning());
        let Pass { efficiency, darkness, .. } = self.pass;
        match self.options.integrator() {
            Integrator::Reference => self.context.sample_one_by_one(samples, results),
            Integrator::Wavefront => {
                let learning =
                    is_learning.then_some(Learning { efficiency, darkness, estimates, places });
                let records = (is_learning && is_recorded).then_some(records);
                wavefront.sample(&self.context, samples, (self.guide, learning), results, records);
            }
        }
        let mut cost = 0.0;
        for (path, estimate) in estimates.iter().enumerate() {
            let result = results.get(path);
            let sums = &mut sums[estimate.slot * self.channels..][..self.channels];
            self.layers.add_path(&self.context, results, path, sums);
            if let Some(noise) = group.noise.get_mut(estimate.slot) {
                noise.pass_cost += result.cost;
            }
            cost += result.cost;
        }
        self.layers.add_covers(&self.context, results, sums, |path| estimates[path].slot);
        tally.cost += cost;
        samples.clear();
        estimates.clear();
    }

    fn fill_central(
        &mut self,
        group: &mut TileGroup,
        tile: usize,
        differentials: RayDifferentials,
    ) {
        let (slots, pixels): (Vec<_>, Vec<_>) = self.grid.pixels(group.first_tile + tile).unzip();
        self.context.pixel_hits(&pixels, differentials, &mut self.workspace.stream, |at, hit| {
            let values = &mut group.values[(tile * TILE_PIXELS + slots[at]) * self.channels..];
            self.layers.fill_central(&self.context, (pixels[at], hit.as_ref()), values);
        });
    }

    /// Adds a tile's sample to the film.
    fn add_to_film(&mut self, group: &mut TileGroup, tile: usize) {
        let (weight, state, channels) =
            (f64::from(self.pass.weight), &mut group.tiles[tile], self.channels);
        state.weight += weight;
        state.weight_squared += weight * weight;
        let (blend, most_error, mut sum) =
            ((weight / state.weight) as f32, self.pass.most_error(), Tally::default());
        for (slot, _) in self.grid.pixels(group.first_tile + tile) {
            let (slot, mut paths) = (tile * TILE_PIXELS + slot, 1.0);
            if let Some(noise) = group.noise.get_mut(slot) {
                paths = noise.paths() as f32;
                noise.extra_paths = noise.extra_paths.wrapping_add(noise.paths() - 1);
                noise.pass_paths += paths;
            }
            let values = &mut group.values[slot * channels..][..channels];
            let (sample, scale) =
                (&mut self.workspace.sums[slot * channels..][..channels], paths.recip());
            let (mean, found) = (brightness(values), brightness(sample) * scale);
            sample[BASE_CHANNELS - 1] = found * found * paths;
            blend_in(&mut values[..BASE_CHANNELS], &sample[..BASE_CHANNELS], scale, blend);
            self.layers.blend(values, sample, scale, blend);
            sum.error += ((found - mean).powi(2) / (mean * mean + self.pass.darkness.powi(2)))
                .min(most_error);
            sum.root_brightness += (mean + (found - mean) * blend).sqrt();
            sum.samples += 1.0;
        }
        self.taken += sum.samples as u64;
        group.notes.tally.add(&sum);
        state.samples += 1;
    }
}

/// Which waves leave records. They are evenly spaced, from a start that differs from group to group.
struct Recording {
    phase: u16,
    stride: u32,
}

impl Recording {
    fn new(key: u64, sample: u32, pass: &Pass) -> Self {
        let stride = (pass.recorded * 65_536.0).ceil() as u32;
        Self {
            phase: (mix(key, pass.start.into()) as u32).wrapping_add(sample.wrapping_mul(stride))
                as u16,
            stride,
        }
    }

    fn next(&mut self) -> bool {
        self.phase = self.phase.wrapping_add(self.stride as u16);
        u32::from(self.phase) < self.stride
    }
}

/// What a pixel's random numbers depend on, given the `seed` once it is mixed.
pub(super) fn pixel_key(seed: u64, (x, y): (u32, u32)) -> u64 {
    mix(seed, u64::from(y) << 32 | u64::from(x))
}
