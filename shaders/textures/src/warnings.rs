//! What is found amiss only once rays read a picture.

use std::sync::Mutex;

use scene_core::Warning;

use crate::lock;

static WAITING: Mutex<Vec<Warning>> = Mutex::new(Vec::new());

pub fn warn(warning: Warning) {
    lock(&WAITING).push(warning);
}

/// The warnings since the last call, each once: missing UDIM tiles, and values that are not finite.
pub fn take_warnings() -> Vec<Warning> {
    let mut warnings = std::mem::take(&mut *lock(&WAITING));
    warnings.sort_by(|a, b| a.message().cmp(b.message()));
    warnings.dedup_by(|a, b| a.message() == b.message());
    warnings
}
