//! What pictures have cost since the process began.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::{cache, lock};

static METERS: Mutex<BTreeMap<String, Arc<Meter>>> = Mutex::new(BTreeMap::new());

/// The counts of all pictures with one name.
#[derive(Default)]
pub struct Meter {
    read: AtomicU64,
    spilled: AtomicU64,
    read_back: AtomicU64,
    nanoseconds: AtomicU64,
}

impl Meter {
    pub fn named(name: &str) -> Arc<Self> {
        lock(&METERS).entry(name.to_owned()).or_default().clone()
    }

    pub fn count_read(&self, bytes: usize) {
        self.read.fetch_add(bytes as u64, Relaxed);
    }

    pub fn count_spilled(&self, bytes: u64) {
        self.spilled.fetch_add(bytes, Relaxed);
    }

    pub fn count_read_back(&self, bytes: usize) {
        self.read_back.fetch_add(bytes as u64, Relaxed);
    }

    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), work());
        self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        result
    }
}

/// What one picture has cost. Embedded pictures count as one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// Its path.
    pub name: String,
    /// Bytes that were read from its file.
    pub read: u64,
    /// Bytes that were written to a temporary file, for want of memory.
    pub spilled: u64,
    /// Bytes that were read from there.
    pub read_back: u64,
    /// Spent on all of that and on decoding, summed over threads.
    pub time: Duration,
}

/// The state of the cache.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The bound, in bytes.
    pub memory: u64,
    /// The most bytes that it has held.
    pub peak: u64,
    /// Each picture that a block has named, with the slowest first.
    pub pictures: Vec<Cost>,
}

/// What pictures have cost since the process began.
pub fn stats() -> Stats {
    let cost = |(name, meter): (&String, &Arc<Meter>)| Cost {
        name: name.clone(),
        read: meter.read.load(Relaxed),
        spilled: meter.spilled.load(Relaxed),
        read_back: meter.read_back.load(Relaxed),
        time: Duration::from_nanos(meter.nanoseconds.load(Relaxed)),
    };
    let mut pictures: Vec<_> = lock(&METERS).iter().map(cost).collect();
    pictures.sort_by_key(|cost| Reverse(cost.time));
    Stats { memory: cache::memory(), peak: cache::peak(), pictures }
}
