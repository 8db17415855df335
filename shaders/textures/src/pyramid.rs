//! Smaller copies of a picture whose file has none.

use scene_core::glam::{UVec2, Vec4};
use scene_core::procedural::hash_cell;

use crate::depth::{Depth, Rgbe};
use crate::raster::{Raster, Texels};

/// Each subsampled copy is this many times smaller than the last, along each side.
pub const SUBSAMPLING: u32 = 4;
/// The least length of a copy's longer side. That many texels give a picture's mean to half a
/// percent.
const LEAST_SUBSAMPLED_SIDE: u32 = 128;

/// One texel at random out of each small square, unless too few would be left.
///
/// A mean would flatten a normal map, and change whatever a ramp or a cut-off makes of a colour.
/// Samples keep the share of each value, and pictures of one size keep the same texels.
pub fn subsampled(raster: &Raster) -> Option<Raster> {
    let size = raster.size.map(|side| side.div_ceil(SUBSAMPLING));
    if size.max_element() < LEAST_SUBSAMPLED_SIDE {
        return None;
    }
    let (mut subsampled, each) = (raster.blank(size), raster.bytes_a_texel());
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let (bytes, scale) = (raster.bytes(), raster.size.as_dvec2() / size.as_dvec2());
    for (texel, at) in subsampled.bytes_mut().chunks_exact_mut(each).zip(places) {
        let random = hash_cell(at.extend(0).as_ivec3(), size.x);
        let within = (UVec2::new(random & 0xffff, random >> 16).as_dvec2() + 0.5) / 65536.0;
        let picked = ((at.as_dvec2() + within) * scale).as_uvec2();
        texel.copy_from_slice(&bytes[raster.index(picked) * each..][..each]);
    }
    Some(subsampled)
}

/// The next level of a mipmap, averaged in linear light, unless this is a single texel.
pub fn halved(raster: &Raster, is_srgb: bool) -> Option<Raster> {
    if raster.size == UVec2::ONE {
        return None;
    }
    let size = raster.size.map(|side| side.div_ceil(2));
    let texels = match raster.texels {
        Texels::Bytes(_) => Texels::Bytes(resampled(raster, size, is_srgb)),
        Texels::Words(_) => Texels::Words(resampled(raster, size, is_srgb)),
        Texels::Halves(_) => Texels::Halves(resampled(raster, size, is_srgb)),
        Texels::Floats(_) => Texels::Floats(resampled(raster, size, is_srgb)),
        Texels::Rgbe(_) => Texels::Rgbe(Rgbe::pack(&resampled(raster, size, is_srgb))),
    };
    Some(Raster { size, channels: raster.channels, texels })
}

/// The old columns or rows that a new one covers, with their weights: two, or parts of three.
fn taps(index: u32, count: u32, old_count: u32) -> [(u32, f32); 3] {
    let span = f64::from(old_count) / f64::from(count);
    let start = f64::from(index) * span;
    [0, 1, 2].map(|step| {
        let old = start.floor() + f64::from(step);
        let overlap = (start + span).min(old + 1.0) - start.max(old);
        ((old as u32).min(old_count - 1), (overlap.max(0.0) / span) as f32)
    })
}

fn resampled<T: Depth>(raster: &Raster, size: UVec2, is_srgb: bool) -> Vec<T> {
    let columns: Vec<_> = (0..size.x).map(|x| taps(x, size.x, raster.size.x)).collect();
    let colors = if raster.channels < 3 { 1 } else { 3 };
    let mut texels = Vec::with_capacity(columns.len() * size.y as usize * raster.channels);
    for rows in (0..size.y).map(|y| taps(y, size.y, raster.size.y)) {
        for columns in &columns {
            let mut sum = Vec4::ZERO;
            for (y, weight) in rows.into_iter().filter(|&(_, weight)| weight > 0.0) {
                let [a, b, c] = raster.gather(columns.map(|(x, _)| UVec2::new(x, y)), is_srgb);
                sum += (a * columns[0].1 + b * columns[1].1 + c * columns[2].1) * weight;
            }
            texels.extend((0..colors).map(|channel| T::encode(sum[channel], is_srgb)));
            if raster.channels > colors {
                texels.push(T::encode(sum.w, false));
            }
        }
    }
    texels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subsampling_keeps_the_share_of_each_value_whatever_the_period_of_the_stripes() {
        for (width, period) in [(1024, 2), (1024, 4), (1024, 16), (1023, 3), (514, 257)] {
            let size = UVec2::new(width, 600);
            let texels =
                (0..width * size.y).map(|at| u8::from((at % width).is_multiple_of(period)));
            let stripes = Raster { size, channels: 1, texels: Texels::Bytes(texels.collect()) };
            let subsampled = subsampled(&stripes).unwrap();
            let marked = subsampled.bytes().iter().filter(|&&value| value == 1).count();
            let share = marked as f32 / subsampled.bytes().len() as f32;
            assert!((share - 1.0 / period as f32).abs() < 0.01, "{period}: {share}");
        }
    }
}
