//! Tiled OpenEXR with a mipmap.
//!
//! The `exr` crate parses the header and decompresses each tile. The table of offsets is read here,
//! so that a cache miss is one seek and an open level holds only its own offsets.

use std::io::{BufReader, Read, Seek, SeekFrom};

use exr::block::UncompressedBlock;
use exr::block::chunk::Chunk;
use exr::meta::attribute::{LevelMode, TileDescription};
use exr::meta::{BlockDescription, MetaData, mip_map_levels};
use exr::prelude::{Compression, Vec2};
use scene_core::glam::UVec2;
use scene_core::{Error, ErrorKind, Result};

use super::limits::check_tiled;
use super::mipmap::{Mipmap, TileReader};
use super::openexr::{Picked, explain, sides};
use crate::raster::Raster;
use crate::source::Stream;

const OFFSET_BYTES: usize = size_of::<u64>();

/// A file whose header has been read. Its tables of offsets come next.
struct Opened {
    stream: BufReader<Stream>,
    meta: MetaData,
    picked: Picked,
    tiles: TileDescription,
}

impl Opened {
    /// `None` unless its picture has a mipmap, and fills its display window.
    fn new(mut stream: BufReader<Stream>) -> Result<Option<Self>> {
        let meta = exr::block::read(&mut stream, false).map_err(explain)?.into_meta_data();
        let picked = Picked::of(&meta.headers)?;
        let fills = picked.header.data_window() == picked.header.shared_attributes.display_window;
        Ok(match picked.header.blocks {
            BlockDescription::Tiles(tiles) if fills && tiles.level_mode == LevelMode::MipMap => {
                Some(Self { stream, meta, picked, tiles })
            }
            _ => None,
        })
    }

    fn sizes(&self) -> impl Iterator<Item = Vec2<usize>> + use<> {
        mip_map_levels(self.tiles.rounding_mode, self.picked.header.layer_size)
            .map(|(_, size)| size)
    }

    /// Columns and rows of tiles.
    fn counts(&self, Vec2(width, height): Vec2<usize>) -> Vec2<usize> {
        Vec2(width.div_ceil(self.tiles.tile_size.x()), height.div_ceil(self.tiles.tile_size.y()))
    }

    /// The table of one level, and its columns of tiles. This is called at most once.
    fn offsets(&mut self, level: usize) -> Result<(Vec<u8>, usize)> {
        let parts = self.meta.headers[..self.picked.layer.part].iter().map(|it| it.chunk_count);
        let before: usize =
            parts.chain(self.sizes().take(level).map(|size| self.counts(size).area())).sum();
        let counts = self.counts(self.sizes().nth(level).unwrap_or(Vec2(0, 0)));
        let (mut table, length) = (Vec::new(), counts.area() * OFFSET_BYTES);
        let moved = self.stream.seek_relative(before.saturating_mul(OFFSET_BYTES) as i64);
        match moved.and_then(|()| (&mut self.stream).take(length as u64).read_to_end(&mut table)) {
            Ok(count) if count == length => Ok((table, counts.x())),
            _ => Err(damaged_table()),
        }
    }
}

fn damaged_table() -> Error {
    Error::new(ErrorKind::Syntax, "the table of tiles is damaged")
}

pub fn probe(stream: BufReader<Stream>, length: u64) -> Result<Option<Mipmap>> {
    let Some(mut opened) = Opened::new(stream)? else { return Ok(None) };
    let level = |(size, key)| check_tiled(sides(size), sides(opened.tiles.tile_size), key, length);
    let (levels, coding) =
        (opened.sizes().zip(0..).map(level).collect::<Result<_>>()?, opened.picked.coding()?);
    let index = match opened.picked.header.compression {
        Compression::Uncompressed | Compression::B44 | Compression::B44A => None,
        _ => Some(opened.offsets(0)?.0),
    };
    Ok(Some(Mipmap { levels, coding, is_float: true, open, index }))
}

struct OpenLevel {
    file: Opened,
    level: usize,
    offsets: Vec<u8>,
    columns: usize,
}

fn open(stream: BufReader<Stream>, level: u64) -> Result<Box<dyn TileReader>> {
    let (mut file, level) = (Opened::new(stream)?.ok_or_else(damaged_table)?, level as usize);
    let (offsets, columns) = file.offsets(level)?;
    Ok(Box::new(OpenLevel { file, level, offsets, columns }))
}

impl TileReader for OpenLevel {
    fn read(&mut self, tile: u32) -> Result<Raster> {
        let (Opened { stream, meta, picked, tiles }, tile) = (&mut self.file, tile as usize);
        let offset = self.offsets.as_chunks().0.get(tile).ok_or_else(damaged_table)?;
        stream.seek(SeekFrom::Start(u64::from_le_bytes(*offset))).map_err(|_| damaged_table())?;
        let chunk = Chunk::read(stream, meta).map_err(explain)?;
        let block = UncompressedBlock::decompress_chunk(chunk, meta, false).map_err(explain)?;

        let (index, level) = (block.index, Vec2(self.level, self.level));
        let corner = Vec2(tile % self.columns, tile / self.columns) * tiles.tile_size;
        if (index.layer, index.level, index.pixel_position) != (picked.layer.part, level, corner) {
            return Err(damaged_table());
        }
        let mut raster = picked.blank(UVec2::from(sides(index.pixel_size).map(|side| side as u32)));
        let offset = Vec2(-(corner.x() as i64), -(corner.y() as i64));
        picked.paste(&block, offset, &mut raster).map_err(explain)?;
        Ok(picked.finished(raster))
    }
}
