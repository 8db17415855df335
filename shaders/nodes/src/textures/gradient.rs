use std::f32::consts::TAU;

use scene_core::prelude::*;

use super::sockets::Coordinates;
use crate::safe::{Safe, smoothstep};

/// How a gradient runs.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Gradient {
    /// As x.
    Linear,
    /// As its square.
    Quadratic,
    /// Along x, and level at both ends.
    Easing,
    /// As the mean of x and y.
    Diagonal,
    /// From 1 at the origin to 0 on the unit sphere.
    Spherical,
    /// As the square of that.
    QuadraticSphere,
    /// Once round the Z axis.
    Radial,
}

/// A slope from 0 to 1.
#[derive(Configurable)]
#[block(name = "cycles_gradient_texture", role = Shader<f32>)]
struct GradientTexture {
    #[param(flatten)]
    vector: Coordinates,
    /// How it runs.
    gradient_type: Gradient,
}

impl Shader<f32> for GradientTexture {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let point = self.vector.eval(state)?;
        let depth = || (0.999_999 - point.length()).max(0.0);
        let height = match self.gradient_type {
            Gradient::Linear => point.x,
            Gradient::Quadratic => point.x.max(0.0).powi(2),
            Gradient::Easing => smoothstep(point.x),
            Gradient::Diagonal => 0.5 * (point.x + point.y),
            Gradient::Spherical => depth(),
            Gradient::QuadraticSphere => depth().powi(2),
            Gradient::Radial => point.y.atan2(point.x) / TAU + 0.5,
        };
        Ok(height.saturated())
    }
}
