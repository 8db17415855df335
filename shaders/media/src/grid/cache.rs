//! Reads each grid once, for as long as some block uses it.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::SystemTime;

use scene_core::{Error, ErrorKind, Result};

use super::reader::Reader;
use super::sparse::Grid;
use super::wanted::Wanted;
use super::{vdb, vol};

const MOST_BYTES: u64 = 16 << 30;

type Key = (PathBuf, u64, Option<SystemTime>, Wanted);

pub fn load(path: &Path, wanted: Wanted) -> Result<Option<Arc<Grid>>> {
    static GRIDS: LazyLock<Mutex<HashMap<Key, Weak<Grid>>>> = LazyLock::new(Mutex::default);
    let unreadable = |cause| Error::io("cannot read the grid", path, &cause);
    let metadata = path.metadata().map_err(unreadable)?;
    let named = |kind, message: &str| {
        Error::new(kind, format!("cannot read {}: {message}", path.display()))
    };
    if !metadata.is_file() || metadata.len() > MOST_BYTES {
        return Err(named(
            ErrorKind::Limit,
            &format!("expected a file of at most {} GiB", MOST_BYTES >> 30),
        ));
    }
    let key = (
        path.canonicalize().map_err(unreadable)?,
        metadata.len(),
        metadata.modified().ok(),
        wanted,
    );
    let mut grids = GRIDS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(grid) = grids.get(&key).and_then(Weak::upgrade) {
        return Ok(Some(grid));
    }
    let reader = &mut Reader::new(File::open(path).map_err(unreadable)?, metadata.len());
    let grid = match reader.array() {
        Ok(vdb::MAGIC) => vdb::read(reader, &key.3),
        Ok(vol::MAGIC) => vol::read(reader, &key.3),
        _ => Err(Error::new(ErrorKind::Unsupported, "it is neither OpenVDB nor a Mitsuba volume")),
    };
    let grid = grid.map_err(|error| named(error.kind(), error.message()))?.map(Arc::new);
    grids.retain(|_, grid| grid.strong_count() > 0);
    grids.extend(grid.as_ref().map(|grid| (key, Arc::downgrade(grid))));
    Ok(grid)
}
