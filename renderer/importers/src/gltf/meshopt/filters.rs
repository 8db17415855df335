//! The lossy forms in which meshopt stores directions, rotations, floats and colours.

use std::f32::consts::FRAC_1_SQRT_2;

use scene_core::{Result, Vec3};

use crate::report::{quoted, unsupported};

pub(super) fn apply(filter: &str, bytes: &mut [u8], stride: usize) -> Result<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4 | 8) => in_fours(bytes, stride, octahedral),
        ("QUATERNION", 8) => in_fours(bytes, stride, quaternion),
        ("COLOR", 4 | 8) => in_fours(bytes, stride, color),
        ("EXPONENTIAL", _) => {
            for word in bytes.as_chunks_mut().0 {
                let code = i32::from_le_bytes(*word);
                *word = ((code << 8 >> 8) as f32 * 2f32.powi(code >> 24)).to_le_bytes();
            }
        }
        _ => {
            return Err(unsupported(format!(
                "meshopt has no filter {} with a stride of {stride}",
                quoted(filter)
            )));
        }
    }
    Ok(())
}

/// Runs `decode` on the four signed numbers of each element. It is told their greatest value.
fn in_fours(bytes: &mut [u8], stride: usize, decode: fn([i32; 4], f32) -> [f32; 4]) {
    let size = stride / 4;
    for element in bytes.chunks_exact_mut(stride) {
        let signed = |index: usize| match size {
            1 => element[index].cast_signed().into(),
            _ => i16::from_le_bytes([element[2 * index], element[2 * index + 1]]).into(),
        };
        let decoded = decode(std::array::from_fn(signed), if size == 1 { 127.0 } else { 32767.0 });
        for (place, number) in element.chunks_exact_mut(size).zip(decoded) {
            place.copy_from_slice(&(number.round() as i32).to_le_bytes()[..size]);
        }
    }
}

fn octahedral([x, y, one, spare]: [i32; 4], most: f32) -> [f32; 4] {
    let [x, y] = [x, y].map(|coordinate| coordinate as f32 / one as f32);
    let z = 1.0 - x.abs() - y.abs();
    let unfold = |coordinate: f32| coordinate - z.min(0.0).copysign(coordinate);
    (Vec3::new(unfold(x), unfold(y), z).normalize_or_zero() * most).extend(spare as f32).to_array()
}

fn quaternion([x, y, z, last]: [i32; 4], most: f32) -> [f32; 4] {
    let small = Vec3::new(x as f32, y as f32, z as f32) * FRAC_1_SQRT_2 / (last | 3) as f32;
    let mut parts = [(1.0 - small.length_squared()).max(0.0).sqrt(), small.x, small.y, small.z];
    parts.rotate_right(last as usize & 3);
    parts.map(|part| part * most)
}

fn color([luma, orange, green, alpha]: [i32; 4], most: f32) -> [f32; 4] {
    let white = 2 * most as i32 + 1;
    let (luma, alpha) = (luma & white, alpha & white);
    // The top bit of alpha marks how many bits all four have.
    let range = (2 << (alpha | 1).ilog2()) - 1;
    let alpha = (alpha & range >> 1) << 1 | alpha & 1;
    let channels = [luma + orange - green, luma + green, luma - orange - green, alpha];
    channels.map(|channel| channel as f32 * white as f32 / range as f32)
}
