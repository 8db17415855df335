//! The tiles that each thread used last. It reads them again with no lock and no count.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use scene_core::Result;

use super::budget::{Tile, TileKey, for_threads};
use crate::raster::Raster;

const SLOTS: usize = 256;

static FRONTS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static FRONT: RefCell<Front> = RefCell::new(Front::new());
}

type Slot = Option<(TileKey, Arc<Tile>)>;

/// Each tile has one slot that it can be in.
struct Front {
    slots: Box<[Slot; SLOTS]>,
    bytes: u64,
    /// The slot that was last emptied to make room.
    hand: usize,
}

impl Front {
    fn new() -> Self {
        FRONTS.fetch_add(1, Relaxed);
        Self { slots: Box::new([const { None }; SLOTS]), bytes: 0, hand: 0 }
    }

    fn empty(&mut self, slot: usize) {
        self.bytes -= self.slots[slot].take().map_or(0, |(_, tile)| tile.held.bytes());
    }

    fn put(&mut self, slot: usize, key: TileKey, tile: Arc<Tile>) {
        self.empty(slot);
        // A whole share is left over for the tiles that are on their way in.
        let room = (for_threads() / (FRONTS.load(Relaxed) + 1)).saturating_sub(tile.held.bytes());
        while self.bytes > room {
            self.hand = (self.hand + 1) % SLOTS;
            self.empty(self.hand);
        }
        self.bytes += tile.held.bytes();
        self.slots[slot] = Some((key, tile));
    }
}

impl Drop for Front {
    fn drop(&mut self) {
        FRONTS.fetch_sub(1, Relaxed);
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
    FRONT.with_borrow_mut(|front| match &front.slots[slot] {
        Some((known, tile)) if *known == key => Ok(read(&tile.raster)),
        _ => {
            let tile = fetch()?;
            let result = read(&tile.raster);
            front.put(slot, key, tile);
            Ok(result)
        }
    })
}
