//! A picture as files hold it: named channels over a region, and a record of how it was made.

mod channel;
mod denoise;
mod difference;
mod eight_bit;
mod foreign;
mod look;
mod merge;
mod openexr;
mod record;
mod view;

use std::collections::BTreeMap;
use std::path::Path;

use raytracer::{Layer, Picture, Region, Render};
use scene_core::__private::Destination;
use scene_core::{Error, ErrorKind, Result};

pub use denoise::Denoiser;
pub use difference::Pixels;
pub use look::Look;
pub use merge::{check_merge_size, merge};
pub use record::{Record, Share};
pub use view::ViewTransform;

use channel::Channel;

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

/// The channels of a picture, each with one value for every pixel of `region`.
pub struct Plate<'a> {
    /// Of the whole picture.
    size: (u32, u32),
    region: Region,
    channels: BTreeMap<String, Channel<'a>>,
    pub record: Record,
}

/// A channel's name in a file. Every file has alpha, so that is no layer.
fn channel_name(layer: Option<&Layer>, channel: &str) -> Option<String> {
    match layer {
        None => Some(channel.to_owned()),
        Some(Layer::Alpha) => None,
        Some(layer) => Some(format!("{}.{channel}", layer.name())),
    }
}

impl<'a> Plate<'a> {
    pub fn of_picture(picture: &'a Picture) -> Self {
        let base = (None, &["R", "G", "B", "A"][..], picture.rgba().as_flattened());
        let layers =
            picture.layers().map(|(layer, values)| (Some(layer), layer.channels(), values));
        let channels = layers.chain([base]).flat_map(|(layer, names, values)| {
            names.iter().enumerate().filter_map(move |(at, name)| {
                let channel = Channel::Interleaved { values: &values[at..], stride: names.len() };
                Some((channel_name(layer, name)?, channel))
            })
        });
        let record = Record::new(picture.samples().iter().copied().max().unwrap_or(0));
        Self {
            size: picture.size(),
            region: picture.region(),
            channels: channels.collect(),
            record,
        }
    }

    pub fn of_render(render: &'a Render) -> Self {
        let named =
            |(layer, name, channel)| Some((channel_name(layer, name)?, Channel::Live(channel)));
        Self {
            size: render.options().size(),
            region: render.options().region(),
            channels: render.channels().filter_map(named).collect(),
            record: Record::new(render.most_samples()),
        }
    }

    /// Adds a layer that says how many samples each pixel of `render` took.
    pub fn add_sample_counts(&mut self, render: &'a Render) {
        self.channels.insert(SAMPLES.to_owned(), Channel::Live(render.sample_counts()));
    }

    /// Writes it in the format that the destination's extension names.
    pub fn save(&self, destination: Destination, look: &Look, pace: Pace) -> Result<()> {
        let format = Format::of(destination.path())?;
        format.check_size(self.region)?;
        destination.write(|file| match format {
            Format::Exr => openexr::write(self, pace, file),
            Format::Png => eight_bit::write_png(self, look, pace, file),
            Format::Jpeg => eight_bit::write_jpeg(self, look, file),
        })
    }

    /// Row `y` of a channel.
    fn row(&self, channel: &Channel, y: usize) -> Vec<f32> {
        let mut row = vec![0.0; self.region.width as usize];
        channel.read_row(y, &mut row);
        row
    }

    /// Row `y` of three channels that it has.
    fn triples(&self, names: [&str; 3], y: usize) -> impl Iterator<Item = [f32; 3]> + use<> {
        let [first, second, third] = names.map(|name| self.row(&self.channels[name], y));
        first.into_iter().zip(second).zip(third).map(|((a, b), c)| [a, b, c])
    }

    fn interleaved(&self, names: [&str; 3]) -> Option<Vec<[f32; 3]>> {
        let rows = || (0..self.region.height as usize).flat_map(|y| self.triples(names, y));
        names.iter().all(|name| self.channels.contains_key(*name)).then(|| rows().collect())
    }

    fn set_layer(&mut self, names: [&str; 3], pixels: &[[f32; 3]]) {
        for (at, name) in names.into_iter().enumerate() {
            let values = pixels.iter().map(|pixel| pixel[at]).collect();
            self.channels.insert(name.to_owned(), Channel::Stored(values));
        }
    }
}

/// Whether the file at `path` is empty, or says that it is a render's picture so far.
pub fn is_unfinished(path: &Path) -> bool {
    let is_unfinished = |record: Record| record.share.is_some() && record.recipe.is_none();
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
        || path.is_file()
            && match Format::of(path) {
                Ok(Format::Exr) => {
                    openexr::read_header(path).is_ok_and(|plate| is_unfinished(plate.record))
                }
                Ok(Format::Png | Format::Jpeg) => eight_bit::is_unfinished(path),
                Err(_) => false,
            }
}

/// Whether the picture at `path` is whole, and was finished according to `recipe`.
pub fn is_finished(path: &Path, recipe: &str) -> bool {
    let follows = |plate: Plate| plate.record.recipe.as_deref() == Some(recipe);
    path.is_file()
        && match Format::of(path) {
            Ok(Format::Exr) => {
                openexr::read_header(path).is_ok_and(follows) && openexr::read(path).is_ok()
            }
            Ok(Format::Png | Format::Jpeg) => eight_bit::follows(path, recipe),
            Err(_) => false,
        }
}
