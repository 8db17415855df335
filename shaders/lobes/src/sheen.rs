//! The sheen of cloth.
//!
//! The fibres of Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF", with the
//! visibility of Neubelt and Pettineo 2013, scaled down where that would gain energy.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use scene_core::{Color, Vec2, Vec3};

use crate::energy::{ANGLES, locate, node_direction};
use crate::frame::Frame;
use crate::outcome::Eval;
use crate::warp;

const WIDTHS: usize = 33;

#[derive(Clone, Copy, Debug)]
pub struct Sheen {
    frame: Frame,
    view: Vec3,
    exponent: f32,
    gain: f32,
    pub albedo: f32,
}

impl Sheen {
    pub fn new(normal: Vec3, view: Vec3, roughness: f32) -> Self {
        let frame = Frame::about(normal);
        let view = frame.local(view);
        let (width, s) = locate(roughness, WIDTHS);
        let (angle, t) = locate(view.z.sqrt(), ANGLES);
        let read = |row: &[f32; ANGLES]| row[angle] * (1.0 - t) + row[angle + 1] * t;
        let albedo = read(albedos(width)) * (1.0 - s) + read(albedos(width + 1)) * s;
        let gain = albedo.max(1.0).recip();
        Self { frame, view, exponent: exponent(roughness), gain, albedo: albedo * gain }
    }

    pub fn eval(&self, light: Vec3) -> Eval {
        let light = self.frame.local(light);
        if light.z <= 0.0 {
            return Eval::default();
        }
        let value = self.gain * value(self.view, light, self.exponent);
        Eval { value: Color::grey(value), pdf: 1.0 / TAU }
    }

    pub fn sample(&self, random: Vec2) -> Vec3 {
        self.frame.world(warp::cap(random, 1.0))
    }
}

fn exponent(roughness: f32) -> f32 {
    (0.04 + 0.96 * roughness.clamp(0.0, 1.0).powi(2)).recip()
}

fn value(view: Vec3, light: Vec3, exponent: f32) -> f32 {
    let half = view + light;
    let sin2 = half.truncate().length_squared() / half.length_squared();
    let density = (2.0 + exponent) / TAU * sin2.powf(0.5 * exponent);
    density * light.z / (4.0 * (light.z + view.z - light.z * view.z))
}

fn albedos(width: usize) -> &'static [f32; ANGLES] {
    const COUNT: usize = 610;
    static ROWS: [OnceLock<[f32; ANGLES]>; WIDTHS] = [const { OnceLock::new() }; WIDTHS];
    ROWS[width].get_or_init(|| {
        let exponent = exponent(width as f32 / (WIDTHS - 1) as f32);
        std::array::from_fn(|angle| {
            let term = |index| {
                // The lobe hugs the horizon, and so do the points.
                let point = warp::lattice(index, COUNT);
                let z = point.x * point.x;
                let light = (Vec2::from_angle(PI * point.y) * (1.0 - z * z).sqrt()).extend(z);
                value(node_direction(angle), light, exponent) * 2.0 * point.x
            };
            (0..COUNT).map(term).sum::<f32>() * TAU / COUNT as f32
        })
    })
}
