//! One frame, from its checkpoint to its file.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use raytracer::{Options, Render, Stage, Status};
use scene_core::__private::{Destination, NamedFiles};
use scene_core::{Error, ErrorKind, Result, Snapshot, Warning};

use super::checkpoint_file::CheckpointFile;
use super::frame_identity::FrameIdentity;
use super::progress::{ProgressDisplay, duration};
use super::stats::{Phase, Stats};
use super::{Job, Resume};
use crate::checkpoint::Checkpoint;
use crate::console::{self, counted};
use crate::identity::digest;
use crate::output_image::{self, Format, OutputImage, RenderInfo};
use crate::signals;

pub struct Frame<'a> {
    job: &'a Job<'a>,
    number: u32,
    options: Options,
    identity: Rc<FrameIdentity<'a>>,
    /// Without the hashes of the scene and the job, which are filled in as the picture is written.
    render_info: RenderInfo,
    /// Whether it goes on under the lights that release 0.1 dimmed.
    is_dimmed: bool,
    path: PathBuf,
    checkpoint: Option<CheckpointFile<'a>>,
    resumed: Option<Checkpoint>,
    exposure: Option<f32>,
    /// Whether an earlier run was interrupted here, and so may have left a picture so far.
    was_begun: bool,
}

impl<'a> Frame<'a> {
    /// Plans a frame. This builds no geometry.
    pub fn new(job: &'a Job<'a>, number: u32) -> Result<Self> {
        let at_frame = job.snapshot.at(job.snapshot.settings().time_of_frame(number.into()))?;
        let settings = at_frame.settings();
        let options = job.sampling.options(settings, job.checkpoints.map(|plan| plan.interval))?;
        let path = job.output.path(number);
        Format::of(&path)?.check_size(options.region())?;

        let mut own_files = if at_frame.is_animated() { at_frame.files() } else { Vec::new() };
        own_files.retain(|file| job.files.binary_search(file).is_err());
        NamedFiles::from(&own_files[..]).check_spared([&path])?;
        let identity = Rc::new(FrameIdentity::new(job, number, options.clone(), own_files)?);
        let (range, total) = (options.sample_range(), job.sampling.total(settings));
        Ok(Self {
            job,
            number,
            render_info: RenderInfo {
                scene: String::new(),
                job: None,
                frame: number,
                seed: options.seed(),
                range,
                total,
                crop: settings.crop().map(|_| Options::from_settings(settings).region()),
            },
            options,
            checkpoint: job.checkpoints.map(|_| CheckpointFile::new(job, identity.clone(), &path)),
            identity,
            is_dimmed: false,
            was_begun: crate::checkpoint::path_for(&path).exists(),
            path,
            resumed: None,
            exposure: None,
        })
    }

    /// Records a metered exposure in its picture.
    pub fn with_exposure(self, exposure: Option<f32>) -> Self {
        Self { exposure, ..self }
    }

    /// Alters a dimmed frame's hash, so that neither `--resume` nor `merge` takes it for a frame at
    /// full strength.
    fn marked_if_dimmed(&self, hash: String) -> String {
        if self.is_dimmed { digest(hash) } else { hash }
    }

    /// A hash of all that its samples depend on.
    fn recipe(&self) -> String {
        let RenderInfo { range, total, .. } = &self.render_info;
        let time = self.job.sampling.time.map_or(0, |time| time.as_nanos());
        self.marked_if_dimmed(
            self.identity.get().recipe(&format!("{} of {total} in {time}", range.end)),
        )
    }

    /// The recipe that its finished picture will store.
    pub fn finished_recipe(&self) -> String {
        self.job.output.recipe(&self.recipe())
    }

    /// Looks at what is on disk, and gives `None` if `--resume` finds the frame finished.
    pub fn unless_finished(mut self) -> Result<Option<Self>> {
        let (Some(plan), Some(checkpoint)) = (self.job.checkpoints, &self.checkpoint) else {
            return Ok(Some(self));
        };
        self.resumed = match (plan.resume, plan.resume.is_wanted().then(|| checkpoint.read())) {
            (Resume::IfPossible, Some(Err(_))) => checkpoint.set_aside().map(|()| None)?,
            (_, found) => found.transpose()?.flatten(),
        };
        let has_more_time = self.resumed.is_some() && self.job.sampling.time.is_some();
        if plan.resume.is_wanted()
            && !has_more_time
            && self.path.exists()
            && output_image::is_finished(&self.path, &self.finished_recipe())
        {
            self.say(format_args!("{} is finished already", self.path.display()));
            return Ok(None);
        }
        Destination::new(&self.path).check()?;
        checkpoint.destination().check()?;
        Ok(Some(self))
    }

