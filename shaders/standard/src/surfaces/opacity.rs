//! Cutting holes in a surface.

use scene_core::RayKind;
use scene_core::prelude::*;

/// The opacity parameters that `mask` and `principled` share.
#[derive(Clone, Copy)]
pub struct Cutout<'a> {
    pub opacity: &'a Input<f32>,
    pub cutoff: Option<f32>,
    pub cull_back: bool,
}

impl Cutout<'_> {
    /// `opacity`, made all or nothing if there is a cutoff.
    #[inline]
    fn coverage(self, opacity: f32) -> f32 {
        self.cutoff.map_or(opacity.clamp(0.0, 1.0), |cutoff| f32::from(opacity >= cutoff))
    }

    #[inline]
    fn opacity(self, state: &State) -> ShadeResult<f32> {
        match self.cutoff {
            // Thresholding a filtered texture would move the edges of the holes, so the footprint
            // is zeroed.
            Some(_) => {
                let point = state.with_point_derivatives([Vec3::ZERO; 2]);
                self.opacity.eval(&point.with_uv_derivatives([Vec2::ZERO; 2]))
            }
            None => self.opacity.eval(state),
        }
    }

    /// Adds the hole, and a share of what `solid` adds. A shadow skips `solid` if it `is_opaque`.
    #[inline]
    pub fn scatter(
        self,
        is_opaque: bool,
        state: &State,
        lobes: &mut Lobes,
        solid: impl FnOnce(&mut Lobes) -> ShadeResult<()>,
    ) -> ShadeResult<()> {
        let is_culled = self.cull_back && !state.is_front() && state.ray_kind() == RayKind::Camera;
        let coverage = if is_culled { 0.0 } else { self.coverage(self.opacity(state)?) };
        if coverage < 1.0 {
            lobes.transparent(Color::grey(1.0 - coverage));
        }
        if coverage == 0.0 || (is_opaque && state.ray_kind() == RayKind::Shadow) {
            return Ok(());
        }
        lobes.scaled(coverage, solid)
    }

    /// The traits of a surface with holes, given those of the `solid` part.
    pub fn traits(self, solid: SurfaceTraits) -> SurfaceTraits {
        if self.opacity.constant().is_none_or(|opacity| self.coverage(opacity) < 1.0) {
            return solid.union(SurfaceTraits::new().with_transparency(true));
        }
        solid.with_transparency(self.cull_back || solid.is_transparent())
    }
}
