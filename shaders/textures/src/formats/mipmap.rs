//! What the formats with tiles and levels have in common.

use std::io::BufReader;

use scene_core::Result;
use scene_core::glam::UVec2;

use crate::coding::Coding;
use crate::raster::Raster;
use crate::source::Stream;

/// One level of an open file.
pub trait TileReader: Send {
    /// The tile with this number, counted along the rows from the top left.
    fn read(&mut self, tile: u32) -> Result<Raster>;
}

/// Opens the level with this [`key`](StoredLevel::key), of a file that was found to be a [`Mipmap`].
pub type OpenLevel = fn(BufReader<Stream>, u64) -> Result<Box<dyn TileReader>>;

#[derive(Clone, Copy)]
pub struct StoredLevel {
    pub size: UVec2,
    pub tile_size: UVec2,
    /// The level's number in an EXR, or the offset of its directory in a TIFF.
    pub key: u64,
}

/// What the header of a tiled file with several levels says.
pub struct Mipmap {
    /// From the largest down.
    pub levels: Vec<StoredLevel>,
    pub coding: Coding,
    pub is_float: bool,
    pub open: OpenLevel,
    /// The finest level's table of tiles, and a TIFF's description, for a cheap hash of the file.
    /// `None` if the tiles' lengths do not depend on their content.
    pub index: Option<Vec<u8>>,
}
