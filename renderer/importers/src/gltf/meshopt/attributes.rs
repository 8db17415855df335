//! Elements as differences from the one before, with each byte position packed by itself.

use super::unzigzag;

const GROUP: usize = 16;
const MOST_IN_BLOCK: usize = 256;

pub(super) fn decode(packed: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    let (has_modes, rest) = match packed.split_first()? {
        (0xa0, rest) => (false, rest),
        (0xa1, rest) => (true, rest),
        _ => return None,
    };
    let (tail_length, padded) = if has_modes { (stride + stride / 4, 24) } else { (stride, 32) };
    let (mut data, tail) =
        rest.split_at_checked(rest.len().checked_sub(tail_length.max(padded))?)?;
    let (baseline, modes) = tail[tail.len() - tail_length..].split_at(stride);
    let mut previous: Vec<_> =
        baseline.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();

    let block = ((8192 / stride) & !(GROUP - 1)).min(MOST_IN_BLOCK);
    let (mut bytes, mut planes) = (Vec::new(), vec![[0; MOST_IN_BLOCK]; stride]);
    for first in (0..count).step_by(block) {
        let elements = block.min(count - first);
        let controls = data.split_off(..modes.len())?;
        for (position, plane) in planes.iter_mut().enumerate() {
            let widths = match has_modes.then(|| two_bits(controls, position)) {
                None => [0, 2, 4, 8],
                Some(0) => [0, 1, 2, 4],
                Some(1) => [1, 2, 4, 8],
                Some(2) => {
                    plane.fill(0);
                    continue;
                }
                Some(_) => {
                    plane[..elements].copy_from_slice(data.split_off(..elements)?);
                    continue;
                }
            };
            let groups = elements.div_ceil(GROUP);
            let header = data.split_off(..groups.div_ceil(4))?;
            for (index, group) in plane.as_chunks_mut().0[..groups].iter_mut().enumerate() {
                unpack(&mut data, widths[two_bits(header, index)], group)?;
            }
        }
        for element in 0..elements {
            for (channel, (four, value)) in
                planes.as_chunks::<4>().0.iter().zip(&mut previous).enumerate()
            {
                let difference = u32::from_le_bytes(four.each_ref().map(|plane| plane[element]));
                *value = advance(*value, difference, modes.get(channel).copied().unwrap_or(0))?;
                bytes.extend(value.to_le_bytes());
            }
        }
    }
    data.is_empty().then_some(bytes)
}

fn two_bits(bytes: &[u8], index: usize) -> usize {
    usize::from(bytes[index / 4] >> (2 * (index % 4)) & 3)
}

/// Reads values of `width` bits. One of all ones means that a whole byte follows the group.
fn unpack(data: &mut &[u8], width: usize, group: &mut [u8; GROUP]) -> Option<()> {
    let fields = data.split_off(..GROUP * width / 8)?;
    match width {
        0 => group.fill(0),
        8 => group.copy_from_slice(fields),
        _ => {
            let escape = (1 << width) - 1;
            for (index, value) in group.iter_mut().enumerate() {
                let bit = index * width;
                let shift = if width == 1 { bit % 8 } else { 8 - width - bit % 8 };
                let field = fields[bit / 8] >> shift & escape;
                *value = if field == escape { *data.split_off_first()? } else { field };
            }
        }
    }
    Some(())
}

/// The next value of four bytes, which `mode` treats as four, two or one number.
fn advance(value: u32, difference: u32, mode: u8) -> Option<u32> {
    let lanes = |bits: u32| {
        let mask: u32 = (1 << bits) - 1;
        let lane = |shift: u32| {
            ((value >> shift).wrapping_add(unzigzag(difference >> shift & mask)) & mask) << shift
        };
        (0..32 / bits).map(|index| lane(index * bits)).sum()
    };
    match mode & 15 {
        0 => Some(lanes(8)),
        1 => Some(lanes(16)),
        2 => Some(value ^ difference.rotate_right((mode >> 4).into())),
        _ => None,
    }
}
