//! The Glossy and Metallic BSDFs.

use scene_core::prelude::*;

use super::facets::{Distribution, Grain, Roughness, disney_stretch};
use crate::inputs::Normal;
use crate::safe::Safe;

/// A reflection that is as strong from every angle.
#[derive(Configurable)]
#[block(name = "cycles_glossy_bsdf", role = Surface)]
struct GlossyBsdf {
    /// The share of light that is reflected.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    #[param(flatten)]
    roughness: Roughness,
    /// Smooths it along the tangent if positive, and across it if negative.
    #[param(min = -1.0, max = 1.0)]
    anisotropy: Input<f32>,
    #[param(flatten, condition = anisotropy)]
    grain: Grain,
    #[param(flatten)]
    normal: Normal,
}

impl Surface for GlossyBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (normal, anisotropy) =
            (self.normal.eval(state)?, self.anisotropy.eval(state)?.clamp(-0.99, 0.99));
        let stretch = if anisotropy < 0.0 { (1.0 + anisotropy).recip() } else { 1.0 - anisotropy };
        let alpha = self.roughness.alpha(state)?;
        let facets =
            self.grain.facets(state, normal, self.roughness.distribution, alpha, stretch)?;
        let mut color = self.color.eval(state)?.saturated();
        if self.roughness.distribution == Distribution::MultiGgx {
            color *= multiple_scattering_tint(color, alpha);
        }
        lobes.add(Lobe::reflection(normal, color, facets, Fresnel::MIRROR));
        Ok(())
    }

    fn is_uniform(&self) -> bool {
        self.normal.is_own() && self.anisotropy.constant() == Some(0.0)
    }
}

/// The share of light that is left where each further bounce among the facets is tinted again, after
/// Kulla and Conty, "Revisiting Physically Based Shading at Imageworks" (2017).
fn multiple_scattering_tint(color: Color, alpha: f32) -> Color {
    // A fit to what GGX loses in one bounce, in the mean over all views.
    let lost = alpha * (0.270 + alpha * (0.955 - 0.637 * alpha));
    color.map(|tint| 1.0 - lost + lost * tint * (1.0 - lost) / (1.0 - tint * lost))
}

/// How a metal's colour is given.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum FresnelType {
    /// As it looks head on and near the edge.
    F82,
    /// As it is measured.
    PhysicalConductor,
}

/// A metal.
#[derive(Configurable)]
#[block(name = "cycles_metallic_bsdf", role = Surface)]
struct MetallicBsdf {
    /// How its colour is given.
    fresnel_type: FresnelType,
    /// The colour when seen head on.
    #[param(default = Color::new(0.617, 0.577, 0.54), min = 0.0, max = 1.0, condition = fresnel_type == "f82")]
    base_color: Input<Color>,
    /// Tints it near the edge.
    #[param(default = Color::new(0.695, 0.726, 0.77), min = 0.0, max = 1.0, condition = fresnel_type == "f82")]
    edge_tint: Input<Color>,
    /// The index of refraction.
    #[param(default = Color::new(2.757, 2.513, 2.231), min = 0.0, max = 100.0, label = "IOR", condition = fresnel_type != "f82")]
    ior: Input<Color>,
    /// The extinction coefficient.
    #[param(default = Color::new(3.867, 3.404, 3.009), min = 0.0, max = 100.0, condition = fresnel_type != "f82")]
    extinction: Input<Color>,
    #[param(flatten)]
    roughness: Roughness,
    /// How much rougher it is along the tangent.
    #[param(min = 0.0, max = 1.0)]
    anisotropy: Input<f32>,
    #[param(flatten, condition = anisotropy > 0)]
    grain: Grain,
    #[param(flatten)]
    normal: Normal,
}

impl Surface for MetallicBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let fresnel = match self.fresnel_type {
            FresnelType::F82 => {
                Fresnel::metal(self.base_color.eval(state)?, self.edge_tint.eval(state)?)
            }
            FresnelType::PhysicalConductor => Fresnel::conductor(
                self.ior.eval(state)?.non_negative(),
                self.extinction.eval(state)?.non_negative(),
            ),
        };
        let (normal, stretch) =
            (self.normal.eval(state)?, disney_stretch(self.anisotropy.eval(state)?));
        let alpha = self.roughness.alpha(state)?;
        let facets =
            self.grain.facets(state, normal, self.roughness.distribution, alpha, stretch)?;
        lobes.add(Lobe::reflection(normal, Color::WHITE, facets, fresnel));
        Ok(())
    }

    fn is_uniform(&self) -> bool {
        self.anisotropy.constant() == Some(0.0) && self.normal.is_own()
    }
}
