use scene_core::RayKind;
use scene_core::prelude::*;

use super::opacity::Cutout;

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
    #[param(min = 0.0, soft_max = 1.0)]
    cutoff: Option<f32>,
    /// Whether the camera sees through the back, as a game's does. It still casts a shadow.
    cull_back: bool,
    /// Whether only the camera sees it, so that it casts no shadow and shows in no reflection.
    camera_only: bool,
}

impl Mask {
    fn cutout(&self) -> Cutout<'_> {
        Cutout { opacity: &self.opacity, cutoff: self.cutoff, cull_back: self.cull_back }
    }
}

impl Surface for Mask {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        if self.camera_only && state.ray_kind() != RayKind::Camera {
            lobes.transparent(Color::WHITE);
            return Ok(());
        }
        let is_opaque = !self.surface.traits().is_transparent();
        let solid = |lobes: &mut Lobes| self.surface.scatter(state, lobes);
        self.cutout().scatter(is_opaque, state, lobes, solid)
    }

    fn traits(&self) -> SurfaceTraits {
        if self.camera_only {
            return SurfaceTraits::new().with_transparency(true);
        }
        self.cutout().traits(self.surface.traits())
    }
}
