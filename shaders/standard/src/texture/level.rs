//! One grid of texels, at the bit depth of its file.

use exr::prelude::f16;
use scene_core::glam::Vec4;
use scene_core::prelude::*;
use scene_core::procedural::floor_fract;

use super::depth::{Depth, Rgbe};

/// What lies beyond the edge of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Configurable)]
#[non_exhaustive]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The colour of the edge.
    Clamp,
    /// The picture's mirror image.
    Mirror,
}

impl Wrap {
    /// The same place of a picture that repeats, but within its first copy.
    #[inline(always)]
    fn fold(self, coordinate: f32) -> f32 {
        if self == Self::Repeat && !(0.0..=1.0).contains(&coordinate) {
            floor_fract(coordinate).1
        } else {
            coordinate
        }
    }

    #[inline]
    fn apply(self, index: i32, size: i32) -> usize {
        let inside = match self {
            _ if (0..size).contains(&index) => index,
            Self::Repeat => index.rem_euclid(size),
            Self::Clamp => index.clamp(0, size - 1),
            Self::Mirror => {
                let index = index.rem_euclid(2 * size);
                index.min(2 * size - 1 - index)
            }
        };
        inside as usize
    }
}

/// How texels are read.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    pub wrap: [Wrap; 2],
    pub is_srgb: bool,
}

/// Rows from the top down.
pub enum Texels {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
    Halves(Vec<f16>),
    Floats(Vec<f32>),
    /// One for each texel, where the others have one for each channel.
    Rgbe(Vec<Rgbe>),
}

pub struct Level {
    pub width: u32,
    pub height: u32,
    /// Grey, grey and alpha, RGB or RGBA.
    pub channels: usize,
    pub texels: Texels,
}

impl Level {
    #[inline]
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// Linear RGBA of the texel that holds `uv`.
    #[inline]
    pub fn nearest(&self, uv: Vec2, lookup: Lookup) -> Vec4 {
        let position = Vec2::new(uv.x, 1.0 - uv.y) * self.size();
        self.blend([(floor_fract(position.x).0, 1.0)], [(floor_fract(position.y).0, 1.0)], lookup)
    }

    /// Linear RGBA between the four texels nearest to `uv`.
    #[inline]
    pub fn bilinear(&self, uv: Vec2, lookup: Lookup) -> Vec4 {
        let position = Vec2::new(lookup.wrap[0].fold(uv.x), 1.0 - lookup.wrap[1].fold(uv.y))
            * self.size()
            - 0.5;
        let (last, is_srgb) = (self.size() - 1.0, lookup.is_srgb);
        if position.cmpge(Vec2::ZERO).all() && position.cmplt(last).all() {
            let inner = match &self.texels {
                Texels::Bytes(texels) => self.inner(texels, position, is_srgb),
                Texels::Halves(texels) if !is_srgb => self.inner(texels, position, false),
                Texels::Floats(texels) if !is_srgb => self.inner(texels, position, false),
                Texels::Rgbe(texels) if !is_srgb => self.inner_rgbe(texels, position),
                _ => None,
            };
            if let Some(rgba) = inner {
                return rgba;
            }
        }
        self.bilinear_anywhere(position, lookup)
    }

    /// The usual case, in few instructions: a colour picture, away from its edges.
    #[inline(always)]
    fn inner<T: Depth>(&self, texels: &[T], position: Vec2, is_srgb: bool) -> Option<Vec4> {
        let whole = position.as_ivec2();
        let (past, channels) = (position - whole.as_vec2(), self.channels);
        let start = (whole.y as usize * self.width as usize + whole.x as usize) * channels;
        let row = |start: usize| {
            let [left, right] = match *texels.get(start..start + 2 * channels)? {
                [r, g, b, x, y, z] => [[r, g, b, T::OPAQUE], [x, y, z, T::OPAQUE]],
                [r, g, b, a, x, y, z, w] => [[r, g, b, a], [x, y, z, w]],
                _ => return None,
            };
            Some(T::decode(left, is_srgb).lerp(T::decode(right, is_srgb), past.x))
        };
        Some(row(start)?.lerp(row(start + self.width as usize * channels)?, past.y))
    }

    #[inline(always)]
    fn inner_rgbe(&self, texels: &[Rgbe], position: Vec2) -> Option<Vec4> {
        let (whole, width) = (position.as_ivec2(), self.width as usize);
        let (past, start) =
            (position - whole.as_vec2(), whole.y as usize * width + whole.x as usize);
        let row = |start: usize| {
            let [left, right] =
                texels.get(start..)?.first_chunk()?.map(|texel| texel.color().extend(1.0));
            Some(left.lerp(right, past.x))
        };
        Some(row(start)?.lerp(row(start + width)?, past.y))
    }

    /// Brings the texels around each of `uvs` into the cache. In so short a loop the waits overlap.
    pub fn prefetch(&self, uvs: &[Vec2]) {
        match &self.texels {
            Texels::Bytes(texels) => self.touch(texels, self.channels, uvs),
            Texels::Words(texels) => self.touch(texels, self.channels, uvs),
            Texels::Halves(texels) => self.touch(texels, self.channels, uvs),
            Texels::Floats(texels) => self.touch(texels, self.channels, uvs),
            Texels::Rgbe(texels) => self.touch(texels, 1, uvs),
        }
    }

