//! One frame, from its checkpoint to its file.

use std::path::PathBuf;
use std::time::Instant;

use raytracer::{Options, Render, Stage, Status};
use scene_core::{Error, ErrorKind, Result, Warning};

use super::progress::{Meter, duration};
use super::stats::{Phase, Stats};
use super::{Ending, Job};
use crate::checkpoint::{self, Checkpoint, Header};
use crate::console::{self, counted};
use crate::identity::Identity;
use crate::plate::{self, Format, Plate, Share};
use crate::{atomic, signals};

pub struct Frame<'a> {
    job: &'a Job,
    number: u32,
    options: Options,
    identity: Identity,
    share: Share,
    path: PathBuf,
    checkpoint_path: PathBuf,
    resumed: Option<Checkpoint>,
    /// The samples in a checkpoint of this same render that was not resumed. Fewer never replace it.
    samples_to_beat: u32,
}

impl<'a> Frame<'a> {
    /// Plans a frame, or returns `None` if `--resume` finds it finished. This builds no geometry.
    pub fn unless_finished(job: &'a Job, number: u32) -> Result<Option<Self>> {
        let at_frame = job.snapshot.at(job.snapshot.settings().time_of_frame(number.into()))?;
        let settings = at_frame.settings();
        let options = job.sampling.options(settings, job.checkpoints.map(|plan| plan.interval))?;
        let path = job.output.path(number);
        Format::of(&path)?.check_size(options.region())?;
        let mut frame = Self {
            job,
            number,
            identity: Identity::new(
                &job.contents,
                number,
                &options,
                !job.sampling.without_learning,
            ),
            share: Share {
                scene: job.contents.digest(),
                frame: number,
                seed: options.seed(),
                range: options.sample_range(),
                total: job.sampling.total(settings),
            },
            options,
            checkpoint_path: checkpoint::path_for(&path),
            path,
            resumed: None,
            samples_to_beat: 0,
        };
        let Some(plan) = job.checkpoints else { return Ok(Some(frame)) };
        if plan.resume {
            frame.resumed = frame.own_checkpoint()?;
            let has_more_time = frame.resumed.is_some() && job.sampling.time.is_some();
            if !has_more_time
                && plate::is_finished(&frame.path, &job.output.recipe(&frame.recipe()))
            {
                frame.say(format_args!("{} is finished already", frame.path.display()));
                return Ok(None);
            }
        }
        for path in [&frame.path, &frame.checkpoint_path] {
            atomic::check_writable(path)?;
            atomic::remove_abandoned_drafts(path);
        }
        Ok(Some(frame))
    }

    pub fn render(mut self, stage: &Stage, stats: &mut Stats) -> Result<Ending> {
        let mut render = self.start(stage)?;
        stats.end_phase(Phase::Preparing);
        let _unsaved = signals::UnsavedWork::begin();

        let ending = self.take_samples(&mut render, stats)?;
        stats.add_render(render.stats());
        render.faults().into_iter().for_each(|fault| console::warn(&fault.into()));
        let ending = match ending {
            Ending::Finished => self.finish(&render)?,
            Ending::Interrupted => Ending::Interrupted,
        };
        if ending == Ending::Interrupted {
            self.save_for_later(&render)?;
        }
        stats.end_phase(Phase::Writing);
        Ok(ending)
    }

    fn say(&self, text: impl std::fmt::Display) {
        if !self.job.quiet {
            console::note(text);
        }
    }

    fn recipe(&self) -> String {
        let (time, Share { range, total, .. }) = (self.job.sampling.time, &self.share);
        let time = time.map_or(0, |time| time.as_nanos());
        self.identity.recipe(&format!("{} of {total} in {time}", range.end))
    }

    /// The checkpoint, if there is one. That of another render is an error.
    fn own_checkpoint(&self) -> Result<Option<Checkpoint>> {
        let Some(found) = Checkpoint::read(&self.checkpoint_path)? else { return Ok(None) };
        match self.identity.change_since(&found.header.identity) {
            Some(change) => {
                Err(checkpoint::refusal(&self.checkpoint_path, ErrorKind::Invalid, &change))
            }
            None => Ok(Some(found)),
        }
    }

    /// Sees to it that a render without `--resume` destroys no checkpoint's samples.
    fn spare_checkpoint(&mut self) -> Result<()> {
        let path = self.checkpoint_path.display();
        let warning = match self.own_checkpoint() {
            Ok(None) => return Ok(()),
            Ok(Some(found)) => {
                self.samples_to_beat = found.header.samples;
                format!("starting again, although --resume could go on from {path}")
            }
            Err(_) => {
                let aside = checkpoint::move_aside(&self.checkpoint_path)?;
                format!("{path} is not of this render, and is now {}", aside.display())
            }
        };
        console::warn(&Warning::new(warning));
        Ok(())
    }

