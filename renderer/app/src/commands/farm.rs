//! `farm`: turns the flags of a render into a [`Plan`], and writes that as a job.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Subcommand};
use raytracer::{Options, Region, Render};
use scene_core::{Error, Result, Settings, Snapshot};

use super::context::Context;
use super::outcome::Outcome;
use super::output::OutputArgs;
use super::render::{RangeArgs, TaskArgs, loaded_scene};
use super::scene::SceneArgs;
use crate::console;
use crate::farm::{self, Plan, Split, flag};
use crate::frames::Frames;
use crate::identity::{LazyContents, region_text};
use crate::job::{Output, Sampling};
use crate::output_image::{self, Format, Look};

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
    /// Check a job that was written before, and make its ticket that of the scene as it is now.
    #[command(hide = true)]
    Renew {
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
    #[command(flatten)]
    range: RangeArgs,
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
            Self::Slurm { job, sbatch, no_submit } => {
                if !no_submit {
                    job.output.denoiser()?;
                }
                let plan = job.plan(context, matches)?;
                let script = farm::slurm::write(&plan, context.threads(), &sbatch)?;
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
            Self::Renew { job } => Ok(farm::renew(&job.plan(context, matches)?)?),
        }
    }
}

impl JobArgs {
    fn plan(&self, context: &Context, matches: &ArgMatches) -> Outcome<Plan> {
        let frames = Frames(self.range.frames.clone());
        self.task.check(self.output.check(&frames)?)?;
        let output = Output::new(&self.output.output, &frames, Look::default(), None)?;
        self.output.check_named_denoiser()?;
        let (mut sampling, edits) =
            (self.task.sampling(&self.scene, &self.output), self.scene.edits());
        let (opened, snapshot) = self.scene.load_used(context.registry(), &mut sampling.layers)?;
        super::scene::note_studio(&opened);
        let inputs = snapshot.named_files();
        output.check_inputs_spared(&inputs)?;
        let settings = snapshot.settings();
        let whole = Region { x: 0, y: 0, width: settings.width(), height: settings.height() };
        let crop = settings.crop().map(|_| Options::from_settings(settings).region());
        let split = Split::new(&frames, self.frames_per_task)?
            .with_bands(self.range.region.or(crop), whole, self.regions)?
            .with_sample_ranges(settings.samples(), self.sample_ranges)?;
        self.dry_run(&snapshot, &frames, &sampling)?;

        let this = super::context::program()
            .map_err(|cause| Error::io("cannot find", Path::new("raymason"), &cause))?;
        let start = start_of_command(self.program()?.unwrap_or(this.clone()), context)?;
        let mut scene: Vec<OsString> = vec![absolute(&self.scene.file)?.into()];
        scene.extend(context.plugins().iter().map(|plugin| flag("plugin", plugin)));
        let mut render = [&start[..], &["render".into(), "--resume".into()], &scene].concat();
        render.extend([given::<SceneArgs>(matches), given::<TaskArgs>(matches)].concat());
        render.extend(self.output.denoise.then(|| flag("pass", "albedo,normal")));
        let mut merge = [start, vec!["merge".into()], given::<OutputArgs>(matches)].concat();
        merge.extend(
            self.range.frames.as_ref().map(|frames| flag("frames", farm::span_text(frames))),
        );
        merge.extend(self.range.region.map(|region| flag("region", region_text(region))));
        let command = vec!["farm".into(), "renew".into()];
        let renew =
            [start_of_command(this, context)?, command, scene, given::<Self>(matches)].concat();

        let folder = self.job_folder.clone();
        let folder =
            absolute(&folder.unwrap_or_else(|| self.output.output.with_added_extension("farm")))?;
        let id = sampling.job_id(
            LazyContents::of(&loaded_scene(&opened, &snapshot, &edits, context))?.get(),
            settings,
        );
        let first_output = output.path(*frames.numbers().start());
        let plan = Plan { folder, render, merge, renew, split, frames, first_output, id };
        inputs.check_spared(plan.part_files())?;
        let outputs: HashSet<_> =
            output.paths().map(|path| absolute(&path)).collect::<Result<_>>()?;
        let clash = plan.part_files().find(|part| outputs.contains(part));
        match clash {
            Some(part) => {
                Err(Error::invalid(format!("{} is one of the job's own parts", part.display()))
                    .into())
            }
            None => Ok(plan),
        }
    }

    /// Finds now the errors that every task, or the merge, would hit later. Only the first frame's
    /// geometry is built.
    fn dry_run(&self, snapshot: &Snapshot, frames: &Frames, sampling: &Sampling) -> Result<()> {
        let (first, settings) = (*frames.numbers().start(), snapshot.settings());
        let stage = super::check::prepare(snapshot, first)?;
        let cuts = |it: &Settings| (it.width(), it.height(), it.samples());
        let is_cut = self.regions > 1 || self.sample_ranges > 1;
        for frame in frames.numbers().filter(|&frame| frame == first || snapshot.is_animated()) {
            let in_frame = |error: Error| error.with_help(format!("that is in frame {frame}"));
            let at_frame = snapshot.at(settings.time_of_frame(frame.into())).map_err(in_frame)?;
            if is_cut && cuts(at_frame.settings()) != cuts(settings) {
                return Err(Error::invalid(
                    "frames whose size or samples are animated cannot be split into parts",
                ));
            }
            let options = sampling.options(at_frame.settings(), None)?;
            let options = self.range.region.into_iter().fold(options, Options::with_region);
            let format = Format::of(&self.output.output)?;
            format.check_size(options.region())?;
            format.check_alpha(at_frame.settings().is_transparent())?;
            output_image::check_merge_size(options.region())?;
            Render::check(&stage, &options)?;
        }
        Ok(())
    }

    /// The program that was asked for. A bare name is looked for by each machine.
    fn program(&self) -> Result<Option<PathBuf>> {
        match &self.program {
            Some(path) if path.components().count() > 1 => {
                let file = path
                    .metadata()
                    .map_err(|cause| Error::io("cannot find the program", path, &cause))?;
                #[cfg(unix)]
                let may_run = std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0;
                #[cfg(not(unix))]
                let may_run = true;
                if !file.is_file() || !may_run {
                    return Err(Error::invalid(format!("{} is not a program", path.display())));
                }
                absolute(path).map(Some)
            }
            name => Ok(name.clone()),
        }
    }
}

/// The words with which every command of the job starts.
fn start_of_command(program: PathBuf, context: &Context) -> Result<Vec<OsString>> {
    let mut start = vec![program.into(), flag("directory", absolute(Path::new("."))?)];
    start.extend(context.threads().map(|count| flag("threads", count.to_string())));
    start.extend(context.texture_memory().map(|size| flag("texture-memory", size.to_string())));
    start.extend(context.denies_warnings().then(|| "--deny-warnings".into()));
    Ok(start)
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| Error::io("cannot find", path, &cause))
}

/// The flags of `A` that the user typed, to pass on to a task. They are read back from clap, so a
/// new flag is passed on without being listed here.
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
