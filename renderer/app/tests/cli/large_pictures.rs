//! Files of pictures that are too large to be read before a ray needs them.

use std::io::Cursor;

use exr::image::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Layer, Levels};
use exr::math::{RoundingMode, Vec2};
use exr::meta::mip_map_levels;
use exr::prelude::{Blocks, Compression, LayerAttributes, LineOrder, WritableImage, f16};
use renderer::scene_core::procedural::hash;
use tiff::encoder::TiffEncoder;
use tiff::tags::Tag;

/// Neither side is a multiple of any tile's.
pub const SIZE: [u32; 2] = [650, 530];
const TILE: u32 = 32;

fn noise(count: u32, seed: u32) -> impl Iterator<Item = u8> {
    (0..count).map(move |at| hash(at ^ (seed << 24)) as u8)
}

/// A PPM of noise, with a `maximum` of 255 or 65535.
pub fn ppm(maximum: u32, seed: u32) -> Vec<u8> {
    let [width, height] = SIZE;
    let header = format!("P6 {width} {height} {maximum}\n");
    header.bytes().chain(noise(width * height * if maximum > 255 { 6 } else { 3 }, seed)).collect()
}

/// A grey PFM of noise.
pub fn pfm() -> Vec<u8> {
    let [width, height] = SIZE;
    let floats = noise(width * height, 7).flat_map(|code| (f32::from(code) / 255.0).to_le_bytes());
    format!("Pf {width} {height} -1\n").bytes().chain(floats).collect()
}

/// A Radiance picture of noise.
pub fn hdr() -> Vec<u8> {
    let [width, height] = SIZE;
    let texels = noise(width * height, 8).flat_map(|code| [128, code, 99, 127]);
    format!("#?RADIANCE\n\n-Y {height} +X {width}\n").bytes().chain(texels).collect()
}

/// A tiled TIFF of noise, with a mipmap and no compression.
pub fn tx() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    for level in 0..10 {
        let [width, height] = SIZE.map(|side| (side >> level).max(1));
        let (mut page, length) = (encoder.image_directory().unwrap(), 3 * TILE * TILE);
        let tiles = 0..width.div_ceil(TILE) * height.div_ceil(TILE);
        let write =
            |tile| page.write_data(&Vec::from_iter(noise(length, tile))[..]).unwrap() as u32;
        let offsets: Vec<_> = tiles.map(write).collect();
        for (tag, value) in [
            (Tag::ImageWidth, width),
            (Tag::ImageLength, height),
            (Tag::TileWidth, TILE),
            (Tag::TileLength, TILE),
        ] {
            page.write_tag(tag, value).unwrap();
        }
        page.write_tag(Tag::BitsPerSample, &[8u16; 3][..]).unwrap();
        page.write_tag(Tag::SamplesPerPixel, 3u16).unwrap();
        page.write_tag(Tag::PhotometricInterpretation, 2u16).unwrap();
        page.write_tag(Tag::TileByteCounts, &vec![length; offsets.len()][..]).unwrap();
        page.write_tag(Tag::TileOffsets, &offsets[..]).unwrap();
        page.finish().unwrap();
    }
    file.into_inner()
}

/// A tiled grey EXR with a mipmap, whose `texel`s are given by their level and place.
pub fn tiled_exr(texel: impl Fn(usize, u32) -> f32) -> Vec<u8> {
    let (size, rounding_mode) = (Vec2(SIZE[0] as usize, SIZE[1] as usize), RoundingMode::Down);
    let level = |(level, size): (usize, Vec2<usize>)| {
        FlatSamples::F16(
            (0..size.area() as u32).map(|at| f16::from_f32(texel(level, at))).collect(),
        )
    };
    let level_data = mip_map_levels(rounding_mode, size).map(level).collect();
    let channel = AnyChannel::new("Y", Levels::Mip { rounding_mode, level_data });
    let encoding = Encoding {
        compression: Compression::RLE,
        blocks: Blocks::Tiles(Vec2(TILE as usize, TILE as usize)),
        line_order: LineOrder::Increasing,
    };
    let channels = AnyChannels::sort([channel].into_iter().collect());
    let mut file = Cursor::new(Vec::new());
    let layer = Layer::new(size, LayerAttributes::default(), encoding, channels);
    Image::from_layer(layer).write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

/// Noise for [`tiled_exr`].
pub fn grain(_: usize, at: u32) -> f32 {
    f32::from(hash(at) as u8) / 255.0
}
