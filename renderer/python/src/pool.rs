//! Long work, done on our own threads while Python goes on.
//!
//! Rayon's global pool is never used, since it would hang in a process that was forked.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use rayon::{ThreadPool, ThreadPoolBuilder};
use renderer::scene_core::{Error, ErrorKind, Result};

use crate::errors::{Outcome, caught};

/// The size of a main thread's stack, so that any scene that the command can load loads here too.
const STACK_BYTES: usize = 8 << 20;
const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// A pool of so many threads, or of one for each core. The key has the process id, since a forked
/// child inherits the map but not the threads.
fn pool(threads: Option<usize>) -> Result<&'static ThreadPool> {
    type Pools = BTreeMap<(u32, Option<usize>), &'static ThreadPool>;
    static POOLS: Mutex<Pools> = Mutex::new(Pools::new());
    let (mut pools, key) = (lock(&POOLS), (std::process::id(), threads));
    if let Some(pool) = pools.get(&key) {
        return Ok(pool);
    }
    let builder =
        ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK_BYTES);
    let refusal =
        |cause| Error::new(ErrorKind::Limit, format!("cannot start the threads: {cause}"));
    let pool = Box::leak(Box::new(builder.build().map_err(refusal)?));
    Ok(pools.entry(key).or_insert(pool))
}

/// Runs `work` without the GIL. Ctrl-C sets the flag that `work` is given, and `KeyboardInterrupt`
/// is raised once `work` has ended.
///
/// `work` must take no lock that another call may hold, since a rayon thread that waits steals
/// other calls' work, and could deadlock.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send,
) -> Outcome<T> {
    let (cancel, (sender, mut receiver)) = (&AtomicBool::new(false), channel());
    pool(threads)?.in_place_scope(|scope| {
        scope.spawn(move |_| _ = sender.send(caught(|| work(cancel))));
        let mut signal = None;
        loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(SIGNAL_CHECKS)) {
                Ok(result) => return signal.map_or_else(|| Ok(result?), Err),
                Err(RecvTimeoutError::Disconnected) => Err(Error::invalid("the work was lost"))?,
                Err(RecvTimeoutError::Timeout) => {}
            }
            signal = signal.or_else(|| py.check_signals().err().map(Into::into));
            cancel.store(signal.is_some(), Relaxed);
        }
    })
}

/// Waits for `mutex` without the GIL, which its holder may need.
pub fn locked<'a, T>(py: Python<'_>, mutex: &'a Mutex<T>) -> MutexGuard<'a, T> {
    mutex.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
}

/// Ignores poisoning, since the panic has been reported as an exception already.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
