//! Scattering by a round fibre.
//!
//! After Chiang et al., "A Practical and Controllable Hair and Fur Model for Production Path Tracing"
//! (2016), with the longitudinal term of d'Eon et al. (2011). The lobes are R, TT, TRT and all the rest.

use std::f32::consts::{PI, TAU};

use scene_core::lobe::{Fresnel, raw};
use scene_core::{Color, Vec2, Vec3};

use crate::distribution::polynomial;
use crate::outcome::Eval;
use crate::warp::BELOW_ONE;

const LOBES: usize = 4;
const LEAST_ROUGHNESS: f32 = 0.05;

#[derive(Clone, Copy)]
struct HairLobe {
    attenuation: Color,
    /// The sine and cosine of the view's angle to the normal plane, after the tilt.
    view: Vec2,
    /// One over the longitudinal variance, and what makes that term's integral one.
    concentration: f32,
    scale: f32,
    azimuth: f32,
}

#[derive(Clone, Copy)]
pub struct Hair {
    /// Along the fibre, towards the viewer, and across both.
    frame: [Vec3; 3],
    lobes: [HairLobe; LOBES],
    /// The scale of the azimuthal logistic distribution, and how much of that lies beyond a half turn.
    spread: f32,
    tail: f32,
    pub albedo: Color,
}

fn cosine_of(sine: f32) -> f32 {
    (1.0 - sine * sine).max(0.0).sqrt()
}

impl Hair {
    pub fn new(hair: &raw::Hair, normal: Vec3, view: Vec3) -> Self {
        let along = hair.tangent.try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        let sine = view.dot(along).clamp(-1.0, 1.0);
        let across =
            along.cross(view).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
        let (facing, cosine) = (across.cross(along), cosine_of(sine).max(1e-4));
        // Where the view meets the fibre, from one edge at -1 to the other at 1.
        let offset = -Vec2::new(normal.dot(facing), normal.dot(across)).normalize_or(Vec2::X).y;
        let (offset, ior) = (offset.clamp(-1.0, 1.0), hair.ior.max(1.001));

        let inner_offset = offset * cosine / (ior * ior - sine * sine).sqrt();
        let chord = 2.0 * cosine_of(inner_offset) / cosine_of(sine / ior);
        let passed = hair.absorption.map(|rate| (-rate.max(0.0) * chord).exp());
        let reflected =
            Fresnel::dielectric_reflectance(cosine * cosine_of(offset), ior).min(BELOW_ONE);
        let (once, bounce) = (passed * (1.0 - reflected).powi(2), passed * reflected);
        let rest = (once * bounce * bounce).zip(bounce, |rest, bounce| rest / (1.0 - bounce));
        let attenuations = [Color::grey(reflected), once, once * bounce, rest];

        let Vec2 { x: lengthwise, y: around } =
            hair.roughness.clamp(Vec2::splat(LEAST_ROUGHNESS), Vec2::ONE);
        let variance =
            (lengthwise * (0.726 + 0.812 * lengthwise) + 3.7 * lengthwise.powi(20)).powi(2);
        let spread =
            (PI / 8.0).sqrt() * (around * (0.265 + 1.194 * around) + 5.372 * around.powi(22));
        let (view, once) = (Vec2::new(cosine, sine), Vec2::from_angle(hair.tilt));
        let twice = once.rotate(once);
        let back = |turn: Vec2| Vec2::new(turn.x, -turn.y);
        let turns = [twice, back(once), back(twice.rotate(twice)), Vec2::X];
        let (outer, inner) = (offset.asin(), inner_offset.asin());
        let lobes = std::array::from_fn(|order| {
            let (view, concentration) =
                (turns[order].rotate(view), [1.0, 4.0, 0.25, 0.25][order] / variance);
            HairLobe {
                attenuation: attenuations[order],
                view: Vec2::new(view.y, view.x.abs()),
                concentration,
                scale: concentration
                    / if concentration > 8.0 { 1.0 } else { 1.0 - (-2.0 * concentration).exp() },
                azimuth: order as f32 * (2.0 * inner + PI) - 2.0 * outer,
            }
        });
        let tail = (1.0 + (PI / spread).exp()).recip();
        Self {
            frame: [along, facing, across],
            lobes,
            spread,
            tail,
            albedo: attenuations.into_iter().sum(),
        }
    }

