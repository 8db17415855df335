//! A small cache of tiles for each thread, in front of the shared one. A hit takes no lock and
//! touches no reference count.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use scene_core::Result;

use super::budget::{Tile, TileKey, for_threads};
use crate::raster::Raster;

const SLOTS: usize = 256;

static THREADS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static CACHE: RefCell<ThreadCache> = RefCell::new(ThreadCache::new());
}

type Slot = Option<(TileKey, Arc<Tile>)>;

/// Direct-mapped: the hash of a key gives its only slot.
struct ThreadCache {
    slots: Box<[Slot; SLOTS]>,
    bytes: u64,
    /// The slot that was last emptied to make room.
    hand: usize,
}

impl ThreadCache {
    fn new() -> Self {
        THREADS.fetch_add(1, Relaxed);
        Self { slots: Box::new([const { None }; SLOTS]), bytes: 0, hand: 0 }
    }

    fn empty(&mut self, slot: usize) {
        self.bytes -= self.slots[slot].take().map_or(0, |(_, tile)| tile.held.bytes());
    }

    fn put(&mut self, slot: usize, key: TileKey, tile: Arc<Tile>) {
        self.empty(slot);
        // Dividing by one thread more leaves room for the tiles that are being read.
        let room = (for_threads() / (THREADS.load(Relaxed) + 1)).saturating_sub(tile.held.bytes());
        while self.bytes > room {
            self.hand = (self.hand + 1) % SLOTS;
            self.empty(self.hand);
        }
        self.bytes += tile.held.bytes();
        self.slots[slot] = Some((key, tile));
    }
}

impl Drop for ThreadCache {
    fn drop(&mut self) {
        THREADS.fetch_sub(1, Relaxed);
    }
}

/// Shows `read` the tile with this `key`, which `fetch` finds if this thread does not have it.
#[inline]
pub fn with_tile<R>(
    key: TileKey,
    fetch: impl FnOnce() -> Result<Arc<Tile>>,
    read: impl FnOnce(&Raster) -> R,
) -> Result<R> {
    let mixed = (key.level << 32 | u64::from(key.tile)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let slot = (mixed >> (u64::BITS - SLOTS.ilog2())) as usize;
    CACHE.with_borrow_mut(|cache| match &cache.slots[slot] {
        Some((known, tile)) if *known == key => Ok(read(&tile.raster)),
        _ => {
            let tile = fetch()?;
            let result = read(&tile.raster);
            cache.put(slot, key, tile);
            Ok(result)
        }
    })
}
