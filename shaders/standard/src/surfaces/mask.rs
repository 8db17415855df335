use scene_core::prelude::*;

use super::opacity;

/// Cuts holes in a surface, or fades it.
#[derive(Configurable)]
#[block(name = "mask", role = Surface)]
struct Mask {
    /// The surface.
    surface: SurfacePort,
    /// 1 where the surface is solid, and 0 where there is a hole.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    opacity: Input<f32>,
    /// If given, the surface is wholly solid where `opacity` reaches this, and a hole elsewhere.
    #[param(min = 0.0)]
    cutoff: Option<f32>,
}

impl Surface for Mask {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let is_opaque = !self.surface.traits().is_transparent();
        let solid = |lobes: &mut Lobes| self.surface.scatter(state, lobes);
        opacity::scatter((&self.opacity, self.cutoff), is_opaque, state, lobes, solid)
    }

    fn traits(&self) -> SurfaceTraits {
        opacity::traits((&self.opacity, self.cutoff), self.surface.traits())
    }
}
