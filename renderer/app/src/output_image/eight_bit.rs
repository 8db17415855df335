//! Output images in PNG and JPEG files, tagged as sRGB, with their record as the Exif description.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageReader};
use moxcms::{LocalizableString, ProfileText};
use rayon::prelude::*;

use super::{ALPHA, COLOR, Look, OutputImage, Pace, Record};

const JPEG_QUALITY: u8 = 95;
const JPEG_START: &[u8] = &[0xff, 0xd8];
const JPEG_END: &[u8] = &[0xff, 0xd9];

pub fn write_png(image: &OutputImage, look: &Look, pace: Pace, file: impl Write) -> io::Result<()> {
    let compression = match pace {
        Pace::Thorough => CompressionType::Default,
        Pace::Hurried => CompressionType::Fast,
    };
    let encoder = PngEncoder::new_with_quality(file, compression, FilterType::Adaptive);
    encode(image, look, image.metadata.is_transparent, encoder)
}

pub fn write_jpeg(image: &OutputImage, look: &Look, file: impl Write) -> io::Result<()> {
    encode(image, look, false, JpegEncoder::new_with_quality(file, JPEG_QUALITY))
}

/// The file's decoder, and its Exif data.
fn open(path: &Path) -> Option<(impl ImageDecoder + use<>, Vec<u8>)> {
    let bytes = std::fs::read(path).ok()?;
    // The JPEG decoder makes up what a file that is cut short lacks.
    (!bytes.starts_with(JPEG_START) || bytes.ends_with(JPEG_END)).then_some(())?;
    let mut reader = ImageReader::new(io::Cursor::new(bytes)).with_guessed_format().ok()?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().ok()?;
    let exif = decoder.exif_metadata().ok()??;
    Some((decoder, exif))
}

/// Whether the file at `path` can be read, and says that it was finished according to `recipe`.
pub fn has_recipe(path: &Path, recipe: &str) -> bool {
    open(path).is_some_and(|(decoder, exif)| {
        exif.ends_with(format!("recipe {recipe}\0").as_bytes())
            && image::DynamicImage::from_decoder(decoder).is_ok()
    })
}

/// Whether the file at `path` names its render, but no recipe.
pub fn is_unfinished(path: &Path) -> bool {
    open(path).is_some_and(|(_, exif)| {
        let text = String::from_utf8_lossy(&exif);
        text.contains("Raymason ") && text.contains(", seed ") && !text.contains(", recipe ")
    })
}

fn encode(
    image: &OutputImage,
    look: &Look,
    has_alpha: bool,
    mut encoder: impl ImageEncoder,
) -> io::Result<()> {
    let (region, alpha) = (image.region, image.channels.get(ALPHA).filter(|_| has_alpha));
    let kind = if alpha.is_some() { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    let (width, bytes) = (region.width as usize, usize::from(kind.channel_count()));
    let mut pixels = vec![0u8; width * region.height as usize * bytes];
    pixels.par_chunks_mut(width * bytes).enumerate().for_each(|(y, row)| {
        let alphas = alpha.map_or_else(|| vec![1.0; width], |alpha| image.row(alpha, y));
        let linear = image.triples(COLOR, y).zip(alphas);
        for ((out, (linear, alpha)), x) in row.chunks_mut(bytes).zip(linear).zip(region.x..) {
            // A PNG's alpha is straight, so an edge has the colour of its object and not of black.
            let [r, g, b] = look.encode(linear.map(|it| it / alpha), x, region.y + y as u32);
            let opacity = (alpha * 255.0).round() as u8;
            out.copy_from_slice(&if opacity > 0 { [r, g, b, opacity] } else { [0; 4] }[..bytes]);
        }
    });
    encoder.set_icc_profile(srgb_profile()?).map_err(io::Error::other)?;
    encoder.set_exif_metadata(exif(&describe(&image.record))).map_err(io::Error::other)?;
    encoder.write_image(&pixels, region.width, region.height, kind).map_err(|cause| match cause {
        ImageError::IoError(cause) => cause,
        other => io::Error::other(other),
    })
}

fn srgb_profile() -> io::Result<Vec<u8>> {
    let mut profile = moxcms::ColorProfile::new_srgb();
    // The library's CICP tag says narrow (video) range, and our pixels are full range.
    profile.cicp = None;
    // Tags must lie at multiples of four bytes and the library pads none, so each text has an even length.
    [profile.description, profile.copyright] =
        ["sRGB IEC 61966-2.1", "Public domain."].map(|text| {
            let english = LocalizableString::new("en".into(), "US".into(), text.into());
            Some(ProfileText::Localizable(vec![english]))
        });
    let mut bytes = profile.encode().map_err(io::Error::other)?;
    // The library gives the time of day, but equal renders must give equal files.
    bytes[24..36].copy_from_slice([2000u16, 1, 1, 0, 0, 0].map(u16::to_be_bytes).as_flattened());
    // Its D50 is not the very one that ICC asks of a header, and libpng warns of that.
    bytes[68..80]
        .copy_from_slice([0xf6d6u32, 0x1_0000, 0xd32d].map(u32::to_be_bytes).as_flattened());
    Ok(bytes)
}

fn describe(record: &Record) -> String {
    let mut facts =
        vec![format!("Raymason {}", record.version), format!("samples {}", record.samples)];
    facts.extend(
        record.render_info.as_ref().map(|render_info| format!("seed {}", render_info.seed)),
    );
    facts.extend(record.recipe.as_ref().map(|recipe| format!("recipe {recipe}")));
    facts.join(", ")
}

/// Exif data: a big-endian TIFF directory whose one entry is an `ImageDescription`. The encoders
/// take Exif as raw bytes, and all but the text and its length is fixed.
fn exif(description: &str) -> Vec<u8> {
    const HEADER: &[u8] = b"MM\0\x2a\0\0\0\x08";
    const ONE_ASCII_DESCRIPTION: &[u8] = &[0, 1, 0x01, 0x0e, 0, 2];
    const TEXT_OFFSET: [u8; 4] = 26u32.to_be_bytes();
    const NO_MORE_DIRECTORIES: [u8; 4] = [0; 4];
    let length = (description.len() as u32 + 1).to_be_bytes();
    let directory = [ONE_ASCII_DESCRIPTION, &length, &TEXT_OFFSET, &NO_MORE_DIRECTORIES].concat();
    [HEADER, &directory, description.as_bytes(), b"\0"].concat()
}

#[test]
fn the_profile_has_what_libpng_checks() {
    let profile = srgb_profile().unwrap();
    let (words, rest) = profile.as_chunks::<4>();
    let word = |at: usize| u32::from_be_bytes(words[at]);
    assert_eq!(([17, 18, 19].map(word), rest), ([0xf6d6, 0x1_0000, 0xd32d], &[][..]));
    assert!((0..word(32) as usize).all(|tag| word(34 + 3 * tag) % 4 == 0));
}
