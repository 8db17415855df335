//! A picture as files hold it: named channels over a region, and a record of how it was made.

mod attributes;
mod channel;
mod denoise;
mod difference;
mod eight_bit;
mod encoding;
mod foreign;
mod format;
mod look;
mod merge;
mod oidn;
mod openexr;
mod record;
mod sum;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use raytracer::{Layer, Metadata, Picture, Region, Render};
use scene_core::__private::Destination;
use scene_core::Result;

pub use difference::Pixels;
pub use encoding::{ColorSpace, Compression, Encoding};
pub use format::Format;
pub use look::Look;
pub use merge::{check_merge_size, merge};
pub use oidn::Denoiser;
pub use record::{Record, RenderInfo};
pub use view::ViewTransform;

use channel::Channel;

const COLOR: [&str; 3] = ["R", "G", "B"];
const ALPHA: &str = "A";
const ALBEDO: [&str; 3] = ["albedo.R", "albedo.G", "albedo.B"];
const NORMAL: [&str; 3] = ["normal.X", "normal.Y", "normal.Z"];
/// The colours as they were before denoising.
const NOISY: [&str; 3] = ["noisy.R", "noisy.G", "noisy.B"];
/// How many samples each pixel took.
const SAMPLES: &str = "samples.Y";

/// The layers that are added after rendering, whose names no pass may have.
pub const RESERVED_LAYERS: [&str; 2] = ["noisy", "samples"];

/// Whether to spend time on making a file small.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Thorough,
    Hurried,
}

/// The channels of a picture, each with one value for every pixel of `region`.
pub struct OutputImage<'a> {
    /// The size of the whole picture, of which `region` may be a part.
    size: (u32, u32),
    region: Region,
    channels: BTreeMap<String, Channel<'a>>,
    /// The layers that shaders filled, whose names say nothing of what they hold.
    shader_layers: BTreeSet<String>,
    metadata: Metadata,
    pub record: Record,
}

/// A channel's name in a file. `None` for the alpha layer, since every file has `A` already.
fn channel_name(layer: Option<&Layer>, channel: &str) -> Option<String> {
    match layer {
        None => Some(channel.to_owned()),
        Some(Layer::Alpha) => None,
        Some(layer) if layer.is_cryptomatte() => Some(format!("{}{channel}", layer.name())),
        Some(layer) => Some(format!("{}.{channel}", layer.name())),
    }
}

fn channel_names(layer: &Layer) -> impl Iterator<Item = String> {
    layer.channels().iter().filter_map(move |channel| channel_name(Some(layer), channel))
}

fn shader_layers<'l>(layers: impl Iterator<Item = &'l Layer>) -> BTreeSet<String> {
    layers.filter(|it| matches!(it, Layer::Shader(_))).map(|it| it.name().to_owned()).collect()
}

