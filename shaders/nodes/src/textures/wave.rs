use std::f32::consts::TAU;

use scene_core::prelude::*;

use super::octaves::Octaves;
use super::sockets::{Coordinates, nudged};
use crate::safe::{Safe, fraction};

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
