//! Zeltner et al., "Practical Multiple-Scattering Sheen Using Linearly Transformed Cosines" (2022).
//! In place of its tables are the rational fits that MaterialX 1.39 publishes.

use std::f32::consts::{FRAC_1_PI, TAU};

use scene_core::prelude::*;

use crate::inputs::Normal;
use crate::safe::Safe;

/// A cosine lobe, squeezed and sheared along X, which is towards the viewer.
#[derive(Clone, Copy)]
struct SheenLtc {
    squeeze: f32,
    shear: f32,
    albedo: f32,
}

impl SheenLtc {
    fn new(cosine: f32, roughness: f32) -> Self {
        let (c, r) = (cosine, roughness);
        let width = r * (0.020_660_7 + 1.58491 * r) / (0.037_942_4 + r * (1.32227 + r));
        let peak =
            r * (-0.193_854 + r * (-1.14885 + r * (1.7932 - 0.95943 * r * r))) / (0.046_391 + r);
        let floor =
            r * (0.000_654_023 + r * (0.119_681 * r - 0.020_781_8)) / (1.26264 + r * (r - 1.92021));
        let bell = (-0.5 * ((c - peak) / width).powi(2)).exp() / (width * TAU.sqrt());
        let lean = (1.0 - c).sqrt() * (r - 1.0) * r.powi(3);
        Self {
            squeeze: r * (2.58126 * c + 0.813_703 * r)
                / (1.0 + 0.310_327 * c * c + 2.60994 * c * r),
            shear: lean / (2.54053e-5 + 1.71228 * c - 1.71506 * c * r + 1.34174 * r * r),
            albedo: (bell + floor).saturated(),
        }
    }
}

impl Bsdf for SheenLtc {
    fn eval(&self, view: Vec3, light: Vec3) -> Color {
        Color::grey(self.albedo * self.pdf(view, light))
    }

    fn sample(&self, _: Vec3, random: Vec3) -> Option<Vec3> {
        let (disc, height) =
            (Vec2::from_angle(TAU * random.y) * random.x.sqrt(), (1.0 - random.x).sqrt());
        Vec3::new(disc.x - self.shear * height, disc.y, self.squeeze * height).try_normalize()
    }

    fn pdf(&self, _: Vec3, light: Vec3) -> f32 {
        let undone = Vec3::new(
            self.squeeze * light.x + self.shear * light.z,
            self.squeeze * light.y,
            light.z,
        );
        FRAC_1_PI * light.z.max(0.0) * (self.squeeze / undone.length_squared()).powi(2)
    }

    fn albedo(&self, _: Vec3) -> Color {
        Color::grey(self.albedo)
    }
}

pub fn sheen(state: &State, normal: Vec3, color: Color, roughness: f32) -> Lobe {
    let cosine = normal.dot(state.view());
    let ltc = SheenLtc::new(cosine.saturated(), roughness.clamp(0.01, 1.0));
    Lobe::custom(normal, state.view() - normal * cosine, ltc).scaled(color)
}

/// The glow at the edge of cloth or dust.
#[derive(Configurable)]
#[block(name = "cycles_sheen_bsdf", role = Surface)]
struct SheenBsdf {
    /// Its colour.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// How far it spreads from the edges.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    roughness: Input<f32>,
    #[param(flatten)]
    normal: Normal,
}

impl Surface for SheenBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (color, roughness) =
            (self.color.eval(state)?.saturated(), self.roughness.eval(state)?.saturated());
        lobes.add(sheen(state, self.normal.eval(state)?, color, roughness));
        Ok(())
    }
}
