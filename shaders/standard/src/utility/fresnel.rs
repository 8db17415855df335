use scene_core::prelude::*;

use crate::inputs::ShadingNormal;

/// The share of light that a clear coat would reflect: little head on, and all at the edge.
#[derive(Configurable)]
#[block(name = "fresnel", role = Shader<f32>)]
struct FresnelShare {
    /// The coat's index of refraction.
    #[param(default = 1.5, min = 0.1, max = 10.0, soft_min = 1.0, soft_max = 3.0, label = "IOR")]
    ior: Input<f32>,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Shader<f32> for FresnelShare {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let cosine = self.normal.eval(state)?.dot(state.view()).abs();
        Ok(Fresnel::dielectric_reflectance(cosine, self.ior.eval(state)?))
    }
}
