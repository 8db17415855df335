//! The parameters of a lobe's Fresnel term.

use crate::layout::Layout;
use crate::math::Color;

/// Which formula a [`Fresnel`] uses, and so what its two colours mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout)]
#[repr(u32)]
pub enum FresnelKind {
    /// `first` tints the reflectance when seen head on, and `second` scales it at all angles.
    Dielectric,
    /// `first` is the index of refraction and `second` the extinction coefficient.
    Conductor,
    /// `first` is the reflectance when seen head on, and `second` tints it near the edge.
    Metal,
}

/// A film on top of a surface.
#[derive(Clone, Copy, Debug, Default, Layout)]
#[repr(C)]
pub struct Film {
    /// How much of the surface it covers.
    pub amount: f32,
    /// In nanometres.
    pub thickness: f32,
    /// Its index of refraction.
    pub ior: f32,
}

/// The fields of [`Fresnel`].
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C)]
pub struct FresnelData {
    /// The formula.
    pub kind: FresnelKind,
    /// The index behind the surface over the index on the viewer's side.
    pub ior: f32,
    /// See [`FresnelKind`].
    pub first: Color,
    /// See [`FresnelKind`].
    pub second: Color,
    /// The film, if its amount is above zero.
    pub film: Film,
}

/// How the share of light that is reflected depends on the angle.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(transparent)]
pub struct Fresnel(pub(super) FresnelData);

impl Fresnel {
    /// Reflects everything at every angle.
    pub const MIRROR: Self = Self::metal(Color::WHITE, Color::WHITE);

    /// Glass, water or varnish. `ior` is the index of refraction behind the surface over that on
    /// the viewer's side, so from inside a body it is the reciprocal of the usual figure.
    #[inline]
    pub const fn dielectric(ior: f32) -> Self {
        Self::tinted_dielectric(ior, Color::WHITE, 1.0)
    }

    /// A dielectric whose reflection is multiplied by `tint` when seen head on, and by `strength`
    /// at all angles. Total internal reflection stays total.
    #[inline]
    pub const fn tinted_dielectric(ior: f32, tint: Color, strength: f32) -> Self {
        Self::new(FresnelKind::Dielectric, ior, tint, Color::grey(strength))
    }

    /// A measured metal, from its index of refraction `eta` and extinction coefficient `k`.
    #[inline]
    pub const fn conductor(eta: Color, k: Color) -> Self {
        Self::new(FresnelKind::Conductor, 1.0, eta, k)
    }

    /// A metal that is `color` when seen head on and white at the very edge. `edge_tint` multiplies
    /// it at about 82 degrees; with white this is Schlick's formula.
    #[inline]
    pub const fn metal(color: Color, edge_tint: Color) -> Self {
        Self::new(FresnelKind::Metal, 1.0, color, edge_tint)
    }

    /// Covers a share `amount` of the surface with an iridescent film, `thickness` nanometres
    /// thick, whose index of refraction is `ior`.
    #[inline]
    pub const fn with_film(mut self, amount: f32, thickness: f32, ior: f32) -> Self {
        self.0.film = Film { amount, thickness, ior };
        self
    }

    /// The share of unpolarised light that [`Fresnel::dielectric`] reflects at this `cosine`.
    #[inline]
    pub fn dielectric_reflectance(cosine: f32, ior: f32) -> f32 {
        let squared = ior * ior - 1.0 + cosine * cosine;
        if squared <= 0.0 {
            return 1.0;
        }
        let (refracted, scaled) = (squared.sqrt(), ior * ior * cosine);
        let across = (cosine - refracted) / (cosine + refracted);
        let along = (scaled - refracted) / (scaled + refracted);
        0.5 * (across * across + along * along)
    }

    #[inline]
    const fn new(kind: FresnelKind, ior: f32, first: Color, second: Color) -> Self {
        let film = Film { amount: 0.0, thickness: 0.0, ior: 1.0 };
        Self(FresnelData { kind, ior, first, second, film })
    }
}

impl FresnelData {
    /// Not finite if any field is not.
    #[inline]
    pub(super) fn field_sum(&self) -> f32 {
        let Film { amount, thickness, ior } = self.film;
        self.ior + (self.first + self.second).average() + amount + thickness + ior
    }
}
