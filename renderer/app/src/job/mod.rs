//! Renders frames to files, so that no interruption loses work.

mod checkpoint_file;
mod frame;
mod frame_identity;
mod output;
mod profile;
mod progress;
mod request;
mod sampling;
mod stats;

use std::collections::HashSet;

use raytracer::{Region, Render, Stage};
use scene_core::{Result, Warning};

pub use output::{Output, is_leftover};
pub use profile::profile_table;
pub use request::{Checkpoints, FirstRelease, Job, Resume};
pub use sampling::Sampling;
pub use stats::Stats;

use crate::identity::{LazyContents, LoadedScene};
use crate::{console, exposure, signals};
use frame::Frame;
use stats::Phase;

impl Job<'_> {
    /// A job with no checkpoints. It is refused if it would replace a file that the scene names.
    pub fn new(loaded: &LoadedScene, sampling: Sampling, output: Output) -> Result<Self> {
        let inputs = loaded.snapshot.named_files();
        output.check_inputs_spared(&inputs)?;
        output.format()?.check_alpha(loaded.snapshot.settings().is_transparent())?;
        Ok(Self {
            snapshot: loaded.snapshot.clone(),
            files: loaded.snapshot.files(),
            inputs,
            contents: LazyContents::of(loaded)?,
            sampling,
            output,
            checkpoints: None,
            quiet: false,
            debug_pixel: None,
            as_first_released: Box::new(|| Ok(FirstRelease::default())),
        })
    }

    /// A hash of what all its frames and parts have in common with those of the same farm job.
    pub fn id(&self) -> String {
        self.sampling.job_id(self.contents.get(), self.snapshot.settings())
    }

    /// The recipe that a frame's finished picture will store.
    pub fn recipe(&self, frame: u32) -> Result<String> {
        Frame::new(self, frame).map(|frame| frame.finished_recipe())
    }

    /// Renders each frame, until a signal comes.
    pub fn run(&self, stats: &mut Stats) -> Result<()> {
        stats.end_phase(Phase::Loading);
        let mut previous: Option<Stage> = None;
        let mut metered = None;
        let mut warned = HashSet::new();
        for number in self.output.frames().numbers().take_while(|_| !signals::is_stopping()) {
            let Some(mut frame) = Frame::new(self, number)?.unless_finished()? else { continue };
            if let Some(dimmed) = frame.resume_dimmed()? {
                frame.render(&Stage::prepare(&dimmed, number.into(), previous.as_ref())?, stats)?;
                continue;
            }
            if metered.is_none() && self.output.wants_exposure() {
                metered = Some(exposure::meter(&self.snapshot, &mut previous)?);
            }
            let stage = Stage::prepare(&self.snapshot, number.into(), previous.as_ref())?;
            let stage = previous.insert(stage);
            stats.add_stage(stage);
            let mut warn_once = |warnings: &[Warning]| {
                warnings.iter().filter(|it| warned.insert(it.to_string())).for_each(console::warn)
            };
            warn_once(stage.warnings());
            self.debug_pixel.map_or(Ok(()), |pixel| debug_pixel(stage, pixel))?;
            let outcome = frame.with_exposure(metered.flatten()).render(stage, stats);
            warn_once(&textures::take_warnings());
            outcome?;
        }
        Ok(())
    }
}

/// Prints the paths of one pixel.
pub fn debug_pixel(stage: &Stage, pixel: (u32, u32)) -> Result<()> {
    let corner = stage.options().with_region(Region { x: 0, y: 0, width: 1, height: 1 });
    Render::new(stage, corner)?.debug_pixel(pixel, |line| console::print(line))
}
