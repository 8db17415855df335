//! TIFF pictures. The `image` crate refuses palettes, grey floats and grey with alpha, and takes
//! all alpha for straight.

use std::io::{Cursor, Read, Seek};

use scene_core::glam::UVec2;
use scene_core::{Error, ErrorKind, Result};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::admission::Admission;
use super::limits::MOST_BYTES;
use crate::coding::Coding;
use crate::depth::Depth;
use crate::raster::{Raster, Texels};

/// Past what deflate or LZW gives for one colour.
const MOST_PIXELS_A_BYTE: u64 = 1 << 16;
const PALETTE: u16 = 3;
const SEPARATE_PLANES: u16 = 2;
const ASSOCIATED_ALPHA: u16 = 1;
const FLOATS: u16 = 3;

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

/// How the samples of a page make texels.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    color: ColorType,
    channels: usize,
    bits: u8,
    pub is_float: bool,
    is_associated: bool,
}

impl Layout {
    /// `None` for a palette, CMYK, packed bits and separate planes.
    pub fn of(decoder: &mut Decoder<impl Read + Seek>) -> Result<Option<Self>> {
        if has_palette(decoder)? {
            return Ok(None);
        }
        let color = decoder.colortype().map_err(explain)?;
        let (channels, bits) = match color {
            ColorType::Gray(bits) => (1, bits),
            ColorType::GrayA(bits) | ColorType::Multiband { bit_depth: bits, num_samples: 2 } => {
                (2, bits)
            }
            ColorType::RGB(bits) | ColorType::YCbCr(bits @ 8) => (3, bits),
            ColorType::RGBA(bits) => (4, bits),
            _ => return Ok(None),
        };
        let mut first = |tag| -> Result<_> {
            let values = decoder.find_tag_unsigned_vec::<u16>(tag).map_err(explain)?;
            Ok(values.and_then(|values| values.first().copied()))
        };
        if bits < 8 || (channels > 1 && first(Tag::PlanarConfiguration)? == Some(SEPARATE_PLANES)) {
            return Ok(None);
        }
        let is_float = first(Tag::SampleFormat)? == Some(FLOATS);
        let is_associated =
            matches!(channels, 2 | 4) && first(Tag::ExtraSamples)? == Some(ASSOCIATED_ALPHA);
        Ok(Some(Self { color, channels, bits, is_float, is_associated }))
    }

    fn bytes_a_pixel(self) -> usize {
        self.channels * usize::from(self.bits / 8)
    }

    pub fn coding(self) -> Coding {
        Coding { to_rec_709: None, is_premultiplied: self.is_associated && self.is_float }
    }

    pub fn raster(self, mut samples: DecodingResult, size: UVec2) -> Result<Raster> {
        let Self { color, channels, bits, is_associated, .. } = self;
        let length = size.x as usize * size.y as usize * self.bytes_a_pixel();
        if !bits.is_power_of_two() || samples.as_buffer(0).byte_len() != length {
            return Err(unsupported_samples());
        }
        let mut texels = match samples {
            DecodingResult::U8(values) => Texels::Bytes(values),
            DecodingResult::U16(values) => Texels::Words(values),
            DecodingResult::F16(values) => Texels::Halves(values),
            DecodingResult::F32(values) => Texels::Floats(values),
            _ => return Err(unsupported_samples()),
        };
        match &mut texels {
            Texels::Bytes(values) if color == ColorType::YCbCr(8) => luma_and_chroma_to_rgb(values),
            Texels::Bytes(values) if is_associated => divide_by_alpha(values, channels),
            Texels::Words(values) if is_associated => divide_by_alpha(values, channels),
            _ => {}
        }
        Ok(Raster { size, channels, texels })
    }
}

fn has_palette(decoder: &mut Decoder<impl Read + Seek>) -> Result<bool> {
    let model = decoder.find_tag_unsigned(Tag::PhotometricInterpretation).map_err(explain)?;
    Ok(model == Some(PALETTE))
}

/// The first page. `None` for CMYK, packed bits and separate planes, which `image` can rearrange.
pub fn decode(bytes: &[u8], admission: &mut Admission) -> Result<Option<(Raster, Coding)>> {
    let mut decoder = open(bytes)?;
    let size = <[u32; 2]>::from(decoder.dimensions().map_err(explain)?).map(u64::from);
    let room = MOST_PIXELS_A_BYTE * bytes.len() as u64;
    if has_palette(&mut decoder)? {
        let size = admission.admit(size, 4, room)?;
        return Ok(Some((with_palette(bytes, decoder, size)?, Coding::default())));
    }
    let Some(layout) = Layout::of(&mut decoder)? else { return Ok(None) };
    let size = admission.admit(size, layout.bytes_a_pixel() as u64, room)?;
    let samples = decoder.read_image().map_err(explain)?;
    Ok(Some((layout.raster(samples, size)?, layout.coding())))
}

