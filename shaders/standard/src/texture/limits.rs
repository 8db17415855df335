//! The sizes past which a picture is refused. `docs/importers.md` lists them.

use scene_core::__private::memory;
use scene_core::{Error, ErrorKind, Result};

const MOST_PIXELS_A_SIDE: u64 = 32768;
/// Of a file, and of what it decodes to.
pub const MOST_BYTES: u64 = 4 << 30;

/// Checks what a header claims before memory is taken for it. The file has `room` for so many pixels.
pub fn check_size([width, height]: [u64; 2], bytes_a_pixel: u64, room: u64) -> Result<()> {
    let is_within = |side| (1..=MOST_PIXELS_A_SIDE).contains(&side);
    if !(is_within(width) && is_within(height)) || width * height * bytes_a_pixel > MOST_BYTES {
        let limits = format!("1 to {MOST_PIXELS_A_SIDE} a side and {} GiB", MOST_BYTES >> 30);
        let cause = format!("it has {width} x {height} pixels, and the limits are {limits}");
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    if width * height > room {
        let cause = format!("it is too short to hold {width} x {height} pixels");
        return Err(Error::new(ErrorKind::Syntax, cause));
    }
    memory::claim(width * height * bytes_a_pixel, format_args!("a {width} x {height} picture"))
}
