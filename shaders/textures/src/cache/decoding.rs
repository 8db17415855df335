//! Limits how many untiled pictures are decoded at once, since each is whole in memory meanwhile.

use std::sync::{Condvar, Mutex, PoisonError};

use super::budget::memory;
use crate::lock;

/// Decoding may take twice a small budget, up to this many bytes. Otherwise threads would mostly
/// wait for one another.
const AMPLE: u64 = 256_000_000;

struct Load {
    bytes: u64,
    /// The permits that are not waiting for more.
    running: usize,
}

static LOAD: Mutex<Load> = Mutex::new(Load { bytes: 0, running: 0 });
static HAS_FALLEN: Condvar = Condvar::new();

/// A claim on memory for decoding, which is released on drop.
#[derive(Default)]
pub struct Permit {
    bytes: Option<u64>,
}

impl Permit {
    /// Waits until `more` fits, or nobody else is at work.
    pub fn grow(&mut self, more: u64) {
        let most = memory().saturating_mul(2).min(AMPLE).max(memory() / 4);
        let mut load = lock(&LOAD);
        load.running -= usize::from(self.bytes.is_some());
        let must_wait = |load: &mut Load| load.running > 0 && load.bytes + more > most;
        let mut load =
            HAS_FALLEN.wait_while(load, must_wait).unwrap_or_else(PoisonError::into_inner);
        (load.bytes, load.running) = (load.bytes + more, load.running + 1);
        *self.bytes.get_or_insert(0) += more;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let Some(bytes) = self.bytes else { return };
        let mut load = lock(&LOAD);
        (load.bytes, load.running) = (load.bytes - bytes, load.running - 1);
        HAS_FALLEN.notify_all();
    }
}
