use scene_core::prelude::*;

/// Gives the two sides of a sheet different surfaces.
#[derive(Configurable)]
#[block(name = "two_sided", role = Surface)]
struct TwoSided {
    /// What is seen from the front.
    front: SurfacePort,
    /// What is seen from behind. An `emission` here needs its `two_sided` switched on.
    back: SurfacePort,
}

impl Surface for TwoSided {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        if state.is_front() { &self.front } else { &self.back }.scatter(state, lobes)
    }

    fn traits(&self) -> SurfaceTraits {
        self.front.traits().union(self.back.traits())
    }
}
