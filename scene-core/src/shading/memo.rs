use std::cell::RefCell;

use glam::Vec3;

/// Identifies one shader's result at one form of a shading point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MemoKey {
    pub serial: u64,
    pub overrides: u64,
    pub output: u32,
}

/// Remembers the results of shared shaders, so that a diamond in a tree costs no more than a line.
///
/// A [`Host`](super::Host) keeps one, and clears it for each shading point.
#[derive(Debug, Default)]
pub struct Memo(RefCell<Vec<(MemoKey, Option<Vec3>)>>);

impl Memo {
    /// Forgets everything, and keeps the memory.
    #[inline]
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    /// The inner `None` is a failure, which is as much worth remembering as a value.
    #[inline]
    pub(super) fn recall(&self, key: MemoKey) -> Option<Option<Vec3>> {
        self.0.borrow().iter().rev().find(|(known, _)| *known == key).map(|(_, result)| *result)
    }

    #[inline]
    pub(super) fn remember(&self, key: MemoKey, result: Option<Vec3>) {
        self.0.borrow_mut().push((key, result));
    }
}