    /// The scene to go on with, if release 0.1 took the checkpoint's samples under dimmed lights.
    pub fn resume_dimmed(&mut self) -> Result<Option<Snapshot>> {
        let identity = self.resumed.as_ref().map(|saved| &saved.header.identity);
        let identity = identity.filter(|identity| identity.is_from_first_release());
        let Some((identity, checkpoint)) = identity.zip(self.checkpoint.as_mut()) else {
            return Ok(None);
        };
        let Some(dimmed) = (self.job.as_first_released)()?.dimmed else { return Ok(None) };
        let message = format!(
            "release 0.1 began {} with the model's lights dimmed, so it goes on that way",
            self.path.display()
        );
        console::warn(&Warning::new(message).with_help("render it again for their full strength"));
        (checkpoint.first_identity, self.is_dimmed) = (Some(identity.clone()), true);
        Ok(Some(dimmed))
    }

    /// Renders and writes it. After a signal it saves what there is.
    pub fn render(mut self, stage: &Stage, stats: &mut Stats) -> Result<()> {
        let mut render = self.start(stage)?;
        if stats.profile.is_some() {
            render.start_profile();
        }
        stats.end_phase(Phase::Preparing);
        let _unsaved = signals::UnsavedWork::begin();

        let status = self.take_samples(&mut render, stats)?;
        stats.add_render(&render);
        render.faults().into_iter().for_each(|fault| console::warn(&fault.into()));
        match status {
            Status::Finished if render.has_gaps() => self.save_sketch(&render)?,
            Status::Finished if self.finish(&render)? => {}
            _ => self.save_for_later(&render)?,
        }
        stats.end_phase(Phase::Writing);
        // Last, since all samples are of the file as it was, and so are worth keeping.
        let help = "what was written shows the file as it was before";
        self.identity.check_pictures_unchanged().map_err(|error| error.with_help(help))
    }

    fn say(&self, text: impl std::fmt::Display) {
        if !self.job.quiet {
            console::note(text);
        }
    }

    fn start(&mut self, stage: &Stage) -> Result<Render> {
        let resume = self.job.checkpoints.map_or(Resume::No, |plan| plan.resume);
        if let Some((saved, checkpoint)) = self.resumed.take().zip(self.checkpoint.as_ref()) {
            match checkpoint.resume(stage, self.options.clone(), &saved) {
                Ok(render) => {
                    let samples = counted(render.progress().samples, "sample");
                    self.say(format_args!(
                        "resuming from {} at {samples}",
                        checkpoint.path().display()
                    ));
                    return Ok(render);
                }
                Err(error) if resume == Resume::IfPossible && error.kind() != ErrorKind::Limit => {
                    checkpoint.set_aside()?
                }
                Err(error) => return Err(error),
            }
        }
        let render = Render::new(stage, self.options.clone())?;
        if !resume.is_wanted() {
            self.checkpoint.as_mut().map_or(Ok(()), CheckpointFile::protect_existing)?;
        } else if self.path.exists() {
            self.say(format_args!(
                "{} is not the finished picture and has no checkpoint; starting again",
                self.path.display()
            ));
        }
        Ok(render)
    }

    fn take_samples(&self, render: &mut Render, stats: &mut Stats) -> Result<Status> {
        let label = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut display = ProgressDisplay::new(&label, render.progress(), self.job.quiet);
        let mut last_saved = Instant::now();
        loop {
            let status = render.step(&signals::STOP)?;
            stats.end_phase(Phase::Rendering);
            if status != Status::Running {
                return Ok(status);
            }
            display.show(render.progress());
            if self.job.checkpoints.is_some_and(|plan| last_saved.elapsed() >= plan.interval) {
                // A full disk may have room again by the end.
                if let Err(error) = self.write_checkpoint(render) {
                    display.suspend(|| console::warn(&error.into()));
                }
                stats.end_phase(Phase::Writing);
                last_saved = Instant::now();
            }
        }
    }

