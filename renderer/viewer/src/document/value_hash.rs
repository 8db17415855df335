//! Hashes of values by content. Unlike a `BlockId`, they can be compared between scenes and runs.

use std::collections::HashMap;

use scene_core::{BlockId, Scene, Value};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::address::name_of;

const MOST_DEPTH: usize = 256;
/// Only the start of an array is hashed, since hashing a whole mesh would slow every edit.
const MOST_ARRAY_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub struct ValueHash {
    /// Of an unnamed block's type, or of a named one's name. All constants are of one kind.
    pub kind: u64,
    /// Of that and all the values, through unnamed blocks.
    pub whole: u64,
}

pub fn combine(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0, |sum, hash| xxh3_64_with_seed(&hash.to_le_bytes(), sum))
}

pub struct ValueHasher<'a> {
    scene: &'a Scene,
    known: HashMap<BlockId, ValueHash>,
}

impl<'a> ValueHasher<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, known: HashMap::new() }
    }

    pub fn of(&mut self, value: &Value) -> ValueHash {
        self.value(value, 0)
    }

    /// Of a block's own values, even if it has a name.
    pub fn of_block(&mut self, id: BlockId) -> ValueHash {
        self.block(id, 0)
    }

    fn value(&mut self, value: &Value, depth: usize) -> ValueHash {
        let whole = match value {
            &Value::Link(id) => {
                let Some(name) = name_of(self.scene, id) else { return self.block(id, depth) };
                let hash = xxh3_64_with_seed(name.as_bytes(), 1);
                return ValueHash { kind: hash, whole: hash };
            }
            Value::List(elements) => combine(elements.iter().map(|it| self.value(it, depth).whole)),
            Value::Table(entries) => {
                combine(entries.iter().map(|(key, it)| {
                    xxh3_64_with_seed(key.as_bytes(), self.value(it, depth).whole)
                }))
            }
            Value::Array(array) => {
                let bytes = array.as_bytes();
                xxh3_64_with_seed(&bytes[..bytes.len().min(MOST_ARRAY_BYTES)], bytes.len() as u64)
            }
            constant => xxh3_64(format!("{constant:?}").as_bytes()),
        };
        ValueHash { kind: 0, whole }
    }

    fn block(&mut self, id: BlockId, depth: usize) -> ValueHash {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let Ok(block) = self.scene.block(id) else { return ValueHash { kind: 0, whole: 0 } };
        let kind = xxh3_64(block.factory().name().as_bytes());
        let values = block.values().filter(|_| depth < MOST_DEPTH).map(|(param, value)| {
            xxh3_64_with_seed(param.name().as_bytes(), self.value(value, depth + 1).whole)
        });
        let hash = ValueHash { kind, whole: combine(values.chain([kind])) };
        self.known.insert(id, hash);
        hash
    }
}
