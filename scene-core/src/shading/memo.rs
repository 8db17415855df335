//! The cache of shader results at one shading point.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use glam::Vec3;

/// Up to this many results, a linear search beats hashing. Few points have more.
const MOST_LISTED: usize = 32;

/// Identifies one result of one shader, under one set of overrides of the shading point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct MemoKey {
    pub serial: u64,
    pub overrides: u64,
    pub output: u32,
}

/// Caches the results of shared shaders, so that each runs once at a point however many inputs it
/// feeds.
///
/// A [`Host`](super::Host) keeps one, and clears it for each shading point.
#[derive(Debug, Default)]
pub struct Memo(RefCell<Results>);

/// `None` is a failure, which is as much worth remembering as a value.
#[derive(Debug, Default)]
struct Results {
    listed: Vec<(MemoKey, Option<Vec3>)>,
    hashed: HashMap<MemoKey, Option<Vec3>, BuildHasherDefault<KeyHasher>>,
}

/// A multiplicative hash. The keys are not user input, so SipHash's protection is not worth its
/// cost.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Memo {
    /// Forgets everything, and keeps the memory.
    #[inline]
    pub fn clear(&self) {
        let Results { listed, hashed } = &mut *self.0.borrow_mut();
        if listed.len() == MOST_LISTED {
            hashed.clear();
        }
        listed.clear();
    }

    #[inline]
    pub(super) fn recall(&self, key: MemoKey) -> Option<Option<Vec3>> {
        let Results { listed, hashed } = &*self.0.borrow();
        let found = listed.iter().rev().find(|(known, _)| *known == key).map(|(_, result)| result);
        found.or_else(|| hashed.get(&key)).copied()
    }

    #[inline]
    pub(super) fn remember(&self, key: MemoKey, result: Option<Vec3>) {
        let Results { listed, hashed } = &mut *self.0.borrow_mut();
        if listed.len() < MOST_LISTED {
            listed.push((key, result));
        } else {
            hashed.insert(key, result);
        }
    }
}

#[test]
fn any_number_of_results_is_remembered_until_it_is_cleared() {
    let (memo, key) = (Memo::default(), |overrides| MemoKey { serial: 1, overrides, output: 0 });
    let result = |number: u64| Some(Vec3::splat(number as f32));
    (0..1000).for_each(|number| memo.remember(key(number), result(number)));
    assert!((0..1000).all(|number| memo.recall(key(number)) == Some(result(number))));
    memo.clear();
    assert!((0..1000).all(|number| memo.recall(key(number)).is_none()));
}
