//! Output images in OpenEXR files: one part, with a channel for each of the image's.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::attribute::LineOrder;
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{
    AttributeValue, ChannelDescription, FlatSamples, ImageAttributes, IntegerBounds, ReadChannels,
    ReadLayers, SampleType, Text, Vec2, f16,
};
use rayon::prelude::*;
use raytracer::Region;
use scene_core::{Error, ErrorKind, Result, Vec3};

use super::attributes::{self, record_in, region_of, text};
use super::encoding::{ColorSpace, Compression, Encoding, TO_ACESCG};
use super::{COLOR, Channel, OutputImage, Pace, SAMPLES};

const MOST_SIDE: usize = 1 << 16;
/// Deflate cannot pack more bytes than this into one.
const BEST_COMPRESSION: u64 = 1032;

/// Whether a channel holds ids, places or counts, which half floats would spoil.
fn is_exact(image: &OutputImage, channel: &str) -> bool {
    let layer = image.layer_of(channel);
    channel == SAMPLES || layer.is_some_and(|layer| layer.is_cryptomatte() || !layer.is_averaged())
}

/// Writes a few rows at a time, so that it takes little memory beside the image.
pub fn write(
    image: &OutputImage,
    encoding: Encoding,
    pace: Pace,
    file: &mut BufWriter<&File>,
) -> io::Result<()> {
    let channels: Vec<_> = image.channels.iter().collect();
    let converted = match encoding.color_space {
        ColorSpace::Rec709 => Vec::new(),
        ColorSpace::Acescg => image.color_prefixes(),
    };
    let row = |(name, channel): (&String, &Channel), y: usize| {
        let place =
            |(at, own)| Some((at, name.strip_suffix(own).filter(|it| converted.contains(it))?));
        let Some((at, prefix)) = COLOR.into_iter().enumerate().find_map(place) else {
            return image.row(channel, y);
        };
        let names = COLOR.map(|own| format!("{prefix}{own}"));
        let colors = image.triples(names.each_ref().map(String::as_str), y);
        colors.map(|color| TO_ACESCG.row(at).dot(color.into())).collect()
    };
    let header = header(image, encoding, pace);
    let texts = header.own_attributes.other.values().map(AttributeValue::byte_size);
    let room = 4096 + texts.chain(image.channels.keys().map(|name| name.len() + 32)).sum::<usize>();
    exr::block::write(&mut *file, [header].into_iter().collect(), true, |meta, out| {
        let compressed = |&(number, index): &(usize, BlockIndex)| {
            let block = UncompressedBlock::from_lines(&meta.headers[0].channels, index, |line| {
                let (number, y) = (line.location.channel, line.location.position.y());
                let row = row(channels[number], y);
                let half = |at: usize| f16::from_f32(row[at]).clamp(f16::MIN, f16::MAX);
                // This fails only for a row of another length.
                _ = match meta.headers[0].channels.list[number].sample_type {
                    SampleType::F16 => line.write_samples(half),
                    _ => line.write_samples_from_slice(&row),
                };
            });
            Ok((number, block.compress_to_chunk(&meta.headers)?))
        };
        let blocks: Vec<_> = meta.enumerate_ordered_header_block_indices().collect();
        for batch in blocks.chunks(2 * rayon::current_num_threads()) {
            let chunks: Vec<_> =
                batch.par_iter().map(compressed).collect::<exr::error::Result<_>>()?;
            chunks.into_iter().try_for_each(|(number, chunk)| out.write_chunk(number, chunk))?;
        }
        Ok(())
    })
    .map_err(|cause| match cause {
        exr::error::Error::Io(cause) => cause,
        other => io::Error::other(other),
    })?;

    file.rewind()?;
    let mut start = Vec::new();
    file.get_mut().take(room as u64).read_to_end(&mut start)?;
    sort_attributes(&mut start).ok_or_else(|| io::Error::other("the header came out malformed"))?;
    file.rewind()?;
    file.write_all(&start)
}

fn header(image: &OutputImage, encoding: Encoding, pace: Pace) -> Header {
    let Region { width, height, .. } = image.region;
    let describe = |name: &String| {
        let is_half = encoding.is_half && !is_exact(image, name);
        ChannelDescription::named(
            text(name),
            if is_half { SampleType::F16 } else { SampleType::F32 },
        )
    };
    let compression = match pace {
        Pace::Thorough => encoding.compression,
        Pace::Hurried => Compression::None,
    };
    let mut shared = ImageAttributes::with_size((image.size.0 as usize, image.size.1 as usize));
    shared.chromaticities = Some(encoding.color_space.chromaticities());
    Header::new(
        text(""),
        (width as usize, height as usize),
        image.channels.keys().map(describe).collect(),
    )
    .with_encoding(compression.into(), BlockDescription::ScanLines, LineOrder::Increasing)
    .with_attributes(attributes::of(image))
    .with_shared_attributes(shared)
}

