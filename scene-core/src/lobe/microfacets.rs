//! The parameters of a lobe's microfacet distribution.

use glam::{Vec2, Vec3};

use crate::layout::Layout;

/// The fields of [`Microfacets`].
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C)]
pub struct MicrofacetData {
    /// The width along the tangent and across it.
    pub alpha: Vec2,
    /// The direction of anisotropy, or zero if it is isotropic.
    pub tangent: Vec3,
    /// Beckmann's distribution in place of GGX.
    pub beckmann: bool,
    /// Whether light that meets several facets is put back.
    pub multiple_scattering: bool,
}

/// How rough a glossy lobe is.
///
/// `alpha` is the width of the distribution of slopes, from 0 to 1. An artist's roughness is its
/// square root.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(transparent)]
pub struct Microfacets(pub(super) MicrofacetData);

impl Microfacets {
    /// A perfectly polished surface.
    pub const SMOOTH: Self = Self::ggx(0.0);

    /// The GGX distribution, whose highlights have a wide halo.
    #[inline]
    pub const fn ggx(alpha: f32) -> Self {
        Self(MicrofacetData {
            alpha: Vec2::splat(alpha),
            tangent: Vec3::ZERO,
            beckmann: false,
            multiple_scattering: false,
        })
    }

    /// Beckmann's distribution, whose highlights end sharply.
    #[inline]
    pub const fn beckmann(alpha: f32) -> Self {
        Self(MicrofacetData { beckmann: true, ..Self::ggx(alpha).0 })
    }

    /// Whether it is so smooth that it is taken for a mirror.
    #[inline]
    pub fn is_smooth(&self) -> bool {
        self.0.is_smooth()
    }

    /// Uses the width `alpha` along `tangent`, and keeps the present width across it.
    #[inline]
    pub const fn with_anisotropy(mut self, tangent: Vec3, alpha: f32) -> Self {
        self.0.tangent = tangent;
        self.0.alpha = Vec2::new(alpha, self.0.alpha.y);
        self
    }

    /// Whether to put back the light that meets several facets. Without it, rough is darker.
    #[inline]
    pub const fn with_multiple_scattering(mut self, enabled: bool) -> Self {
        self.0.multiple_scattering = enabled;
        self
    }
}

impl MicrofacetData {
    /// Anything narrower is a mirror: an `f32` direction could not resolve it.
    pub const LEAST_ALPHA: f32 = 5e-4;

    /// Whether it is a mirror.
    #[inline]
    pub fn is_smooth(&self) -> bool {
        self.alpha.max_element() <= Self::LEAST_ALPHA
    }

    /// Not finite if any field is not.
    #[inline]
    pub(super) fn field_sum(&self) -> f32 {
        self.alpha.element_sum() + self.tangent.element_sum()
    }
}
