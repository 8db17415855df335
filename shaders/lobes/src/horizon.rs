//! How a lobe with a normal of its own relates to the surface that it is on.
//!
//! A normal map tips part of a reflection under the surface's horizon, and part of a transmission
//! over it. To drop that part would lose light, and to keep it would leak. It is mirrored in the
//! horizon instead, which keeps both the energy and the side. A lobe and its density are then each
//! the sum of two terms: that of a direction, and that of its mirror image.
//!
//! A highlight that was mirrored whole would show a second time, so gloss is [`raised`] first.

use scene_core::Vec3;

use crate::frame::reflect;
use crate::outcome::Eval;

/// `normal`, tipped back just so far that it reflects `view` above the horizon, as in Cycles.
#[inline]
pub fn raised(normal: Vec3, view: Vec3, surface_normal: Option<Vec3>) -> Vec3 {
    const LEAST_RISE: f32 = 0.01;
    let Some(up) = surface_normal.filter(|&up| up != normal) else { return normal };
    let (reflected, least) = (reflect(view, normal), LEAST_RISE.min(view.dot(up)));
    if least <= 0.0 || reflected.dot(up) >= least {
        return normal;
    }
    let Some(level) = reflected.reject_from_normalized(up).try_normalize() else { return up };
    (view + level * (1.0 - least * least).sqrt() + up * least).normalize_or(up)
}

/// A lobe's normal, and the surface's. Both are on the viewer's side.
#[derive(Clone, Copy)]
pub struct Fold {
    pub lobe_normal: Vec3,
    pub surface_normal: Vec3,
}

impl Fold {
    /// Where light goes that the lobe sends in `direction`.
    #[inline]
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        if self.is_astray(direction) { self.mirrored(direction) } else { direction }
    }

    /// The folded lobe towards `light`, given the lobe as it is.
    #[inline]
    pub fn eval(&self, light: Vec3, unfolded: impl Fn(Vec3) -> Eval) -> Eval {
        let mut sum = if self.is_astray(light) { Eval::default() } else { unfolded(light) };
        let image = self.mirrored(light);
        if self.is_astray(image) {
            let folded = unfolded(image);
            sum.value += folded.value;
            sum.pdf += folded.pdf;
        }
        sum
    }

    /// Whether the lobe and the surface take `direction` to be on different sides.
    #[inline]
    fn is_astray(&self, direction: Vec3) -> bool {
        (self.lobe_normal.dot(direction) < 0.0) != (self.surface_normal.dot(direction) < 0.0)
    }

    #[inline]
    fn mirrored(&self, direction: Vec3) -> Vec3 {
        direction.reflect(self.surface_normal)
    }
}
