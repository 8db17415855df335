//! The axis along which a camera's field of view or size is measured.

use scene_core::prelude::*;

/// The way across the picture along which a view is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
pub enum Axis {
    /// From bottom to top.
    Vertical,
    /// From left to right.
    Horizontal,
    /// From corner to corner.
    Diagonal,
    /// Along the shorter side.
    Smaller,
    /// Along the longer side.
    Larger,
}

impl Axis {
    /// The picture's width and height, if it measures 1 along this axis.
    #[inline]
    pub fn frame(self, aspect: f32) -> Vec2 {
        let frame = Vec2::new(aspect, 1.0);
        let length = match self {
            Self::Vertical => 1.0,
            Self::Horizontal => aspect,
            Self::Diagonal => frame.length(),
            Self::Smaller => frame.min_element(),
            Self::Larger => frame.max_element(),
        };
        frame / length
    }
}
