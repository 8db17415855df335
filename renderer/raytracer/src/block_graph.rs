//! Walks from blocks to all that they depend on.

use std::collections::HashSet;

use scene_core::Instance;

/// The `tops` and what they depend on. A block that several depend on is reached once.
fn walk<'a>(tops: impl IntoIterator<Item = &'a Instance>) -> impl Iterator<Item = &'a Instance> {
    let (mut waiting, mut seen) = (Vec::from_iter(tops), HashSet::new());
    std::iter::from_fn(move || {
        let block = waiting.pop()?;
        waiting.extend(block.dependencies().iter().filter(|below| seen.insert(below.serial())));
        Some(block)
    })
}

/// A block that `is_wanted`, among the `tops` and all that they depend on.
#[cold]
pub(crate) fn find_block<'a>(
    tops: impl IntoIterator<Item = &'a Instance>,
    is_wanted: impl Fn(&Instance) -> bool,
) -> Option<&'a Instance> {
    walk(tops).find(|block| is_wanted(block))
}

/// How many blocks `top` depends on, directly or not.
pub(crate) fn blocks_below(top: &Instance) -> usize {
    walk([top]).skip(1).count()
}
