//! The kinds of lobe, as plain data. The `lobes` crate evaluates and samples them.

use glam::{Vec2, Vec3};

use super::custom::{Bsdf, CustomBsdf};
use super::fresnel::{Fresnel, FresnelData};
use super::microfacets::{MicrofacetData, Microfacets};
use crate::layout::Layout;
use crate::math::Color;

/// The fields of a lobe that both reflects and transmits.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C)]
pub struct Glass {
    /// Multiplies what is reflected.
    pub reflection: Color,
    /// Multiplies what is transmitted.
    pub transmission: Color,
    /// The roughness.
    pub facets: MicrofacetData,
    /// Splits the light between the two.
    pub fresnel: FresnelData,
}

/// The fields of a fibre's lobe.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C)]
pub struct Hair {
    /// From the root to the tip.
    pub tangent: Vec3,
    /// The absorption coefficient, per fibre radius.
    pub absorption: Color,
    /// Longitudinal and azimuthal.
    pub roughness: Vec2,
    /// The index of refraction.
    pub ior: f32,
    /// The tilt of the cuticle's scales, in radians.
    pub tilt: f32,
}

/// What kind of lobe it is.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C, u32)]
#[expect(missing_docs, reason = "each is documented at its constructor in `Lobe`")]
pub enum Model {
    Diffuse,
    RoughDiffuse { color: Color, roughness: f32 },
    Translucent,
    UnderCoat { color: Color, ior: f32, facets: MicrofacetData, saturates: bool },
    Reflection { facets: MicrofacetData, fresnel: FresnelData },
    Glass(Glass),
    ThinGlass(Glass),
    Sheen { roughness: f32 },
    Subsurface { color: Color, radius: Color },
    Hair(Hair),
    Custom(CustomBsdf),
}

/// One way in which a surface scatters light, with its weight.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C)]
pub struct Lobe {
    pub(super) weight: Color,
    pub(super) normal: Vec3,
    pub(super) model: Model,
}

impl Lobe {
    /// Matte reflection, equally bright from every side.
    #[inline]
    pub const fn diffuse(normal: Vec3, color: Color) -> Self {
        Self { weight: color, normal, model: Model::Diffuse }
    }

    /// Matte reflection that looks flatter, as clay does, as `roughness` goes from 0 to 1.
    #[inline]
    pub const fn rough_diffuse(normal: Vec3, color: Color, roughness: f32) -> Self {
        if roughness <= 0.0 {
            return Self::diffuse(normal, color);
        }
        Self { weight: Color::WHITE, normal, model: Model::RoughDiffuse { color, roughness } }
    }

    /// Matte transmission through a thin sheet, such as paper.
    #[inline]
    pub const fn translucent(normal: Vec3, color: Color) -> Self {
        Self { weight: color, normal, model: Model::Translucent }
    }

    /// Matte reflection as seen through a clear coat whose index of refraction is `ior`, without
    /// the coat's own gloss. If it `saturates`, each bounce inside the coat deepens the colour.
    /// Give it the `facets` of that gloss: with multiple scattering the two lose no light.
    #[inline]
    pub const fn under_coat(
        normal: Vec3,
        color: Color,
        ior: f32,
        facets: Microfacets,
        saturates: bool,
    ) -> Self {
        let model = Model::UnderCoat { color, ior, facets: facets.0, saturates };
        Self { weight: Color::WHITE, normal, model }
    }

    /// Glossy or mirror reflection, multiplied by `color`.
    #[inline]
    pub const fn reflection(
        normal: Vec3,
        color: Color,
        facets: Microfacets,
        fresnel: Fresnel,
    ) -> Self {
        let model = Model::Reflection { facets: facets.0, fresnel: fresnel.0 };
        Self { weight: color, normal, model }
    }

    /// The boundary of a clear body. What `fresnel` does not reflect is refracted by its index.
    /// The two colours multiply the two parts.
    #[inline]
    pub const fn glass(
        normal: Vec3,
        reflection: Color,
        transmission: Color,
        facets: Microfacets,
        fresnel: Fresnel,
    ) -> Self {
        let glass = Glass { reflection, transmission, facets: facets.0, fresnel: fresnel.0 };
        Self { weight: Color::WHITE, normal, model: Model::Glass(glass) }
    }

