//! A render, a step at a time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use scene_core::__private::memory;
use scene_core::{Error, Result};

use super::adaptive::{self, PixelNoise};
use super::channel::Channel;
use super::film::{Film, TILE_PIXELS, most_samples};
use super::layout::Layout;
use super::motion::Motion;
use super::names::Ids;
use super::photon_budget::PassCost;
use super::photon_state::PhotonState;
use super::schedule::Pass;
use super::worker::{GROUP_TILES, Notes};
use crate::camera::RenderCamera;
use crate::fault::{Fault, Faults};
use crate::guide::Guide;
use crate::integrator::ShaderPass;
use crate::layer::Layer;
use crate::metadata::Metadata;
use crate::options::{Options, Region};
use crate::picture::Picture;
use crate::profile::Profile;
use crate::stage::Stage;

/// Fewer samples say too little about a tile's noise for it to stop.
const LEAST_ADAPTIVE_SAMPLES: u32 = 16;

/// Why [`Render::step`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is more to do.
    Running,
    /// The sample count, the noise level or the time limit has been reached.
    Finished,
    /// The flag was set. The render can be saved, or stepped again.
    Cancelled,
}

/// How far a [`Render`] has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1, towards whichever limit is nearest.
    pub fraction: f32,
    /// How many samples every pixel has that is still being sampled.
    pub samples: u32,
    /// The time spent in steps.
    pub elapsed: Duration,
}

/// The work that a [`Render`] has done since it was made or resumed.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RenderStats {
    /// The samples of all pixels.
    pub samples: u64,
    /// Rays that looked for the nearest surface.
    pub rays: u64,
    /// Rays that only asked whether anything is in the way.
    pub shadow_rays: u64,
    /// Photons that were sent. Their rays are among the others.
    pub photons: u64,
    /// Spent on paths and photons.
    pub trace_time: Duration,
    /// Spent between passes.
    pub learn_time: Duration,
}

/// A picture in the making. It works on the current rayon pool, and gives the same bits on any
/// number of threads, however it is stepped, cancelled, saved and resumed.
pub struct Render {
    pub(super) stage: Stage,
    pub(super) options: Options,
    pub(super) camera: RenderCamera,
    pub(super) shaders: Vec<ShaderPass>,
    /// Empty unless Cryptomatte is wanted.
    pub(super) ids: Ids,
    pub(super) motion: Option<Motion>,
    pub(super) film: Film,
    /// For each group of tiles.
    pub(super) notes: Vec<Notes>,
    /// For each pixel of the film, or empty if each sample has always been one path.
    pub(super) noise: Vec<PixelNoise>,
    pub(super) pass: Pass,
    pub(super) guide: Guide,
    pub(super) photons: PhotonState,
    pub(super) faults: Faults,
    pub(super) panic: Option<Error>,
    pub(super) stats: RenderStats,
    pub(super) profile: Option<Profile>,
}

impl Render {
    /// Refuses `options` that no machine could render. It takes no memory for the picture.
    pub fn check(stage: &Stage, options: &Options) -> Result<()> {
        options.check()?;
        let Region { x, y, .. } = options.region();
        Self::new(stage, options.clone().with_region(Region { x, y, width: 1, height: 1 }))
            .map(drop)
    }

    /// Checks `options`, and starts with a black picture.
    pub fn new(stage: &Stage, options: Options) -> Result<Self> {
        options.check()?;
        let layout = Layout::new(options.layers(), &stage.contents)?;
        let (region @ Region { width, height, .. }, layers) =
            (options.region(), layout.slots.len());
        let what = format_args!("a picture of {width}x{height} pixels with {layers} passes");
        let noisy_pixels = if options.is_adaptive() { TILE_PIXELS } else { 0 };
        let beside_each_tile =
            size_of::<Notes>() / GROUP_TILES + noisy_pixels * adaptive::PIXEL_BYTES;
        memory::claim(Film::bytes(region, &layout, beside_each_tile), what)?;
        let names = options
            .layers()
            .iter()
            .filter_map(|layer| if let Layer::Shader(name) = layer { Some(name) } else { None });
        let (camera, shaders) = (
            RenderCamera::new(stage.view(), &options)?,
            names.map(|name| ShaderPass::find(stage.view(), name)).collect::<Result<_>>()?,
        );
        let ids = layout.has(Layer::is_cryptomatte).then(|| Ids::new(stage.view()));
        let wants_motion = layout.has(|layer| *layer == Layer::Motion);
        let motion = wants_motion.then(|| Motion::new(stage.view(), &options)).transpose()?;
        let film = Film::new(region, layout);
        Ok(Self {
            stage: stage.clone(),
            camera,
            shaders,
            ids: ids.unwrap_or_default(),
            motion,
            notes: vec![
                Notes::new(options.sample_range().start);
                film.tiles.len().div_ceil(GROUP_TILES)
            ],
            noise: vec![PixelNoise::default(); film.tiles.len() * noisy_pixels],
            film,
            pass: Pass::first(0, u64::from(region.width) * u64::from(region.height)),
            guide: Guide::new(),
            photons: PhotonState::default(),
            faults: Faults::default(),
            panic: None,
            stats: RenderStats::default(),
            profile: None,
            options,
        })
    }

    /// Renders to the end of a pass, of the step time, or until `cancel` is set.
    ///
    /// # Errors
    /// If a block panicked. Every later step gives the same error.
    pub fn step(&mut self, cancel: &AtomicBool) -> Result<Status> {
        let is_cancelled = || cancel.load(Ordering::Relaxed);
        if self.panic.is_none() && !self.is_finished() && !is_cancelled() {
            if self.least_samples().is_some_and(|least| least >= self.pass.end()) {
                self.end_pass();
            }
            self.trace(cancel);
            if self.is_finished() && self.has_gaps() {
                self.film.fill_gaps();
            }
        }
        Error::all(self.panic.clone())?;
        Ok(match () {
            () if self.is_finished() => Status::Finished,
            () if is_cancelled() => Status::Cancelled,
            () => Status::Running,
        })
    }

