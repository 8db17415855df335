//! Files that hold tiles and smaller levels of their own, which are read a tile at a time.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use scene_core::glam::UVec2;
use scene_core::{Error, ErrorKind, Result};
use xxhash_rust::xxh3::Xxh3Default;

use crate::cache::{Backing, Held, Tiles, for_readers};
use crate::formats::{self, Mipmap, StoredLevel, TileReader};
use crate::level::Level;
use crate::raster::{Raster, area};
use crate::source::{Source, Stream};
use crate::{lock, warnings};

/// Well within what a process may open, wherever it runs.
const MOST_OPEN_FILES: usize = 128;
/// What a reader takes for its buffer and header, and for each tile of its level.
const READER_BYTES: u64 = 8 << 10;
const ENTRY_BYTES: u64 = 16;

fn buffered(source: &Source) -> Result<BufReader<Stream>> {
    // Small, since headers are read in many hops.
    Ok(BufReader::with_capacity(1 << 10, source.open()?))
}

/// The levels that a file holds, if it is tiled and has more than one.
pub fn probe(source: &Source) -> Result<Option<Mipmap>> {
    let mut stream = buffered(source)?;
    stream.fill_buf().map_err(source.unreadable())?;
    formats::probe_mipmap(stream, source.length()).map_err(source.undecodable())
}

/// From the largest down. No tile is read yet.
pub fn levels(mipmap: &Mipmap, source: &Arc<Source>) -> Vec<Level> {
    let level = |(level, &StoredLevel { size, tile_size, key })| {
        let (open, source) = (mipmap.open, source.clone());
        let bytes = READER_BYTES + ENTRY_BYTES * area(size / tile_size + 1);
        Level::tiled(Tiles::new(size, tile_size, FileLevel { source, level, key, open, bytes }))
    };
    mipmap.levels.iter().enumerate().map(level).collect()
}

/// A hash that stands for the whole file, for a small part of the reading.
///
/// It takes in the compressed length of each finest tile, and the file's two ends, where the smallest
/// levels lie. `maketx` also puts a hash of all texels in the header. `None` if the lengths say nothing.
pub fn summary(mipmap: &Mipmap, source: &Source) -> Result<Option<u128>> {
    const END: u64 = 32 << 10;
    let Some(index) = &mipmap.index else { return Ok(None) };
    let (mut hasher, mut stream) = (Xxh3Default::new(), source.open()?);
    hasher.update(index);
    hasher.update(&source.length().to_le_bytes());
    for start in [0, source.length().saturating_sub(END)] {
        let moved = stream.seek(SeekFrom::Start(start));
        moved
            .and_then(|_| std::io::copy(&mut (&mut stream).take(END), &mut hasher))
            .map_err(source.unreadable())?;
    }
    Ok(Some(hasher.digest128()))
}

/// An open file that no thread is reading.
struct Idle {
    /// The address of its [`FileLevel`], whose `drop` removes this entry.
    owner: usize,
    /// The process that opened it. A forked child must not use it, since they would share the
    /// file's position.
    process: u32,
    reader: Box<dyn TileReader>,
    held: Held,
}

/// The pool of open readers, least recently used first.
static IDLE: Mutex<VecDeque<Idle>> = Mutex::new(VecDeque::new());

struct FileLevel {
    source: Arc<Source>,
    level: usize,
    key: u64,
    open: formats::OpenLevel,
    /// Of one reader.
    bytes: u64,
}

impl FileLevel {
    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    fn take_reader(&self) -> Result<Box<dyn TileReader>> {
        let own = (self.address(), std::process::id());
        let mut idle = lock(&IDLE);
        let found = idle.iter().rposition(|it| (it.owner, it.process) == own);
        if let Some(found) = found.and_then(|at| idle.remove(at)) {
            return Ok(found.reader);
        }
        drop(idle);
        (self.open)(buffered(&self.source)?, self.key).map_err(self.source.undecodable())
    }

    fn put_back(&self, reader: Box<dyn TileReader>) {
        let mut idle = lock(&IDLE);
        let mut bytes = self.bytes + idle.iter().map(|it| it.held.bytes()).sum::<u64>();
        while (bytes > for_readers() || idle.len() >= MOST_OPEN_FILES)
            && let Some(oldest) = idle.pop_front()
        {
            bytes -= oldest.held.bytes();
        }
        let (owner, process) = (self.address(), std::process::id());
        idle.push_back(Idle { owner, process, reader, held: Held::new(self.bytes) });
    }
}

impl Backing for FileLevel {
    fn read(&self, tile: u32, size: UVec2) -> Result<Raster> {
        let source = &self.source;
        let mut raster = source.unchanged(|| {
            let mut reader = self.take_reader()?;
            let whole = |raster: Raster| match raster.size == size {
                true => Ok(raster),
                false => Err(Error::new(ErrorKind::Syntax, "it has the wrong size")),
            };
            let raster = reader.read(tile).and_then(whole).map_err(|cause| {
                let place = format!("tile {tile} of level {} in {}", self.level, source.name);
                Error::new(cause.kind(), format!("cannot decode {place}: {}", cause.message()))
            })?;
            self.put_back(reader);
            Ok(raster)
        })?;
        if raster.make_finite() > 0 && source.should_warn() {
            warnings::warn(source.non_finite_warning("some"));
        }
        Ok(raster)
    }
}

impl Drop for FileLevel {
    fn drop(&mut self) {
        lock(&IDLE).retain(|idle| idle.owner != self.address());
    }
}
