//! Tiled TIFF whose further pages are its smaller levels, as in a `.tx` file.
//!
//! The `tiff` crate decodes each tile. This finds the levels, and opens one without reading the
//! rest.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use scene_core::glam::UVec2;
use scene_core::{Error, ErrorKind, Result};
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::Tag;

use super::limits::check_tiled;
use super::mipmap::{Mipmap, StoredLevel, TileReader};
use super::tiff::{Layout, explain};
use crate::raster::Raster;
use crate::source::Stream;

const UNCOMPRESSED: u16 = 1;

type Reader = Decoder<BufReader<Stream>>;

pub fn probe(stream: BufReader<Stream>, length: u64) -> Result<Option<Mipmap>> {
    let mut decoder = Decoder::new(stream).map_err(explain)?;
    let Some(layout) = tiled_layout(&mut decoder)?.filter(|_| decoder.more_images()) else {
        return Ok(None);
    };
    let (index, mut last) = (index(&mut decoder)?, level(&mut decoder, length)?);
    let mut levels = vec![last];
    while last.size != UVec2::ONE && decoder.more_images() {
        decoder.next_image().map_err(explain)?;
        let size = UVec2::from(decoder.dimensions().map_err(explain)?);
        let is_half = size.cmpge(last.size / 2).all() && size.cmple((last.size + 1) / 2).all();
        if !is_half || tiled_layout(&mut decoder)? != Some(layout) {
            break;
        }
        last = level(&mut decoder, length)?;
        levels.push(last);
    }
    let (coding, is_float) = (layout.coding(), layout.is_float);
    Ok((levels.len() > 1).then_some(Mipmap { levels, coding, is_float, open, index }))
}

fn tiled_layout(decoder: &mut Decoder<impl Read + Seek>) -> Result<Option<Layout>> {
    if decoder.get_chunk_type() == ChunkType::Tile { Layout::of(decoder) } else { Ok(None) }
}

fn level(decoder: &mut Reader, length: u64) -> Result<StoredLevel> {
    let [size, tile] = [decoder.dimensions().map_err(explain)?, decoder.chunk_dimensions()]
        .map(|(width, height)| [width, height].map(u64::from));
    check_tiled(size, tile, decoder.ifd_pointer().map_or(0, |pointer| pointer.0), length)
}

fn index(decoder: &mut Reader) -> Result<Option<Vec<u8>>> {
    let compression = decoder.find_tag_unsigned(Tag::Compression).map_err(explain)?;
    if compression.is_none_or(|it: u16| it == UNCOMPRESSED) {
        return Ok(None);
    }
    let mut index =
        decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default().into_bytes();
    let lengths = decoder.get_tag_u64_vec(Tag::TileByteCounts).map_err(explain)?;
    index.extend(lengths.into_iter().flat_map(u64::to_le_bytes));
    Ok(Some(index))
}

/// A file whose header names another page as its first. The library would otherwise read the tables of
/// all larger levels on its way to a small one.
struct StartingAt {
    /// Until the first seek.
    header: Option<Cursor<Vec<u8>>>,
    stream: BufReader<Stream>,
}

impl StartingAt {
    fn new(mut stream: BufReader<Stream>, directory: u64) -> io::Result<Self> {
        let mut header = vec![0; 8];
        stream.read_exact(&mut header)?;
        // The pointer ends the header. It has four bytes, or eight in BigTIFF.
        let width = if header[2..4].contains(&b'+') { 8 } else { 4 };
        header.truncate(width);
        match header[0] {
            b'I' => header.extend(&directory.to_le_bytes()[..width]),
            _ => header.extend(&directory.to_be_bytes()[8 - width..]),
        }
        Ok(Self { header: Some(Cursor::new(header)), stream })
    }
}

impl Read for StartingAt {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.header {
            Some(header) => header.read(buffer),
            None => self.stream.read(buffer),
        }
    }
}

impl Seek for StartingAt {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.header = None;
        self.stream.seek(to)
    }
}

struct Page {
    decoder: Decoder<StartingAt>,
    layout: Layout,
}

fn open(stream: BufReader<Stream>, directory: u64) -> Result<Box<dyn TileReader>> {
    let mut decoder = Decoder::new(StartingAt::new(stream, directory)?).map_err(explain)?;
    let layout = tiled_layout(&mut decoder)?;
    let layout = layout.ok_or_else(|| Error::new(ErrorKind::Syntax, "a level has no tiles"))?;
    Ok(Box::new(Page { decoder, layout }))
}

impl TileReader for Page {
    fn read(&mut self, tile: u32) -> Result<Raster> {
        let samples = self.decoder.read_chunk(tile).map_err(explain)?;
        self.layout.raster(samples, self.decoder.chunk_data_dimensions(tile).into())
    }
}
