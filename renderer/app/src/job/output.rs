//! Where a job's pictures go, and what is done to them first.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use scene_core::__private::{Destination, NamedFiles, vacant_path};
use scene_core::Result;

use crate::frames::Frames;
use crate::output_image::{self, Denoiser, Encoding, Format, Look, OutputImage, Pace};
use crate::{checkpoint, exposure, identity, signals};

pub struct Output {
    pattern: PathBuf,
    frames: Frames,
    look: Look,
    encoding: Encoding,
    /// Whether pictures take the exposure that they suggest, since none was given.
    is_metered: bool,
    /// The exposure of the first picture, so that a sequence does not flicker.
    metered: OnceLock<Option<f32>>,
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
        let output = Self {
            pattern: pattern.to_owned(),
            frames: frames.clone(),
            look,
            encoding: Encoding::default(),
            is_metered: false,
            metered: OnceLock::new(),
            denoiser,
        };
        // All frames share a folder, so the others can only be kept out by what is there already.
        let (first, others) = (output.paths().take(1), output.paths().skip(1));
        first
            .chain(others.filter(|path| path.symlink_metadata().is_ok()))
            .try_for_each(|path| Destination::new(&path).check())?;
        Ok(output)
    }

    /// Whether to expose 8-bit pictures as their records suggest.
    pub fn with_metering(self, is_metered: bool) -> Self {
        Self { is_metered, ..self }
    }

    pub fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub(super) fn format(&self) -> Result<Format> {
        Format::of(&self.pattern)
    }

    pub(super) fn is_linear(&self) -> bool {
        self.format().is_ok_and(|format| format == Format::Exr)
    }

    /// Whether a suggested exposure is of use: now, or for developing an EXR later.
    pub(super) fn wants_exposure(&self) -> bool {
        self.is_metered || self.is_linear()
    }

    fn look_for(&self, image: &OutputImage) -> Look {
        let suggested = || image.record.exposure.filter(|_| self.is_metered && !self.is_linear());
        let stops =
            self.metered.get_or_init(|| suggested().inspect(|&stops| exposure::announce(stops)));
        stops.map_or(self.look, |stops| self.look.with_exposure(stops))
    }

    /// Refuses to replace any of the `inputs`, by a picture or by its checkpoint.
    pub fn check_inputs_spared(&self, inputs: &NamedFiles) -> Result<()> {
        inputs.check_spared(self.paths().flat_map(|path| [checkpoint::path_for(&path), path]))
    }

    pub fn frames(&self) -> &Frames {
        &self.frames
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        self.frames.path(&self.pattern, frame)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.frames.numbers().map(|frame| self.path(frame))
    }

    /// The recipe of a finished picture, given that of its samples.
    pub(super) fn recipe(&self, of_samples: &str) -> String {
        identity::digest(format!(
            "{of_samples} {} {} {} {:?}",
            self.look.describe(),
            self.is_metered,
            self.denoiser.is_some(),
            self.encoding
        ))
    }

    /// Denoises and writes an image that has all its samples.
    /// Returns false, with nothing written, if a signal stopped that.
    pub fn finish(&self, image: &mut OutputImage, frame: u32) -> Result<bool> {
        if let Some(denoiser) = &self.denoiser
            && !denoiser.denoise(image, self.is_linear(), &signals::STOP)?
        {
            return Ok(false);
        }
        image.record.recipe = image.record.recipe.as_deref().map(|recipe| self.recipe(recipe));
        image.save(
            Destination::new(&self.path(frame)),
            (&self.look_for(image), self.encoding),
            Pace::Thorough,
        )?;
        Ok(true)
    }

    /// Writes the picture so far, as quickly as can be, and says where. It replaces no finished one.
    pub(super) fn write_unfinished(
        &self,
        image: &OutputImage,
        frame: u32,
        inputs: &NamedFiles,
    ) -> Result<PathBuf> {
        let output = self.path(frame);
        let path = match !output.exists() || output_image::is_unfinished(&output) {
            true => output.clone(),
            false => vacant_path(&partial_path(&output), |path| is_leftover(path, inputs)),
        };
        image.save(
            Destination::new(&path).companion_of(&output),
            (&self.look_for(image), self.encoding),
            Pace::Hurried,
        )?;
        Ok(path)
    }

    /// Removes the picture so far that was put beside a frame, which is now finished.
    pub(super) fn remove_unfinished(&self, frame: u32, inputs: &NamedFiles) {
        let path = partial_path(&self.path(frame));
        if is_leftover(&path, inputs) && path.metadata().is_ok_and(|file| file.len() > 0) {
            _ = std::fs::remove_file(path);
        }
    }
}

/// `hall.partial.exr` for `hall.exr`.
fn partial_path(output: &Path) -> PathBuf {
    output.with_extension("partial").with_added_extension(output.extension().unwrap_or_default())
}

/// Whether `path`, which the user did not name, holds a picture so far that nothing has a use for.
pub fn is_leftover(path: &Path, inputs: &NamedFiles) -> bool {
    output_image::is_unfinished(path)
        && !checkpoint::path_for(path).exists()
        && Destination::new(path).check().and_then(|()| inputs.check_spared([path])).is_ok()
}
