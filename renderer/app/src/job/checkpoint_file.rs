//! A frame's checkpoint, kept so that no samples are lost: neither its own nor another render's.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use raytracer::{Options, Render, Stage};
use scene_core::__private::Destination;
use scene_core::{ErrorKind, Result, Warning};

use super::Job;
use super::frame_identity::FrameIdentity;
use crate::checkpoint::{self, Checkpoint, Header};
use crate::console;
use crate::identity::Identity;

pub struct CheckpointFile<'a> {
    job: &'a Job<'a>,
    identity: Rc<FrameIdentity<'a>>,
    /// Written in place of `identity` while a dimmed render of release 0.1 is continued.
    pub first_identity: Option<Identity>,
    picture: PathBuf,
    path: PathBuf,
    /// The samples in a checkpoint of this same render that was not resumed. It is not replaced
    /// until the new render has as many.
    existing_samples: u32,
}

impl<'a> CheckpointFile<'a> {
    pub fn new(job: &'a Job<'a>, identity: Rc<FrameIdentity<'a>>, picture: &Path) -> Self {
        let path = checkpoint::path_for(picture);
        Self {
            job,
            identity,
            first_identity: None,
            picture: picture.to_owned(),
            path,
            existing_samples: 0,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn destination(&self) -> Destination<'_> {
        Destination::new(&self.path).companion_of(&self.picture)
    }

    /// The checkpoint, if there is one. That of another render is an error.
    pub fn read(&self) -> Result<Option<Checkpoint>> {
        let Some(found) = Checkpoint::read(&self.path)? else { return Ok(None) };
        let as_first_released = || Ok((self.job.as_first_released)()?.contents);
        match self.identity.get().change_since(&found.header.identity, as_first_released) {
            Some(change) => Err(checkpoint::refusal(&self.path, ErrorKind::Invalid, &change)),
            None => Ok(Some(found)),
        }
    }

    pub fn resume(&self, stage: &Stage, options: Options, from: &Checkpoint) -> Result<Render> {
        // What is wrong with the options or the machine is not the checkpoint's fault.
        Render::check(stage, &options)?;
        Render::resume(stage, options, &from.state).map_err(|cause| match cause.kind() {
            ErrorKind::Limit => cause,
            kind => checkpoint::refusal(&self.path, kind, cause.message()),
        })
    }

    /// Before a render from the start: keeps a checkpoint of this render until it is overtaken, and
    /// moves that of any other aside.
    pub fn protect_existing(&mut self) -> Result<()> {
        match self.read() {
            Ok(None) => Ok(()),
            Ok(Some(found)) => {
                self.existing_samples = found.header.samples;
                let path = self.path.display();
                console::warn(&Warning::new(format!(
                    "starting again, although --resume could go on from {path}"
                )));
                Ok(())
            }
            Err(_) => self.set_aside(),
        }
    }

    pub fn set_aside(&self) -> Result<()> {
        let aside = checkpoint::move_aside(&self.path)?;
        let (path, aside) = (self.path.display(), aside.display());
        console::warn(&Warning::new(format!("{path} is not of this render, and is now {aside}")));
        Ok(())
    }

    /// Whether the checkpoint that was there has more samples than `render`.
    pub fn is_ahead_of(&self, render: &Render) -> bool {
        render.progress().samples < self.existing_samples
    }

    pub fn write(&self, render: &Render) -> Result<()> {
        if self.is_ahead_of(render) {
            return Ok(());
        }
        let header = Header {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            identity: self.first_identity.as_ref().unwrap_or_else(|| self.identity.get()).clone(),
            samples: render.progress().samples,
        };
        checkpoint::write(self.destination(), &header, &render.saved_pieces())
    }

    /// Removes what `render`, which is finished, has no more need of.
    pub fn discard(&self, render: &Render) {
        if !self.is_ahead_of(render) {
            // One that stays behind does no harm.
            _ = self.destination().remove();
        }
    }
}
