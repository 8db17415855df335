//! How much geometry one block may generate.

use scene_core::{Error, ErrorKind, Result};

const MOST_PRIMITIVES: u64 = 50_000_000;

/// Refuses `count` triangles or curve points, before any is made, if they are too many.
pub fn check_primitives(count: u64, what: &str, param: &str) -> Result<()> {
    if count <= MOST_PRIMITIVES {
        return Ok(());
    }
    let message = format!("this would make {count} {what}, over the limit of {MOST_PRIMITIVES}");
    Err(Error::new(ErrorKind::Limit, message).with_param(param))
}
