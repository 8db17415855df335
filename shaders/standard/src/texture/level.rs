//! One grid of texels, at the bit depth of its file.

use std::sync::LazyLock;

use scene_core::glam::Vec4;
use scene_core::prelude::*;

use crate::numeric::split;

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

/// The type of one channel of a texel.
trait Depth: Copy {
    /// Makes the function that gives linear values.
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32;
    fn encode(linear: f32, is_srgb: bool) -> Self;
}

fn decoding_table(top: u32, is_srgb: bool) -> impl Iterator<Item = f32> {
    let decode = f32::decoder(is_srgb);
    (0..=top).map(move |code| decode(code as f32 / top as f32))
}

impl Depth for u8 {
    #[inline]
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32 {
        static TABLES: LazyLock<[[f32; 256]; 2]> = LazyLock::new(|| {
            [false, true].map(|is_srgb| {
                let mut values = decoding_table(255, is_srgb);
                std::array::from_fn(|_| values.next().unwrap_or_default())
            })
        });
        let table = &TABLES[usize::from(is_srgb)];
        move |code| table[usize::from(code)]
    }

    #[inline]
    fn encode(linear: f32, is_srgb: bool) -> Self {
        // By the square root, in which sRGB is nearly straight.
        const TOP: f32 = 4095.0;
        static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let encoded = |root| Color::encode_srgb((root as f32 / TOP).powi(2));
            (0..=TOP as u32).map(|root| u8::encode(encoded(root), false)).collect()
        });
        if is_srgb {
            return SRGB[(linear.min(1.0).sqrt() * TOP + 0.5) as usize];
        }
        (linear * 255.0 + 0.5) as u8
    }
}

impl Depth for u16 {
    #[inline]
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32 {
        static SRGB: LazyLock<Vec<f32>> = LazyLock::new(|| decoding_table(65535, true).collect());
        move |code| if is_srgb { SRGB[usize::from(code)] } else { f32::from(code) / 65535.0 }
    }

    #[inline]
    fn encode(linear: f32, is_srgb: bool) -> Self {
        (f32::encode(linear, is_srgb) * 65535.0 + 0.5) as u16
    }
}

impl Depth for f32 {
    #[inline]
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32 {
        move |value| if is_srgb { Color::decode_srgb(value) } else { value }
    }

    #[inline]
    fn encode(linear: f32, is_srgb: bool) -> Self {
        if is_srgb { Color::encode_srgb(linear) } else { linear }
    }
}

/// Rows from the top down.
pub enum Texels {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
    Floats(Vec<f32>),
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
        self.blend([(split(position.x).0, 1.0)], [(split(position.y).0, 1.0)], lookup)
    }

    /// Linear RGBA between the four texels nearest to `uv`.
    #[inline]
    pub fn bilinear(&self, uv: Vec2, lookup: Lookup) -> Vec4 {
        let position = Vec2::new(uv.x, 1.0 - uv.y) * self.size() - 0.5;
        let taps = |(index, past): (i32, f32)| [(index, 1.0 - past), (index + 1, past)];
        self.blend(taps(split(position.x)), taps(split(position.y)), lookup)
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
        match &self.texels {
            Texels::Bytes(texels) => self.sum(texels, columns, rows, lookup.is_srgb),
            Texels::Words(texels) => self.sum(texels, columns, rows, lookup.is_srgb),
            Texels::Floats(texels) => self.sum(texels, columns, rows, lookup.is_srgb),
        }
    }

    #[inline]
    fn sum<T: Depth, const N: usize>(
        &self,
        texels: &[T],
        columns: [(usize, f32); N],
        rows: [(usize, f32); N],
        is_srgb: bool,
    ) -> Vec4 {
        let (color, alpha) = (T::decoder(is_srgb), T::decoder(false));
        let mut sum = Vec4::ZERO;
        for (y, row_weight) in rows {
            for (x, column_weight) in columns {
                let start = (y * self.width as usize + x) * self.channels;
                let texel = match texels[start..start + self.channels] {
                    [r, g, b] => Vec4::new(color(r), color(g), color(b), 1.0),
                    [r, g, b, a] => Vec4::new(color(r), color(g), color(b), alpha(a)),
                    [grey, a] => Vec3::splat(color(grey)).extend(alpha(a)),
                    _ => Vec3::splat(color(texels[start])).extend(1.0),
                };
                sum += texel * (row_weight * column_weight);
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
            Texels::Floats(_) => Texels::Floats(self.resampled(size, is_srgb)),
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
