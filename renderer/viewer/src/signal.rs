//! A value whose changes other threads can wait for.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Locks `mutex` even after a panic, so that unsaved work can still be saved.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Signal<T> {
    state: Mutex<(u64, T)>,
    changed: Condvar,
}

impl<T: Clone> Signal<T> {
    /// Changes the value, and gives its new version.
    pub fn update(&self, change: impl FnOnce(&mut T)) -> u64 {
        let mut state = lock(&self.state);
        change(&mut state.1);
        state.0 += 1;
        self.changed.notify_all();
        state.0
    }

    /// Changes the value without a new version, so that nobody is woken.
    pub fn amend<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        change(&mut lock(&self.state).1)
    }

    pub fn get(&self) -> T {
        lock(&self.state).1.clone()
    }

    pub fn version(&self) -> u64 {
        lock(&self.state).0
    }

    /// The version and the value, once the version is not `seen` or `timeout` has run out.
    pub fn wait(&self, seen: u64, timeout: Duration) -> (u64, T) {
        let state = lock(&self.state);
        let waited = self.changed.wait_timeout_while(state, timeout, |state| state.0 == seen);
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}
