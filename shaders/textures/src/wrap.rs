//! Wrap modes: how coordinates outside a picture map to its texels.

use scene_core::Configurable;
use scene_core::procedural::floor_fract;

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
    pub fn fold(self, coordinate: f32) -> f32 {
        if self == Self::Repeat && !(0.0..=1.0).contains(&coordinate) {
            floor_fract(coordinate).1
        } else {
            coordinate
        }
    }

    /// The column or row within a picture of this `size` that stands for `index`.
    #[inline]
    pub fn apply(self, index: i32, size: i32) -> u32 {
        let inside = match self {
            _ if (0..size).contains(&index) => index,
            Self::Repeat => index.rem_euclid(size),
            Self::Clamp => index.clamp(0, size - 1),
            Self::Mirror => {
                let index = index.rem_euclid(2 * size);
                index.min(2 * size - 1 - index)
            }
        };
        inside as u32
    }
}