    fn write_checkpoint(&self, render: &Render) -> Result<()> {
        self.checkpoint.as_ref().map_or(Ok(()), |checkpoint| checkpoint.write(render))
    }

    /// The picture so far. A finished one has a `recipe`.
    fn image<'r>(&self, render: &'r Render, recipe: Option<String>) -> OutputImage<'r> {
        let is_part = self.render_info.is_partial() && self.job.output.is_linear();
        let (mut image, sampling) = (OutputImage::of_render(render, is_part), &self.job.sampling);
        if recipe.is_none() || sampling.noise.is_some() || sampling.time.is_some() {
            image.add_sample_counts(render);
        }
        let scene = self.marked_if_dimmed(self.job.contents.get().digest());
        image.record.render_info =
            Some(RenderInfo { scene, job: Some(self.job.id()), ..self.render_info.clone() });
        image.record.recipe = recipe;
        image.record.exposure = self.exposure;
        image
    }

    /// Returns false, with no picture written, if a signal stopped the denoiser.
    fn finish(&self, render: &Render) -> Result<bool> {
        let mut image = self.image(render, Some(self.recipe()));
        let keeps = self.job.checkpoints.is_some_and(|plan| plan.keep);
        // First, because `--resume` skips a frame once its picture is there.
        let kept = if keeps { self.write_checkpoint(render) } else { Ok(()) };
        match self.job.output.finish(&mut image, self.number) {
            Ok(true) => kept?,
            Ok(false) => return Ok(false),
            Err(error) => return Err(self.rescue(render, error)),
        }
        self.checkpoint.iter().filter(|_| !keeps).for_each(|checkpoint| checkpoint.discard(render));
        if self.was_begun {
            self.job.output.remove_unfinished(self.number, &self.job.inputs);
        }
        let (region, time) = (self.options.region(), duration(render.progress().elapsed));
        let samples = counted(image.record.samples, "sample");
        self.say(format_args!(
            "rendered {}x{} with {samples} in {time}",
            region.width, region.height
        ));
        console::print(self.path.display())?;
        Ok(true)
    }

    /// Tries to keep the samples of a picture that could not be finished.
    fn rescue(&self, render: &Render, error: Error) -> Error {
        match self.checkpoint.as_ref().filter(|checkpoint| checkpoint.write(render).is_ok()) {
            Some(checkpoint) => error.with_help(format!(
                "the samples are safe in {}; run again with --resume",
                checkpoint.path().display()
            )),
            None => error,
        }
    }

    /// Writes the checkpoint and the picture so far, and says where the picture went.
    fn save_unfinished(&self, render: &Render) -> Result<PathBuf> {
        let checkpoint = self.write_checkpoint(render);
        let image = self.image(render, None);
        let picture = self.job.output.write_unfinished(&image, self.number, &self.job.inputs);
        Error::all([checkpoint.err(), picture.clone().err()].into_iter().flatten())?;
        picture
    }

    /// For a render whose time ran out before each pixel had a sample.
    fn save_sketch(&self, render: &Render) -> Result<()> {
        let path = self.save_unfinished(render)?;
        let message = format!(
            "--time ran out before every pixel had a sample, so {} is a rough sketch",
            path.display()
        );
        console::warn(&Warning::new(message).with_help("give more time, or go on with --resume"));
        console::print(path.display())
    }

    fn save_for_later(&self, render: &Render) -> Result<()> {
        if render.stats().samples == 0
            || self.checkpoint.as_ref().is_some_and(|it| it.is_ahead_of(render))
        {
            console::note("interrupted, with nothing better to save than what is there");
            return Ok(());
        }
        console::note("interrupted; saving (Ctrl-C again quits at once)");
        let path = self.save_unfinished(render)?;
        let advice =
            if self.checkpoint.is_some() { "; run again with --resume to go on" } else { "" };
        console::note(format_args!("the picture so far is in {}{advice}", path.display()));
        Ok(())
    }
}