    fn touch<T: Copy>(&self, texels: &[T], each: usize, uvs: &[Vec2]) {
        let (size, row) = (self.size(), self.width as usize * each);
        for uv in uvs {
            let position = (Vec2::new(uv.x, 1.0 - uv.y) * size - 0.5).as_uvec2();
            let start =
                (position.y as usize).wrapping_mul(row).wrapping_add(position.x as usize * each);
            std::hint::black_box(
                [start, start.wrapping_add(row)].map(|at| texels.get(at).copied()),
            );
        }
    }

    #[inline(never)]
    fn bilinear_anywhere(&self, position: Vec2, lookup: Lookup) -> Vec4 {
        let taps = |(index, past): (i32, f32)| [(index, 1.0 - past), (index + 1, past)];
        self.blend(taps(floor_fract(position.x)), taps(floor_fract(position.y)), lookup)
    }

    /// The weighted sum of the texels where some columns and rows cross.
    #[inline]
    fn blend<const N: usize>(
        &self,
        columns: [(i32, f32); N],
        rows: [(i32, f32); N],
        lookup: Lookup,
    ) -> Vec4 {
        let (width, height) = (self.width as i32, self.height as i32);
        let columns = columns.map(|(x, weight)| (lookup.wrap[0].apply(x, width), weight));
        let rows = rows.map(|(y, weight)| (lookup.wrap[1].apply(y, height), weight));
        let is_srgb = lookup.is_srgb;
        match &self.texels {
            Texels::Bytes(texels) => self.sum(columns, rows, self.reader(texels, is_srgb)),
            Texels::Words(texels) => self.sum(columns, rows, self.reader(texels, is_srgb)),
            Texels::Halves(texels) => self.sum(columns, rows, self.reader(texels, is_srgb)),
            Texels::Floats(texels) => self.sum(columns, rows, self.reader(texels, is_srgb)),
            Texels::Rgbe(texels) => self
                .sum(columns, rows, |at| texels[at].color().map(f32::decoder(is_srgb)).extend(1.0)),
        }
    }

    /// Makes the function that gives the linear RGBA of a texel, counted along the rows.
    #[inline]
    fn reader<T: Depth>(&self, texels: &[T], is_srgb: bool) -> impl Fn(usize) -> Vec4 {
        let (color, alpha, channels) = (T::decoder(is_srgb), T::decoder(false), self.channels);
        move |at| match texels[at * channels..][..channels] {
            [r, g, b] => Vec4::new(color(r), color(g), color(b), 1.0),
            [r, g, b, a] => Vec4::new(color(r), color(g), color(b), alpha(a)),
            [grey, a] => Vec3::splat(color(grey)).extend(alpha(a)),
            _ => Vec3::splat(color(texels[at * channels])).extend(1.0),
        }
    }

    #[inline]
    fn sum<const N: usize>(
        &self,
        columns: [(usize, f32); N],
        rows: [(usize, f32); N],
        read: impl Fn(usize) -> Vec4,
    ) -> Vec4 {
        let mut sum = Vec4::ZERO;
        for (y, row_weight) in rows {
            for (x, column_weight) in columns {
                sum += read(y * self.width as usize + x) * (row_weight * column_weight);
            }
        }
        sum
    }

    /// The next level of a pyramid, averaged in linear light, unless this is a single texel.
    pub fn halved(&self, is_srgb: bool) -> Option<Self> {
        if (self.width, self.height) == (1, 1) {
            return None;
        }
        let size = [self.width.div_ceil(2), self.height.div_ceil(2)];
        let texels = match self.texels {
            Texels::Bytes(_) => Texels::Bytes(self.resampled(size, is_srgb)),
            Texels::Words(_) => Texels::Words(self.resampled(size, is_srgb)),
            Texels::Halves(_) => Texels::Halves(self.resampled(size, is_srgb)),
            Texels::Floats(_) => Texels::Floats(self.resampled(size, is_srgb)),
            Texels::Rgbe(_) => Texels::Rgbe(Rgbe::pack(&self.resampled(size, is_srgb))),
        };
        Some(Self { width: size[0], height: size[1], channels: self.channels, texels })
    }

    fn resampled<T: Depth>(&self, [width, height]: [u32; 2], is_srgb: bool) -> Vec<T> {
        // A new texel covers two old ones, or parts of three where the old size is odd.
        let taps = |index: u32, count: u32, old_count: u32| {
            let span = f64::from(old_count) / f64::from(count);
            let start = f64::from(index) * span;
            [0, 1, 2].map(|step| {
                let old = start.floor() + f64::from(step);
                let overlap = (start + span).min(old + 1.0) - start.max(old);
                (old as i32, (overlap.max(0.0) / span) as f32)
            })
        };
        let lookup = Lookup { wrap: [Wrap::Clamp; 2], is_srgb };
        let columns: Vec<_> = (0..width).map(|x| taps(x, width, self.width)).collect();
        let mut texels = Vec::with_capacity(columns.len() * height as usize * self.channels);
        for rows in (0..height).map(|y| taps(y, height, self.height)) {
            for &columns in &columns {
                let texel = if rows[2].1 + columns[2].1 > 0.0 {
                    self.blend(columns, rows, lookup)
                } else {
                    self.blend([columns[0], columns[1]], [rows[0], rows[1]], lookup)
                };
                let colors = if self.channels < 3 { 1 } else { 3 };
                texels.extend((0..colors).map(|channel| T::encode(texel[channel], is_srgb)));
                if self.channels > colors {
                    texels.push(T::encode(texel.w, false));
                }
            }
        }
        texels
    }
}
