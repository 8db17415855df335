//! The Fresnel and Layer Weight nodes.

use scene_core::prelude::*;

use super::Normal;
use crate::safe::Safe;

/// What the face of a body with this index reflects, from the side that it is seen from.
fn reflectance(state: &State, normal: Vec3, ior: f32) -> f32 {
    let ior = ior.clamp(1e-5, 1e5);
    let cosine = normal.dot(state.view()).abs();
    Fresnel::dielectric_reflectance(cosine, if state.is_front() { ior } else { ior.recip() })
        .finite()
}

/// The share of light that glass reflects, from outside or from within.
#[derive(Configurable)]
#[block(name = "cycles_fresnel", role = Shader<f32>)]
struct FresnelFactor {
    /// The index of refraction.
    #[param(default = 1.5, label = "IOR")]
    ior: Input<f32>,
    #[param(flatten)]
    normal: Normal,
}

impl Shader<f32> for FresnelFactor {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        Ok(reflectance(state, self.normal.eval(state)?, self.ior.eval(state)?))
    }
}

/// How a weight rises towards the edge.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Output {
    /// As the reflection of glass.
    Fresnel,
    /// As one less a power of the cosine.
    Facing,
}

/// A weight that rises towards an object's edge.
#[derive(Configurable)]
#[block(name = "cycles_layer_weight", role = Shader<f32>)]
struct LayerWeight {
    /// How it rises.
    output: Output,
    /// How far in it reaches.
    #[param(default = 0.5, soft_min = 0.0, soft_max = 1.0)]
    blend: Input<f32>,
    #[param(flatten)]
    normal: Normal,
}

impl Shader<f32> for LayerWeight {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let (normal, blend) = (self.normal.eval(state)?, self.blend.eval(state)?);
        if self.output == Output::Fresnel {
            return Ok(reflectance(state, normal, (1.0 - blend).max(1e-5).recip()));
        }
        let blend = blend.clamp(0.0, 1.0 - 1e-5);
        let power = if blend < 0.5 { 2.0 * blend } else { 0.5 / (1.0 - blend) };
        Ok(1.0 - normal.dot(state.view()).abs().min(1.0).powf(power))
    }
}
