//! The Mix node, for colours and numbers and for vectors.

use scene_core::prelude::*;

use super::blend::Blend;
use crate::safe::Safe;

/// Lays one colour, or number, over another. One that does not show is not evaluated.
#[derive(Configurable)]
#[block(name = "cycles_mix", role = Shader<Color>)]
struct Mix {
    /// How `b` is laid over `a`.
    blend_type: Blend,
    /// How much of the effect there is.
    #[param(default = 0.5, alias = "fac", soft_min = 0.0, soft_max = 1.0)]
    factor: Input<f32>,
    /// What lies beneath.
    #[param(default = 0.5, alias = "color1")]
    a: Input<Color>,
    /// What lies on top.
    #[param(default = 0.5, alias = "color2")]
    b: Input<Color>,
    /// Whether `factor` is held between 0 and 1.
    #[param(default = true)]
    clamp_factor: bool,
    /// Whether the result is.
    #[param(alias = "use_clamp")]
    clamp_result: bool,
}

impl Shader<Color> for Mix {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let factor = self.factor.eval(state)?;
        let result = match if self.clamp_factor { factor.saturated() } else { factor } {
            0.0 => self.blend_type.apply(self.a.eval(state)?, Color::BLACK, 0.0),
            1.0 if self.blend_type == Blend::Mix => self.b.eval(state)?,
            share => self.blend_type.apply(self.a.eval(state)?, self.b.eval(state)?, share),
        };
        Ok(if self.clamp_result { result.saturated() } else { result }.finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// Blends two vectors, axis by axis.
#[derive(Configurable)]
#[block(name = "cycles_mix_vector", role = Shader<Vec3>)]
struct MixVector {
    /// The share of `b`.
    #[param(default = Vec3::splat(0.5), uniform)]
    factor: Input<Vec3>,
    /// The vector where `factor` is 0.
    a: Input<Vec3>,
    /// The vector where it is 1.
    b: Input<Vec3>,
    /// Whether `factor` is held between 0 and 1.
    #[param(default = true)]
    clamp_factor: bool,
}

impl Shader<Vec3> for MixVector {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let factor = self.factor.eval(state)?;
        let share = if self.clamp_factor { factor.saturated() } else { factor };
        Ok((self.a.eval(state)? * (1.0 - share) + self.b.eval(state)? * share).finite())
    }

    fn varies(&self) -> bool {
        false
    }
}
