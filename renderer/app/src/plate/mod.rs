//! A picture as files hold it: named channels over a region, and a record of how it was made.

mod denoise;
mod eight_bit;
mod look;
mod merge;
mod openexr;
mod record;

use std::collections::BTreeMap;
use std::path::Path;

use raytracer::{Layer, Picture, Region};
use scene_core::{Error, ErrorKind, Result};

pub use denoise::Denoiser;
pub use look::{Look, ViewTransform};
pub use merge::merge;
pub use record::{Record, Share};

use crate::atomic;

const COLOR: [&str; 3] = ["R", "G", "B"];
const ALBEDO: [&str; 3] = ["albedo.R", "albedo.G", "albedo.B"];
const NORMAL: [&str; 3] = ["normal.X", "normal.Y", "normal.Z"];
/// The colours as they were before denoising.
const NOISY: [&str; 3] = ["noisy.R", "noisy.G", "noisy.B"];
/// How many samples each pixel took.
const SAMPLES: &str = "samples.Y";

/// The layers that are added after rendering, whose names no pass may have.
pub const RESERVED_LAYERS: [&str; 2] = ["noisy", "samples"];

/// A type of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Exr,
    Png,
    Jpeg,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("exr") => Ok(Self::Exr),
            Some("png") => Ok(Self::Png),
            Some("jpg" | "jpeg") => Ok(Self::Jpeg),
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                format!("cannot write {}: its name must end in .exr, .png or .jpg", path.display()),
            )),
        }
    }

    /// Refuses a size that files of this type cannot hold.
    pub fn check_size(self, region: Region) -> Result<()> {
        if self == Self::Jpeg && region.width.max(region.height) > u16::MAX.into() {
            return Err(Error::new(ErrorKind::Limit, "a JPEG has at most 65535 pixels a side"));
        }
        Ok(())
    }
}

/// Whether to spend time on making a file small.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Thorough,
    Hurried,
}

/// The channels of a picture, each with one value for every pixel of `region`, row by row.
pub struct Plate {
    /// Of the whole picture.
    size: (u32, u32),
    region: Region,
    channels: BTreeMap<String, Vec<f32>>,
    pub record: Record,
}

impl Plate {
    pub fn new(picture: &Picture) -> Self {
        let mut channels = BTreeMap::new();
        let mut add = |names: Vec<String>, values: &[f32]| {
            let stride = names.len();
            for (at, name) in names.into_iter().enumerate() {
                channels.insert(name, values.chunks_exact(stride).map(|pixel| pixel[at]).collect());
            }
        };
        add(["R", "G", "B", "A"].map(String::from).into(), picture.rgba().as_flattened());
        for (layer, values) in picture.layers().filter(|(layer, _)| **layer != Layer::Alpha) {
            let name = |channel| format!("{}.{channel}", layer.name());
            add(layer.channels().iter().map(name).collect(), values);
        }
        let record = Record::new(picture.samples().iter().copied().max().unwrap_or(0));
        Self { size: picture.size(), region: picture.region(), channels, record }
    }

    /// Adds a layer that says how many samples each pixel of `picture` took.
    pub fn add_sample_counts(&mut self, picture: &Picture) {
        let counts = picture.samples().iter().map(|&count| count as f32).collect();
        self.channels.insert(SAMPLES.to_owned(), counts);
    }

    /// Replaces the file at `path`, in the format that its extension names.
    pub fn save(&self, path: &Path, look: &Look, pace: Pace) -> Result<()> {
        let format = Format::of(path)?;
        format.check_size(self.region)?;
        atomic::write(path, |file| match format {
            Format::Exr => openexr::write(self, pace, file),
            Format::Png => eight_bit::write_png(self, look, pace, file),
            Format::Jpeg => eight_bit::write_jpeg(self, look, file),
        })
    }

    fn interleaved(&self, names: [&str; 3]) -> Option<Vec<[f32; 3]>> {
        let [first, second, third] = names.map(|name| self.channels.get(name));
        Some(first?.iter().zip(second?).zip(third?).map(|((&a, &b), &c)| [a, b, c]).collect())
    }

    fn set_layer(&mut self, names: [&str; 3], pixels: &[[f32; 3]]) {
        for (at, name) in names.into_iter().enumerate() {
            self.channels.insert(name.to_owned(), pixels.iter().map(|pixel| pixel[at]).collect());
        }
    }
}

/// Whether the picture at `path` is whole, and was finished according to `recipe`.
pub fn is_finished(path: &Path, recipe: &str) -> bool {
    match Format::of(path) {
        Ok(Format::Exr) => {
            openexr::read(path).is_ok_and(|plate| plate.record.recipe.as_deref() == Some(recipe))
        }
        Ok(Format::Png | Format::Jpeg) => eight_bit::follows(path, recipe),
        Err(_) => false,
    }
}
