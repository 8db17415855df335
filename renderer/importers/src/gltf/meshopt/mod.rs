//! Buffer views compressed by meshoptimizer, as the bitstream appendix of
//! `KHR_meshopt_compression` lays them out. `EXT_meshopt_compression` is a subset of it.
//!
//! It is decoded here because the reference library is C++, and this crate builds with no C
//! compiler and reads untrusted bytes with no `unsafe`.

mod attributes;
mod filters;
mod indices;

use scene_core::Result;

use super::schema::Meshopt;
use crate::report::{malformed, quoted, unsupported};

pub(super) fn decode(packed: &[u8], how: &Meshopt) -> Result<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *how;
    let narrowed = |indices: Vec<u32>| {
        indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect()
    };
    let decoded = match (how.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            attributes::decode(packed, count, stride)
        }
        ("TRIANGLES", 2 | 4) => indices::triangles(packed, count).map(narrowed),
        ("INDICES", 2 | 4) => indices::sequence(packed, count).map(narrowed),
        (mode, _) => {
            return Err(unsupported(format!(
                "meshopt has no mode {} with a stride of {stride}",
                quoted(mode)
            )));
        }
    };
    let mut bytes = decoded.ok_or_else(|| malformed("its meshopt data is cut short or damaged"))?;
    filters::apply(how.filter.as_deref().unwrap_or("NONE"), &mut bytes, stride)?;
    Ok(bytes)
}

/// The signed number that zigzag coding made `code` of, in two's complement.
fn unzigzag(code: u32) -> u32 {
    (code >> 1) ^ (code & 1).wrapping_neg()
}