    /// Steps until the render is finished.
    pub fn finish(&mut self) -> Result<()> {
        while self.step(&AtomicBool::new(false))? == Status::Running {}
        Ok(())
    }

    /// How far it has got.
    pub fn progress(&self) -> Progress {
        let (tiles, wanted) = (&self.film.tiles, self.options.samples());
        let done: u64 = tiles
            .iter()
            .map(|tile| u64::from(if tile.settled == 0 { tile.samples } else { wanted }))
            .sum();
        let by_samples = done as f32 / (tiles.len() as f32 * wanted as f32);
        let by_time =
            self.options.time_limit().map_or(0.0, |limit| self.elapsed().div_duration_f32(limit));
        Progress {
            fraction: if self.is_finished() { 1.0 } else { by_samples.max(by_time).min(1.0) },
            samples: self.least_samples().unwrap_or(self.pass.start),
            elapsed: self.elapsed(),
        }
    }

    /// The picture so far.
    pub fn picture(&self) -> Picture {
        self.film.picture(&self.options, self.metadata(), self.stage.named_files())
    }

    /// The camera of the picture so far, and the names of its ids.
    pub fn metadata(&self) -> Metadata {
        let view = self.stage.view();
        Metadata {
            world_to_camera: self.camera.world_to_camera(view),
            world_to_ndc: self.camera.world_to_ndc(view, self.options.size()),
            manifests: self.ids.manifests(view, &self.film),
            is_transparent: self.stage.contents.settings().is_transparent(),
        }
    }

    /// The channels of the picture so far, without a copy of them: each with its layer, unless it is
    /// one of `R`, `G`, `B` and `A`, and its name.
    pub fn channels(&self) -> impl Iterator<Item = (Option<&Layer>, &'static str, Channel<'_>)> {
        Channel::all(&self.film, false)
    }

    /// As [`channels`](Self::channels), to be joined with other samples before they are
    /// [composited](crate::Composite).
    #[doc(hidden)]
    pub fn part_channels(
        &self,
    ) -> impl Iterator<Item = (Option<&Layer>, &'static str, Channel<'_>)> {
        Channel::all(&self.film, true)
    }

    /// How many samples each pixel has taken.
    pub fn sample_counts(&self) -> Channel<'_> {
        Channel::of_samples(&self.film)
    }

    /// The most samples that any pixel has taken.
    pub fn most_samples(&self) -> u32 {
        most_samples(&self.film.tiles)
    }

    /// Whether some pixels have no sample. If the time limit leaves it so, they show the colours
    /// of those around them.
    pub fn has_gaps(&self) -> bool {
        self.least_samples() == Some(0)
    }

    /// What it was asked for.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The blocks that have failed so far, each once.
    pub fn faults(&self) -> Vec<Fault> {
        self.faults.placed_in(self.stage.view().snapshot())
    }

    /// The work done so far.
    pub fn stats(&self) -> RenderStats {
        self.stats
    }

    /// Times each block from now on. That slows the render, and does not change its picture.
    pub fn start_profile(&mut self) {
        self.profile.get_or_insert_default();
    }

    /// What each block has cost since [`start_profile`](Self::start_profile).
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.stats.trace_time + self.stats.learn_time
    }

    /// The fewest samples of any tile that has not settled.
    pub(super) fn least_samples(&self) -> Option<u32> {
        self.film.tiles.iter().filter(|tile| tile.settled == 0).map(|tile| tile.samples).min()
    }

    fn is_finished(&self) -> bool {
        let is_late = self.options.time_limit().is_some_and(|limit| self.elapsed() >= limit);
        self.least_samples().is_none_or(|least| least >= self.options.samples())
            || is_late && self.most_samples() > 0
    }

    fn end_pass(&mut self) {
        let start = Instant::now();
        if self.options.is_learning() {
            let records: Vec<_> = self.notes.iter().map(|notes| notes.records.as_slice()).collect();
            self.guide.train(&records, &self.stage.contents.lights);
            let tallies = self.notes.iter().map(|notes| notes.tally);
            self.photons.end_pass(&PassCost::of(&self.pass, tallies));
        }
        let is_whole = self.film.tiles.iter().all(|tile| tile.settled == 0);
        if let Some(level) =
            self.options.noise().filter(|_| self.pass.end() >= LEAST_ADAPTIVE_SAMPLES)
        {
            self.film.settle(level, self.pass.darkness);
        }
        let unsettled = self.film.tiles.iter().enumerate().filter(|(_, tile)| tile.settled == 0);
        let pixels = unsettled.map(|(index, _)| self.film.grid.pixel_count(index)).sum();
        // Tiles that are clean from the start should stop before a sample becomes several paths.
        let plain_samples = if self.options.noise().is_some() { LEAST_ADAPTIVE_SAMPLES } else { 0 };
        let tallies = self.notes.iter().map(|notes| &notes.tally);
        self.pass = self.pass.next(
            tallies,
            pixels,
            is_whole.then(|| self.film.lit_share()),
            self.options.is_learning(),
            |next| match self.noise.is_empty() {
                true => 1.0,
                false => adaptive::allocate(
                    &mut self.noise,
                    &self.film,
                    next.darkness,
                    next.wanted_paths(plain_samples),
                ),
            },
        );
        for notes in &mut self.notes {
            notes.tally = Default::default();
            notes.records.clear();
        }
        self.stats.learn_time += start.elapsed();
    }
}
