//! `render`: turns its flags into a [`Job`], and runs it.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::ArgPredicate;
use importers::Opened;
use raytracer::{Integrator, Profile, Region};
use scene_core::{Result, Snapshot};

use super::arguments;
use super::context::Context;
use super::outcome::{Failure, Outcome, refuse_if};
use super::output::OutputArgs;
use super::scene::{SceneArgs, note_studio};
use crate::farm::Ticket;
use crate::frames::Frames;
use crate::identity::{Contents, LoadedScene};
use crate::job::{
    Checkpoints, FirstRelease, Job, Resume, Sampling, Stats, debug_pixel, profile_table,
};
use crate::output_image::Format;
use crate::{console, layers_for, signals};

/// The flags that a farm hands on to each of its tasks.
#[derive(clap::Args)]
pub struct TaskArgs {
    /// Stop sampling each part of the picture at this relative error, such as 0.02.
    ///
    /// --samples is then the most that a pixel takes, and the scene's count is not used.
    #[arg(long, help_heading = "Sampling", value_name = "LEVEL", value_parser = arguments::noise_level)]
    noise: Option<f32>,
    /// Stop sampling each frame after this long.
    ///
    /// --samples is then the most that a pixel takes, and the scene's count is not used.
    #[arg(long, help_heading = "Sampling", value_name = "SECONDS", value_parser = arguments::seconds)]
    time: Option<Duration>,
    /// Learn nothing about the light while rendering, so that split renders equal unsplit ones.
    #[arg(long, help_heading = "Sampling")]
    no_learning: bool,
    /// Send no photons: caustics are then unblurred but speckled, and those of point lights are missing.
    #[arg(long, help_heading = "Sampling")]
    no_photons: bool,
    /// How paths are followed.
    #[arg(long, help_heading = "Sampling", value_name = "NAME", default_value = "wavefront")]
    integrator: IntegratorName,
    /// Add layers to an EXR: albedo, normal, depth, object_id, position, uv, motion, cryptomatte,
    /// holdout, light_groups, emission, direct, indirect, diffuse, specular, transmission, volume, the
    /// name of a shader or BLOCK.OUTPUT, or a pass that a block writes.
    #[arg(long = "pass", help_heading = "Output", value_name = "NAME,...", value_delimiter = ',')]
    passes: Vec<String>,
    /// Write OUT.checkpoint this often.
    #[arg(long, help_heading = "Long renders", value_name = "SECONDS", default_value = "60", value_parser = arguments::seconds)]
    checkpoint_every: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum IntegratorName {
    /// Many at a time, learning where the light comes from.
    Wavefront,
    /// One at a time, with no learning: slow and plain, to check the other by.
    Reference,
}

impl TaskArgs {
    /// Refuses passes that `format` could not hold.
    pub fn check(&self, format: Format) -> Outcome {
        refuse_if(format != Format::Exr && !self.passes.is_empty(), "--pass needs an .exr output")?;
        layers_for(&self.passes, false).map(drop).map_err(|it| Failure::Usage(it.to_string()))
    }

