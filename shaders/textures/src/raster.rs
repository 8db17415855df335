//! A grid of texels in memory, at the bit depth of its file: a whole level, or one tile.

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};
use half::f16;
use scene_core::Vec2;
use scene_core::glam::{UVec2, Vec4};

use crate::depth::{Depth, Rgbe};

/// Rows from the top down.
pub enum Texels {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
    Halves(Vec<f16>),
    Floats(Vec<f32>),
    /// One for each texel, where the others have one for each channel.
    Rgbe(Vec<Rgbe>),
}

pub struct Raster {
    pub size: UVec2,
    /// Grey, grey and alpha, RGB or RGBA.
    pub channels: usize,
    pub texels: Texels,
}

pub fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

impl Raster {
    /// A black one of this `size`, whose texels have the same form.
    pub fn blank(&self, size: UVec2) -> Self {
        let count = area(size) as usize;
        let texels = match self.texels {
            Texels::Bytes(_) => Texels::Bytes(zeroed_vec(count * self.channels)),
            Texels::Words(_) => Texels::Words(zeroed_vec(count * self.channels)),
            Texels::Halves(_) => Texels::Halves(zeroed_vec(count * self.channels)),
            Texels::Floats(_) => Texels::Floats(zeroed_vec(count * self.channels)),
            Texels::Rgbe(_) => Texels::Rgbe(zeroed_vec(count)),
        };
        Self { size, channels: self.channels, texels }
    }

    pub fn is_float(&self) -> bool {
        !matches!(self.texels, Texels::Bytes(_) | Texels::Words(_))
    }

