use scene_core::prelude::*;

/// Lays one surface over another, which gets the light that the top does not reflect.
#[derive(Configurable)]
#[block(name = "layer_surface", role = Surface)]
struct LayerSurface {
    /// The upper surface. Glass is a clear coat here, and a hole shows the base.
    top: SurfacePort,
    /// The lower surface. A hole in it goes through both.
    base: SurfacePort,
}

impl Surface for LayerSurface {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        lobes.stacked(|top| self.top.scatter(state, top), |base| self.base.scatter(state, base))
    }

    fn traits(&self) -> SurfaceTraits {
        self.top
            .traits()
            .with_transparency(false)
            .with_refraction(false)
            .with_interior(false)
            .union(self.base.traits())
    }
}
