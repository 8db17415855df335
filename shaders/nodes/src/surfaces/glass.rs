use scene_core::prelude::*;

use super::facets::Roughness;
use crate::inputs::Normal;
use crate::safe::Safe;

/// The index behind a face over that on the viewer's side. Past ten to one, refraction loses digits.
#[inline]
pub fn relative_ior(state: &State, ior: f32) -> f32 {
    let ior = ior.clamp(0.1, 10.0);
    if state.is_front() { ior } else { ior.recip() }
}

/// Glass, or only the light that it refracts.
#[derive(Configurable)]
#[block(name = "cycles_glass_bsdf", role = Surface)]
struct GlassBsdf {
    /// Tints what is reflected and what is refracted.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    color: Input<Color>,
    #[param(flatten)]
    roughness: Roughness,
    /// The index of refraction.
    #[param(default = 1.5, min = 0.1, max = 10.0, soft_min = 1.0, soft_max = 3.0, label = "IOR")]
    ior: Input<f32>,
    /// Whether it reflects. If not, it refracts all the light that can be, as the Refraction BSDF does.
    #[param(default = true)]
    reflects: bool,
    #[param(flatten)]
    normal: Normal,
}

impl Surface for GlassBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (color, reflected) = (self.color.eval(state)?.saturated(), f32::from(self.reflects));
        let ior = relative_ior(state, self.ior.eval(state)?);
        let fresnel = Fresnel::tinted_dielectric(ior, Color::WHITE, reflected);
        // Without reflection no light bounces between the facets.
        let facets = self.roughness.isotropic(state)?;
        let facets = if self.reflects { facets } else { facets.with_multiple_scattering(false) };
        lobes.add(Lobe::glass(self.normal.eval(state)?, color * reflected, color, facets, fresnel));
        Ok(())
    }

    fn traits(&self) -> SurfaceTraits {
        SurfaceTraits::new().with_refraction(true)
    }
}
