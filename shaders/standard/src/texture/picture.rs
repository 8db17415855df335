use std::sync::OnceLock;

use scene_core::glam::Vec4;
use scene_core::{Array, Vec2};

use super::coding::Coding;
use super::depth::Depth;
use super::level::{Level, Lookup, Texels};

/// A decoded file, shared by every block that reads it.
pub struct Picture {
    pub base: Level,
    pub coding: Coding,
    /// How many values were NaN or infinite in the file.
    pub mended: usize,
    /// The smaller levels for linear and for sRGB reading, each made when it is first needed.
    pyramids: [OnceLock<Vec<Level>>; 2],
    /// The encoded bytes, if their address is its key in the cache, so that no others take it.
    _source: Array<u8>,
}

impl Picture {
    pub fn new((mut base, coding): (Level, Coding), source: Array<u8>) -> Self {
        let mended = match &mut base.texels {
            Texels::Halves(values) => mend(values),
            Texels::Floats(values) => mend(values),
            _ => 0,
        };
        Self { base, coding, mended, pyramids: Default::default(), _source: source }
    }

    pub fn is_float(&self) -> bool {
        !matches!(self.base.texels, Texels::Bytes(_) | Texels::Words(_))
    }

    /// Linear RGBA at `uv`, averaged over about `width` texels: Williams 1983, "Pyramidal
    /// Parametrics".
    #[inline]
    pub fn trilinear(&self, uv: Vec2, width: f32, lookup: Lookup) -> Vec4 {
        if width > 1.0 { self.minified(uv, width, lookup) } else { self.base.bilinear(uv, lookup) }
    }

    fn minified(&self, uv: Vec2, width: f32, lookup: Lookup) -> Vec4 {
        let pyramid = self.pyramids[usize::from(lookup.is_srgb)].get_or_init(|| {
            let halve = |level: &Level| level.halved(lookup.is_srgb);
            std::iter::successors(halve(&self.base), halve).collect()
        });
        let read = |depth: usize| {
            let level =
                depth.min(pyramid.len()).checked_sub(1).map_or(&self.base, |at| &pyramid[at]);
            level.bilinear(uv, lookup)
        };
        let depth = width.log2().min(32.0);
        let finer = depth as usize;
        read(finer).lerp(read(finer + 1), depth - finer as f32)
    }
}

/// Makes each value finite, and tells how many were not.
fn mend<T: Depth>(values: &mut [T]) -> usize {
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
