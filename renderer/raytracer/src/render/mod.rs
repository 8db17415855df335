//! A render in progress: passes of tiles, with learning between them.

mod channel;
mod film;
mod save;
mod schedule;
mod worker;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use scene_core::__private::memory;
use scene_core::{Color, Error, ErrorKind, Input, Result};

use crate::eye::Eye;
use crate::fault::{Fault, Faults};
use crate::guide::Guide;
use crate::layer::Layer;
use crate::options::{Options, Region};
use crate::path::{LONGEST_PATH, Setup, Tracer, Wave};
use crate::picture::Picture;
use crate::stage::Stage;
pub use channel::Channel;
use film::{Film, Tile};
use schedule::Pass;
use worker::{Notes, Worker};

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
    /// Spent on paths.
    pub trace_time: Duration,
    /// Spent between passes.
    pub learn_time: Duration,
}

/// A picture in the making. It works on the current rayon pool, and gives the same bits on any
/// number of threads, however it is stepped, cancelled, saved and resumed.
pub struct Render {
    stage: Stage,
    options: Options,
    eye: Eye,
    shaders: Vec<Input<Color>>,
    film: Film,
    notes: Vec<Notes>,
    pass: Pass,
    guide: Guide,
    faults: Faults,
    panic: Option<Error>,
    stats: RenderStats,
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
        let (Region { width, height, .. }, layers) = (options.region(), options.layers().len());
        let what = format_args!("a picture of {width}x{height} pixels with {layers} passes");
        memory::claim(Film::bytes(&options, size_of::<Notes>()), what)?;
        let names = options
            .layers()
            .iter()
            .filter_map(|layer| if let Layer::Shader(name) = layer { Some(name) } else { None });
        let (eye, shaders) = (
            Eye::new(stage.view(), &options)?,
            names.map(|name| find_shader(stage, name)).collect::<Result<_>>()?,
        );
        let (film, region) = (Film::new(&options), options.region());
        Ok(Self {
            stage: stage.clone(),
            eye,
            shaders,
            notes: vec![Notes::new(options.sample_range().start); film.tiles.len()],
            film,
            pass: Pass::first(0, u64::from(region.width) * u64::from(region.height)),
            guide: Guide::new(stage.contents.lights.tree.groups()),
            faults: Faults::default(),
            panic: None,
            stats: RenderStats::default(),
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
        self.film.picture(&self.options, self.stage.named_files())
    }

    /// The channels of the picture so far, without a copy of them: each with its layer, unless it is
    /// one of `R`, `G`, `B` and `A`, and its name.
    pub fn channels(&self) -> impl Iterator<Item = (Option<&Layer>, &'static str, Channel<'_>)> {
        Channel::all(&self.film, self.options.layers())
    }

    /// How many samples each pixel has taken.
    pub fn sample_counts(&self) -> Channel<'_> {
        Channel::of_samples(&self.film)
    }

    /// The most samples that any pixel has taken.
    pub fn most_samples(&self) -> u32 {
        self.film.tiles.iter().map(|tile| tile.samples).max().unwrap_or(0)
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
        self.faults.0.clone()
    }

    /// The work done so far.
    pub fn stats(&self) -> RenderStats {
        self.stats
    }

    fn elapsed(&self) -> Duration {
        self.stats.trace_time + self.stats.learn_time
    }

    /// The fewest samples of any tile that has not settled.
    fn least_samples(&self) -> Option<u32> {
        self.film.tiles.iter().filter(|tile| tile.settled == 0).map(|tile| tile.samples).min()
    }

    fn is_finished(&self) -> bool {
        let is_late = self.options.time_limit().is_some_and(|limit| self.elapsed() >= limit);
        self.least_samples().is_none_or(|least| least >= self.options.samples())
            || is_late && self.most_samples() > 0
    }

    fn end_pass(&mut self) {
        let start = Instant::now();
        if self.options.learning {
            self.guide.learn(
                &self.notes.iter().map(|notes| notes.records.as_slice()).collect::<Vec<_>>(),
            );
        }
        let is_whole = self.film.tiles.iter().all(|tile| tile.settled == 0);
        if let Some(level) =
            self.options.noise().filter(|_| self.pass.end() >= LEAST_ADAPTIVE_SAMPLES)
        {
            self.film.settle(level, self.pass.darkness);
        }
        let unsettled = self.film.tiles.iter().enumerate().filter(|(_, tile)| tile.settled == 0);
        let pixels = unsettled.map(|(index, _)| self.film.grid.pixel_count(index)).sum();
        let tallies = self.notes.iter().map(|notes| &notes.tally);
        self.pass = self.pass.next(tallies, pixels, is_whole, self.options.learning);
        for notes in &mut self.notes {
            notes.tally = Default::default();
            notes.records.clear();
        }
        self.stats.learn_time += start.elapsed();
    }

