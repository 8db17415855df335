//! Textures in each format and bit depth, as a model's materials read them.

use image::{
    DynamicImage, GrayAlphaImage, GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, Rgb32FImage,
    RgbImage,
};
use scene_core::Color;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::importing::common::*;
use crate::importing::obj::square;

/// A PNG of one pixel whose palette holds only (255, 128, 0).
const PALETTE_PNG: &[u8] = include_bytes!("images/palette.png");
/// A JPEG of cyan 0, magenta 127, yellow 255 and black 0.
const CMYK_JPEG: &[u8] = include_bytes!("images/cmyk.jpg");

/// The colour of a surface that glows with the picture, which is always called `.png`.
fn shown(picture: &[u8]) -> Color {
    let folder = Folder::new();
    folder.write("a.png", picture);
    folder.write("a.mtl", "newmtl wet paint\nKd 0\nmap_Ke a.png\n");
    quarters(&mut folder.open("a.obj", square("a.mtl")))[0]
}

#[test]
fn every_format_gives_the_same_colour_whatever_its_extension() {
    let orange = [1.0, 0.216, 0.0];
    let bytes = RgbImage::from_pixel(8, 8, [255, 128, 0].into());
    let shorts = DynamicImage::from(bytes.clone()).into_rgb16();
    let floats = Rgb32FImage::from_pixel(8, 8, orange.into());
    let radiance = encoded(floats.clone(), ImageFormat::Hdr);
    let mut pictures = Vec::from(
        [
            ImageFormat::Png,
            ImageFormat::Jpeg,
            ImageFormat::Tga,
            ImageFormat::WebP,
            ImageFormat::Bmp,
            ImageFormat::Tiff,
            ImageFormat::Pnm,
        ]
        .map(|format| encoded(bytes.clone(), format)),
    );
    pictures.extend([
        encoded(shorts.clone(), ImageFormat::Png),
        encoded(shorts, ImageFormat::Tiff),
        encoded(floats.clone(), ImageFormat::Tiff),
        encoded(floats, ImageFormat::OpenExr),
        PALETTE_PNG.into(),
        CMYK_JPEG.into(),
    ]);
    pictures
        .extend([[b"#?RGBE", radiance.strip_prefix(b"#?RADIANCE").unwrap()].concat(), radiance]);
    for picture in pictures {
        assert_color(shown(&picture), orange, 0.02);
    }
}

#[test]
fn grey_pictures_are_grey_and_sixteen_bits_are_kept() {
    assert_color(
        shown(&encoded(GrayImage::from_pixel(2, 2, Luma([128])), ImageFormat::Png)),
        [0.2159; 3],
        1e-3,
    );
    assert_color(
        shown(&encoded(GrayAlphaImage::from_pixel(2, 2, [128, 255].into()), ImageFormat::Png)),
        [0.2159; 3],
        1e-3,
    );
    let between_bytes = ImageBuffer::from_pixel(2, 2, Rgb([65407u16; 3]));
    assert_color(
        shown(&encoded(between_bytes, ImageFormat::Png)),
        [Color::decode_srgb(65407.0 / 65535.0); 3],
        5e-4,
    );
}

#[test]
fn a_damaged_picture_is_refused_with_the_place_that_asked_for_it() {
    let folder = Folder::new();
    folder.write("a.png", &quarters_png()[..50]);
    folder.write("a.mtl", "newmtl wet paint\nmap_Kd a.png\n");
    folder.refuses("a.obj", square("a.mtl"), &["a.mtl:2:8", "a.png"]);
}

#[test]
fn a_tiff_may_hold_grey_floats_or_colours_times_alpha() {
    let mut heights = std::io::Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut heights).unwrap();
    encoder.write_image::<colortype::Gray32Float>(1, 1, &[2.5]).unwrap();
    assert_color(image_quarters(heights.get_ref(), "")[0], [2.5; 3], 1e-6);

    for (extra_samples, expected) in [(1u16, [1.0, 0.216, 0.0]), (2, [0.216, 0.051, 0.0])] {
        let mut decal = std::io::Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut decal).unwrap();
        let mut page = encoder.new_image::<colortype::RGBA8>(1, 1).unwrap();
        page.encoder().write_tag(Tag::ExtraSamples, extra_samples).unwrap();
        page.write_data(&[128, 64, 0, 128]).unwrap();
        assert_color(image_quarters(decal.get_ref(), "")[0], expected, 2e-3);
    }
}

#[test]
fn a_float_map_starts_at_the_bottom_in_either_byte_order() {
    let rows = [3f32, 4.0, 1.0, 2.0];
    for (scale, numbers) in
        [("-1.0", rows.map(f32::to_le_bytes)), ("1", rows.map(f32::to_be_bytes))]
    {
        let picture = [format!("Pf\n2 2\n{scale}\n").as_bytes(), numbers.as_flattened()].concat();
        assert_eq!(image_quarters(&picture, "").map(|color| color.g), [1.0, 2.0, 3.0, 4.0]);
    }
}

#[test]
fn a_tiff_may_have_a_palette() {
    let mut picture = std::io::Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut picture).unwrap();
    let mut page = encoder.new_image::<colortype::Gray8>(2, 2).unwrap();
    let map = Vec::from_iter((0..768).map(|at| QUARTERS[at % 4][at / 256] as u16 * u16::MAX));
    page.encoder().write_tag(Tag::PhotometricInterpretation, 3u16).unwrap();
    page.encoder().write_tag(Tag::ColorMap, &map[..]).unwrap();
    page.write_data(&[0, 1, 2, 255]).unwrap();
    assert_eq!(image_quarters(picture.get_ref(), "").map(Color::to_array), QUARTERS);
}
