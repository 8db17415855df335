//! The roughness and anisotropy sockets of BSDF nodes, and the microfacet distributions that they
//! give.

use std::f32::consts::TAU;

use scene_core::prelude::*;

use crate::inputs::radial_tangent;
use crate::safe::Safe;

/// How the slopes of a rough surface are spread.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum Distribution {
    /// GGX, with the light that bounces between the bumps.
    MultiGgx,
    /// GGX without it, so that rough is darker.
    Ggx,
    /// Beckmann's, whose highlights end sharply.
    Beckmann,
}

impl Distribution {
    #[inline]
    pub fn facets(self, alpha: f32) -> Microfacets {
        match self {
            Self::MultiGgx => Microfacets::ggx(alpha).with_multiple_scattering(true),
            Self::Ggx => Microfacets::ggx(alpha),
            Self::Beckmann => Microfacets::beckmann(alpha),
        }
    }
}

#[derive(Configurable)]
pub struct Roughness {
    /// How the slopes are spread.
    pub distribution: Distribution,
    /// From 0 for polished to 1 for matte.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    roughness: Input<f32>,
}

impl Roughness {
    #[inline]
    pub fn alpha(&self, state: &State) -> ShadeResult<f32> {
        Ok(self.roughness.eval(state)?.saturated().powi(2))
    }

    #[inline]
    pub fn isotropic(&self, state: &State) -> ShadeResult<Microfacets> {
        Ok(self.distribution.facets(self.alpha(state)?))
    }
}

/// The way in which a surface is brushed.
#[derive(Configurable)]
pub struct Grain {
    /// Turns the tangent about the normal.
    #[param(alias = "anisotropic_rotation", unit = "turns", soft_min = 0.0, soft_max = 1.0)]
    rotation: Input<f32>,
    /// In world space. Zero means round the object's Z axis.
    tangent: Input<Vec3>,
}

impl Grain {
    /// A distribution whose alpha is `alpha * stretch` along the tangent, and `alpha / stretch`
    /// across it.
    #[inline]
    pub fn facets(
        &self,
        state: &State,
        normal: Vec3,
        distribution: Distribution,
        alpha: f32,
        stretch: f32,
    ) -> ShadeResult<Microfacets> {
        if stretch == 1.0 {
            return Ok(distribution.facets(alpha));
        }
        let given = self.tangent.eval(state)?;
        let tangent = if given == Vec3::ZERO { radial_tangent(state, 2) } else { given };
        let turned =
            Quat::from_axis_angle(normal, TAU * self.rotation.eval(state)?.fract()) * tangent;
        Ok(distribution
            .facets((alpha / stretch).min(1.0))
            .with_anisotropy(turned, (alpha * stretch).min(1.0)))
    }
}

/// The stretch of Burley's "Physically Based Shading at Disney" (2012).
#[inline]
pub fn disney_stretch(anisotropy: f32) -> f32 {
    if anisotropy > 0.0 { (1.0 - 0.9 * anisotropy.min(1.0)).sqrt().recip() } else { 1.0 }
}