    /// How the whole of `scene` is sampled for `output`.
    pub fn sampling(&self, scene: &SceneArgs, output: &OutputArgs) -> Sampling {
        Sampling {
            region: None,
            range: None,
            noise: self.noise,
            time: self.time,
            is_open_ended: (self.noise.is_some() || self.time.is_some()) && !scene.counts_samples(),
            without_learning: self.no_learning,
            without_photons: self.no_photons,
            integrator: match self.integrator {
                IntegratorName::Wavefront => Integrator::Wavefront,
                IntegratorName::Reference => Integrator::Reference,
            },
            // This cannot fail: `check` has reported any error.
            layers: layers_for(&self.passes, output.denoise).unwrap_or_default(),
        }
    }
}

/// The frames and pixels to render, which a farm divides among its tasks.
#[derive(clap::Args)]
pub struct RangeArgs {
    /// Render these frames, counted from 1 [default: 1].
    #[arg(long, value_name = "A-B", value_parser = arguments::frames)]
    pub frames: Option<RangeInclusive<u32>>,
    /// Render only this rectangle, in pixels from the top left.
    #[arg(long, value_name = "X,Y,W,H", value_parser = arguments::region)]
    pub region: Option<Region>,
}

/// Stands for the `-o` that `--debug-pixel` can do without.
const NO_PICTURE: &str = "-";

#[derive(clap::Args)]
#[command(mut_arg("output", |output| output
    .required(false)
    .required_unless_present("debug_pixel")
    .default_value_if("debug_pixel", ArgPredicate::IsPresent, NO_PICTURE)))]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    task: TaskArgs,
    #[command(flatten)]
    range: RangeArgs,
    /// Take only these of each pixel's samples, counted from 1, as a part for `merge`.
    #[arg(long, help_heading = "Long renders", value_name = "A-B", value_parser = arguments::span, conflicts_with_all = ["noise", "time", "denoise"])]
    sample_range: Option<RangeInclusive<u32>>,
    /// Go on from OUT.checkpoint, and skip frames that are finished.
    #[arg(long, help_heading = "Long renders")]
    resume: bool,
    /// Leave a checkpoint at the end, so that --resume can add samples later.
    #[arg(long, help_heading = "Long renders")]
    keep_checkpoint: bool,
    /// Print time by phase, rays a second and peak memory.
    #[arg(long)]
    stats: bool,
    /// Print each block's calls and share of the time. The render is slower for it.
    #[arg(long, help_heading = "Debugging")]
    profile: bool,
    /// Print this pixel's paths: each hit, block, value and lobe. Without -o, no picture is rendered.
    #[arg(long, help_heading = "Debugging", value_name = "X,Y", value_parser = arguments::pixel)]
    debug_pixel: Option<(u32, u32)>,
    /// Print no progress.
    #[arg(short, long)]
    quiet: bool,
    /// The ticket of the farm job that this is a task of.
    #[arg(long, hide = true, requires = "resume")]
    job: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let frames = Frames(self.range.frames.clone());
        if let Some(pixel) = self.debug_pixel
            && self.output.output == Path::new(NO_PICTURE)
        {
            refuse_if(self.profile || self.stats, "--profile and --stats need a picture: add -o")?;
            let (_, snapshot) = self.scene.load_used(context.registry(), &mut [])?;
            let debug = |frame| debug_pixel(&super::check::prepare(&snapshot, frame)?, pixel);
            return Ok(frames.numbers().try_for_each(debug)?);
        }
        self.task.check(self.output.check(&frames)?)?;
        signals::install()?;
        let mut stats = Stats::start();
        let output = self.output.prepare(&frames)?;
        let mut sampling = Sampling {
            region: self.range.region,
            range: self.sample_range.as_ref().map(|range| range.start() - 1..*range.end()),
            ..self.task.sampling(&self.scene, &self.output)
        };
        let edits = self.scene.edits();
        let (opened, snapshot) = self.scene.load_used(context.registry(), &mut sampling.layers)?;
        if !self.quiet {
            note_studio(&opened);
        }
        let mut job =
            Job::new(&loaded_scene(&opened, &snapshot, &edits, context), sampling, output)?;
        drop(opened);
        if let Some(ticket) = &self.job {
            Ticket::read(ticket)?.check_task(&job.id())?;
        }
        let resume = match (self.resume, &self.job) {
            (false, _) => Resume::No,
            (true, None) => Resume::Yes,
            (true, Some(_)) => Resume::IfPossible,
        };
        let (interval, keep) = (self.task.checkpoint_every, self.keep_checkpoint);
        (job.checkpoints, job.quiet) = (Some(Checkpoints { interval, resume, keep }), self.quiet);
        job.debug_pixel = self.debug_pixel;
        let released = OnceCell::new();
        let (scene, edits) = (&self.scene, &edits);
        job.as_first_released = Box::new(move || {
            released.get_or_init(|| as_first_released(scene, edits, context)).clone()
        });
        stats.profile = self.profile.then(Profile::default);
        job.run(&mut stats)?;
        if let Some(profile) = &stats.profile {
            console::print(profile_table(profile))?;
        }
        if self.stats {
            console::print(stats)?;
        }
        Ok(())
    }
}

pub fn loaded_scene<'a>(
    opened: &'a Opened,
    snapshot: &'a Snapshot,
    edits: &'a [String],
    context: &Context,
) -> LoadedScene<'a> {
    LoadedScene {
        scene: &opened.scene,
        snapshot,
        sources: &opened.files,
        edits,
        started: context.started(),
    }
}

fn as_first_released(
    scene: &SceneArgs,
    edits: &[String],
    context: &Context,
) -> Result<FirstRelease> {
    let (loaded, is_dimmed) = importers::as_first_released(|| -> Result<_> {
        let mut opened = scene.open(context.registry())?;
        Ok((opened.scene.snapshot()?, opened))
    });
    let (snapshot, opened) = loaded?;
    let contents = Contents::as_first_released(&loaded_scene(&opened, &snapshot, edits, context))?;
    Ok(FirstRelease { contents, dimmed: is_dimmed.then_some(snapshot) })
}
