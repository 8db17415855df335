//! Diffuse lobes whose brightness depends on the angles. Both are sampled by the cosine.

use std::f32::consts::FRAC_1_PI;

use scene_core::lobe::Fresnel;
use scene_core::lobe::raw::MicrofacetData;
use scene_core::{Color, Vec3};

use crate::distribution::{Distribution, polynomial};
use crate::energy::Curve;
use crate::reflectance::unit;

/// Portsmouth et al. 2024, "EON: A Practical Energy-Preserving Rough Diffuse BRDF".
#[derive(Clone, Copy)]
pub struct RoughDiffuse {
    view: Vec3,
    view_cosine: f32,
    roughness: f32,
    /// The share that bounces once when seen head on.
    scale: f32,
    color: Color,
    /// What further bounces add, for each unit that the light loses in the first.
    recovered: Color,
    pub albedo: Color,
}

impl RoughDiffuse {
    pub fn new(view: Vec3, view_cosine: f32, color: Color, roughness: f32) -> Self {
        let (color, roughness) = (unit(color), roughness.min(1.0));
        let scale = (1.0 + (0.5 - 2.0 / 3.0 * FRAC_1_PI) * roughness).recip();
        let mean = scale * (1.0 + (2.0 / 3.0 - 28.0 / 15.0 * FRAC_1_PI) * roughness);
        let once = scale * single_bounce(view_cosine, roughness);
        let again = color * color * mean / (1.0 - color * (1.0 - mean)) * (1.0 - once).max(0.0);
        let recovered = again / (1.0 - mean).max(1e-6);
        Self { view, view_cosine, roughness, scale, color, recovered, albedo: color * once + again }
    }

    /// Pi times the BRDF.
    #[inline]
    pub fn brightness(&self, light: Vec3, cosine: f32) -> Color {
        let mut lean = self.view.dot(light) - self.view_cosine * cosine;
        if lean > 0.0 {
            lean /= self.view_cosine.max(cosine);
        }
        let lost = (1.0 - self.scale * single_bounce(cosine, self.roughness)).max(0.0);
        self.color * (self.scale * (1.0 + self.roughness * lean).max(0.0)) + self.recovered * lost
    }
}

#[inline]
fn single_bounce(cosine: f32, roughness: f32) -> f32 {
    let terms = [0.071_442_99, -0.332_181_44, 0.491_881_87, 0.057_108_53, 0.0];
    1.0 + roughness * polynomial(terms, 1.0 - cosine)
}

/// A diffuse base under a clear coat, with all the bounces between the two: Mitsuba 3's plastic.
///
/// Mitsuba's rough coat loses the light that meets several facets. With multiple scattering, all
/// that the coat does not reflect goes in, and all that the base does not absorb comes out.
#[derive(Clone, Copy)]
pub struct UnderCoat {
    pub coat: Coat,
    /// Pi times the BRDF, before the light passes the coat on its way in.
    pub color: Color,
    pub albedo: Color,
}

#[derive(Clone, Copy)]
pub enum Coat {
    Smooth { ior: f32 },
    SingleScattering(Curve),
    MultipleScattering(Curve),
}

impl Coat {
    #[inline]
    pub fn transmittance(&self, cosine: f32) -> f32 {
        match self {
            Self::Smooth { ior } => 1.0 - Fresnel::dielectric_reflectance(cosine, *ior),
            Self::SingleScattering(curve) => curve.transmittance(cosine),
            Self::MultipleScattering(curve) => curve.unreflected(cosine),
        }
    }
}

impl UnderCoat {
    #[inline]
    pub fn new(
        view_cosine: f32,
        color: Color,
        ior: f32,
        facets: &MicrofacetData,
        saturates: bool,
    ) -> Self {
        let (distribution, ior) = (Distribution::of(facets), ior.clamp(0.02, 50.0));
        let curve = Curve::new(distribution.beckmann, distribution.width(), ior);
        let (coat, escape) = if distribution.is_smooth() {
            (Coat::Smooth { ior }, curve.escape())
        } else if facets.multiple_scattering {
            (Coat::MultipleScattering(curve), curve.mean_unreflected())
        } else {
            (Coat::SingleScattering(curve), curve.escape())
        };
        let narrowing = (ior * ior).recip();
        let mut returned = (1.0 - escape * narrowing).max(0.0);
        if let Coat::SingleScattering(_) = coat {
            // Mitsuba takes the plain mean of 64 angles that include both ends. We match its look.
            returned = (63.0 * returned + ((ior - 1.0) / (ior + 1.0)).powi(2)) / 64.0;
        }
        let color = unit(color);
        let bounce = if saturates { color * returned } else { Color::grey(returned) };
        let color = color / (1.0 - bounce) * (narrowing * coat.transmittance(view_cosine));
        Self { coat, color, albedo: color * escape.min(1.0) }
    }

    /// Pi times the BRDF.
    #[inline]
    pub fn brightness(&self, cosine: f32) -> Color {
        self.color * self.coat.transmittance(cosine)
    }
}
