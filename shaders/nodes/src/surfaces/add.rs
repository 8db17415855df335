use scene_core::prelude::*;

/// The sum of two surfaces. Unlike any other surface it can give back more light than it gets.
#[derive(Configurable)]
#[block(name = "cycles_add_shader", role = Surface)]
struct AddShader {
    /// One surface.
    a: SurfacePort,
    /// The other.
    b: SurfacePort,
}

impl Surface for AddShader {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        self.a.scatter(state, lobes)?;
        self.b.scatter(state, lobes)
    }

    fn traits(&self) -> SurfaceTraits {
        self.a.traits().union(self.b.traits())
    }
}
