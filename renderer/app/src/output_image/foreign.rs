//! Reads a picture that any program may have written.

use std::collections::BTreeMap;
use std::path::Path;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use scene_core::__private::memory;
use scene_core::{Color, Error, ErrorKind, Result};

use super::Format;
use super::difference::Pixels;

impl Pixels {
    /// An EXR gives all its channels. Whole numbers in other formats are taken for sRGB.
    pub fn read(path: &Path) -> Result<Self> {
        path.metadata().map_err(|cause| Error::io("cannot read", path, &cause))?;
        match Format::of(path) {
            Ok(Format::Exr) => read_exr(path),
            _ => read_other(path),
        }
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Syntax, format!("cannot read the picture {}: {cause}", path.display()))
}

fn read_exr(path: &Path) -> Result<Pixels> {
    let headers = MetaData::read_from_file(path, false).map_err(|it| unreadable(path, it))?.headers;
    let values =
        headers.iter().map(|it| it.layer_size.area() as f64 * it.channels.list.len() as f64);
    memory::claim((8.0 * values.sum::<f64>()) as u64, format_args!("{}", path.display()))?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.all_layers().all_attributes().from_file(path);
    let layers = image.map_err(|cause| unreadable(path, cause))?.layer_data;
    let size = layers.first().map(|layer| layer.size).unwrap_or_default();
    let mut channels = BTreeMap::new();
    for (index, layer) in layers.iter().enumerate() {
        let part = layer.attributes.layer_name.as_ref().filter(|_| index > 0);
        let prefix = part.map(|name| format!("{name}.")).unwrap_or_default();
        for channel in &layer.channel_data.list {
            if layer.size != size || channel.sample_data.len() != size.area() {
                return Err(unreadable(path, "its channels differ in size"));
            }
            let values = channel.sample_data.values_as_f32().collect();
            channels.insert(format!("{prefix}{}", channel.name), values);
        }
    }
    Ok(Pixels { name: path.display().to_string(), width: size.0, height: size.1, channels })
}

fn read_other(path: &Path) -> Result<Pixels> {
    let image = image::open(path).map_err(|cause| unreadable(path, cause))?;
    let (width, height) = (image.width() as usize, image.height() as usize);
    memory::claim(32 * (width * height) as u64, format_args!("{}", path.display()))?;
    let is_linear = matches!(image.color(), image::ColorType::Rgb32F | image::ColorType::Rgba32F);
    let count = if image.color().has_alpha() { 4 } else { 3 };
    let rgba = image.into_rgba32f();
    let channel = |(at, name): (usize, &str)| {
        let decode = |value| if is_linear || at == 3 { value } else { Color::decode_srgb(value) };
        (name.to_owned(), rgba.pixels().map(|pixel| decode(pixel[at])).collect())
    };
    let channels = ["R", "G", "B", "A"].into_iter().enumerate().take(count).map(channel).collect();
    Ok(Pixels { name: path.display().to_string(), width, height, channels })
}