    /// As [`Lobe::glass`], for both faces of a pane at once: what passes is not bent.
    /// Lights shine straight through a polished one, so its surface says `with_transparency`.
    #[inline]
    pub const fn thin_glass(
        normal: Vec3,
        reflection: Color,
        transmission: Color,
        facets: Microfacets,
        fresnel: Fresnel,
    ) -> Self {
        let glass = Glass { reflection, transmission, facets: facets.0, fresnel: fresnel.0 };
        Self { weight: Color::WHITE, normal, model: Model::ThinGlass(glass) }
    }

    /// The glow of fibres at the edge of cloth. It spreads inwards as `roughness` goes from 0 to 1.
    #[inline]
    pub const fn sheen(normal: Vec3, color: Color, roughness: f32) -> Self {
        Self { weight: color, normal, model: Model::Sheen { roughness } }
    }

    /// Light that goes under the surface and comes out nearby, as in skin. A thick body has this
    /// `color`, and `radius` is the mean free path of each channel in metres.
    #[inline]
    pub const fn subsurface(normal: Vec3, color: Color, radius: Color) -> Self {
        Self { weight: Color::WHITE, normal, model: Model::Subsurface { color, radius } }
    }

    /// A round fibre along `tangent`, which points to its tip. `absorption` is per fibre radius,
    /// `roughness` is longitudinal and azimuthal, and `tilt` is that of the cuticle's scales in
    /// radians.
    #[inline]
    pub const fn hair(
        normal: Vec3,
        tangent: Vec3,
        absorption: Color,
        roughness: Vec2,
        ior: f32,
        tilt: f32,
    ) -> Self {
        let hair = Hair { tangent, absorption, roughness, ior, tilt };
        Self { weight: Color::WHITE, normal, model: Model::Hair(hair) }
    }

    /// Your own [`Bsdf`], in a frame whose Z is `normal` and whose X leans towards `tangent`.
    /// A zero tangent lets the renderer choose one.
    #[inline]
    pub fn custom(normal: Vec3, tangent: Vec3, bsdf: impl Bsdf) -> Self {
        Self { weight: Color::WHITE, normal, model: Model::Custom(CustomBsdf::new(bsdf, tangent)) }
    }

    /// Multiplies the lobe by `factor`.
    #[inline]
    pub fn scaled(mut self, factor: impl Into<Color>) -> Self {
        self.weight *= factor.into();
        self
    }

    /// What the lobe is multiplied by.
    #[inline]
    pub const fn weight(&self) -> Color {
        self.weight
    }

    /// The normal that it scatters about.
    #[inline]
    pub const fn normal(&self) -> Vec3 {
        self.normal
    }

    #[doc(hidden)]
    #[inline]
    pub const fn model(&self) -> &Model {
        &self.model
    }

    #[inline(always)]
    pub(super) fn is_finite(&self) -> bool {
        let fields = match &self.model {
            Model::Diffuse | Model::Translucent => 0.0,
            Model::RoughDiffuse { color, roughness } => color.average() + roughness,
            Model::UnderCoat { color, ior, facets, .. } => {
                color.average() + ior + facets.field_sum()
            }
            Model::Reflection { facets, fresnel } => facets.field_sum() + fresnel.field_sum(),
            Model::Glass(glass) | Model::ThinGlass(glass) => {
                let tints = glass.reflection + glass.transmission;
                tints.average() + glass.facets.field_sum() + glass.fresnel.field_sum()
            }
            Model::Sheen { roughness } => *roughness,
            Model::Subsurface { color, radius } => (*color + *radius).average(),
            Model::Hair(Hair { tangent, absorption, roughness, ior, tilt }) => {
                tangent.element_sum() + absorption.average() + roughness.element_sum() + ior + tilt
            }
            Model::Custom(custom) => custom.tangent.element_sum(),
        };
        (fields + self.weight.average() + self.normal.element_sum()).is_finite()
    }

    /// Its reflection alone, for the top of a stack: the base gets what it would have transmitted.
    #[inline]
    pub(super) fn without_transmission(self) -> Self {
        match self.model {
            Model::Glass(Glass { reflection, facets, fresnel, .. })
            | Model::ThinGlass(Glass { reflection, facets, fresnel, .. }) => {
                // A coat has no inside, so it is the same from behind.
                let fresnel = FresnelData { ior: fresnel.ior.max(fresnel.ior.recip()), ..fresnel };
                Self { model: Model::Reflection { facets, fresnel }, ..self.scaled(reflection) }
            }
            Model::Translucent => self.scaled(0.0),
            _ => self,
        }
    }
}
