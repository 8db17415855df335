use std::f32::consts::TAU;

use scene_core::prelude::*;

use super::sockets::{Coordinates, Output};
use crate::safe::Safe;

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
