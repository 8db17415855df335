//! Plates in OpenEXR files: one part, with a float channel for each of the plate's.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::str::FromStr;

use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::attribute::LineOrder;
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{
    AttributeValue, ChannelDescription, Compression, FlatSamples, ImageAttributes, IntegerBounds,
    LayerAttributes, ReadChannels, ReadLayers, SampleType, Text, Vec2,
};
use rayon::prelude::*;
use raytracer::Region;
use scene_core::{Error, ErrorKind, Result};

use super::{COLOR, Channel, Pace, Plate, Record, Share};

const MOST_SIDE: usize = 1 << 16;
/// Deflate cannot pack more bytes than this into one.
const BEST_COMPRESSION: u64 = 1032;

/// Writes a few rows at a time, so that it takes little memory beside the plate.
pub fn write(plate: &Plate, pace: Pace, file: &mut BufWriter<&File>) -> io::Result<()> {
    let channels: Vec<_> = plate.channels.values().collect();
    let header = header(plate, pace);
    exr::block::write(&mut *file, [header].into_iter().collect(), true, |meta, out| {
        let compressed = |&(number, index): &(usize, BlockIndex)| {
            let block = UncompressedBlock::from_lines(&meta.headers[0].channels, index, |line| {
                let row = plate.row(channels[line.location.channel], line.location.position.y());
                // This fails only for a row of another length.
                _ = line.write_samples_from_slice(&row);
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
    let room = 4096 + plate.channels.keys().map(|name| name.len() + 32).sum::<usize>();
    let mut start = Vec::new();
    file.get_mut().take(room as u64).read_to_end(&mut start)?;
    sort_attributes(&mut start).ok_or_else(|| io::Error::other("the header came out malformed"))?;
    file.rewind()?;
    file.write_all(&start)
}

fn header(plate: &Plate, pace: Pace) -> Header {
    let Region { x, y, width, height } = plate.region;
    let describe = |name: &String| ChannelDescription::named(text(name), SampleType::F32);
    let mut attributes = LayerAttributes::default().with_position(Vec2(x as i32, y as i32));
    attributes.software_name = Some(text(&format!("Raymason {}", plate.record.version)));
    let record = attributes_of(&plate.record).into_iter();
    attributes.other.extend(record.map(|(name, value)| (attribute_name(name), value)));
    let compression = match pace {
        Pace::Thorough => Compression::ZIP16,
        Pace::Hurried => Compression::Uncompressed,
    };
    Header::new(
        text(""),
        (width as usize, height as usize),
        plate.channels.keys().map(describe).collect(),
    )
    .with_encoding(compression, BlockDescription::ScanLines, LineOrder::Increasing)
    .with_attributes(attributes)
    .with_shared_attributes(ImageAttributes::with_size((
        plate.size.0 as usize,
        plate.size.1 as usize,
    )))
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

/// Reads a file that [`write()`] wrote.
pub fn read(path: &Path) -> Result<Plate<'static>> {
    let plate = read_header(path)?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().pedantic().from_file(path);
    let layer = image.map_err(|cause| broken(path, &cause))?.layer_data;
    let is_as_promised = layer.size
        == Vec2(plate.region.width as usize, plate.region.height as usize)
        && layer.channel_data.list.len() == plate.channels.len()
        && record_in(&layer.attributes).is_some_and(|record| record.recipe == plate.record.recipe);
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
    Ok(Plate { channels: channels.collect(), ..plate })
}

fn name_of(name: &Text) -> String {
    String::from_utf8_lossy(name.as_slice()).into_owned()
}

/// As [`read`], but its channels are empty.
pub fn read_header(path: &Path) -> Result<Plate<'static>> {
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
    let plate = Plate {
        size: (whole.size.width() as u32, whole.size.height() as u32),
        region: Region {
            x: window.position.x() as u32,
            y: window.position.y() as u32,
            width: window.size.width() as u32,
            height: window.size.height() as u32,
        },
        channels: channels.collect(),
        record,
    };
    COLOR.iter().all(|name| plate.channels.contains_key(*name)).then_some(plate).ok_or_else(foreign)
}

/// As UTF-8, which is how OpenEXR's own library takes names.
fn text(words: &str) -> Text {
    Text::from_slice_unchecked(words.as_bytes())
}

fn attribute_name(name: &str) -> Text {
    text(&format!("raymason:{name}"))
}

fn attributes_of(record: &Record) -> Vec<(&'static str, AttributeValue)> {
    let words = |words: &str| AttributeValue::Text(text(words));
    // OpenEXR's only whole number has 32 bits.
    let number = |number: i128| {
        i32::try_from(number).map_or_else(|_| words(&number.to_string()), AttributeValue::I32)
    };
    let mut all =
        vec![("version", words(&record.version)), ("samples", number(record.samples.into()))];
    all.extend(record.recipe.as_deref().map(|recipe| ("recipe", words(recipe))));
    all.extend(record.exposure.map(|stops| ("exposure", AttributeValue::F32(stops))));
    if let Some(Share { scene, job, frame, seed, range, total }) = &record.share {
        all.extend(job.as_deref().map(|job| ("job", words(job))));
        all.extend([
            ("scene", words(scene)),
            ("frame", number((*frame).into())),
            ("seed", number((*seed).into())),
            ("firstSample", number(i128::from(range.start) + 1)),
            ("lastSample", number(range.end.into())),
            ("totalSamples", number((*total).into())),
        ]);
    }
    all
}

fn record_in(header: &LayerAttributes) -> Option<Record> {
    fn get<T: FromStr>(header: &LayerAttributes, name: &str) -> Option<T> {
        match header.other.get(&attribute_name(name))? {
            AttributeValue::I32(number) => number.to_string().parse().ok(),
            AttributeValue::F32(number) => number.to_string().parse().ok(),
            AttributeValue::Text(words) => words.to_string().parse().ok(),
            _ => None,
        }
    }
    let share = || {
        let range = get::<u32>(header, "firstSample")?.checked_sub(1)?..get(header, "lastSample")?;
        let total = get(header, "totalSamples").filter(|&total| range.end <= total)?;
        let (scene, frame, seed) =
            (get(header, "scene")?, get(header, "frame")?, get(header, "seed")?);
        (!range.is_empty()).then_some(Share {
            scene,
            job: get(header, "job"),
            frame,
            seed,
            range,
            total,
        })
    };
    Some(Record {
        version: get(header, "version")?,
        samples: get(header, "samples")?,
        share: share(),
        exposure: get(header, "exposure").filter(|stops| (-64.0..=64.0).contains(stops)),
        recipe: get(header, "recipe"),
    })
}
