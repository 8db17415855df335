//! OpenEXR pictures. The `image` crate would widen half floats, and refuses grey pictures.

use std::io::Cursor;

use exr::block::lines::LineRef;
use exr::block::reader::{ChunksReader, Reader};
use exr::block::samples::IntoNativeSample;
use exr::meta::header::Header;
use exr::prelude::{SampleType, Vec2, f16};
use scene_core::glam::{self, Mat3};
use scene_core::{Error, ErrorKind, Result};

use super::coding::{Coding, Primaries, REC_709, rgb_to_xyz, xyz_to_rec_709};
use super::depth::Depth;
use super::level::{Level, Texels};
use super::limits::check_size;
use super::openexr_layers::{self, Layer, Model};

/// Well past what the best of the format's compressions gives for one colour.
const MOST_PIXELS_A_BYTE: u64 = 1 << 16;

/// The display window of one layer. Where the file has no data it is black and clear.
pub fn decode(bytes: &[u8]) -> Result<(Level, Coding)> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(explain)?;
    let sides = |size: Vec2<usize>| [size.width() as u64, size.height() as u64];
    for header in reader.headers() {
        check_size(sides(header.layer_size), 0, MOST_PIXELS_A_BYTE * bytes.len() as u64)?;
    }
    let layer = openexr_layers::pick(reader.headers()).ok_or_else(|| {
        let cause = "it has no flat layer with `R`, `G` and `B` or with `Y` channels";
        Error::new(ErrorKind::Unsupported, cause)
    })?;
    let header = reader.headers()[layer.part].clone();
    let is_half = |&at: &usize| header.channels.list[at].sample_type == SampleType::F16;
    let keeps_halves = layer.model != Model::Chroma && layer.channels.iter().all(is_half);
    let (size, channels) = (header.shared_attributes.display_window.size, layer.channels.len());
    check_size(sides(size), channels as u64 * if keeps_halves { 2 } else { 4 }, u64::MAX)?;

    let coding =
        Coding { to_rec_709: to_rec_709(&header, layer.model)?, is_premultiplied: layer.has_alpha };
    let texels = if keeps_halves {
        Texels::Halves(read(reader, &header, &layer).map_err(explain)?)
    } else {
        let mut floats = read(reader, &header, &layer).map_err(explain)?;
        if layer.model == Model::Chroma {
            chroma_to_rgb(&mut floats, channels, primaries(&header));
        }
        Texels::Floats(floats)
    };
    let (width, height) = (size.width() as u32, size.height() as u32);
    Ok((Level { width, height, channels, texels }, coding))
}

/// Only a block at a time is decompressed, so the other layers take no memory.
fn read<T: Depth>(
    reader: Reader<Cursor<&[u8]>>,
    header: &Header,
    layer: &Layer,
) -> exr::error::Result<Vec<T>> {
    let (window, channels) = (header.shared_attributes.display_window, layer.channels.len());
    let corner = header.own_attributes.layer_position;
    let shown = |index: usize, data: i32, display: i32, side: usize| {
        let index = index as i64 + i64::from(data) - i64::from(display);
        usize::try_from(index).ok().filter(|&index| index < side)
    };
    let mut texels = vec![T::encode(0.0, false); window.size.area() * channels];
    let chunks = reader.filter_chunks(false, |_, _, block| {
        block.layer == layer.part && block.level == Vec2(0, 0)
    })?;
    chunks.decompress_sequential(false, |_, block| {
        if (block.index.layer, block.index.level) != (layer.part, Vec2(0, 0)) {
            return Err(exr::error::Error::Invalid("table of blocks".into()));
        }
        for line in block.lines(&header.channels) {
            let (channel, Vec2(left, y)) = (line.location.channel, line.location.position);
            let slot = layer.channels.iter().position(|&picked| picked == channel);
            let y = shown(y, corner.y(), window.position.y(), window.size.height());
            let Some((slot, y)) = slot.zip(y) else { continue };
            let samples = match header.channels.list[channel].sample_type {
                SampleType::F16 => floats::<f16>(line)?,
                SampleType::F32 => floats::<f32>(line)?,
                SampleType::U32 => floats::<u32>(line)?,
            };
            for (x, sample) in (left..).zip(samples) {
                if let Some(x) = shown(x, corner.x(), window.position.x(), window.size.width()) {
                    texels[(y * window.size.width() + x) * channels + slot] =
                        T::encode(sample, false);
                }
            }
        }
        Ok(())
    })?;
    Ok(texels)
}

fn floats<S: exr::io::Data + IntoNativeSample>(line: LineRef) -> exr::error::Result<Vec<f32>> {
    let mut samples = vec![S::default(); line.location.sample_count];
    line.read_samples_into_slice(&mut samples)?;
    Ok(samples.iter().map(S::to_f32).collect())
}

fn chromaticity(Vec2(x, y): Vec2<f32>) -> glam::Vec2 {
    glam::Vec2::new(x, y)
}

fn primaries(header: &Header) -> Primaries {
    let given = header.shared_attributes.chromaticities;
    given.map_or(REC_709, |it| [it.red, it.green, it.blue, it.white].map(chromaticity))
}

fn to_rec_709(header: &Header, model: Model) -> Result<Option<Mat3>> {
    let to_xyz = match model {
        Model::Rgb | Model::Chroma => rgb_to_xyz(primaries(header)),
        Model::Xyz => Mat3::IDENTITY,
        Model::Grey | Model::Vector | Model::Lone => return Ok(None),
    };
    let matrix = xyz_to_rec_709(header.own_attributes.adopted_neutral.map(chromaticity)) * to_xyz;
    if !matrix.is_finite() {
        return Err(Error::new(ErrorKind::Syntax, "its `chromaticities` span no colour space"));
    }
    Ok((!matrix.abs_diff_eq(Mat3::IDENTITY, 1e-3)).then_some(matrix))
}

/// `RY` is `(R - Y) / Y`, and `BY` likewise. Green makes up the luminance.
fn chroma_to_rgb(texels: &mut [f32], channels: usize, primaries: Primaries) {
    let weights = rgb_to_xyz(primaries).row(1);
    for texel in texels.chunks_exact_mut(channels) {
        let luminance = texel[0];
        let [red, blue] = [texel[1], texel[2]].map(|chroma| (chroma + 1.0) * luminance);
        let green = (luminance - red * weights.x - blue * weights.z) / weights.y;
        texel[..3].copy_from_slice(&[red, green, blue]);
    }
}

fn explain(error: exr::error::Error) -> Error {
    let kind = match error {
        exr::error::Error::NotSupported(_) => ErrorKind::Unsupported,
        _ => ErrorKind::Syntax,
    };
    Error::new(kind, error.to_string())
}
