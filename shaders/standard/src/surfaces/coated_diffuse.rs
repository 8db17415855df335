use scene_core::prelude::*;

use super::roughness::Distribution;
use crate::inputs::{EvalClamped, ShadingNormal};

/// Plastic, paint or varnished wood: a matte base under a clear coat.
#[derive(Configurable)]
#[block(name = "coated_diffuse", role = Surface)]
struct CoatedDiffuse {
    /// The share of light that the base reflects.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// Tints what the coat reflects.
    #[param(default = 1.0, min = 0.0, max = 1.0, group = "Coat")]
    specular: Input<Color>,
    /// The coat's index of refraction.
    #[param(default = 1.5, min = 1.0, max = 4.0, soft_max = 3.0, label = "IOR", group = "Coat")]
    ior: Input<f32>,
    /// Whether each bounce inside the coat deepens the colour, as varnish really does.
    #[param(group = "Coat")]
    nonlinear: bool,
    /// From 0 for a polished coat to 1 for a matte one. Its square is the distribution's alpha.
    #[param(min = 0.0, max = 1.0, group = "Coat")]
    roughness: Input<f32>,
    /// How the coat's slopes are spread.
    #[param(group = "Coat", condition = roughness > 0)]
    distribution: Distribution,
    /// Whether light that bounces between the bumps is kept. Without it, rough is darker.
    #[param(default = true, group = "Coat", condition = roughness > 0)]
    multiple_scattering: bool,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Surface for CoatedDiffuse {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (normal, ior) = (self.normal.eval(state)?, self.ior.eval(state)?.clamp(1.0, 4.0));
        let facets = self.distribution.facets(self.roughness.eval_clamped(state)?);
        let facets = facets.with_multiple_scattering(self.multiple_scattering);
        lobes.add(Lobe::reflection(
            normal,
            self.specular.eval_clamped(state)?,
            facets,
            Fresnel::dielectric(ior),
        ));
        lobes.add(Lobe::under_coat(normal, self.color.eval(state)?, ior, facets, self.nonlinear));
        Ok(())
    }

    fn is_uniform(&self) -> bool {
        self.normal.is_own()
    }
}
