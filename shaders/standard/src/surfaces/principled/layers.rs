//! What lies on top of the base.

use scene_core::prelude::*;

use crate::inputs::{EvalClamped, normal_or_own};

/// The fibres of cloth, or dust.
#[derive(Configurable)]
pub struct Sheen {
    /// The colour of a soft glow at the edges, as on velvet. Black for none.
    #[param(min = 0.0, max = 1.0)]
    sheen_color: Input<Color>,
    /// How far the sheen spreads from the edges.
    #[param(default = 0.5, min = 0.0, max = 1.0, condition = sheen_color > 0)]
    sheen_roughness: Input<f32>,
}

impl Sheen {
    #[inline]
    pub fn over(
        &self,
        state: &State,
        normal: Vec3,
        lobes: &mut Lobes,
        beneath: impl FnOnce(&mut Lobes) -> ShadeResult<()>,
    ) -> ShadeResult<()> {
        let color = self.sheen_color.eval_clamped(state)?;
        if color.is_black() {
            return beneath(lobes);
        }
        lobes.layered(Lobe::sheen(normal, color, self.sheen_roughness.eval(state)?), beneath)
    }
}

/// A clear lacquer.
#[derive(Configurable)]
pub struct Coat {
    /// How much of the surface has a coat of lacquer.
    #[param(min = 0.0, max = 1.0)]
    coat: Input<f32>,
    /// From 0 for a polished coat to 1 for a matte one.
    #[param(min = 0.0, max = 1.0, condition = coat > 0)]
    coat_roughness: Input<f32>,
    /// The coat's index of refraction.
    #[param(default = 1.5, min = 1.0, max = 4.0, soft_max = 3.0, label = "Coat IOR", condition = coat > 0)]
    coat_ior: Input<f32>,
    /// Tints all that is seen through the coat.
    #[param(default = 1.0, min = 0.0, max = 1.0, condition = coat > 0)]
    coat_color: Input<Color>,
    /// The coat's normal in world space. Zero means the surface's own, whatever `normal` is.
    #[param(condition = coat > 0)]
    coat_normal: Input<Vec3>,
}

impl Coat {
    pub fn is_absent(&self) -> bool {
        self.coat.constant() == Some(0.0)
    }

    /// Adds the coat, what lies `beneath` it, and as much of `emitted` as gets through it.
    #[inline]
    pub fn over(
        &self,
        state: &State,
        emitted: Color,
        lobes: &mut Lobes,
        beneath: impl FnOnce(&mut Lobes) -> ShadeResult<()>,
    ) -> ShadeResult<()> {
        let amount = self.coat.eval_clamped(state)?;
        if amount == 0.0 {
            lobes.emit(emitted);
            return beneath(lobes);
        }
        let (normal, ior) =
            (normal_or_own(&self.coat_normal, state)?, self.coat_ior.eval(state)?.max(1.0));
        let tint = Color::WHITE.lerp(self.coat_color.eval_clamped(state)?, amount);
        if !emitted.is_black() {
            let reflected = Fresnel::dielectric_reflectance(normal.dot(state.view()).abs(), ior);
            lobes.emit(emitted * tint * (1.0 - amount * reflected));
        }
        let facets = Microfacets::ggx(self.coat_roughness.eval_clamped(state)?.powi(2))
            .with_multiple_scattering(true);
        let gloss = Lobe::reflection(normal, Color::grey(amount), facets, Fresnel::dielectric(ior));
        lobes.layered(gloss, |lobes| lobes.scaled(tint, beneath))
    }
}