fn open(bytes: &[u8]) -> Result<Reader<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MOST_BYTES as usize;
    limits.intermediate_buffer_size = MOST_BYTES as usize;
    Ok(Decoder::new(Cursor::new(bytes)).map_err(explain)?.with_limits(limits))
}

/// The library refuses a palette, so it is shown a copy whose indices pass for greys.
fn with_palette(bytes: &[u8], mut decoder: Reader, size: UVec2) -> Result<Raster> {
    let (width, height) = size.into();
    let map = decoder.get_tag_u16_vec(Tag::ColorMap).map_err(explain)?;
    let mut greys = bytes.to_vec();
    let directory = decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    relabel_as_grey(&mut greys, directory).ok_or_else(unsupported_samples)?;
    let mut decoder = open(&greys)?;
    let (ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(packed)) =
        (decoder.colortype().map_err(explain)?, decoder.read_image().map_err(explain)?)
    else {
        return Err(unsupported_samples());
    };
    let (bits, colors) = (usize::from(bits), 1 << bits);
    let row_bytes = (width as usize * bits).div_ceil(8);
    if map.len() < 3 * colors || packed.len() != row_bytes * height as usize {
        return Err(Error::new(ErrorKind::Syntax, "its palette or its pixels are cut short"));
    }
    let indices = packed.chunks_exact(row_bytes).flat_map(|row| {
        let starts = (0..width as usize).map(|x| x * bits);
        starts.map(|bit| usize::from(row[bit / 8] >> (8 - bits - bit % 8)) % colors)
    });
    // The map has all reds, then all greens and then all blues.
    let color = |index: usize| [0, 1, 2].map(|channel| (map[channel * colors + index] >> 8) as u8);
    Ok(Raster { size, channels: 3, texels: Texels::Bytes(indices.flat_map(color).collect()) })
}

fn relabel_as_grey(bytes: &mut [u8], directory: usize) -> Option<()> {
    const BIG_TIFF: u16 = 43;
    const BLACK_IS_ZERO: u16 = 1;
    let word = if bytes.starts_with(b"II") { u16::to_le_bytes } else { u16::to_be_bytes };
    // An entry is a tag, a type, a count and a value, and the entries follow their own count.
    let (start, field) = if bytes[2..4] == word(BIG_TIFF) { (8, 8) } else { (2, 4) };
    let mut entries = bytes.get_mut(directory + start..)?.chunks_exact_mut(4 + 2 * field);
    let entry =
        entries.find(|entry| entry[..2] == word(Tag::PhotometricInterpretation.to_u16()))?;
    entry[4 + field..][..2].copy_from_slice(&word(BLACK_IS_ZERO));
    Some(())
}

/// Integer samples are premultiplied in their sRGB form, so they must be divided before a lookup
/// linearises them.
fn divide_by_alpha<T: Depth>(values: &mut [T], channels: usize) {
    let read = T::decoder(false);
    for texel in values.chunks_exact_mut(channels) {
        let (colors, alpha) = texel.split_at_mut(channels - 1);
        for color in colors {
            *color = T::encode(read(*color) / read(alpha[0]), false);
        }
    }
}

/// The form of ITU-R BT.601, which a TIFF with JPEG compression has.
fn luma_and_chroma_to_rgb(values: &mut [u8]) {
    for texel in values.as_chunks_mut().0 {
        let [luma, blue, red] = texel.map(f32::from);
        let [blue, red] = [luma + 1.772 * (blue - 128.0), luma + 1.402 * (red - 128.0)];
        let green = (luma - 0.299 * red - 0.114 * blue) / 0.587;
        *texel = [red, green, blue].map(|code| code.round() as u8);
    }
}

fn unsupported_samples() -> Error {
    let cause = "its samples are neither 8 or 16 bits with no sign, nor floats of 16 or 32";
    Error::new(ErrorKind::Unsupported, cause)
}

pub fn explain(error: TiffError) -> Error {
    let kind = match error {
        TiffError::UnsupportedError(_) => ErrorKind::Unsupported,
        TiffError::LimitsExceeded => ErrorKind::Limit,
        _ => ErrorKind::Syntax,
    };
    Error::new(kind, error.to_string())
}
