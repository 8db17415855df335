//! Lagae et al., "Procedural Noise using Sparse Gabor Convolution" (2009), with the phase of Tricard
//! et al., "Procedural Phasor Noise" (2019).

use std::f32::consts::{PI, SQRT_2, TAU};

use scene_core::prelude::*;

use super::hash::{random, random_triple};
use super::sockets::Coordinates;
use crate::safe::Safe;

const IMPULSES_A_CELL: u32 = 8;

/// Which coordinates it varies with.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum GaborType {
    /// The vector's x and y.
    #[param(rename = "2d")]
    Flat,
    /// All three.
    #[param(rename = "3d")]
    Solid,
}

#[derive(Configurable)]
struct Phasor {
    /// The noise, from about 0 to 1.
    value: f32,
    /// Its phase, from 0 to 1.
    phase: f32,
    /// Its strength, without the stripes.
    intensity: f32,
}

/// Patches of stripes that interleave.
#[derive(Configurable)]
#[block(name = "cycles_gabor_texture", role = Shader<f32>, outputs = Phasor)]
struct GaborTexture {
    #[param(flatten)]
    vector: Coordinates,
    /// Which coordinates it varies with.
    gabor_type: GaborType,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
    /// How many stripes fit in a cell.
    #[param(default = 2.0)]
    frequency: Input<f32>,
    /// At 1 all stripes run one way, and at 0 any way.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    anisotropy: Input<f32>,
    /// The way across the stripes.
    #[param(default = std::f32::consts::FRAC_PI_4, unit = "radians", condition = gabor_type == "2d")]
    orientation_2d: Input<f32>,
    /// The way across the stripes.
    #[param(default = Vec3::new(SQRT_2, SQRT_2, 0.0), condition = gabor_type == "3d")]
    orientation_3d: Input<Vec3>,
}

/// The sum of the kernels of the impulses around a point. `impulse` gives the place of one in its cell, and
/// `wave` its sign and direction. Each gets the cell, and the first of the impulse's three seeds.
fn convolve(
    point: Vec3,
    layers: &[f32],
    frequency: f32,
    impulse: impl Fn(Vec3, f32) -> Vec3,
    wave: impl Fn(Vec3, f32) -> (bool, Vec3),
) -> Vec2 {
    const STEPS: [f32; 3] = [-1.0, 0.0, 1.0];
    let steps =
        layers.iter().flat_map(|&z| STEPS.map(|y| STEPS.map(|x| Vec3::new(x, y, z)))).flatten();
    let mut sum = Vec2::ZERO;
    for cell in steps.map(|step| point.floor() + step) {
        for seed in (0..IMPULSES_A_CELL).map(|it| 3.0 * it as f32) {
            let offset = point - cell - impulse(cell, seed);
            let spread = PI * offset.length_squared();
            if spread < PI {
                let (is_negative, direction) = wave(cell, seed);
                let envelope = (-spread).exp() * (0.5 + 0.5 * spread.cos());
                let kernel = Vec2::from_angle(TAU * frequency * offset.dot(direction)) * envelope;
                sum += if is_negative { -kernel } else { kernel };
            }
        }
    }
    sum
}

impl Outputs<Phasor> for GaborTexture {
    fn outputs(&self, state: &State) -> ShadeResult<Phasor> {
        let point = self.vector.eval(state)? * self.scale.eval(state)?;
        let frequency = self.frequency.eval(state)?.max(0.001);
        let stray = PI * (1.0 - self.anisotropy.eval(state)?.saturated());
        // Each is divided by six standard deviations.
        let sum = if self.gabor_type == GaborType::Flat {
            let angle = self.orientation_2d.eval(state)?;
            let impulse = |Vec3 { x, y, .. }, seed| {
                Vec3::new(random([x, y, seed + 1.0]), random([seed + 1.0, x, y]), 0.0)
            };
            let wave = |Vec3 { x, y, .. }, seed| {
                let direction = Vec2::from_angle(angle + (random([x, y, seed]) - 0.5) * stray);
                (random([x, y, seed + 2.0]) < 0.5, direction.extend(0.0))
            };
            convolve(point.with_z(0.0), &[0.0], frequency, impulse, wave) / 6.0
        } else {
            let axis = self.orientation_3d.eval(state)?.normalize_or(Vec3::X);
            let (tilt, bearing) = (axis.z.clamp(-1.0, 1.0).acos(), axis.y.atan2(axis.x));
            let impulse = |Vec3 { x, y, z }, seed| random_triple([x, y, z, seed + 1.0]).into();
            let wave = |Vec3 { x, y, z }, seed| {
                let (across, up) = (tilt + random([x, y, z, seed]) * stray).sin_cos();
                let level = Vec2::from_angle(bearing + random([z, x, seed, y]) * stray);
                (random([x, y, z, seed + 2.0]) < 0.5, (level * across).extend(up))
            };
            convolve(point, &[-1.0, 0.0, 1.0], frequency, impulse, wave) / (6.0 / SQRT_2.sqrt())
        };
        Ok(Phasor {
            value: (0.5 + 0.5 * sum.y).finite(),
            phase: (0.5 + sum.to_angle() / TAU).finite(),
            intensity: sum.length().finite(),
        })
    }
}

impl Shader<f32> for GaborTexture {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        self.outputs(state).map(|phasor| phasor.value)
    }
}
