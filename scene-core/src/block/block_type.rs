//! The identity of a block type.

use std::fmt;
use std::sync::Arc;

/// What identifies a block type in every program and file: a category and two integers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockType {
    category: Arc<str>,
    aa: u32,
    bb: u32,
}

impl BlockType {
    /// The type with this category and these integers.
    pub fn new(category: &str, aa: u32, bb: u32) -> Self {
        Self { category: category.into(), aa, bb }
    }

    /// The type whose integers are the high and low halves of the 64-bit FNV-1a hash of `name`.
    pub fn from_name(category: &str, name: &str) -> Self {
        let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Self::new(category, (hash >> 32) as u32, hash as u32)
    }

    /// The sort of block, such as `shader` or `light`. The set is open.
    pub fn category(&self) -> &str {
        &self.category
    }

    /// The first integer.
    pub fn aa(&self) -> u32 {
        self.aa
    }

    /// The second integer.
    pub fn bb(&self) -> u32 {
        self.bb
    }
}

/// `category:aa:bb`, with the integers in hexadecimal.
impl fmt::Display for BlockType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{:08x}:{:08x}", self.category, self.aa, self.bb)
    }
}
