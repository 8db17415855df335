//! Where a job's pictures go, and what is done to them first.

use std::path::{Path, PathBuf};

use scene_core::Result;

use crate::frames::Frames;
use crate::plate::{Denoiser, Look, Pace, Plate};
use crate::{atomic, identity, signals};

pub struct Output {
    pattern: PathBuf,
    frames: Frames,
    look: Look,
    denoiser: Option<Denoiser>,
}

impl Output {
    /// Fails if a picture could not be written.
    pub fn new(
        pattern: &Path,
        frames: &Frames,
        look: Look,
        denoiser: Option<Denoiser>,
    ) -> Result<Self> {
        let output = Self { pattern: pattern.to_owned(), frames: frames.clone(), look, denoiser };
        // All frames share a folder, so the others can only be kept out by what is there already.
        let (first, others) = (output.paths().take(1), output.paths().skip(1));
        first
            .chain(others.filter(|path| path.exists()))
            .try_for_each(|path| atomic::check_writable(&path))?;
        Ok(output)
    }

    /// Refuses to replace any of the `inputs`.
    pub fn check_spares<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        atomic::check_spares(self.paths(), inputs)
    }

    pub fn frames(&self) -> &Frames {
        &self.frames
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        self.frames.path(&self.pattern, frame)
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.frames.numbers().map(|frame| self.path(frame))
    }

    /// The recipe of a finished picture, given that of its samples.
    pub(super) fn recipe(&self, of_samples: &str) -> String {
        identity::digest(format!(
            "{of_samples} {} {}",
            self.look.describe(),
            self.denoiser.is_some()
        ))
    }

    /// Denoises and writes a plate that has all its samples.
    /// Returns false, with nothing written, if a signal stopped that.
    pub fn finish(&self, plate: &mut Plate, frame: u32) -> Result<bool> {
        if let Some(denoiser) = &self.denoiser
            && !denoiser.denoise(plate, &signals::STOP)?
        {
            return Ok(false);
        }
        plate.record.recipe = plate.record.recipe.as_deref().map(|recipe| self.recipe(recipe));
        plate.save(&self.path(frame), &self.look, Pace::Thorough)?;
        Ok(true)
    }

    /// Writes the picture so far, as quickly as can be.
    pub(super) fn write_unfinished(&self, plate: &Plate, frame: u32) -> Result<()> {
        plate.save(&self.path(frame), &self.look, Pace::Hurried)
    }
}
