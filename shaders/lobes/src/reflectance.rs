//! Fresnel's law in its several forms.

use scene_core::Color;
use scene_core::glam::Vec3A;
use scene_core::lobe::Fresnel;
use scene_core::lobe::raw::{Film, FresnelData, FresnelKind};

use crate::film;

/// A [`Fresnel`] with its constants worked out.
#[derive(Clone, Copy, Debug)]
pub struct Reflectance {
    pub ior: f32,
    pub law: Law,
    film: Film,
}

#[derive(Clone, Copy, Debug)]
pub enum Law {
    /// `offset + gain * F`, where `F` is the plain dielectric's.
    Dielectric {
        offset: Color,
        gain: Color,
        strength: f32,
    },
    Conductor {
        eta: Color,
        k: Color,
    },
    /// Kutz et al. 2021, "Novel Aspects of the Adobe Standard Material": the F82-tint model.
    Metal {
        head_on: Color,
        dip: Color,
    },
}

impl Reflectance {
    #[inline]
    pub fn new(fresnel: &FresnelData) -> Self {
        let ior = fresnel.ior.clamp(0.02, 50.0);
        let law = match fresnel.kind {
            FresnelKind::Dielectric => {
                let plain = ((ior - 1.0) / (ior + 1.0)).powi(2);
                let (tinted, strength) = (unit(fresnel.first * plain), unit(fresnel.second).r);
                let gain = (1.0 - tinted) * (strength / (1.0 - plain));
                Law::Dielectric { offset: tinted * strength - gain * plain, gain, strength }
            }
            FresnelKind::Conductor => {
                Law::Conductor { eta: fresnel.first.map(f32::abs), k: fresnel.second }
            }
            FresnelKind::Metal => {
                const COSINE: f32 = 1.0 / 7.0;
                let head_on = unit(fresnel.first);
                let scale = (COSINE * (1.0 - COSINE).powi(6)).recip();
                let dip = schlick(head_on, COSINE) * (1.0 - unit(fresnel.second)) * scale;
                Law::Metal { head_on, dip }
            }
        };
        Self { ior, law, film: fresnel.film }
    }

    #[inline]
    pub fn has_film(&self) -> bool {
        self.film.amount > 0.0 && self.film.thickness > 0.0
    }

    /// The share that is reflected at this `cosine`.
    #[inline]
    pub fn at(&self, cosine: f32) -> Color {
        if self.has_film() { self.filmed(cosine) } else { self.bare(cosine) }
    }

    /// As [`Self::at`], without the film.
    #[inline]
    pub fn bare(&self, cosine: f32) -> Color {
        match self.law {
            Law::Dielectric { offset, gain, .. } => {
                let plain = Fresnel::dielectric_reflectance(cosine, self.ior);
                if plain >= 1.0 { Color::WHITE } else { unit(offset + gain * plain) }
            }
            Law::Conductor { eta, k } => conductor(eta, k, cosine),
            Law::Metal { head_on, dip } => {
                unit(schlick(head_on, cosine) - dip * (cosine * (1.0 - cosine).powi(6)))
            }
        }
    }

    /// The offset and gain that turn the plain dielectric's law into this one, if there are any.
    #[inline]
    pub fn as_dielectric(&self) -> Option<(Color, Color)> {
        let Law::Dielectric { offset, gain, .. } = self.law else { return None };
        Some((offset, gain))
    }

    #[inline(never)]
    fn filmed(&self, cosine: f32) -> Color {
        let bare = self.bare(cosine);
        if self.ior * self.ior <= 1.0 - cosine * cosine {
            return bare;
        }
        let strength = if let Law::Dielectric { strength, .. } = self.law { strength } else { 1.0 };
        let base_ior = self.bare(1.0).map(|head_on| {
            let root = (head_on / strength.max(1e-6)).min(0.98).sqrt().copysign(self.ior - 1.0);
            (1.0 + root) / (1.0 - root)
        });
        let film = Film { ior: self.film.ior.max(0.02), ..self.film };
        bare.lerp(film::reflectance(&film, base_ior, cosine) * strength, film.amount.min(1.0))
    }
}

/// Clamps each channel between 0 and 1.
#[inline]
pub fn unit(color: Color) -> Color {
    color.map(|channel| channel.clamp(0.0, 1.0))
}

#[inline]
fn schlick(head_on: Color, cosine: f32) -> Color {
    head_on.lerp(Color::WHITE, (1.0 - cosine).powi(5))
}

/// The exact law for unpolarised light and a complex index.
#[inline]
fn conductor(eta: Color, k: Color, cosine: f32) -> Color {
    let (eta, k) = (Vec3A::from(eta.to_array()), Vec3A::from(k.to_array()));
    let cos2 = cosine * cosine;
    let sin2 = 1.0 - cos2;
    let (real, imaginary) = (eta * eta - k * k - sin2, 2.0 * eta * k);
    let modulus = (real * real + imaginary * imaginary).map(f32::sqrt);
    let cross = ((modulus + real) * 2.0).max(Vec3A::ZERO).map(f32::sqrt) * cosine;
    let ratio = |sum: Vec3A, cross: Vec3A| (sum - cross + 1e-20) / (sum + cross + 1e-20);
    let across = ratio(modulus + cos2, cross);
    let along = across * ratio(modulus * cos2 + sin2 * sin2, cross * sin2);
    Color::from(((across + along) * 0.5).max(Vec3A::ZERO).to_array())
}
