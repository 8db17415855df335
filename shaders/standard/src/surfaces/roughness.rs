//! The roughness parameters of surfaces, and the microfacet distributions that they give.

use scene_core::prelude::*;

use crate::inputs::{EvalClamped, tangent_frame};

/// How the slopes of a rough surface are spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
pub enum Distribution {
    /// Highlights have a wide halo.
    Ggx,
    /// Highlights end sharply.
    Beckmann,
}

impl Distribution {
    #[inline]
    pub fn facets(self, roughness: f32) -> Microfacets {
        match self {
            Self::Ggx => Microfacets::ggx(roughness * roughness),
            Self::Beckmann => Microfacets::beckmann(roughness * roughness),
        }
    }
}

/// Whether a surface of this `roughness` may be a mirror anywhere.
pub fn may_be_polished(roughness: &Input<f32>) -> bool {
    roughness.constant().is_none_or(|it| Distribution::Ggx.facets(it.max(0.0)).is_smooth())
}

/// The finish of a metal or a glass.
#[derive(Configurable)]
pub struct Roughness {
    /// From 0 for polished to 1 for matte. Its square is the distribution's alpha.
    #[param(min = 0.0, max = 1.0)]
    roughness: Input<f32>,
    /// The roughness along v, for a brushed look. Then `roughness` is that along u.
    #[param(min = 0.0, max = 1.0, label = "Roughness V")]
    roughness_v: Option<Input<f32>>,
    /// How the slopes are spread.
    #[param(condition = roughness > 0 || roughness_v)]
    distribution: Distribution,
    /// Whether light that bounces between the bumps is kept. Without it, rough is darker.
    #[param(default = true, condition = roughness > 0 || roughness_v)]
    multiple_scattering: bool,
}

impl Roughness {
    #[inline]
    pub fn eval(&self, state: &State) -> ShadeResult<Microfacets> {
        let along = self.roughness.eval_clamped(state)?;
        let facets = match &self.roughness_v {
            None => self.distribution.facets(along),
            Some(across) => {
                let facets = self.distribution.facets(across.eval_clamped(state)?);
                facets.with_anisotropy(tangent_frame(state, "").0, along * along)
            }
        };
        Ok(facets.with_multiple_scattering(self.multiple_scattering))
    }
}