    pub fn bytes_a_texel(&self) -> usize {
        match self.texels {
            Texels::Bytes(_) => self.channels,
            Texels::Words(_) | Texels::Halves(_) => 2 * self.channels,
            Texels::Floats(_) => 4 * self.channels,
            Texels::Rgbe(_) => size_of::<Rgbe>(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.texels {
            Texels::Bytes(texels) => texels,
            Texels::Words(texels) => cast_slice(texels),
            Texels::Halves(texels) => cast_slice(texels),
            Texels::Floats(texels) => cast_slice(texels),
            Texels::Rgbe(texels) => cast_slice(texels),
        }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.texels {
            Texels::Bytes(texels) => texels,
            Texels::Words(texels) => cast_slice_mut(texels),
            Texels::Halves(texels) => cast_slice_mut(texels),
            Texels::Floats(texels) => cast_slice_mut(texels),
            Texels::Rgbe(texels) => cast_slice_mut(texels),
        }
    }

    #[inline(always)]
    pub fn index(&self, at: UVec2) -> usize {
        at.y as usize * self.size.x as usize + at.x as usize
    }

    /// Copies the rectangle of `other` that starts at `from` to `to`, clipped to both rasters.
    pub fn paste(&mut self, to: UVec2, other: &Self, from: UVec2) {
        let (size, each) = ((self.size - to).min(other.size - from), self.bytes_a_texel());
        for down in (0..size.y).map(|row| UVec2::new(0, row)) {
            let (start, length) = (self.index(to + down) * each, size.x as usize * each);
            let row = &other.bytes()[other.index(from + down) * each..][..length];
            self.bytes_mut()[start..][..length].copy_from_slice(row);
        }
    }

    /// Linear RGBA of some texels.
    #[inline]
    pub fn gather<const N: usize>(&self, places: [UVec2; N], is_srgb: bool) -> [Vec4; N] {
        let indices = places.map(|at| self.index(at));
        match &self.texels {
            Texels::Bytes(texels) => self.decode(texels, indices, is_srgb),
            Texels::Words(texels) => self.decode(texels, indices, is_srgb),
            Texels::Halves(texels) => self.decode(texels, indices, is_srgb),
            Texels::Floats(texels) => self.decode(texels, indices, is_srgb),
            Texels::Rgbe(texels) => {
                indices.map(|at| f32::decode(texels[at].rgba().into(), is_srgb))
            }
        }
    }

    #[inline(always)]
    fn decode<T: Depth, const N: usize>(
        &self,
        texels: &[T],
        indices: [usize; N],
        is_srgb: bool,
    ) -> [Vec4; N] {
        indices.map(|at| {
            let start = at * self.channels;
            let rgba = match texels[start..][..self.channels] {
                [r, g, b] => [r, g, b, T::OPAQUE],
                [r, g, b, a] => [r, g, b, a],
                [grey, a] => [grey, grey, grey, a],
                _ => [texels[start], texels[start], texels[start], T::OPAQUE],
            };
            T::decode(rgba, is_srgb)
        })
    }

    /// What [`bilerp`] makes of the texel at `corner` and the three after it, in few instructions.
    /// `None` unless this is a colour picture of a usual form.
    #[inline(always)]
    pub fn bilerp_at(&self, corner: UVec2, fraction: Vec2, is_srgb: bool) -> Option<Vec4> {
        let (start, width) = (self.index(corner), self.size.x as usize);
        let rows = [start, start + width];
        let [[a, b], [c, d]] = match &self.texels {
            Texels::Bytes(texels) => self.pairs(texels, rows, is_srgb)?,
            Texels::Halves(texels) if !is_srgb => self.pairs(texels, rows, false)?,
            Texels::Floats(texels) if !is_srgb => self.pairs(texels, rows, false)?,
            Texels::Rgbe(texels) if !is_srgb => {
                let pair = |at| Some(texels.get(at..)?.first_chunk()?.map(Rgbe::rgba));
                [pair(rows[0])?, pair(rows[1])?]
            }
            _ => return None,
        };
        Some(bilerp([a, b, c, d], fraction))
    }

    #[inline(always)]
    fn pairs<T: Depth>(
        &self,
        texels: &[T],
        [upper, lower]: [usize; 2],
        is_srgb: bool,
    ) -> Option<[[Vec4; 2]; 2]> {
        let pair = |at: usize| {
            let [left, right] = match *texels.get(at * self.channels..(at + 2) * self.channels)? {
                [r, g, b, x, y, z] => [[r, g, b, T::OPAQUE], [x, y, z, T::OPAQUE]],
                [r, g, b, a, x, y, z, w] => [[r, g, b, a], [x, y, z, w]],
                _ => return None,
            };
            Some([T::decode(left, is_srgb), T::decode(right, is_srgb)])
        };
        Some([pair(upper)?, pair(lower)?])
    }

    /// Touches the texels around each of `uvs`. In a loop this short their cache misses overlap.
    pub fn prefetch(&self, uvs: &[Vec2]) {
        let (bytes, each, size) = (self.bytes(), self.bytes_a_texel(), self.size.as_vec2());
        let row = self.size.x as usize * each;
        for uv in uvs {
            let position = (Vec2::new(uv.x, 1.0 - uv.y) * size - 0.5).as_uvec2();
            let start =
                (position.y as usize).wrapping_mul(row).wrapping_add(position.x as usize * each);
            std::hint::black_box([start, start.wrapping_add(row)].map(|at| bytes.get(at).copied()));
        }
    }

    /// Makes each value finite, and tells how many were not.
    pub fn make_finite(&mut self) -> usize {
        match &mut self.texels {
            Texels::Halves(values) => make_finite(values),
            Texels::Floats(values) => make_finite(values),
            _ => 0,
        }
    }
}

/// Bilinear interpolation of two rows of two texels. Every lookup ends in this, so its bits are the
/// same wherever the texels were kept.
#[inline(always)]
pub fn bilerp([a, b, c, d]: [Vec4; 4], fraction: Vec2) -> Vec4 {
    a.lerp(b, fraction.x).lerp(c.lerp(d, fraction.x), fraction.y)
}

fn make_finite<T: Depth>(values: &mut [T]) -> usize {
    /// The largest half float, which is where an overflow usually began.
    const BRIGHTEST: f32 = 65504.0;
    let read = T::decoder(false);
    let faulty = values.iter_mut().filter(|value| !read(**value).is_finite());
    let mut count = 0;
    for value in faulty {
        *value = T::encode(if read(*value) > 0.0 { BRIGHTEST } else { 0.0 }, false);
        count += 1;
    }
    count
}
