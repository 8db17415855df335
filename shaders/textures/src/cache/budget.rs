//! The bound on memory, how it is shared out, and the one cache of tiles.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};
use scene_core::__private::memory::usage;

use crate::lock;
use crate::raster::Raster;

/// The default budget if the system does not report its free memory.
const USUAL_MEMORY: u64 = 4_000_000_000;
/// A tile that is larger than its shard is never kept.
const LEAST_SHARD: u64 = 8 << 20;
/// What the allocator and the cache's tables take for each tile.
const TILE_OVERHEAD: u64 = 192;

/// Zero until it is set or needed.
static MEMORY: AtomicU64 = AtomicU64::new(0);
static HELD: AtomicU64 = AtomicU64::new(0);
static PEAK: AtomicU64 = AtomicU64::new(0);
/// The bytes of tiles in temporary files.
pub static SPILLED: AtomicU64 = AtomicU64::new(0);
/// The bytes of whole levels. It is locked while the cache's capacity changes.
static RESIDENT: Mutex<u64> = Mutex::new(0);
static TILES: OnceLock<TileCache> = OnceLock::new();

/// Bounds the memory that all pictures of the process hold. The default is a third of what is free
/// when the first is read.
///
/// Pictures that are whole in memory already stay so, until no block uses them.
pub fn set_memory(bytes: u64) {
    let resident = lock(&RESIDENT);
    MEMORY.store(bytes.max(1), Relaxed);
    resize(*resident);
}

pub fn memory() -> u64 {
    if MEMORY.load(Relaxed) == 0 {
        let third = usage().map_or(USUAL_MEMORY, |it| it.free.min(it.free_addresses) / 3);
        _ = MEMORY.compare_exchange(0, third.max(1), Relaxed, Relaxed);
    }
    MEMORY.load(Relaxed)
}

pub fn peak() -> u64 {
    PEAK.load(Relaxed)
}

/// For the tiles that threads hold after the cache has let them go.
pub fn for_threads() -> u64 {
    memory() / 8
}

/// For the tables of open files.
pub fn for_readers() -> u64 {
    memory() / 16
}

fn for_tiles(resident: u64) -> u64 {
    memory().saturating_sub(resident + for_threads() + for_readers())
}

fn resize(resident: u64) {
    TILES.get().into_iter().for_each(|tiles| tiles.set_capacity(for_tiles(resident)));
}

/// Bytes that count towards the peak for as long as this lives.
pub struct Held(u64);

impl Held {
    pub fn new(bytes: u64) -> Self {
        let held = HELD.fetch_add(bytes, Relaxed) + bytes;
        if held > peak() {
            PEAK.fetch_max(held, Relaxed);
        }
        Self(bytes)
    }

    pub fn bytes(&self) -> u64 {
        self.0
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        HELD.fetch_sub(self.0, Relaxed);
    }
}

/// The claim on the budget of a level that stays whole in memory.
pub struct Resident(Held);

impl Resident {
    pub fn claim(bytes: u64) -> Option<Self> {
        // Once anything has been spilled, only small levels stay whole. The memory is better spent
        // on the tiles that rays ask for.
        let largest = memory() / if SPILLED.load(Relaxed) > 0 { 256 } else { 4 };
        let mut resident = lock(&RESIDENT);
        if bytes > largest || *resident + bytes > memory() / 2 {
            return None;
        }
        *resident += bytes;
        resize(*resident);
        Some(Self(Held::new(bytes)))
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        let mut resident = lock(&RESIDENT);
        *resident -= self.0.bytes();
        resize(*resident);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileKey {
    /// The id of the level, which is never reused.
    pub level: u64,
    pub tile: u32,
}

pub struct Tile {
    pub raster: Raster,
    pub held: Held,
}

impl Tile {
    pub fn new(raster: Raster) -> Arc<Self> {
        Arc::new(Self { held: Held::new(raster.bytes().len() as u64 + TILE_OVERHEAD), raster })
    }
}

#[derive(Clone)]
pub struct ByBytes;

impl Weighter<TileKey, Arc<Tile>> for ByBytes {
    fn weight(&self, _: &TileKey, tile: &Arc<Tile>) -> u64 {
        tile.held.bytes()
    }
}

pub type TileCache = Cache<TileKey, Arc<Tile>, ByBytes>;

pub fn tile_cache() -> &'static TileCache {
    TILES.get().unwrap_or_else(|| {
        let resident = lock(&RESIDENT);
        TILES.get_or_init(|| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
            let shards = 1 << (memory() / LEAST_SHARD).clamp(1, 4 * cores).ilog2();
            let options =
                OptionsBuilder::new().shards(shards).weight_capacity(for_tiles(*resident)).build();
            let options = options.expect("the capacity is given");
            let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
            Cache::with_options(options, ByBytes, hasher, lifecycle)
        })
    })
}
