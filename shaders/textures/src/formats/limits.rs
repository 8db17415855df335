//! The sizes past which a picture is refused. `docs/textures.md` lists them.

use scene_core::glam::UVec2;
use scene_core::{Error, ErrorKind, Result};

use super::mipmap::StoredLevel;

const MOST_PIXELS_A_SIDE: u64 = 32768;
/// Of a file that is decoded whole, and of what it decodes to.
pub const MOST_BYTES: u64 = 4 << 30;
/// Past this, texture coordinates could hardly tell texels apart.
const MOST_TILED_SIDE: u64 = 1 << 18;
const MOST_TILE_SIDE: u64 = 2048;

/// Checks what a header claims. The file has `room` for so many pixels.
pub fn check_size([width, height]: [u64; 2], bytes_a_pixel: u64, room: u64) -> Result<()> {
    let is_within = |side| (1..=MOST_PIXELS_A_SIDE).contains(&side);
    if !(is_within(width) && is_within(height)) || width * height * bytes_a_pixel > MOST_BYTES {
        let limits = format!("1 to {MOST_PIXELS_A_SIDE} a side and {} GiB", MOST_BYTES >> 30);
        let cause = format!("it has {width} x {height} pixels, and the limits are {limits}");
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    if width * height > room {
        return Err(too_short(width, height));
    }
    Ok(())
}

fn too_short(width: u64, height: u64) -> Error {
    Error::new(ErrorKind::Syntax, format!("it is too short to hold {width} x {height} pixels"))
}

/// Checks a level of a tiled file of this `length`.
pub fn check_tiled(size: [u64; 2], tile: [u64; 2], key: u64, length: u64) -> Result<StoredLevel> {
    for (what, [width, height], most) in
        [("it has", size, MOST_TILED_SIDE), ("its tiles have", tile, MOST_TILE_SIDE)]
    {
        if width.min(height) == 0 || width.max(height) > most {
            let cause =
                format!("{what} {width} x {height} pixels, and the limits are 1 to {most} a side");
            return Err(Error::new(ErrorKind::Limit, cause));
        }
    }
    // Each tile has an entry of four bytes or more in a table.
    let tiles = size[0].div_ceil(tile[0]) * size[1].div_ceil(tile[1]);
    if tiles > (length / 4).min(u32::MAX.into()) {
        return Err(too_short(size[0], size[1]));
    }
    let [size, tile_size] = [size, tile].map(|sides| UVec2::from(sides.map(|side| side as u32)));
    Ok(StoredLevel { size, tile_size, key })
}
