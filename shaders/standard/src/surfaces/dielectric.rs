use scene_core::prelude::*;

use super::interior::Interior;
use super::roughness::Roughness;
use crate::inputs::{EvalClamped, ShadingNormal};

/// The surface of a closed body of glass, water or crystal.
#[derive(Configurable)]
#[block(name = "dielectric", role = Surface)]
struct Dielectric {
    /// The index of refraction: 1.33 for water, 2.42 for diamond.
    #[param(default = 1.5, min = 0.1, max = 10.0, soft_min = 1.0, soft_max = 3.0, label = "IOR")]
    ior: Input<f32>,
    /// Tints what is reflected.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    reflection: Input<Color>,
    /// Tints light each time that it crosses the surface.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    transmission: Input<Color>,
    #[param(flatten, group = "Interior")]
    interior: Interior,
    #[param(flatten)]
    roughness: Roughness,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Surface for Dielectric {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let ior = self.ior.eval(state)?.max(0.1);
        let ior = if state.is_front() { ior } else { ior.recip() };
        let (normal, facets) = (self.normal.eval(state)?, self.roughness.eval(state)?);
        let (reflection, transmission) =
            (self.reflection.eval_clamped(state)?, self.transmission.eval_clamped(state)?);
        lobes.add(Lobe::glass(normal, reflection, transmission, facets, Fresnel::dielectric(ior)));
        self.interior.add_to(state, lobes)
    }

    fn traits(&self) -> SurfaceTraits {
        self.interior.traits(SurfaceTraits::new(), true)
    }
}
