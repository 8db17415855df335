//! A frame's identity, which is put together when it is first needed.
//!
//! By then the render has read most of the scene's textures, and so has hashed them.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::time::SystemTime;

use raytracer::Options;
use scene_core::Result;

use super::Job;
use crate::identity::{Hashes, Identity};

pub struct FrameIdentity<'a> {
    job: &'a Job<'a>,
    number: u32,
    options: Options,
    /// The files that an animated block reads at this frame alone.
    own_files: Vec<PathBuf>,
    own_hashes: Hashes,
    identity: OnceCell<Identity>,
}

impl<'a> FrameIdentity<'a> {
    pub fn new(
        job: &'a Job<'a>,
        number: u32,
        options: Options,
        own_files: Vec<PathBuf>,
    ) -> Result<Self> {
        let own_hashes = Hashes::of(&own_files, SystemTime::now())?;
        Ok(Self { job, number, options, own_files, own_hashes, identity: OnceCell::new() })
    }

    pub fn get(&self) -> &Identity {
        self.identity.get_or_init(|| {
            Identity::new(self.job.contents.get(), self.number, &self.options)
                .with_frame_files(&self.own_files, &self.own_hashes)
        })
    }

    pub fn check_pictures_unchanged(&self) -> Result<()> {
        self.job.contents.hashes().check_pictures_unchanged()?;
        self.own_hashes.check_pictures_unchanged()
    }
}
