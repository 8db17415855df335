use std::f32::consts::FRAC_1_PI;

use scene_core::prelude::*;

use crate::inputs::Normal;
use crate::safe::Safe;

/// Lambert's law about a normal that leans along X, with the soft terminator of Conty Estevez et al.,
/// "A Microfacet-Based Shadowing Function to Solve the Bump Terminator Problem" (2019).
#[derive(Clone, Copy)]
struct Bumped {
    normal: Vec3,
    alpha_squared: f32,
}

impl Bsdf for Bumped {
    fn eval(&self, _: Vec3, light: Vec3) -> Color {
        if light.z <= 1e-6 {
            return Color::BLACK;
        }
        let tangent_squared = (light.z * light.z).recip() - 1.0;
        let unshadowed = 2.0 / (1.0 + (1.0 + self.alpha_squared * tangent_squared).sqrt());
        Color::grey(FRAC_1_PI * self.normal.dot(light).max(0.0) * unshadowed)
    }
}

/// Unlike Raymason's own diffuse lobe, it loses the light that a bump tips under the horizon.
#[inline]
pub fn diffuse_lobe(state: &State, normal: Vec3, color: Color, roughness: f32) -> Lobe {
    let (smooth, cosine) = (state.normal(), state.normal().dot(normal));
    if roughness > 0.0 || !(1e-3..0.99999).contains(&cosine) {
        return Lobe::rough_diffuse(normal, color, roughness);
    }
    let sine_squared = 1.0 - cosine * cosine;
    let bumped = Bumped {
        normal: Vec3::new(sine_squared.sqrt(), 0.0, cosine),
        alpha_squared: (0.125 * sine_squared / (cosine * cosine)).min(1.0),
    };
    Lobe::custom(smooth, normal - smooth * cosine, bumped).scaled(color)
}

/// A matte surface, which bumps darken. Without any it is the same as `diffuse`.
#[derive(Configurable)]
#[block(name = "cycles_diffuse_bsdf", role = Surface)]
struct DiffuseBsdf {
    /// The share of light that is reflected.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// Makes it look flatter, as clay does.
    #[param(min = 0.0, max = 1.0)]
    roughness: Input<f32>,
    #[param(flatten)]
    normal: Normal,
}

impl Surface for DiffuseBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (color, roughness) =
            (self.color.eval(state)?.saturated(), self.roughness.eval(state)?.saturated());
        lobes.add(diffuse_lobe(state, self.normal.eval(state)?, color, roughness));
        Ok(())
    }
}
