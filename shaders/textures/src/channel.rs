//! The `channel` parameter, which picks a part of a colour with alpha.

use scene_core::glam::Vec4;
use scene_core::prelude::*;

/// Which part of a colour to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
pub enum Channel {
    /// The whole colour.
    Rgb,
    /// Red, as a grey.
    Red,
    /// Green, as a grey.
    Green,
    /// Blue, as a grey.
    Blue,
    /// The opacity, as a grey: 1 if there is none.
    Alpha,
    /// How bright the colour looks, as a grey.
    Luminance,
    /// The colour times the opacity, as it looks over black.
    Premultiplied,
}

impl Channel {
    /// That part of a colour with alpha.
    #[inline]
    pub fn pick(self, rgba: Vec4) -> Color {
        let color = Color::new(rgba.x, rgba.y, rgba.z);
        match self {
            Self::Rgb => color,
            Self::Red => rgba.x.into(),
            Self::Green => rgba.y.into(),
            Self::Blue => rgba.z.into(),
            Self::Alpha => rgba.w.into(),
            Self::Luminance => color.luminance().into(),
            Self::Premultiplied => color * rgba.w,
        }
    }
}