/// The library writes attributes in the order of a hash map, but equal renders must give equal files.
fn sort_attributes(file: &mut [u8]) -> Option<()> {
    const MAGIC_AND_VERSION: usize = 8;
    let header = file.get_mut(MAGIC_AND_VERSION..)?;
    let (mut rest, mut attributes) = (&*header, Vec::new());
    while *rest.first()? != 0 {
        let size_and_value = rest.splitn(3, |&byte| byte == 0).nth(2)?;
        let (size, value) = size_and_value.split_first_chunk()?;
        let end = rest.len() - value.len() + u32::from_le_bytes(*size) as usize;
        let (attribute, later) = rest.split_at_checked(end)?;
        attributes.push(attribute);
        rest = later;
    }
    attributes.sort();
    let sorted = attributes.concat();
    header[..sorted.len()].copy_from_slice(&sorted);
    Some(())
}

fn refused(path: &Path, reason: &str) -> Error {
    Error::new(ErrorKind::Syntax, format!("{} {reason}", path.display()))
}

fn broken(path: &Path, cause: &exr::error::Error) -> Error {
    refused(path, &format!("is not a sound EXR file: {cause}"))
}

/// Reads a file that [`write()`] wrote, with its colours in Rec. 709.
pub fn read(path: &Path) -> Result<OutputImage<'static>> {
    let image = read_header(path)?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let file = reader.first_valid_layer().all_attributes().pedantic().from_file(path);
    let file = file.map_err(|cause| broken(path, &cause))?;
    let (layer, chromaticities) = (file.layer_data, file.attributes.chromaticities);
    let is_as_promised = layer.size
        == Vec2(image.region.width as usize, image.region.height as usize)
        && layer.channel_data.list.len() == image.channels.len()
        && record_in(&layer.attributes).is_some_and(|record| record.recipe == image.record.recipe);
    if !is_as_promised {
        return Err(refused(path, "changed while it was read"));
    }
    let channels = layer.channel_data.list.into_iter().map(|channel| {
        let values = match channel.sample_data {
            FlatSamples::F32(values) => values,
            other => other.values_as_f32().collect(),
        };
        (name_of(&channel.name), Channel::Stored(values))
    });
    let mut image = OutputImage { channels: channels.collect(), ..image };
    if chromaticities == Some(ColorSpace::Acescg.chromaticities()) {
        from_acescg(&mut image);
    }
    Ok(image)
}

fn from_acescg(image: &mut OutputImage) {
    let matrix = TO_ACESCG.inverse();
    for prefix in Vec::from_iter(image.color_prefixes().into_iter().map(str::to_owned)) {
        let names = COLOR.map(|own| format!("{prefix}{own}"));
        let names = names.each_ref().map(String::as_str);
        let mut colors = image.interleaved(names).unwrap_or_default();
        // Rounding must not leave a channel that was empty below zero.
        let least = |color: Vec3| color.min(Vec3::ZERO);
        for color in &mut colors {
            *color = (matrix * Vec3::from(*color)).max(least(Vec3::from(*color))).into();
        }
        image.set_layer(names, &colors);
    }
}

fn name_of(name: &Text) -> String {
    String::from_utf8_lossy(name.as_slice()).into_owned()
}

/// As [`read`], but its channels are empty.
pub fn read_header(path: &Path) -> Result<OutputImage<'static>> {
    let bytes = path.metadata().map_err(|cause| Error::io("cannot read", path, &cause))?.len();
    let foreign = || refused(path, "was not written by `raymason render`");

    let metadata = MetaData::read_from_file(path, true).map_err(|cause| broken(path, &cause))?;
    let [header] = &metadata.headers[..] else { return Err(foreign()) };
    let record = record_in(&header.own_attributes).ok_or_else(foreign)?;
    let (whole, window) = (header.shared_attributes.display_window, header.data_window());
    let values = window.size.area() as u64 * header.channels.list.len() as u64;
    if whole.size.width().max(whole.size.height()) > MOST_SIDE
        || !IntegerBounds::from_dimensions(whole.size).contains(window)
        || values > bytes.saturating_mul(BEST_COMPRESSION)
    {
        return Err(refused(path, "claims a size that it cannot have"));
    }

    let channels =
        header.channels.list.iter().map(|it| (name_of(&it.name), Channel::Stored(Vec::new())));
    let size = (whole.size.width() as u32, whole.size.height() as u32);
    let mut image = OutputImage {
        channels: channels.collect(),
        ..OutputImage::empty(size, region_of(window), record)
    };
    attributes::read_into(&mut image, &header.own_attributes);
    COLOR.iter().all(|name| image.channels.contains_key(*name)).then_some(image).ok_or_else(foreign)
}
