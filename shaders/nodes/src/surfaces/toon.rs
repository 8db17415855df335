use std::f32::consts::{FRAC_PI_2, TAU};

use scene_core::prelude::*;

use crate::inputs::Normal;
use crate::safe::Safe;

/// What a toon's cone of light lies about.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Component {
    /// The normal.
    Diffuse,
    /// The mirror direction.
    Glossy,
}

/// Reflects evenly what comes from within a cone, which gives flat patches of light.
#[derive(Configurable)]
#[block(name = "cycles_toon_bsdf", role = Surface)]
struct ToonBsdf {
    /// What the cone lies about.
    component: Component,
    /// The share of light that is reflected.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// The cone's angle from its axis, in right angles.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    size: Input<f32>,
    /// The further angle over which it fades.
    #[param(min = 0.0, max = 1.0)]
    smooth: Input<f32>,
    #[param(flatten)]
    normal: Normal,
}

#[derive(Clone, Copy)]
struct Cone {
    component: Component,
    size: f32,
    smooth: f32,
    /// Of the angle at which it ends.
    one_minus_cos: f32,
}

impl Cone {
    fn axis(&self, view: Vec3) -> Vec3 {
        if self.component == Component::Glossy {
            Vec3::new(-view.x, -view.y, view.z)
        } else {
            Vec3::Z
        }
    }
}

impl Bsdf for Cone {
    fn eval(&self, view: Vec3, light: Vec3) -> Color {
        let past = self.axis(view).angle_between(light) - self.size;
        let share = if past > 0.0 { (1.0 - past / self.smooth).max(0.0) } else { 1.0 };
        Color::grey(share * self.pdf(view, light))
    }

    fn sample(&self, view: Vec3, random: Vec3) -> Option<Vec3> {
        let drop = random.x * self.one_minus_cos;
        let local =
            (Vec2::from_angle(TAU * random.y) * (drop * (2.0 - drop)).sqrt()).extend(1.0 - drop);
        Some(Quat::from_rotation_arc(Vec3::Z, self.axis(view)) * local)
            .filter(|light| light.z > 0.0)
    }

    fn pdf(&self, view: Vec3, light: Vec3) -> f32 {
        let is_within =
            light.z > 0.0 && 0.5 * self.axis(view).distance_squared(light) < self.one_minus_cos;
        if is_within { (TAU * self.one_minus_cos).recip() } else { 0.0 }
    }

    fn roughness(&self) -> f32 {
        self.one_minus_cos.sqrt()
    }
}

impl Surface for ToonBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let size = self.size.eval(state)?.clamp(0.01, 1.0) * FRAC_PI_2;
        let smooth = self.smooth.eval(state)?.saturated() * FRAC_PI_2;
        let one_minus_cos = 2.0 * (0.5 * (size + smooth).min(FRAC_PI_2)).sin().powi(2);
        let cone = Cone { component: self.component, size, smooth, one_minus_cos };
        lobes.add(
            Lobe::custom(self.normal.eval(state)?, Vec3::ZERO, cone)
                .scaled(self.color.eval(state)?.saturated()),
        );
        Ok(())
    }
}
