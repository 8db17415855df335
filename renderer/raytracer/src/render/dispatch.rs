//! Shares the groups of tiles among threads, and collects what the threads found.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use scene_core::Error;

use super::adaptive::PixelNoise;
use super::film::Film;
use super::layers::LayerWriter;
use super::steps::Render;
use super::worker::{GROUP_TILES, Notes, TileGroup, Worker, Workspace};
use crate::fault::Faults;
use crate::integrator::{Context, PassSetup, WAVE, Watch};
use crate::layer::Layer;
use crate::photons::Gains;
use crate::profile::{Profile, Profiler};

/// What one thread hands back, beside the samples that it added to the film.
struct ThreadReport {
    samples: u64,
    rays: u64,
    shadow_rays: u64,
    faults: Faults,
    gains: Gains,
    panic: Option<Error>,
    profile: Profile,
}

impl Render {
    /// Goes on for one step. With photons, all pixels take one sample before any takes the next.
    pub(super) fn trace(&mut self, cancel: &AtomicBool) {
        let (start, options) = (Instant::now(), &self.options);
        let time_left = options
            .time_limit()
            .map_or(Duration::MAX, |limit| limit.saturating_sub(self.elapsed()));
        let (limit, end) =
            (options.step_time.min(time_left), self.pass.end().min(options.samples()));
        while let Some(least) = self.least_samples().filter(|&least| least < end) {
            self.trace_samples(least..end, (start, limit), cancel);
            if start.elapsed() >= limit || self.panic.is_some() || cancel.load(Ordering::Relaxed) {
                break;
            }
        }
        self.stats.trace_time += start.elapsed();
    }

    /// Takes these `samples`, or only the first if it has photons, for up to some time from a `start`.
    fn trace_samples(
        &mut self,
        samples: Range<u32>,
        (start, limit): (Instant, Duration),
        cancel: &AtomicBool,
    ) {
        let (layout, options, contents) =
            (&*self.film.layout.clone(), &self.options, &*self.stage.contents);
        // Time may run out within the first sample, and what is done by then should cover the picture.
        // Threads that work far apart also decode different textures, and do not wait for one.
        let is_spread = samples.start == 0;
        let mut setup = PassSetup {
            max_depth: options.longest_path(),
            ..PassSetup::plain(contents, &self.camera)
        };
        let number = options.sample_range().start + samples.start;
        let Some(work) = self.photons.prepare((setup, options), number, cancel) else { return };
        self.stats.photons += work.photons;
        self.stats.rays += work.rays[0];
        self.stats.shadow_rays += work.rays[1];
        self.panic = self.panic.take().or(work.panic);
        setup = PassSetup {
            wants_features: layout.has(|layer| matches!(layer, Layer::Albedo | Layer::Normal)),
            wants_covers: layout.has(Layer::is_cryptomatte),
            shaders: &self.shaders,
            photons: self.photons.photons(contents, self.pass.efficiency),
            ..setup
        };
        if layout.slots.iter().any(|slot| slot.light_pass.is_some()) {
            setup = setup.with_light_passes();
        }
        let layers = LayerWriter { layout, ids: &self.ids, motion: self.motion.as_ref() };
        let (grid, channels, pass, guide) =
            (self.film.grid, self.film.channels, self.pass, &self.guide);
        let is_last = !options.may_be_extended && pass.end() >= options.samples();
        let pass = if is_last { pass.unrecorded() } else { pass };
        let wanted = if setup.photons.is_some() { samples.start + 1 } else { samples.end };
        let mut groups = groups(&mut self.film, &mut self.notes, &mut self.noise);
        groups.retain(|group| group.next_sample(wanted).is_some());
        if is_spread {
            let coarseness = |group: &TileGroup| {
                (0..group.tiles.len()).map(|tile| grid.coarseness(group.first_tile + tile)).max()
            };
            groups.sort_by_key(|group| Reverse(coarseness(group)));
        }
        let threads = rayon::current_num_threads().min(groups.len());
        let (groups, has_panicked) = (Mutex::new(groups.into_iter()), AtomicBool::new(false));
        // However short the step, it must get somewhere.
        let may_go_on = |taken: u64| {
            !cancel.load(Ordering::Relaxed)
                && !has_panicked.load(Ordering::Relaxed)
                && (taken == 0 || start.elapsed() < limit)
        };

        let work = |_| {
            let watch = self.profile.as_ref().map(|_| Watch::Profiler(Profiler::start()));
            let mut worker = Worker {
                context: Context::new(setup).with_watch(watch),
                workspace: Workspace::take(),
                options,
                layers,
                guide,
                grid,
                channels,
                pass,
                taken: 0,
            };
            let next_group = || locked(&groups).next();
            while let Some(mut group) = next_group()
                && worker.fill(&mut group, wanted, may_go_on)
            {}
            let Worker { context, workspace, taken, .. } = worker;
            has_panicked.fetch_or(context.panic.borrow().is_some(), Ordering::Relaxed);
            workspace.put_back();
            ThreadReport {
                samples: taken,
                rays: context.rays.get(),
                shadow_rays: context.shadow_rays.get(),
                faults: context.faults.take(),
                gains: context.gains.take(),
                panic: context.panic.take(),
                profile: match context.watch.take() {
                    Some(Watch::Profiler(profiler)) => profiler.finish(self.stage.view()),
                    _ => Profile::default(),
                },
            }
        };
        let reports: Vec<_> = (0..threads).into_par_iter().with_max_len(1).map(work).collect();
        reports.into_iter().for_each(|report| self.add_report(report));
        self.panic = self.panic.take().or_else(|| self.stage.contents.world.failure());
    }

    fn add_report(&mut self, report: ThreadReport) {
        self.stats.samples += report.samples;
        self.stats.rays += report.rays;
        self.stats.shadow_rays += report.shadow_rays;
        report.faults.0.into_iter().for_each(|fault| self.faults.insert(fault));
        self.photons.add_gains(&report.gains);
        self.panic = self.panic.take().or(report.panic);
        self.profile.iter_mut().for_each(|sum| sum.add(&report.profile));
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn groups<'b>(
    film: &'b mut Film,
    notes: &'b mut [Notes],
    noise: &'b mut [PixelNoise],
) -> Vec<TileGroup<'b>> {
    let (stride, mut noise) = (film.stride(), noise.chunks_mut(WAVE));
    let parts = film
        .tiles
        .chunks_mut(GROUP_TILES)
        .zip(film.values.chunks_mut(GROUP_TILES * stride))
        .zip(notes);
    let group = |(index, ((tiles, values), notes))| TileGroup {
        first_tile: index * GROUP_TILES,
        tiles,
        values,
        notes,
        noise: noise.next().unwrap_or_default(),
    };
    parts.enumerate().map(group).collect()
}
