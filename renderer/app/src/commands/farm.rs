//! `farm`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Subcommand};
use raytracer::Region;
use scene_core::{Error, Result};

use super::arguments;
use super::context::{Context, Outcome};
use super::output::OutputArgs;
use super::render::TaskArgs;
use super::scene::SceneArgs;
use crate::console;
use crate::farm::{self, Plan, Split, flag};
use crate::frames::Frames;
use crate::identity::{Files, region_text};
use crate::job::Output;
use crate::plate::Look;

#[derive(Subcommand)]
pub enum Command {
    /// Write a job array and a merge that follows it, and submit them to Slurm.
    Slurm {
        #[command(flatten)]
        job: JobArgs,
        /// Pass an option to sbatch, as in --sbatch=--partition=render.
        #[arg(long, help_heading = "Farm", value_name = "OPTION", allow_hyphen_values = true)]
        sbatch: Vec<OsString>,
        /// Only write the job. Its submit.sh submits it.
        #[arg(long, help_heading = "Farm")]
        no_submit: bool,
    },
    /// Write an Open Job Description template with a render step and a merge step.
    Openjd {
        #[command(flatten)]
        job: JobArgs,
    },
}

#[derive(clap::Args)]
pub struct JobArgs {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    task: TaskArgs,
    /// Render these frames, counted from 1 [default: 1].
    #[arg(long, value_name = "A-B", value_parser = arguments::frames)]
    frames: Option<RangeInclusive<u32>>,
    /// Render only this rectangle, in pixels from the top left.
    #[arg(long, value_name = "X,Y,W,H", value_parser = arguments::region)]
    region: Option<Region>,
    /// Give each task this many frames, which then share what does not change.
    #[arg(long, help_heading = "Farm", value_name = "N", default_value_t = 1, requires = "frames", value_parser = clap::value_parser!(u32).range(1..))]
    frames_per_task: u32,
    /// Split each frame into this many bands of rows.
    #[arg(long, help_heading = "Farm", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    regions: u32,
    /// Split each pixel's samples into this many ranges.
    #[arg(long, help_heading = "Farm", value_name = "N", default_value_t = 1, conflicts_with_all = ["noise", "time"], value_parser = clap::value_parser!(u32).range(1..))]
    sample_ranges: u32,
    /// The folder for the job's scripts, logs and parts [default: OUT.farm].
    #[arg(long, help_heading = "Farm", value_name = "FOLDER")]
    job_folder: Option<PathBuf>,
    /// The raymason that the farm's machines run [default: this one].
    #[arg(long, help_heading = "Farm", value_name = "PATH")]
    program: Option<PathBuf>,
}

impl Command {
    /// `matches` are those of the whole command line.
    pub fn run(self, context: &Context, mut matches: &ArgMatches) -> Outcome {
        while let Some((_, inner)) = matches.subcommand() {
            matches = inner;
        }
        match self {
            Self::Slurm { job, mut sbatch, no_submit } => {
                if !no_submit {
                    job.output.denoiser()?;
                }
                let plan = job.plan(context, matches)?;
                sbatch.splice(
                    ..0,
                    context.threads().map(|count| flag("cpus-per-task", count.to_string())),
                );
                let script = farm::slurm::write(&plan, &sbatch)?;
                console::note(format_args!("wrote {}", plan.describe()));
                if no_submit {
                    return Ok(console::print(script.display())?);
                }
                Ok(console::print(farm::slurm::submit(&script)?)?)
            }
            Self::Openjd { job } => {
                let plan = job.plan(context, matches)?;
                let template = farm::openjd::write(&plan)?;
                console::note(format_args!("wrote {}", plan.describe()));
                Ok(console::print(template.display())?)
            }
        }
    }
}

impl JobArgs {
    fn plan(&self, context: &Context, matches: &ArgMatches) -> Outcome<Plan> {
        let frames = Frames(self.frames.clone());
        self.task.check(self.output.check(&frames)?)?;
        let output = Output::new(&self.output.output, &frames, Look::default(), None)?;
        let (opened, snapshot) = self.scene.load(context.registry())?;
        output.check_spares(Files::of(&opened, &snapshot).all())?;
        let settings = snapshot.settings();
        let whole = Region { x: 0, y: 0, width: settings.width(), height: settings.height() };
        let split = Split::new(&frames, self.frames_per_task)?
            .with_bands(self.region.unwrap_or(whole), whole, self.regions)?
            .with_sample_ranges(settings.samples(), self.sample_ranges)?;

        super::check::rehearse(&snapshot, *frames.numbers().start(), self.task.layers())?;

        let start = self.start(context)?;
        let mut render =
            [&start[..], &["render".into(), absolute(&self.scene.file)?.into(), "--resume".into()]]
                .concat();
        render.extend(context.plugins().iter().map(|plugin| flag("plugin", plugin)));
        render.extend([given::<SceneArgs>(matches), given::<TaskArgs>(matches)].concat());
        render.extend(self.output.denoise.then(|| flag("pass", "albedo,normal")));
        let mut merge = [start, vec!["merge".into()], given::<OutputArgs>(matches)].concat();
        merge.extend(self.frames.as_ref().map(|frames| flag("frames", farm::span_text(frames))));
        merge.extend(self.region.map(|region| flag("region", region_text(region))));

        let folder = self
            .job_folder
            .clone()
            .unwrap_or_else(|| self.output.output.with_added_extension("farm"));
        Ok(Plan { folder: absolute(&folder)?, render, merge, split })
    }

    /// The words with which every command of the job starts.
    fn start(&self, context: &Context) -> Result<Vec<OsString>> {
        let program = match &self.program {
            Some(name) if name.components().count() == 1 => name.clone(),
            Some(path) => absolute(path)?,
            None => std::env::current_exe()
                .map_err(|cause| Error::io("cannot find", Path::new("raymason"), &cause))?,
        };
        let mut start = vec![program.into(), flag("directory", absolute(Path::new("."))?)];
        start.extend(context.threads().map(|count| flag("threads", count.to_string())));
        Ok(start)
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| Error::io("cannot find", path, &cause))
}

/// Those flags of `A` that were given, as they were given, so that no second list of them is kept.
fn given<A: clap::Args>(matches: &ArgMatches) -> Vec<OsString> {
    let mut words = Vec::new();
    for argument in A::augment_args(clap::Command::new("")).get_arguments() {
        let id = argument.get_id().as_str();
        let is_given =
            matches.value_source(id).is_some_and(|source| source != ValueSource::DefaultValue);
        match argument.get_long().filter(|_| is_given) {
            Some(name) if argument.get_action().takes_values() => {
                words.extend(
                    matches.get_raw(id).into_iter().flatten().map(|value| flag(name, value)),
                );
            }
            Some(name) => words.push(format!("--{name}").into()),
            None => {}
        }
    }
    words
}
