use scene_core::prelude::*;

use super::roughness::may_be_polished;
use crate::inputs::{EvalClamped, ShadingNormal};

/// A pane or a bubble: one surface that stands for both faces. If it is polished, lights shine
/// through it without noise.
#[derive(Configurable)]
#[block(name = "thin_glass", role = Surface)]
struct ThinGlass {
    /// The index of refraction.
    #[param(default = 1.5, min = 0.1, max = 10.0, soft_min = 1.0, soft_max = 3.0, label = "IOR")]
    ior: Input<f32>,
    /// Tints what is reflected.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    reflection: Input<Color>,
    /// Tints what gets through.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    transmission: Input<Color>,
    /// From 0 for polished to 1 for frosted.
    #[param(min = 0.0, max = 1.0)]
    roughness: Input<f32>,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Surface for ThinGlass {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (normal, ior) = (self.normal.eval(state)?, self.ior.eval(state)?);
        let (reflection, transmission) =
            (self.reflection.eval_clamped(state)?, self.transmission.eval_clamped(state)?);
        let roughness = self.roughness.eval_clamped(state)?;
        let facets = Microfacets::ggx(roughness * roughness).with_multiple_scattering(true);
        let fresnel = Fresnel::dielectric(ior);
        lobes.add(Lobe::thin_glass(normal, reflection, transmission, facets, fresnel));
        Ok(())
    }

    fn traits(&self) -> SurfaceTraits {
        SurfaceTraits::new().with_transparency(may_be_polished(&self.roughness))
    }
}
