//! From the bytes of a file to texels. The format is told by the content, not the name.

mod admission;
mod limits;
mod mipmap;
mod openexr;
mod openexr_layers;
mod openexr_tiles;
mod pfm;
mod tiff;
mod tiff_tiles;

use std::io::{BufReader, Cursor};

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult};
use scene_core::{Error, ErrorKind, Result};

use crate::coding::Coding;
use crate::depth::Rgbe;
use crate::raster::{Raster, Texels};
use crate::source::Stream;

pub use admission::Admission;
pub use limits::MOST_BYTES;
pub use mipmap::{Mipmap, OpenLevel, StoredLevel, TileReader};

/// The levels of a file of this `length` that can be read a tile at a time. Its start is in the buffer.
pub fn probe_mipmap(stream: BufReader<Stream>, length: u64) -> Result<Option<Mipmap>> {
    match format_of(stream.buffer()) {
        Some(ImageFormat::OpenExr) => openexr_tiles::probe(stream, length),
        Some(ImageFormat::Tiff) => tiff_tiles::probe(stream, length),
        _ => Ok(None),
    }
}

pub fn decode(bytes: &[u8], admission: &mut Admission) -> Result<(Raster, Coding)> {
    let plain = |raster| (raster, Coding::default());
    match format_of(bytes) {
        Some(ImageFormat::OpenExr) => openexr::decode(bytes, admission),
        Some(format @ ImageFormat::Tiff) => (tiff::decode(bytes, admission).transpose())
            .unwrap_or_else(|| decode_as(bytes, format, admission).map(plain)),
        Some(format) => decode_as(bytes, format, admission).map(plain),
        None if pfm::has_signature(bytes) => pfm::decode(bytes, admission).map(plain),
        // TGA alone has no signature.
        None => decode_as(bytes, ImageFormat::Tga, admission).map(plain).map_err(|error| {
            let cause = "it is not a whole PNG, JPEG, TGA, BMP, TIFF, WebP, PPM, PFM, Radiance HDR or OpenEXR picture";
            match error.kind() {
                ErrorKind::Limit => error,
                _ => Error::new(ErrorKind::Unsupported, cause),
            }
        }),
    }
}

fn decode_as(bytes: &[u8], format: ImageFormat, admission: &mut Admission) -> Result<Raster> {
    let explain = |error: ImageError| match error {
        ImageError::Unsupported(_) => Error::new(ErrorKind::Unsupported, error.to_string()),
        _ => Error::new(ErrorKind::Syntax, error.to_string().trim_end()),
    };
    if format == ImageFormat::Jpeg && !has_jpeg_ending(bytes) {
        return Err(Error::new(ErrorKind::Syntax, "the JPEG data ends early"));
    }
    let decoder = open(bytes, format).map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let room = most_pixels_a_byte(format).saturating_mul(bytes.len() as u64);
    let bytes_a_pixel = decoder.color_type().bytes_per_pixel().into();
    let size = admission.admit([width, height].map(u64::from), bytes_a_pixel, room)?;
    let picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    let channels = usize::from(picture.color().channel_count());
    let texels = match picture {
        DynamicImage::ImageLuma16(buffer) => Texels::Words(buffer.into_raw()),
        DynamicImage::ImageLumaA16(buffer) => Texels::Words(buffer.into_raw()),
        DynamicImage::ImageRgb16(buffer) => Texels::Words(buffer.into_raw()),
        DynamicImage::ImageRgba16(buffer) => Texels::Words(buffer.into_raw()),
        DynamicImage::ImageRgb32F(radiance) if format == ImageFormat::Hdr => {
            Texels::Rgbe(Rgbe::pack(&radiance))
        }
        DynamicImage::ImageRgb32F(buffer) => Texels::Floats(buffer.into_raw()),
        DynamicImage::ImageRgba32F(buffer) => Texels::Floats(buffer.into_raw()),
        bytes => Texels::Bytes(bytes.into_bytes()),
    };
    Ok(Raster { size, channels, texels })
}

