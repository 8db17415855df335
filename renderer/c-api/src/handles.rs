//! Handles are numbers that are never used again, so a stale one is noticed.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use raytracer::Stage;
use scene_core::{BlockId, Registry, Scene};

use crate::status::{Failure, Outcome, RmStatus};

/// A set of block types. No handle is ever 0.
pub type RmRegistry = u64;
/// A graph of blocks.
pub type RmScene = u64;
/// A block of a scene. It needs no freeing, and goes stale when the block or the scene goes.
pub type RmBlock = u64;

pub static REGISTRIES: Table<Arc<Mutex<Registry>>> = Table::new("registry");
pub static SCENES: Table<Arc<Mutex<OpenScene>>> = Table::new("scene");
pub static BLOCKS: Table<(RmScene, BlockId)> = Table::new("block");

/// The live handles of one sort.
pub struct Table<T> {
    sort: &'static str,
    entries: Mutex<BTreeMap<u64, T>>,
}

/// Ignores poisoning: a call that fails changes nothing, so the data is sound after a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_handle() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<T: Clone> Table<T> {
    const fn new(sort: &'static str) -> Self {
        Self { sort, entries: Mutex::new(BTreeMap::new()) }
    }

    pub fn insert(&self, make: impl FnOnce(u64) -> T) -> u64 {
        let handle = new_handle();
        lock(&self.entries).insert(handle, make(handle));
        handle
    }

    pub fn get(&self, handle: u64) -> Outcome<T> {
        lock(&self.entries).get(&handle).cloned().ok_or_else(|| self.stale(handle))
    }

    pub fn remove(&self, handle: u64) -> Outcome<T> {
        lock(&self.entries).remove(&handle).ok_or_else(|| self.stale(handle))
    }

    fn stale(&self, handle: u64) -> Failure {
        let text = format!("{handle} is not the handle of a live {}", self.sort);
        Failure(RmStatus::RM_STALE_HANDLE, text)
    }
}

/// A scene, with the handles that have been given out for its blocks.
pub struct OpenScene {
    pub scene: Scene,
    /// What the latest render prepared, for the next to share.
    pub stage: Option<Stage>,
    handle: RmScene,
    blocks: HashMap<BlockId, RmBlock>,
}

impl OpenScene {
    pub fn open(scene: Scene) -> RmScene {
        SCENES.insert(|handle| {
            Arc::new(Mutex::new(Self { scene, stage: None, handle, blocks: HashMap::new() }))
        })
    }

    /// The one handle of a block.
    pub fn handle_of(&mut self, id: BlockId) -> RmBlock {
        // Blocks also go when they are disconnected, so their handles are swept up now and then.
        if self.blocks.len() > 2 * self.scene.block_count() {
            let gone = self.blocks.extract_if(|&id, _| !self.scene.contains(id));
            gone.for_each(|(_, block)| _ = BLOCKS.remove(block));
        }
        *self.blocks.entry(id).or_insert_with(|| BLOCKS.insert(|_| (self.handle, id)))
    }
}

impl Drop for OpenScene {
    fn drop(&mut self) {
        self.blocks.values().for_each(|&block| _ = BLOCKS.remove(block));
    }
}

/// A copy of a registry as it is now.
pub fn registry(handle: RmRegistry) -> Outcome<Registry> {
    Ok(lock(&*REGISTRIES.get(handle)?).clone())
}

pub fn with_scene<T>(
    handle: RmScene,
    work: impl FnOnce(&mut OpenScene) -> Outcome<T>,
) -> Outcome<T> {
    work(&mut lock(&*SCENES.get(handle)?))
}

pub fn with_block<T>(
    handle: RmBlock,
    work: impl FnOnce(&mut OpenScene, BlockId) -> Outcome<T>,
) -> Outcome<T> {
    let (scene, id) = BLOCKS.get(handle)?;
    with_scene(scene, |open| work(open, id))
}
