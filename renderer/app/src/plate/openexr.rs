//! Plates in OpenEXR files: one part, with a float channel for each of the plate's.

use std::io::{self, Cursor, Write};
use std::path::Path;
use std::str::FromStr;

use exr::meta::MetaData;
use exr::prelude::{
    AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Image, ImageAttributes,
    IntegerBounds, Layer, LayerAttributes, ReadChannels, ReadLayers, Text, Vec2, WritableImage,
};
use raytracer::Region;
use scene_core::{Error, ErrorKind, Result};

use super::{COLOR, Pace, Plate, Record, Share};

const MOST_SIDE: usize = 1 << 16;
/// Deflate cannot pack more bytes than this into one.
const BEST_COMPRESSION: u64 = 1032;

pub fn write(plate: &Plate, pace: Pace, mut file: impl Write) -> io::Result<()> {
    let Region { x, y, width, height } = plate.region;
    let channel = |(name, values): (&String, &Vec<f32>)| {
        AnyChannel::new(text(name), FlatSamples::F32(values.clone()))
    };
    let channels = AnyChannels::sort(plate.channels.iter().map(channel).collect());
    let mut attributes = LayerAttributes::default().with_position(Vec2(x as i32, y as i32));
    attributes.software_name = Some(text(&format!("Raymason {}", plate.record.version)));
    let record = attributes_of(&plate.record).into_iter();
    attributes.other.extend(record.map(|(name, value)| (attribute_name(name), value)));
    let encoding = match pace {
        Pace::Thorough => Encoding::SMALL_LOSSLESS,
        Pace::Hurried => Encoding::UNCOMPRESSED,
    };
    let layer = Layer::new((width as usize, height as usize), attributes, encoding, channels);
    let whole = ImageAttributes::with_size((plate.size.0 as usize, plate.size.1 as usize));
    let image = Image::new(whole, layer);
    // The library makes a pool of its own, which would not keep to `--threads 1`.
    let writer =
        if rayon::current_num_threads() > 1 { image.write() } else { image.write().non_parallel() };
    let mut bytes = Vec::new();
    writer.to_buffered(Cursor::new(&mut bytes)).map_err(io::Error::other)?;
    sort_attributes(&mut bytes).ok_or_else(|| io::Error::other("the header came out malformed"))?;
    file.write_all(&bytes)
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

/// Reads a file that [`write()`] wrote.
pub fn read(path: &Path) -> Result<Plate> {
    let bytes = path.metadata().map_err(|cause| Error::io("cannot read", path, &cause))?.len();
    let refused =
        |reason: &str| Error::new(ErrorKind::Syntax, format!("{} {reason}", path.display()));
    let broken = |cause| refused(&format!("is not a sound EXR file: {cause}"));
    let foreign = || refused("was not written by `raymason render`");

    let metadata = MetaData::read_from_file(path, true).map_err(broken)?;
    let [header] = &metadata.headers[..] else { return Err(foreign()) };
    let record = record_in(&header.own_attributes).ok_or_else(foreign)?;
    let (whole, window) = (header.shared_attributes.display_window, header.data_window());
    let values = window.size.area() as u64 * header.channels.list.len() as u64;
    if whole.size.width().max(whole.size.height()) > MOST_SIDE
        || !IntegerBounds::from_dimensions(whole.size).contains(window)
        || values > bytes.saturating_mul(BEST_COMPRESSION)
    {
        return Err(refused("claims a size that it cannot have"));
    }

    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().pedantic().from_file(path);
    let channels = image.map_err(broken)?.layer_data.channel_data.list.into_iter().map(|channel| {
        let name = String::from_utf8_lossy(channel.name.as_slice()).into_owned();
        (name, channel.sample_data.values_as_f32().collect())
    });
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
    if let Some(Share { scene, frame, seed, range, total }) = &record.share {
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
            AttributeValue::Text(words) => words.to_string().parse().ok(),
            _ => None,
        }
    }
    let share = || {
        let range = get::<u32>(header, "firstSample")?.checked_sub(1)?..get(header, "lastSample")?;
        let total = get(header, "totalSamples").filter(|&total| range.end <= total)?;
        let (scene, frame, seed) =
            (get(header, "scene")?, get(header, "frame")?, get(header, "seed")?);
        (!range.is_empty()).then_some(Share { scene, frame, seed, range, total })
    };
    Some(Record {
        version: get(header, "version")?,
        samples: get(header, "samples")?,
        share: share(),
        recipe: get(header, "recipe"),
    })
}
