//! How much geometry one block may generate.

use scene_core::__private::memory;
use scene_core::{Error, ErrorKind, Result};

const MOST_PRIMITIVES: u64 = 50_000_000;
/// What each takes at the least, before any tree is built over it.
const LEAST_BYTES: u64 = 16;

/// Refuses `count` triangles or curve points, before any is made, if they are too many.
pub fn check_primitives(count: u64, what: &str, param: &str) -> Result<()> {
    if count <= MOST_PRIMITIVES {
        let claimed = memory::claim(count * LEAST_BYTES, format_args!("{count} {what}"));
        return claimed.map_err(|error| error.with_param(param));
    }
    let message = format!("this would make {count} {what}, over the limit of {MOST_PRIMITIVES}");
    Err(Error::new(ErrorKind::Limit, message).with_param(param))
}