impl<'a> OutputImage<'a> {
    fn empty(size: (u32, u32), region: Region, record: Record) -> Self {
        let (channels, shader_layers, metadata) = Default::default();
        Self { size, region, channels, shader_layers, metadata, record }
    }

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
        Self {
            size: picture.size(),
            region: picture.region(),
            channels: channels.collect(),
            shader_layers: shader_layers(picture.layers().map(|(layer, _)| layer)),
            metadata: picture.metadata().clone(),
            record: Record::new(picture.samples().iter().copied().max().unwrap_or(0)),
        }
    }

    /// With `is_part`, shadow catchers are not composited yet: a caught shadow is a ratio, so
    /// `merge` must add up the sample ranges first.
    pub fn of_render(render: &'a Render, is_part: bool) -> Self {
        let named =
            |(layer, name, channel)| Some((channel_name(layer, name)?, Channel::Live(channel)));
        Self {
            size: render.options().size(),
            region: render.options().region(),
            channels: match is_part {
                true => render.part_channels().filter_map(named).collect(),
                false => render.channels().filter_map(named).collect(),
            },
            shader_layers: shader_layers(render.options().layers().iter()),
            metadata: render.metadata(),
            record: Record::new(render.most_samples()),
        }
    }

    /// The built-in layer that a channel belongs to.
    fn layer_of(&self, channel: &str) -> Option<Layer> {
        channel.rsplit_once('.').filter(|(layer, _)| !self.shader_layers.contains(*layer))?;
        let name = channel.split('.').next()?;
        let layer = match name.strip_prefix("light_") {
            Some(group) => Layer::light_group(group),
            None => Layer::from_name(name.trim_end_matches(|letter: char| letter.is_ascii_digit())),
        };
        let is_own = channel_names(&layer).any(|own| own == channel);
        (is_own && !matches!(layer, Layer::Shader(_))).then_some(layer)
    }

    /// The built-in layers that it has whole.
    fn layers(&self) -> Vec<Layer> {
        let mut layers: Vec<_> = self.channels.keys().filter_map(|it| self.layer_of(it)).collect();
        layers.dedup();
        layers.retain(|layer| channel_names(layer).all(|name| self.channels.contains_key(&name)));
        layers
    }

    /// What comes before `R`, `G` and `B` in the names of its colours, as opposed to data.
    fn color_prefixes(&self) -> Vec<&str> {
        let is_color = |name: &str| {
            let layer = self.layer_of(name);
            [COLOR[0], NOISY[0]].contains(&name)
                || layer.is_some_and(|it| {
                    it.is_light() || [Layer::Albedo, Layer::ShadowCatcher].contains(&it)
                })
        };
        let prefixes =
            self.channels.keys().filter(|it| is_color(it)).filter_map(|it| it.strip_suffix('R'));
        let is_whole = |prefix: &&str| {
            COLOR.iter().all(|it| self.channels.contains_key(&format!("{prefix}{it}")))
        };
        prefixes.filter(is_whole).collect()
    }

    /// Adds a layer that says how many samples each pixel of `render` took.
    pub fn add_sample_counts(&mut self, render: &'a Render) {
        self.channels.insert(SAMPLES.to_owned(), Channel::Live(render.sample_counts()));
    }

    /// Writes it in the format that the destination's extension names.
    pub fn save(
        &self,
        destination: Destination,
        (look, encoding): (&Look, Encoding),
        pace: Pace,
    ) -> Result<()> {
        let format = Format::of(destination.path())?;
        format.check_size(self.region)?;
        format.check_alpha(self.metadata.is_transparent)?;
        destination.write(|file| match format {
            Format::Exr => openexr::write(self, encoding, pace, file),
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

    /// All of a channel, if it has that.
    fn values(&self, name: &str) -> Option<Vec<f32>> {
        let channel = self.channels.get(name)?;
        Some((0..self.region.height as usize).flat_map(|y| self.row(channel, y)).collect())
    }

    /// A channel that was read or set, and otherwise nothing.
    fn stored(&mut self, name: &str) -> &mut [f32] {
        match self.channels.get_mut(name) {
            Some(Channel::Stored(values)) => values,
            _ => &mut [],
        }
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
    let is_unfinished = |record: Record| record.render_info.is_some() && record.recipe.is_none();
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
        || path.is_file()
            && match Format::of(path) {
                Ok(Format::Exr) => {
                    openexr::read_header(path).is_ok_and(|image| is_unfinished(image.record))
                }
                Ok(Format::Png | Format::Jpeg) => eight_bit::is_unfinished(path),
                Err(_) => false,
            }
}

/// Whether the picture at `path` is whole, and was finished according to `recipe`.
pub fn is_finished(path: &Path, recipe: &str) -> bool {
    let has_recipe = |image: OutputImage| image.record.recipe.as_deref() == Some(recipe);
    path.is_file()
        && match Format::of(path) {
            Ok(Format::Exr) => {
                openexr::read_header(path).is_ok_and(has_recipe) && openexr::read(path).is_ok()
            }
            Ok(Format::Png | Format::Jpeg) => eight_bit::has_recipe(path, recipe),
            Err(_) => false,
        }
}
