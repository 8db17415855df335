//! The textures that are plain formulas: waves, gradients, checks and "magic".

use std::f32::consts::TAU;

use scene_core::prelude::*;

use super::octaves::Octaves;
use super::{Coordinates, Output};
use crate::safe::{Safe, ease, fraction};

/// Moves a face that lies at a whole coordinate off the edge of a stripe, where rounding would speckle it.
fn nudged(point: Vec3) -> Vec3 {
    (point + 1e-6) * 0.999_999
}

/// The shape of a wave's crests.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum WaveType {
    /// Planes.
    Bands,
    /// Tubes or balls.
    Rings,
}

/// What bands cross, or rings go round.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Direction {
    /// The X axis.
    X,
    /// The Y axis.
    Y,
    /// The Z axis.
    Z,
    /// All three.
    #[param(alias = "diagonal", alias = "spherical")]
    All,
}

/// The shape of one wave.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Profile {
    /// Round.
    Sin,
    /// A ramp and a drop.
    Saw,
    /// Up and down in straight lines.
    Tri,
}

/// Bands or rings, which noise can distort.
#[derive(Configurable)]
#[block(name = "cycles_wave_texture", role = Shader<f32>)]
struct WaveTexture {
    #[param(flatten)]
    vector: Coordinates,
    /// The shape of its crests.
    wave_type: WaveType,
    /// What the bands cross.
    #[param(condition = wave_type == "bands")]
    bands_direction: Direction,
    /// What the rings go round.
    #[param(condition = wave_type == "rings")]
    rings_direction: Direction,
    /// The shape of one wave.
    wave_profile: Profile,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
    /// How far noise shifts the phase.
    #[param(unit = "radians")]
    distortion: Input<f32>,
    /// How many layers of that noise follow the first.
    #[param(default = 2.0, min = 0.0, max = 15.0, condition = distortion)]
    detail: Input<f32>,
    /// Multiplies the coordinates of the noise.
    #[param(default = 1.0, condition = distortion)]
    detail_scale: Input<f32>,
    /// The strength of each layer over the last.
    #[param(default = 0.5, min = 0.0, soft_max = 1.0, condition = distortion)]
    detail_roughness: Input<f32>,
    /// Added to the phase.
    #[param(unit = "radians")]
    phase_offset: Input<f32>,
}

impl Shader<f32> for WaveTexture {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let point = nudged(self.vector.eval(state)? * self.scale.eval(state)?);
        let axis = |direction, all| *Vec3::AXES.get(direction as usize).unwrap_or(&all);
        let distance = match self.wave_type {
            WaveType::Bands => point.dot(axis(self.bands_direction, Vec3::splat(0.5))),
            WaveType::Rings => (point * (1.0 - axis(self.rings_direction, Vec3::ZERO))).length(),
        };
        let (mut phase, distortion) =
            (20.0 * distance + self.phase_offset.eval(state)?, self.distortion.eval(state)?);
        if distortion != 0.0 {
            let (detail, roughness) =
                (self.detail.eval(state)?, self.detail_roughness.eval(state)?);
            let octaves = Octaves { detail, roughness, normalize: true, ..Octaves::SINGLE };
            let [noise] = octaves.at([(point * self.detail_scale.eval(state)?).to_array()]);
            phase += distortion * (2.0 * noise - 1.0);
        }
        let height = match self.wave_profile {
            Profile::Sin => 0.5 - 0.5 * phase.cos(),
            Profile::Saw => fraction(phase / TAU),
            Profile::Tri => (2.0 * fraction(phase / TAU + 0.5) - 1.0).abs(),
        };
        Ok(height.finite())
    }
}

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
            Gradient::Easing => ease(point.x),
            Gradient::Diagonal => 0.5 * (point.x + point.y),
            Gradient::Spherical => depth(),
            Gradient::QuadraticSphere => depth().powi(2),
            Gradient::Radial => point.y.atan2(point.x) / TAU + 0.5,
        };
        Ok(height.saturated())
    }
}

/// Cubes of two colours.
#[derive(Configurable)]
#[block(name = "cycles_checker_texture", role = Shader<Color>)]
struct CheckerTexture {
    /// Which result it gives. The number is 1 for the first colour.
    output: Output,
    #[param(flatten)]
    vector: Coordinates,
    /// The first colour.
    #[param(default = 0.8, condition = output == "color")]
    color1: Input<Color>,
    /// The second.
    #[param(default = 0.2, condition = output == "color")]
    color2: Input<Color>,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
}

impl Shader<Color> for CheckerTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let cell = nudged(self.vector.eval(state)? * self.scale.eval(state)?).floor().as_ivec3();
        let is_odd = (cell.x ^ cell.y ^ cell.z) & 1 == 1;
        match self.output {
            Output::Fac => Ok(Color::grey(is_odd.into())),
            Output::Color => if is_odd { &self.color1 } else { &self.color2 }.eval(state),
        }
    }
}

/// Sines of sines, in bright colours.
#[derive(Configurable)]
#[block(name = "cycles_magic_texture", role = Shader<Color>)]
struct MagicTexture {
    /// Which result it gives. The number is the mean of the channels.
    output: Output,
    #[param(flatten)]
    vector: Coordinates,
    /// How often the channels are stirred.
    #[param(default = 2, max = 10)]
    turbulence_depth: u32,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
    /// How strongly they are stirred.
    #[param(default = 1.0)]
    distortion: Input<f32>,
}

/// Each step sets a channel to a wave of the sum of all three, with these signs.
type Stir = (usize, fn(f32) -> f32, [f32; 3]);
const STIRS: [Stir; 10] = [
    (1, |it| -it.cos(), [1.0, -1.0, 1.0]),
    (0, f32::cos, [1.0, -1.0, -1.0]),
    (2, f32::sin, [-1.0, -1.0, -1.0]),
    (0, |it| -it.cos(), [-1.0, 1.0, -1.0]),
    (1, f32::sin, [1.0, -1.0, -1.0]),
    (1, |it| -it.cos(), [-1.0, 1.0, 1.0]),
    (0, f32::cos, [1.0, 1.0, 1.0]),
    (2, f32::sin, [1.0, 1.0, -1.0]),
    (0, |it| -it.cos(), [-1.0, -1.0, 1.0]),
    (1, f32::sin, [-1.0, 1.0, -1.0]),
];

impl Shader<Color> for MagicTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let Vec3 { x, y, z } = self.vector.eval(state)? % TAU * (5.0 * self.scale.eval(state)?);
        let mut waves = Vec3::new((x + y + z).sin(), (y - x - z).cos(), -(z - x - y).cos());
        let distortion = self.distortion.eval(state)?;
        if self.turbulence_depth > 0 {
            waves *= distortion;
        }
        for (channel, wave, signs) in STIRS.into_iter().take(self.turbulence_depth as usize) {
            waves[channel] = wave(waves.dot(signs.into())) * distortion;
        }
        let span = if distortion == 0.0 { 1.0 } else { 2.0 * distortion };
        let color = Color::from((0.5 - waves / span).to_array());
        Ok(if self.output == Output::Fac { Color::grey(color.average()) } else { color }.finite())
    }
}
