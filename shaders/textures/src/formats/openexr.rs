//! OpenEXR pictures. The `image` crate would widen half floats, and refuses grey pictures.

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::block::samples::IntoNativeSample;
use exr::meta::header::Header;
use exr::prelude::{SampleType, Vec2, f16};
use scene_core::glam::{self, Mat3, UVec2};
use scene_core::{Error, ErrorKind, Result};

use super::admission::Admission;
use super::limits::check_size;
use super::openexr_layers::{self, ExrLayer, Model};
use crate::coding::{Coding, Primaries, REC_709, rgb_to_xyz, xyz_to_rec_709};
use crate::depth::Depth;
use crate::raster::{Raster, Texels};

/// Well past what the best of the format's compressions gives for one colour.
const MOST_PIXELS_A_BYTE: u64 = 1 << 16;

pub fn sides(size: Vec2<usize>) -> [u64; 2] {
    [size.width() as u64, size.height() as u64]
}

/// The display window of one layer. Where the file has no data it is black and clear.
pub fn decode(bytes: &[u8], admission: &mut Admission) -> Result<(Raster, Coding)> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(explain)?;
    for header in reader.headers() {
        check_size(sides(header.layer_size), 0, MOST_PIXELS_A_BYTE * bytes.len() as u64)?;
    }
    let picked = Picked::of(reader.headers())?;
    let (window, part) = (picked.header.shared_attributes.display_window, picked.layer.part);
    let bytes_a_pixel = picked.blank(UVec2::ZERO).bytes_a_texel() as u64;
    let mut raster = picked.blank(admission.admit(sides(window.size), bytes_a_pixel, u64::MAX)?);
    let [data, display] = [picked.header.own_attributes.layer_position, window.position]
        .map(|Vec2(x, y)| Vec2(i64::from(x), i64::from(y)));

    // Only a block at a time is decompressed, so the other layers take no memory.
    let chunks =
        reader.filter_chunks(false, |_, _, block| (block.layer, block.level) == (part, Vec2(0, 0)));
    let paste = |_: &_, block: UncompressedBlock| {
        if (block.index.layer, block.index.level) != (part, Vec2(0, 0)) {
            return Err(exr::error::Error::Invalid("table of blocks".into()));
        }
        picked.paste(&block, data - display, &mut raster)
    };
    chunks.and_then(|chunks| chunks.decompress_sequential(false, paste)).map_err(explain)?;
    Ok((picked.finished(raster), picked.coding()?))
}

/// The layer of a file that is its picture.
pub struct Picked {
    pub header: Header,
    pub layer: ExrLayer,
}

impl Picked {
    pub fn of(headers: &[Header]) -> Result<Self> {
        let layer = openexr_layers::pick(headers).ok_or_else(|| {
            let cause = "it has no flat layer with `R`, `G` and `B` or with `Y` channels";
            Error::new(ErrorKind::Unsupported, cause)
        })?;
        Ok(Self { header: headers[layer.part].clone(), layer })
    }

    pub fn coding(&self) -> Result<Coding> {
        let to_rec_709 = to_rec_709(&self.header, self.layer.model)?;
        Ok(Coding { to_rec_709, is_premultiplied: self.layer.has_alpha })
    }

    pub fn blank(&self, size: UVec2) -> Raster {
        let ExrLayer { model, channels, .. } = &self.layer;
        let is_half = |&at: &usize| self.header.channels.list[at].sample_type == SampleType::F16;
        let texels = match *model != Model::Chroma && channels.iter().all(is_half) {
            true => Texels::Halves(Vec::new()),
            false => Texels::Floats(Vec::new()),
        };
        Raster { size: UVec2::ZERO, channels: channels.len(), texels }.blank(size)
    }

    /// Copies what falls within a [`blank`](Self::blank) raster, after it is moved by `offset`.
    pub fn paste(
        &self,
        block: &UncompressedBlock,
        offset: Vec2<i64>,
        Raster { size, channels, texels }: &mut Raster,
    ) -> exr::error::Result<()> {
        let shown = |index: usize, offset: i64, side: u32| {
            usize::try_from(index as i64 + offset).ok().filter(|&index| index < side as usize)
        };
        for line in block.lines(&self.header.channels) {
            let (channel, Vec2(left, y)) = (line.location.channel, line.location.position);
            let slot = self.layer.channels.iter().position(|&picked| picked == channel);
            let Some((slot, y)) = slot.zip(shown(y, offset.y(), size.y)) else { continue };
            let samples = match self.header.channels.list[channel].sample_type {
                SampleType::F16 => floats::<f16>(line)?,
                SampleType::F32 => floats::<f32>(line)?,
                SampleType::U32 => floats::<u32>(line)?,
            };
            let placed = (left..).zip(samples).filter_map(|(x, sample)| {
                Some((
                    (y * size.x as usize + shown(x, offset.x(), size.x)?) * *channels + slot,
                    sample,
                ))
            });
            match texels {
                Texels::Halves(all) => placed.for_each(|(at, it)| all[at] = f16::encode(it, false)),
                Texels::Floats(all) => placed.for_each(|(at, it)| all[at] = it),
                _ => {}
            }
        }
        Ok(())
    }

    /// For when all blocks have been pasted.
    pub fn finished(&self, mut raster: Raster) -> Raster {
        if let (Model::Chroma, Texels::Floats(floats)) = (self.layer.model, &mut raster.texels) {
            chroma_to_rgb(floats, raster.channels, primaries(&self.header));
        }
        raster
    }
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

pub fn explain(error: exr::error::Error) -> Error {
    let kind = match error {
        exr::error::Error::NotSupported(_) => ErrorKind::Unsupported,
        _ => ErrorKind::Syntax,
    };
    Error::new(kind, error.to_string())
}
