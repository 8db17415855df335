//! The limits on a view's size, which are checked before it is unfolded.

use crate::error::{Error, ErrorKind, Result};

/// How many objects a view may hold, and how many copies its duplicators may generate.
pub const MOST_OBJECTS: u64 = 20_000_000;

/// How many duplicators may be inside one another.
pub const MOST_NESTING: u32 = 32;

/// How often nodes and copies may be passed on the way to all objects.
const MOST_VISITS: u64 = 5 * MOST_OBJECTS;

/// How many transforms may be stored for all that moves.
const MOST_KEYS: u64 = 50_000_000;

/// What a block unfolds to.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub objects: u64,
    pub visits: u64,
    pub nesting: u32,
}

impl Size {
    pub const OBJECT: Self = Self { objects: 1, visits: 0, nesting: 0 };

    /// This size with `count` parts added, unless that passes a limit.
    #[inline]
    pub fn with_parts(self, part: Self, count: u64) -> Result<Self> {
        let objects = self.objects.saturating_add(part.objects.saturating_mul(count));
        let visits = self.visits.saturating_add((part.visits + 1).saturating_mul(count));
        check_objects(objects)?;
        check(visits, MOST_VISITS, "steps through nodes and duplicators")?;
        Ok(Self { objects, visits, nesting: self.nesting.max(part.nesting) })
    }
}

pub fn check_objects(count: u64) -> Result<()> {
    check(count, MOST_OBJECTS, "objects")
}

pub fn check_nesting(depth: u32) -> Result<()> {
    check(depth.into(), MOST_NESTING.into(), "duplicators inside one another")
}

pub fn check_keys(count: u64) -> Result<()> {
    check(count, MOST_KEYS, "transforms for motion blur")
}

#[inline]
fn check(count: u64, most: u64, what: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    let message = format!("this comes to at least {count} {what}, over the limit of {most}");
    Err(Error::new(ErrorKind::Limit, message))
}
