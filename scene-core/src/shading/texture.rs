//! The `Texture` role, for direct access to a picture's texels.

use glam::{IVec2, UVec2, Vec2};

use super::failure::ShadeResult;
use crate::layout::Layout;
use crate::math::Color;

/// A picture's colour and alpha at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Layout, crate::Configurable)]
#[repr(C)]
pub struct Texel {
    /// The colour, which is not multiplied by alpha.
    pub color: Color,
    /// How much is covered: 1 in a picture that has no alpha.
    pub alpha: f32,
}

/// A picture that a block can read as it likes. The built-in `image` is one, so a block with a
/// `Ref<dyn Texture>` reads every format, and shares the renderer's cache. A file is read when it is
/// first needed, so each method can fail.
///
/// ```
/// use scene_core::prelude::*;
///
/// /// A picture's bottom row, along u.
/// #[derive(Configurable)]
/// #[block(name = "palette", role = Shader<Color>)]
/// struct Palette {
///     /// In a scene file: `picture = { type = "image", path = "palette.png" }`.
///     picture: Ref<dyn Texture>,
/// }
///
/// impl Shader<Color> for Palette {
///     fn eval(&self, state: &State) -> ShadeResult<Color> {
///         let column = state.uv().x * self.picture.size()?.x as f32;
///         Ok(self.picture.texel([column as i32, 0].into())?.color)
///     }
/// }
/// ```
pub trait Texture: Send + Sync {
    /// Its columns and rows.
    fn size(&self) -> ShadeResult<UVec2>;

    /// The texel in this column and row, from the bottom left. Beyond the edges it wraps.
    fn texel(&self, at: IVec2) -> ShadeResult<Texel>;

    /// The filtered value at these texture coordinates.
    fn lookup(&self, uv: Vec2) -> ShadeResult<Texel>;
}