    pub fn eval(&self, light: Vec3) -> Eval {
        let [sine, facing, across] = self.frame.map(|axis| axis.dot(light));
        let (cosine, azimuth, mut value) = (cosine_of(sine), across.atan2(facing), Color::BLACK);
        for (order, lobe) in self.lobes.iter().enumerate() {
            let lengthwise = lobe.longitudinal(sine, cosine);
            if lengthwise > 0.0 {
                let around = if order == LOBES - 1 {
                    TAU.recip()
                } else {
                    self.azimuthal(azimuth - lobe.azimuth)
                };
                value += lobe.attenuation * (lengthwise * around);
            }
        }
        // Each lobe is chosen by its mean attenuation, and sampled exactly.
        Eval { value, pdf: value.average() / self.albedo.average() }
    }

    fn azimuthal(&self, angle: f32) -> f32 {
        let angle = angle - TAU * ((angle / TAU + 4.5) as i32 - 4) as f32;
        let fall = (-angle.abs() / self.spread).exp();
        fall / (self.spread * (1.0 + fall).powi(2) * (1.0 - 2.0 * self.tail))
    }

    pub fn sample(&self, choice: f32, random: Vec2) -> Vec3 {
        let (mut choice, mut order) = (choice * self.albedo.average(), 0);
        while order < LOBES - 1 && choice >= self.lobes[order].attenuation.average() {
            choice -= self.lobes[order].attenuation.average();
            order += 1;
        }
        let lobe = &self.lobes[order];
        let turn = (choice / lobe.attenuation.average()).min(1.0);
        let floor = (-2.0 * lobe.concentration).exp();
        let peak =
            (1.0 + (1.0 - random.x + random.x * floor).ln() / lobe.concentration).clamp(-1.0, 1.0);
        let sine = cosine_of(peak) * (PI * turn).cos() * lobe.view.y - peak * lobe.view.x;
        let azimuth = if order == LOBES - 1 {
            TAU * random.y
        } else {
            let share = self.tail + random.y * (1.0 - 2.0 * self.tail);
            lobe.azimuth + (-self.spread * (share.recip() - 1.0).ln()).clamp(-PI, PI)
        };
        let ([along, facing, across], around) = (self.frame, Vec2::from_angle(azimuth));
        (along * sine + (facing * around.x + across * around.y) * cosine_of(sine)).normalize()
    }
}

impl HairLobe {
    /// The Bessel function I0 is by the polynomials 9.8.1 and 9.8.2 of Abramowitz and Stegun.
    #[inline]
    fn longitudinal(&self, sine: f32, cosine: f32) -> f32 {
        const NEAR: [f32; 7] =
            [0.0045813, 0.0360768, 0.2659732, 1.2067492, 3.0899424, 3.5156229, 1.0];
        const FAR: [f32; 9] = [
            0.00392377,
            -0.01647633,
            0.02635537,
            -0.02057706,
            0.00916281,
            -0.00157565,
            0.00225319,
            0.01328592,
            0.398_942_3,
        ];
        let argument = cosine * self.view.y * self.concentration;
        let power = -(sine * self.view.x + 1.0) * self.concentration;
        self.scale
            * match argument {
                _ if argument + power < -16.0 => 0.0,
                ..3.75 => power.exp() * polynomial(NEAR, (argument / 3.75).powi(2)),
                _ => (argument + power).exp() * polynomial(FAR, 3.75 / argument) / argument.sqrt(),
            }
    }
}
