//! What `--stats` prints.

use std::fmt;
use std::time::{Duration, Instant};

use raytracer::{Profile, Render, Stage};
use textures::Cost;

#[derive(Clone, Copy)]
pub enum Phase {
    Loading,
    Preparing,
    Rendering,
    Writing,
}

/// Times and counts, summed over a job's frames.
#[derive(Default)]
struct Sums {
    phases: [Duration; 4],
    view: Duration,
    geometry: Duration,
    lights: Duration,
    learning: Duration,
    trees_built: usize,
    samples: u64,
    rays: u64,
    shadow_rays: u64,
    photons: u64,
}

pub struct Stats {
    phase_start: Instant,
    sums: Sums,
    /// If one is wanted.
    pub profile: Option<Profile>,
}

impl Stats {
    pub fn start() -> Self {
        Self { phase_start: Instant::now(), sums: Sums::default(), profile: None }
    }

    /// Puts the time since the last call down to `phase`.
    pub(super) fn end_phase(&mut self, phase: Phase) {
        let now = Instant::now();
        self.sums.phases[phase as usize] += now - std::mem::replace(&mut self.phase_start, now);
    }

    pub(super) fn add_stage(&mut self, stage: &Stage) {
        let (sums, stage) = (&mut self.sums, stage.stats());
        sums.view += stage.view_time;
        sums.geometry += stage.geometry_time;
        sums.lights += stage.light_time;
        sums.trees_built += stage.trees_built;
    }

    pub(super) fn add_render(&mut self, render: &Render) {
        if let Some((sum, profile)) = self.profile.as_mut().zip(render.profile()) {
            sum.add(profile);
        }
        let render = render.stats();
        self.sums.samples += render.samples;
        self.sums.rays += render.rays;
        self.sums.shadow_rays += render.shadow_rays;
        self.sums.photons += render.photons;
        self.sums.learning += render.learn_time;
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sums = &self.sums;
        let [loading, preparing, rendering, writing] = sums.phases;
        let times = [
            ("loading", loading),
            ("preparing", preparing),
            ("  render view", sums.view),
            ("  geometry", sums.geometry),
            ("  lights", sums.lights),
            ("rendering", rendering),
            ("  learning", sums.learning),
            ("writing", writing),
            ("total", sums.phases.iter().sum()),
        ];
        for (phase, time) in times {
            writeln!(out, "{phase:14}{:12.3} s", time.as_secs_f64())?;
        }
        let counts = [
            ("samples", sums.samples),
            ("photons", sums.photons),
            ("rays", sums.rays + sums.shadow_rays),
            ("  shadow rays", sums.shadow_rays),
        ];
        for (what, count) in counts {
            let millions = count as f64 / 1e6 / rendering.as_secs_f64().max(1e-9);
            writeln!(out, "{what:14}{count:12}   {millions:.2} million a second")?;
        }
        writeln!(out, "{:14}{:12}", "trees built", sums.trees_built)?;
        write_textures(out, &textures::stats())?;
        writeln!(out, "{:14}{:12}", "threads", rayon::current_num_threads())?;
        match peak_kibibytes() {
            Some(peak) => writeln!(out, "{:14}{:12.1} MiB", "peak memory", peak as f64 / 1024.0),
            None => writeln!(out, "{:14}{:>12}", "peak memory", "unknown"),
        }
    }
}

fn write_textures(out: &mut fmt::Formatter, stats: &textures::Stats) -> fmt::Result {
    let (all, megabytes) = (&stats.pictures, |bytes: u64| bytes as f64 / 1e6);
    if all.is_empty() {
        return Ok(());
    }
    let sum = |part: fn(&Cost) -> u64| megabytes(all.iter().map(part).sum());
    writeln!(out, "{:14}{:12}", "textures", all.len())?;
    writeln!(out, "{:14}{:12.1} MB", "  bytes read", sum(|it| it.read))?;
    let (spilled, read_back) = (sum(|it| it.spilled), sum(|it| it.read_back));
    writeln!(out, "{:14}{spilled:12.1} MB, and {read_back:.1} MB read back", "  spilled")?;
    let [peak, memory] = [stats.peak, stats.memory].map(megabytes);
    writeln!(out, "{:14}{peak:12.1} MB of {memory:.0} MB", "  cache peak")?;
    for (Cost { name, time, read, .. }, label) in all.iter().zip(["  costliest", "", "", "", ""]) {
        let (seconds, read) = (time.as_secs_f64(), megabytes(*read));
        writeln!(out, "{label:14}{seconds:12.3} s {read:9.1} MB  {name}")?;
    }
    Ok(())
}

fn peak_kibibytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
