//! OpenEXR pictures. The `image` crate would widen half floats, and refuses grey pictures.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{FlatSamples, ReadChannels, ReadLayers};
use scene_core::{Error, ErrorKind, Result};

use super::level::{Level, Texels};
use super::limits::check_size;

/// Well past what the best of the format's compressions gives for one colour.
const MOST_PIXELS_A_BYTE: u64 = 1 << 16;

/// The first part of the file.
pub fn decode(bytes: &[u8]) -> Result<Level> {
    let meta = MetaData::read_from_buffered(bytes, false).map_err(explain)?;
    for header in &meta.headers {
        let size = [header.layer_size.width() as u64, header.layer_size.height() as u64];
        let room = MOST_PIXELS_A_BYTE * bytes.len() as u64;
        check_size(size, header.channels.bytes_per_pixel as u64, room)?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let reader = reader.first_valid_layer().all_attributes().non_parallel();
    let layer = reader.from_buffered(Cursor::new(bytes)).map_err(explain)?.layer_data;

    let all = &layer.channel_data.list;
    let names: Vec<_> = all.iter().map(|channel| channel.name.to_string()).collect();
    let planes: Vec<_> = pick(&names)?.into_iter().map(|at| &all[at].sample_data).collect();
    let (pixels, channels) = (layer.size.area(), planes.len());
    let samples = (0..pixels * channels)
        .map(|index| planes[index % channels].value_by_flat_index(index / channels));
    let texels = if planes.iter().all(|plane| matches!(plane, FlatSamples::F16(_))) {
        Texels::Halves(samples.map(|sample| sample.to_f16()).collect())
    } else {
        Texels::Floats(samples.map(|sample| sample.to_f32()).collect())
    };
    let (width, height) = (layer.size.width() as u32, layer.size.height() as u32);
    Ok(Level { width, height, channels, texels })
}

/// Which channels are the picture: RGB or a grey, and then alpha if there is one.
fn pick(names: &[String]) -> Result<Vec<usize>> {
    let find = |layer: &str, name: &str| {
        names.iter().position(|own| own.strip_prefix(layer).is_some_and(|own| own == name))
    };
    let layers = names.iter().filter_map(|name| name.strip_suffix('R'));
    let in_color = std::iter::once("").chain(layers).find_map(|layer| {
        Some((vec![find(layer, "R")?, find(layer, "G")?, find(layer, "B")?], find(layer, "A")))
    });
    let in_grey = || match names.len() {
        1 => Some((vec![0], None)),
        _ => Some((vec![find("", "Y")?], find("", "A"))),
    };
    let (mut picked, alpha) = in_color.or_else(in_grey).ok_or_else(|| {
        Error::new(ErrorKind::Unsupported, "it has neither `R`, `G` and `B` nor `Y` channels")
    })?;
    picked.extend(alpha);
    Ok(picked)
}

fn explain(error: exr::error::Error) -> Error {
    let kind = match error {
        exr::error::Error::NotSupported(_) => ErrorKind::Unsupported,
        _ => ErrorKind::Syntax,
    };
    Error::new(kind, error.to_string())
}