    fn start(&mut self, stage: &Stage) -> Result<Render> {
        let Some(checkpoint) = self.resumed.take() else {
            let render = Render::new(stage, self.options.clone())?;
            match self.job.checkpoints {
                Some(plan) if !plan.resume => self.spare_checkpoint()?,
                Some(_) if self.path.exists() => self.say(format_args!(
                    "{} is not the finished picture and has no checkpoint; starting again",
                    self.path.display()
                )),
                _ => {}
            }
            return Ok(render);
        };
        let render =
            Render::resume(stage, self.options.clone(), &checkpoint.state).map_err(|cause| {
                checkpoint::refusal(&self.checkpoint_path, cause.kind(), cause.message())
            })?;
        let samples = counted(render.progress().samples, "sample");
        self.say(format_args!("resuming from {} at {samples}", self.checkpoint_path.display()));
        Ok(render)
    }

    fn take_samples(&self, render: &mut Render, stats: &mut Stats) -> Result<Ending> {
        let label = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut meter = Meter::new(&label, render.progress(), self.job.quiet);
        let mut last_saved = Instant::now();
        loop {
            let status = render.step(&signals::STOP)?;
            stats.end_phase(Phase::Rendering);
            match status {
                Status::Finished => return Ok(Ending::Finished),
                Status::Cancelled => return Ok(Ending::Interrupted),
                _ => meter.show(render.progress()),
            }
            if self.job.checkpoints.is_some_and(|plan| last_saved.elapsed() >= plan.interval) {
                // A full disk may have room again by the end.
                if let Err(error) = self.write_checkpoint(render) {
                    meter.suspend(|| console::warn(&error.into()));
                }
                stats.end_phase(Phase::Writing);
                last_saved = Instant::now();
            }
        }
    }

    fn is_outdone(&self, render: &Render) -> bool {
        render.progress().samples < self.samples_to_beat
    }

    fn checkpoint(&self, render: &Render) -> Option<Checkpoint> {
        (self.job.checkpoints.is_some() && !self.is_outdone(render)).then(|| {
            let version = env!("CARGO_PKG_VERSION").to_owned();
            let header = Header {
                version,
                identity: self.identity.clone(),
                samples: render.progress().samples,
            };
            Checkpoint { header, state: render.save() }
        })
    }

    fn write_checkpoint(&self, render: &Render) -> Result<()> {
        self.checkpoint(render).map_or(Ok(()), |checkpoint| checkpoint.write(&self.checkpoint_path))
    }

    fn plate(&self, render: &Render, ending: Ending) -> Plate {
        let picture = render.picture();
        let mut plate = Plate::new(&picture);
        let sampling = &self.job.sampling;
        if ending == Ending::Interrupted || sampling.noise.is_some() || sampling.time.is_some() {
            plate.add_sample_counts(&picture);
        }
        plate.record.share = Some(self.share.clone());
        plate.record.recipe = (ending == Ending::Finished).then(|| self.recipe());
        plate
    }

    fn finish(&self, render: &Render) -> Result<Ending> {
        let mut plate = self.plate(render, Ending::Finished);
        let keeps = self.job.checkpoints.is_some_and(|plan| plan.keep);
        // First, because `--resume` skips a frame once its picture is there.
        let kept = if keeps { self.write_checkpoint(render) } else { Ok(()) };
        match self.job.output.finish(&mut plate, self.number) {
            Ok(true) => kept?,
            Ok(false) => return Ok(Ending::Interrupted),
            Err(error) => return Err(self.rescue(render, error)),
        }
        if self.job.checkpoints.is_some() && !keeps && !self.is_outdone(render) {
            // One that stays behind does no harm.
            _ = std::fs::remove_file(&self.checkpoint_path);
        }
        let (region, time) = (self.options.region(), duration(render.progress().elapsed));
        let samples = counted(plate.record.samples, "sample");
        self.say(format_args!(
            "rendered {}x{} with {samples} in {time}",
            region.width, region.height
        ));
        console::print(self.path.display())?;
        Ok(Ending::Finished)
    }

    /// Tries to keep the samples of a picture that could not be finished.
    fn rescue(&self, render: &Render, error: Error) -> Error {
        if self.job.checkpoints.is_none() || self.write_checkpoint(render).is_err() {
            return error;
        }
        let path = self.checkpoint_path.display();
        error.with_help(format!("the samples are safe in {path}; run again with --resume"))
    }

    fn save_for_later(&self, render: &Render) -> Result<()> {
        if render.stats().samples == 0 || self.is_outdone(render) {
            console::note("interrupted, with nothing better to save than what is there");
            return Ok(());
        }
        console::note("interrupted; saving (Ctrl-C again quits at once)");
        let (checkpoint, picture) = std::thread::scope(|scope| {
            let (checkpoint, path) = (self.checkpoint(render), &self.checkpoint_path);
            let checkpoint =
                scope.spawn(move || checkpoint.map_or(Ok(()), |checkpoint| checkpoint.write(path)));
            let picture = self
                .job
                .output
                .write_unfinished(&self.plate(render, Ending::Interrupted), self.number);
            (checkpoint.join().unwrap_or_else(|panic| Err(Error::from_panic(&*panic))), picture)
        });
        Error::all([checkpoint.err(), picture.err()].into_iter().flatten())?;
        let advice =
            if self.job.checkpoints.is_some() { "; run again with --resume to go on" } else { "" };
        console::note(format_args!("the picture so far is in {}{advice}", self.path.display()));
        Ok(())
    }
}
