//! The commonest mix of lobes as plain numbers, for a renderer that evaluates many points at once.

use scene_core::Color;

use crate::diffuse::Coat;
use crate::reflectance::Law;
use crate::reflection::Reflection;

/// Which formula gives the Fresnel reflectance `F` of a [`Glossy`], from its two colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FresnelLaw {
    /// `first + second * F`, where `F` is that of a plain dielectric of index `ior`.
    Dielectric,
    /// The index of refraction and the extinction coefficient.
    Conductor,
    /// Schlick's formula from `first`, less `second * c * (1 - c)^6`.
    Metal,
}

/// One isotropic reflection, over a diffuse base or none, both about one normal: a metal, a mirror,
/// plastic or paint.
#[derive(Clone, Copy)]
pub struct Glossy {
    /// Zero for a mirror.
    pub alpha: f32,
    /// If not, it is GGX.
    pub is_beckmann: bool,
    /// The formula.
    pub law: FresnelLaw,
    /// See [`FresnelLaw`].
    pub ior: f32,
    /// See [`FresnelLaw`].
    pub first: Color,
    /// See [`FresnelLaw`].
    pub second: Color,
    /// Multiplies the reflection.
    pub tint: Color,
    /// Roughly what share of light the reflection scatters.
    pub reflection_albedo: Color,
    /// The same for the base.
    pub base_albedo: Color,
    /// Pi times the base's BRDF, before the light passes the coat on its way in.
    pub base: Color,
    /// That of a polished coat on the base, or 1.
    pub coat_ior: f32,
    rough_coat: Option<Coat>,
}

impl Glossy {
    /// One that scatters nothing.
    pub const BLACK: Self = Self {
        alpha: 0.0,
        is_beckmann: false,
        law: FresnelLaw::Dielectric,
        ior: 1.0,
        first: Color::BLACK,
        second: Color::BLACK,
        tint: Color::BLACK,
        reflection_albedo: Color::BLACK,
        base_albedo: Color::BLACK,
        base: Color::BLACK,
        coat_ior: 1.0,
        rough_coat: None,
    };

    /// `None` if the lobe is anisotropic or has a film.
    #[inline]
    pub(crate) fn new(lobe: &Reflection, weight: Color) -> Option<Self> {
        let (distribution, reflectance) =
            (&lobe.interface.distribution, &lobe.interface.reflectance);
        let (law, first, second) = match reflectance.law {
            Law::Dielectric { offset, gain, .. } => (FresnelLaw::Dielectric, offset, gain),
            Law::Conductor { eta, k } => (FresnelLaw::Conductor, eta, k),
            Law::Metal { head_on, dip } => (FresnelLaw::Metal, head_on, dip),
        };
        (distribution.is_isotropic() && !reflectance.has_film()).then_some(Self {
            alpha: distribution.width(),
            is_beckmann: distribution.beckmann,
            law,
            ior: reflectance.ior,
            first,
            second,
            tint: weight * lobe.gain,
            reflection_albedo: weight * lobe.albedo,
            ..Self::BLACK
        })
    }

    #[inline]
    pub(crate) fn with_base(self, base: Color, base_albedo: Color, coat: Option<Coat>) -> Self {
        match coat {
            Some(Coat::Smooth { ior }) => Self { base, base_albedo, coat_ior: ior, ..self },
            rough_coat => Self { base, base_albedo, rough_coat, ..self },
        }
    }

    /// Whether the base lies under a rough coat.
    #[inline]
    pub fn has_rough_coat(&self) -> bool {
        self.rough_coat.is_some()
    }

    /// The share of light from this angle that gets through a rough coat.
    #[inline]
    pub fn rough_coat_transmittance(&self, cosine: f32) -> f32 {
        self.rough_coat.as_ref().map_or(1.0, |coat| coat.transmittance(cosine))
    }
}
