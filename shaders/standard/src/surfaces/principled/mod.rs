//! The layers of glTF's materials and of OpenPBR: a coat, over sheen, over a base that is a blend
//! of metal, glass and glossy diffuse. Each layer takes its albedo from what lies beneath.

mod base;
mod layers;

use scene_core::prelude::*;

use self::base::Base;
use self::layers::{Coat, Sheen};
use super::emission::emission_traits;
use super::opacity::Cutout;
use crate::inputs::ShadingNormal;

/// One surface for most real materials: metal, plastic, glass, cloth and car paint.
#[derive(Configurable)]
#[block(name = "principled", role = Surface)]
struct Principled {
    #[param(flatten)]
    base: Base,
    #[param(flatten, group = "Sheen")]
    sheen: Sheen,
    #[param(flatten, group = "Coat")]
    coat: Coat,
    /// The colour of the light that it gives off, from beneath the coat.
    #[param(min = 0.0, group = "Emission")]
    emission_color: Input<Color>,
    /// Multiplies `emission_color` to give the radiance.
    #[param(default = 1.0, min = 0.0, soft_max = 100.0, group = "Emission", condition = emission_color > 0)]
    emission_strength: Input<f32>,
    /// Whether the back shines as well as the front.
    #[param(default = true, group = "Emission", condition = emission_color > 0)]
    emission_two_sided: bool,
    /// 1 where the surface is solid, and 0 where there is a hole.
    #[param(default = 1.0, min = 0.0, max = 1.0, group = "Opacity")]
    opacity: Input<f32>,
    /// If given, the surface is wholly solid where `opacity` reaches this, and a hole elsewhere.
    #[param(min = 0.0, soft_max = 1.0, group = "Opacity")]
    alpha_cutoff: Option<f32>,
    /// Whether the camera sees through the back, as a game's does. It still casts a shadow.
    #[param(group = "Opacity")]
    cull_back: bool,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Principled {
    fn cutout(&self) -> Cutout<'_> {
        Cutout { opacity: &self.opacity, cutoff: self.alpha_cutoff, cull_back: self.cull_back }
    }

    fn scatter_solid(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let normal = self.normal.eval(state)?;
        let weights = self.base.weights(state)?;
        let mut emitted = Color::BLACK;
        if self.emission_two_sided || state.is_front() {
            emitted = self.emission_color.eval(state)? * self.emission_strength.eval(state)?;
        }
        if weights.is_inside {
            lobes.emit(emitted);
            return self.base.scatter(state, normal, weights, lobes);
        }
        self.coat.over(state, emitted, lobes, |lobes| {
            self.sheen.over(state, normal, lobes, |lobes| {
                self.base.scatter(state, normal, weights, lobes)
            })
        })
    }
}

impl Surface for Principled {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let solid = |lobes: &mut Lobes| self.scatter_solid(state, lobes);
        self.cutout().scatter(!self.base.may_be_clear_pane(), state, lobes, solid)
    }

    fn traits(&self) -> SurfaceTraits {
        let mut traits = emission_traits(&self.emission_color, &self.emission_strength);
        if !self.coat.is_absent() {
            traits = traits.with_emission(traits.emission());
        }
        let traits = self.base.traits(traits.with_emission_behind(self.emission_two_sided));
        self.cutout().traits(traits.with_transparency(self.base.may_be_clear_pane()))
    }

    fn is_uniform(&self) -> bool {
        self.normal.is_own() && self.base.is_opaque() && self.traits() == SurfaceTraits::new()
    }
}
