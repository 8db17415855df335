//! From the bytes of a file to texels. The format is told by the content, not the name.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult};
use scene_core::{Error, ErrorKind, Result};

use super::level::{Level, Texels};

const MOST_PIXELS_A_SIDE: u32 = 32768;
pub const MOST_BYTES: u64 = 4 << 30;

/// `what` names the picture in messages.
pub fn decode(bytes: &[u8], what: &str) -> Result<Level> {
    let refuse = |kind, cause: &str| Error::new(kind, format!("cannot decode {what}: {cause}"));
    let format = format_of(bytes);
    let explain = |error: ImageError| match (error, format) {
        (_, None) => refuse(
            ErrorKind::Unsupported,
            "it is not a whole PNG, JPEG, TGA, WebP, Radiance HDR or OpenEXR picture",
        ),
        (error @ ImageError::Unsupported(_), _) => {
            refuse(ErrorKind::Unsupported, &error.to_string())
        }
        (error, _) => refuse(ErrorKind::Syntax, error.to_string().trim_end()),
    };
    if format == Some(ImageFormat::Jpeg) && !has_jpeg_ending(bytes) {
        return Err(refuse(ErrorKind::Syntax, "the JPEG data ends early"));
    }
    // TGA alone has no signature.
    let decoder = open(bytes, format.unwrap_or(ImageFormat::Tga)).map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let is_within = |side| (1..=MOST_PIXELS_A_SIDE).contains(&side);
    if !(is_within(width) && is_within(height)) || decoder.total_bytes() > MOST_BYTES {
        let limits = format!("1 to {MOST_PIXELS_A_SIDE} a side and {} GiB", MOST_BYTES >> 30);
        let cause = format!("it has {width} x {height} pixels, and the limits are {limits}");
        return Err(refuse(ErrorKind::Limit, &cause));
    }
    let picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    let channels = usize::from(picture.color().channel_count());
    let (channels, texels) = match picture {
        DynamicImage::ImageLuma16(buffer) => (channels, Texels::Words(buffer.into_raw())),
        DynamicImage::ImageLumaA16(buffer) => (channels, Texels::Words(buffer.into_raw())),
        DynamicImage::ImageRgb16(buffer) => (channels, Texels::Words(buffer.into_raw())),
        DynamicImage::ImageRgba16(buffer) => (channels, Texels::Words(buffer.into_raw())),
        DynamicImage::ImageRgb32F(buffer) => (channels, Texels::Floats(buffer.into_raw())),
        bytes if usize::from(bytes.color().bytes_per_pixel()) == channels => {
            (channels, Texels::Bytes(bytes.into_bytes()))
        }
        other => (4, Texels::Floats(other.into_rgba32f().into_raw())),
    };
    Ok(Level { width, height, channels, texels })
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    // The library knows only the longer of Radiance's two signatures.
    if bytes.starts_with(b"#?RGBE") {
        Some(ImageFormat::Hdr)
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
