//! Portable float maps, which the `image` crate does not read: a header of four words, and then
//! rows of floats from the bottom up.

use scene_core::{Error, ErrorKind, Result};

use super::admission::Admission;
use crate::raster::{Raster, Texels};

pub fn has_signature(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'F' | b'f', blank, ..] if blank.is_ascii_whitespace())
}

pub fn decode(bytes: &[u8], admission: &mut Admission) -> Result<Raster> {
    let (channels, mut rest) = (if bytes[1] == b'F' { 3 } else { 1 }, &bytes[2..]);
    let mut word = || {
        let text = rest.trim_ascii_start();
        let (word, after) = text.split_at(text.iter().position(u8::is_ascii_whitespace)?);
        rest = after.strip_prefix(b"\r\n").unwrap_or(&after[1..]);
        str::from_utf8(word).ok()
    };
    let mut header = || -> Option<(u32, u32, f32)> {
        Some((word()?.parse().ok()?, word()?.parse().ok()?, word()?.parse().ok()?))
    };
    let (width, height, scale) = header().ok_or_else(|| {
        Error::new(ErrorKind::Syntax, "its header lacks a width, a height or a scale")
    })?;
    let numbers = rest.as_chunks::<4>().0;
    let room = (numbers.len() / channels) as u64;
    let size = admission.admit([width, height].map(u64::from), 4 * channels as u64, room)?;

    // The sign of the scale gives the order of the bytes.
    let float = if scale < 0.0 { f32::from_le_bytes } else { f32::from_be_bytes };
    let rows = numbers.chunks_exact(width as usize * channels).take(height as usize).rev();
    let texels = Texels::Floats(rows.flatten().map(|&bytes| float(bytes) * scale.abs()).collect());
    Ok(Raster { size, channels, texels })
}
