//! Blosc 1 chunks with LZ4 or zlib inside, as OpenVDB writes them.
//!
//! Only the framing and the byte shuffle are here, which spares linking the C library. `lz4_flex`
//! and `flate2` do the decompression.

use std::io::Read;

const SHUFFLED: u8 = 1;
const COPIED: u8 = 2;
const BIT_SHUFFLED: u8 = 4;
const UNSPLIT: u8 = 16;
const HEADER: usize = 16;

/// Fills all of `out` from a zlib stream. `None` if the data is damaged or too short.
pub fn inflate(packed: &[u8], out: &mut [u8]) -> Option<()> {
    flate2::bufread::ZlibDecoder::new(packed).read_exact(out).ok()
}

/// As [`inflate`], for a Blosc chunk. A chunk is a list of blocks, and a block may be split into
/// one stream for each byte of its numbers.
pub fn decompress(chunk: &[u8], out: &mut [u8]) -> Option<()> {
    let number = |at: usize| Some(u32::from_le_bytes(*chunk.get(at..)?.first_chunk()?) as usize);
    let (length, block_length) = (number(4)?, number(8)?);
    let (flags, width) = (chunk[2], usize::from(chunk[3]));
    if length != out.len() || flags & BIT_SHUFFLED != 0 {
        return None;
    }
    if flags & COPIED != 0 || length == 0 {
        return chunk.get(HEADER..HEADER + length).map(|copy| out.copy_from_slice(copy));
    }
    for (index, block) in
        out.chunks_mut(Some(block_length).filter(|_| block_length.min(width) > 0)?).enumerate()
    {
        let is_split = flags & UNSPLIT == 0
            && block.len() == block_length
            && width <= 16
            && block_length / width >= 128;
        let mut at = number(HEADER + 4 * index)?;
        for stream in block.chunks_mut(if is_split { block_length / width } else { block_length }) {
            let packed = chunk.get(at + 4..)?.get(..number(at)?)?;
            at += 4 + packed.len();
            match flags >> 5 {
                _ if packed.len() == stream.len() => stream.copy_from_slice(packed),
                1 => {
                    _ = lz4_flex::block::decompress_into(packed, stream)
                        .ok()
                        .filter(|&it| it == stream.len())?
                }
                3 => inflate(packed, stream)?,
                _ => return None,
            }
        }
        if flags & SHUFFLED != 0 {
            let (planes, count) = (block.to_vec(), block.len() / width);
            for (at, byte) in block[..count * width].iter_mut().enumerate() {
                *byte = planes[at % width * count + at / width];
            }
        }
    }
    Some(())
}