/// More than the format's compression can ever give.
fn most_pixels_a_byte(format: ImageFormat) -> u64 {
    match format {
        ImageFormat::Pnm => 8,
        ImageFormat::Tga => 64,
        // Deflate's best ratio, on pixels of one bit. The others need more for a block or a row.
        ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Hdr | ImageFormat::Bmp => 1032 * 8,
        // A WebP or a fax of one colour takes a few bytes at any size.
        _ => u64::MAX,
    }
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    // The library knows only the longer of Radiance's two signatures.
    if bytes.starts_with(b"#?RGBE") {
        Some(ImageFormat::Hdr)
    } else if bytes.starts_with(b"II+\0") || bytes.starts_with(b"MM\0+") {
        // Nor does it know BigTIFF's.
        Some(ImageFormat::Tiff)
    } else {
        image::guess_format(bytes).ok()
    }
}

fn open(bytes: &[u8], format: ImageFormat) -> ImageResult<Box<dyn ImageDecoder + '_>> {
    if format == ImageFormat::Hdr {
        return Ok(Box::new(HdrDecoder::new_nonstrict(bytes)?));
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(MOST_BYTES);
    reader.limits(limits);
    Ok(Box::new(reader.into_decoder()?))
}

/// The decoder paints the missing part of a cut JPEG grey without a word, so look for its end.
fn has_jpeg_ending(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // The segments before the picture may hold a thumbnail with an ending of its own.
    let mut rest = &bytes[2..];
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}

#[cfg(test)]
mod tests {
    use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage, f16};
    use scene_core::glam::UVec2;

    use super::*;
    use crate::pyramid::halved;

    fn decoded(bytes: &[u8]) -> Result<Raster> {
        decode(bytes, &mut Admission::up_to(u64::MAX)).map(|(raster, _)| raster)
    }

    fn first_texel(raster: &Raster) -> [f32; 4] {
        raster.gather([UVec2::ZERO], false)[0].to_array()
    }

    fn openexr(channels: &[(&str, f32)]) -> Vec<u8> {
        let channel = |&(name, value): &(&str, f32)| {
            AnyChannel::new(name, FlatSamples::F16(vec![f16::from_f32(value); 4]))
        };
        let channels = AnyChannels::sort(channels.iter().map(channel).collect());
        let mut bytes = Cursor::new(Vec::new());
        Image::from_channels((2, 2), channels).write().to_buffered(&mut bytes).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn half_floats_stay_so_in_colour_in_grey_and_in_a_layer() {
        for (channels, expected) in [
            (&[("R", 4.0), ("G", 2.0), ("B", 1.0), ("A", 0.5)][..], [4.0, 2.0, 1.0, 0.5]),
            (&[("Y", 3.0)], [3.0, 3.0, 3.0, 1.0]),
            (&[("sky.R", 4.0), ("sky.G", 2.0), ("sky.B", 1.0), ("Z", 9.0)], [4.0, 2.0, 1.0, 1.0]),
        ] {
            let raster = decoded(&openexr(channels)).unwrap();
            assert!(matches!(raster.texels, Texels::Halves(_)));
            assert_eq!(first_texel(&raster), expected);
            assert_eq!(first_texel(&halved(&raster, false).unwrap()), expected);
        }
    }

    #[test]
    fn a_radiance_texel_keeps_its_four_bytes_and_its_value() {
        for (texel, expected) in [
            ([255, 128, 1, 150], [255.0, 128.0, 1.0].map(|code| code * 16384.0)),
            ([3, 0, 2, 120], [3.0, 0.0, 2.0].map(|code| code / 65536.0)),
            ([0, 0, 0, 0], [0.0; 3]),
        ] {
            let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n";
            let raster = decoded(&[&header[..], &texel].concat()).unwrap();
            assert!(matches!(raster.texels, Texels::Rgbe(_)));
            assert_eq!(first_texel(&raster)[..3], expected);
        }
    }

    #[test]
    fn a_size_that_the_file_cannot_hold_or_that_is_past_the_limit_is_refused() {
        for (size, cause) in [("9000 +X 9000", "too short to hold"), ("1 +X 40000", "the limits")] {
            let file = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {size}\nabcd");
            let message = decoded(file.as_bytes()).err().unwrap().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