    fn trace(&mut self, cancel: &AtomicBool) {
        let (start, options) = (Instant::now(), &self.options);
        let time_left = options
            .time_limit()
            .map_or(Duration::MAX, |limit| limit.saturating_sub(self.elapsed()));
        let setup = Setup {
            guide: options.learning.then_some(&self.guide),
            max_depth: options.max_depth().unwrap_or(u32::MAX).min(LONGEST_PATH),
            effort: self.pass.effort,
            darkness: self.pass.darkness,
            wants_features: options
                .layers()
                .iter()
                .any(|layer| matches!(layer, Layer::Albedo | Layer::Normal)),
            shaders: &self.shaders,
            ..Setup::plain(&self.stage.contents, &self.eye)
        };
        let (grid, channels, stride, pass) =
            (self.film.grid, self.film.channels, self.film.stride(), self.pass);
        let samples = pass.end().min(options.samples());
        let threads = rayon::current_num_threads().min(self.film.tiles.len());
        // Time may run out within the first sample, and what is done by then should cover the picture.
        let is_spread = options.time_limit().is_some() && self.has_gaps();
        let batch = self.film.tiles.len()
            / (threads * 64 * (samples.saturating_sub(pass.start) as usize).max(1));
        let batch = if is_spread { 1 } else { batch.clamp(1, 16) };
        let Film { tiles, values, .. } = &mut self.film;
        let batches = tiles
            .chunks_mut(batch)
            .zip(values.chunks_mut(batch * stride))
            .zip(self.notes.chunks_mut(batch));
        let mut batches: Vec<_> = batches.enumerate().collect();
        if is_spread {
            batches.sort_by_key(|(index, _)| Reverse(grid.coarseness(*index)));
        }
        let (batches, has_panicked) = (Mutex::new(batches.into_iter()), AtomicBool::new(false));
        let limit = options.step_time.min(time_left);

        let work = |_| {
            let (tracer, wave) = (Tracer::new(setup), Wave::for_tiles());
            let mut worker = Worker { tracer, wave, options, grid, channels, pass };
            let mut taken = 0;
            let next_batch = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
            'batches: for (number, ((tiles, values), notes)) in std::iter::from_fn(next_batch) {
                for (index, ((tile, values), notes)) in (number * batch..)
                    .zip(tiles.iter_mut().zip(values.chunks_mut(stride)).zip(notes))
                {
                    let before = tile.samples;
                    if tile.settled != 0 || before >= samples {
                        continue;
                    }
                    // However short the step, it must get somewhere.
                    let may_go_on = |tile: &Tile| {
                        !cancel.load(Ordering::Relaxed)
                            && !has_panicked.load(Ordering::Relaxed)
                            && (taken == 0 && tile.samples == before || start.elapsed() < limit)
                    };
                    worker.fill(index, (tile, values, notes), samples, may_go_on);
                    taken += u64::from(tile.samples - before) * grid.pixel_count(index);
                    if worker.tracer.panic.borrow().is_some() {
                        has_panicked.store(true, Ordering::Relaxed);
                    }
                    if tile.samples < samples {
                        break 'batches;
                    }
                }
            }
            let tracer = worker.tracer;
            (taken, tracer.ray_counts(), tracer.faults.take(), tracer.panic.take())
        };
        for (taken, rays, faults, panic) in
            (0..threads).into_par_iter().with_max_len(1).map(work).collect::<Vec<_>>()
        {
            self.stats.samples += taken;
            self.stats.rays += rays.0;
            self.stats.shadow_rays += rays.1;
            faults.0.into_iter().for_each(|fault| self.faults.insert(fault));
            self.panic = self.panic.take().or(panic);
        }
        self.stats.trace_time += start.elapsed();
    }
}

fn find_shader(stage: &Stage, name: &str) -> Result<Input<Color>> {
    let help = "a layer is alpha, albedo, normal, depth, object_id, emission, direct, indirect or the name of a shader block";
    let Some(block) = stage.view().snapshot().find(name) else {
        return Err(Error::new(
            ErrorKind::UnknownName,
            format!("there is no layer or block called `{name}`"),
        )
        .with_help(help));
    };
    let refusal = || {
        Error::new(ErrorKind::WrongType, format!("{block} gives no number, colour or vector"))
            .with_help(help)
    };
    Input::connect(block).ok_or_else(refusal)
}
