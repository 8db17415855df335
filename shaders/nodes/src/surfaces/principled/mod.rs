//! Sheen over a coat, over a base that is a blend of metal, glass and glossy paint.

mod base;

use scene_core::prelude::*;
use scene_core::{Head, RayKind};

use self::base::Base;
use crate::inputs::Normal;
use crate::safe::Safe;
use crate::surfaces::sheen::sheen;

/// The Principled BSDF of Blender 4.5.
#[derive(Configurable)]
#[block(name = "cycles_principled_bsdf", role = Surface)]
struct PrincipledBsdf {
    #[param(flatten)]
    base: Base,
    /// 1 where the surface is solid, and 0 where there is a hole.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    alpha: Input<f32>,
    #[param(flatten)]
    normal: Normal,
    /// How much of it has a coat of lacquer.
    #[param(min = 0.0, max = 1.0, group = "Coat")]
    coat_weight: Input<f32>,
    /// From 0 for a polished coat to 1 for a matte one.
    #[param(default = 0.03, min = 0.0, max = 1.0, group = "Coat", condition = coat_weight > 0)]
    coat_roughness: Input<f32>,
    /// The coat's index of refraction.
    #[param(default = 1.5, min = 1.0, max = 50.0, soft_max = 4.0, label = "Coat IOR", group = "Coat", condition = coat_weight > 0)]
    coat_ior: Input<f32>,
    /// Tints what is seen through the coat, and more so towards the edge.
    #[param(default = 1.0, min = 0.0, max = 1.0, group = "Coat", condition = coat_weight > 0)]
    coat_tint: Input<Color>,
    /// The coat's normal in world space. Zero means the surface's own.
    #[param(group = "Coat", condition = coat_weight > 0)]
    coat_normal: Input<Vec3>,
    /// How much fuzz or dust lies on it.
    #[param(min = 0.0, max = 1.0, group = "Sheen")]
    sheen_weight: Input<f32>,
    /// How far the sheen spreads from the edges.
    #[param(default = 0.5, min = 0.0, max = 1.0, group = "Sheen", condition = sheen_weight > 0)]
    sheen_roughness: Input<f32>,
    /// Its colour.
    #[param(default = 1.0, min = 0.0, max = 1.0, group = "Sheen", condition = sheen_weight > 0)]
    sheen_tint: Input<Color>,
    /// The colour of the light that both sides give off, from beneath the coat.
    #[param(default = 1.0, min = 0.0, group = "Emission", condition = emission_strength > 0)]
    emission_color: Input<Color>,
    /// Multiplies `emission_color` to give the radiance.
    #[param(min = 0.0, soft_max = 100.0, group = "Emission")]
    emission_strength: Input<f32>,
}

impl PrincipledBsdf {
    #[inline]
    fn emission(&self, state: &State) -> ShadeResult<Color> {
        match self.emission_strength.eval(state)? {
            0.0 => Ok(Color::BLACK),
            strength => Ok((self.emission_color.eval(state)? * strength).non_negative()),
        }
    }

    fn scatter_coated(&self, state: &State, normal: Vec3, lobes: &mut Lobes) -> ShadeResult<()> {
        let (weight, emission) = (self.coat_weight.eval(state)?.saturated(), self.emission(state)?);
        if weight == 0.0 {
            lobes.emit(emission);
            return self.base.scatter(state, normal, lobes);
        }
        let (top, ior) =
            (Normal::of(&self.coat_normal, state)?, self.coat_ior.eval(state)?.clamp(1.0, 50.0));
        let cosine = top.dot(state.view()).abs().clamp(1e-3, 1.0);
        let depth = (1.0 - (1.0 - cosine * cosine) / (ior * ior)).sqrt().recip();
        let tint = Color::WHITE
            .lerp(self.coat_tint.eval(state)?.saturated().map(|it| it.powf(depth)), weight);
        lobes.emit(emission * tint * (1.0 - weight * Fresnel::dielectric_reflectance(cosine, ior)));
        let facets = Microfacets::ggx(self.coat_roughness.eval(state)?.saturated().powi(2))
            .with_multiple_scattering(true);
        let coat = Lobe::reflection(top, Color::grey(weight), facets, Fresnel::dielectric(ior));
        lobes.layered(coat, |lobes| {
            lobes.scaled(tint, |lobes| self.base.scatter(state, normal, lobes))
        })
    }

    fn scatter_solid(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (normal, weight) = (self.normal.eval(state)?, self.sheen_weight.eval(state)?);
        if weight <= 0.0 {
            return self.scatter_coated(state, normal, lobes);
        }
        let color = (self.sheen_tint.eval(state)? * weight).saturated();
        let top = sheen(state, normal, color, self.sheen_roughness.eval(state)?.saturated());
        lobes.layered(top, |lobes| self.scatter_coated(state, normal, lobes))
    }

    fn emission_traits(&self) -> SurfaceTraits {
        let (color, strength) = (self.emission_color.constant(), self.emission_strength.constant());
        if color == Some(Color::BLACK) || strength == Some(0.0) {
            return SurfaceTraits::new();
        }
        let guess =
            State::detached(Head::default().with_guessing(true), |state| self.emission(state));
        let (traits, guess) =
            (SurfaceTraits::new().with_emission_behind(true), guess.unwrap_or(Color::WHITE));
        let is_bare =
            self.coat_weight.constant() == Some(0.0) && self.alpha.constant() == Some(1.0);
        match is_bare && color.is_some() && strength.is_some() {
            true => traits.with_constant_emission(guess),
            // One point may be dark where others glow.
            false => traits.with_emission(guess + 0.1 * strength.unwrap_or(1.0)),
        }
    }
}

impl Surface for PrincipledBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let alpha = self.alpha.eval(state)?.saturated();
        if alpha == 1.0 && self.alpha.constant().is_some() {
            return self.scatter_solid(state, lobes);
        }
        lobes.transparent(Color::grey(1.0 - alpha));
        match alpha == 0.0 || state.ray_kind() == RayKind::Shadow {
            true => Ok(()),
            false => lobes.scaled(alpha, |lobes| self.scatter_solid(state, lobes)),
        }
    }

    fn traits(&self) -> SurfaceTraits {
        self.emission_traits()
            .with_transparency(self.alpha.constant() != Some(1.0))
            .with_refraction(self.base.refracts())
    }

    fn is_uniform(&self) -> bool {
        let is_bare = self.coat_weight.constant() == Some(0.0) && self.normal.is_own();
        is_bare && self.base.is_uniform() && self.traits() == SurfaceTraits::new()
    }
}
