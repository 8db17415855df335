//! Decoded levels for which there is no room, as tiles in temporary files.
//!
//! The files have no names, so nobody else can open them and they go when the process does.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use scene_core::__private::memory::Bytes;
use scene_core::glam::UVec2;
use scene_core::{Error, ErrorKind, Result};

use super::budget::SPILLED;
use super::tiles::Backing;
use crate::lock;
use crate::raster::Raster;
use crate::source::Source;

/// Levels share a file up to this length, since a process may open only so many.
const FULL: u64 = 1 << 30;

/// An append-only file, which is deleted with the last of its levels.
struct SpillFile {
    file: RandomAccessFile,
    length: AtomicU64,
    /// A process that was forked may read it too, but must not add to it.
    owner: u32,
}

impl Drop for SpillFile {
    fn drop(&mut self) {
        SPILLED.fetch_sub(*self.length.get_mut(), Relaxed);
    }
}

fn folder() -> PathBuf {
    // `/tmp` is often in memory itself.
    let on_disk = Path::new("/var/tmp");
    let is_usable = || cfg!(unix) && tempfile::tempfile_in(on_disk).is_ok();
    match std::env::var_os("TMPDIR") {
        None if is_usable() => on_disk.to_owned(),
        _ => std::env::temp_dir(),
    }
}

/// The files that have room, and that no thread is adding to. Two writers would only take turns.
static IDLE: Mutex<Vec<Weak<SpillFile>>> = Mutex::new(Vec::new());

/// Has `fill` write so many `bytes` to a file, from an offset on. It gives the file and that offset.
fn append(
    folder: &Path,
    bytes: u64,
    fill: impl FnOnce(&RandomAccessFile, u64) -> io::Result<()>,
) -> io::Result<(Arc<SpillFile>, u64)> {
    // The render's own picture may have to go to the same disk.
    let (spilled, free) = (SPILLED.load(Relaxed), fs4::available_space(folder)?);
    if spilled + 2 * bytes > free {
        let cause = format!("{} would be over half of its free space", Bytes(spilled + bytes));
        return Err(io::Error::other(cause));
    }
    let owner = std::process::id();
    let mut idle = std::iter::from_fn(|| lock(&IDLE).pop()).filter_map(|file| file.upgrade());
    let file = match idle.find(|file| file.owner == owner) {
        Some(file) => file,
        None => {
            let file = RandomAccessFile::try_new(tempfile::tempfile_in(folder)?)?;
            Arc::new(SpillFile { file, length: AtomicU64::new(0), owner })
        }
    };
    SPILLED.fetch_add(bytes, Relaxed);
    let start = file.length.fetch_add(bytes, Relaxed);
    fill(&file.file, start)?;
    if start + bytes < FULL {
        lock(&IDLE).push(Arc::downgrade(&file));
    }
    Ok((file, start))
}

/// A level's tiles, one after another. Those at its edges are padded.
pub struct Spilled {
    file: Arc<SpillFile>,
    start: u64,
    /// An empty raster, which records the channels and the bit depth.
    form: Raster,
    source: Arc<Source>,
}

impl Spilled {
    /// Small, since a miss costs little more than the copying, and rays want only a few texels.
    pub const TILE: UVec2 = UVec2::splat(32);

    pub fn new(raster: &Raster, source: &Arc<Source>) -> Result<Self> {
        let folder = folder();
        Self::write(raster, source, &folder).map_err(|cause| {
            let (name, folder) = (&source.name, folder.display());
            let message = format!(
                "{name} does not fit in texture memory, and cannot be kept in {folder}: {cause}; \
                 allow more memory, or set TMPDIR to a folder with more room"
            );
            Error::new(ErrorKind::Limit, message)
        })
    }

    fn write(raster: &Raster, source: &Arc<Source>, folder: &Path) -> io::Result<Self> {
        let count = (raster.size + Self::TILE - 1) / Self::TILE;
        let (mut tile, mut row) = (raster.blank(Self::TILE), Vec::new());
        let row_bytes = u64::from(count.x) * tile.bytes().len() as u64;
        let bytes = row_bytes * u64::from(count.y);
        let (file, start) = append(folder, bytes, |mut file, start| {
            (0..count.y).try_for_each(|y| {
                row.clear();
                for x in 0..count.x {
                    tile.paste(UVec2::ZERO, raster, UVec2::new(x, y) * Self::TILE);
                    row.extend_from_slice(tile.bytes());
                }
                file.write_all_at(start + u64::from(y) * row_bytes, &row)
            })
        })?;
        source.meter.count_spilled(bytes);
        Ok(Self { file, start, form: raster.blank(UVec2::ZERO), source: source.clone() })
    }
}

impl Backing for Spilled {
    fn read(&self, tile: u32, _: UVec2) -> Result<Raster> {
        let (mut raster, Source { meter, name, .. }) = (self.form.blank(Self::TILE), &*self.source);
        let bytes = raster.bytes_mut();
        let start = self.start + u64::from(tile) * bytes.len() as u64;
        meter.count_read_back(bytes.len());
        meter.timed(|| self.file.file.read_exact_at(start, bytes)).map_err(|cause| {
            Error::io("cannot read the temporary copy of", Path::new(name), &cause)
        })?;
        Ok(raster)
    }
}
