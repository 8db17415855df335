//! Handles to blocks: a slot index, and a stamp that tells a stale handle.

use std::sync::atomic::{AtomicU64, Ordering};

/// A handle to a block in a scene. Once the block has gone, or in another scene, using it is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId {
    index: u32,
    stamp: u64,
}

impl BlockId {
    pub(crate) fn new(index: usize) -> Self {
        Self { index: index as u32, stamp: unique_number() }
    }

    /// An id that no scene has, for a block that has not been added yet.
    #[doc(hidden)]
    pub fn unattached() -> Self {
        Self::foreign(unique_number())
    }

    /// Within a plugin, the id of the host's block that has this number.
    pub(crate) fn foreign(number: u64) -> Self {
        Self { index: u32::MAX, stamp: number }
    }

    pub(crate) fn index(self) -> usize {
        self.index as usize
    }

    /// A number above zero that no other block in this process has had or will have.
    pub fn to_number(self) -> u64 {
        self.stamp
    }
}

pub(crate) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
