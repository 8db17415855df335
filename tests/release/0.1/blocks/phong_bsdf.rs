//! A BSDF with its own sampling: the modified Phong lobe of Lafortune and Willems (1994).

use std::f32::consts::TAU;

use scene_core::prelude::*;

/// A glossy highlight round the mirror direction.
#[derive(Configurable)]
#[block(name = "phong", role = Surface)]
pub struct Phong {
    /// The share of light that it reflects head-on.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// How tight the highlight is.
    #[param(default = 40.0, min = 1.0, max = 2000.0)]
    exponent: f32,
}

impl Surface for Phong {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let bsdf = Highlight { color: self.color.eval(state)?, exponent: self.exponent };
        lobes.add(Lobe::custom(state.normal(), state.tangents("").tangent, bsdf));
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Highlight {
    color: Color,
    exponent: f32,
}

fn mirror(view: Vec3) -> Vec3 {
    Vec3::new(-view.x, -view.y, view.z)
}

impl Bsdf for Highlight {
    fn eval(&self, view: Vec3, light: Vec3) -> Color {
        self.color * self.pdf(view, light) * light.z.max(0.0) * (self.exponent + 2.0)
            / (self.exponent + 1.0)
    }

    fn sample(&self, view: Vec3, random: Vec3) -> Option<Vec3> {
        let cosine = random.x.powf(1.0 / (self.exponent + 1.0));
        let across = Vec2::from_angle(TAU * random.y) * (1.0 - cosine * cosine).sqrt();
        let (right, up) = mirror(view).any_orthonormal_pair();
        Some(mirror(view) * cosine + right * across.x + up * across.y).filter(|light| light.z > 0.0)
    }

    fn pdf(&self, view: Vec3, light: Vec3) -> f32 {
        let cosine = if light.z > 0.0 { light.dot(mirror(view)).max(0.0) } else { 0.0 };
        (self.exponent + 1.0) / TAU * cosine.powf(self.exponent)
    }
}
