use std::array::from_fn;
use std::sync::LazyLock;

use scene_core::prelude::*;

use super::hash::random;
use super::octaves::{Fractal, Octaves};
use super::sockets::{Domain, Output, at_point};
use crate::safe::Safe;

/// Fractal Perlin noise.
#[derive(Configurable)]
#[block(name = "cycles_noise_texture", role = Shader<Color>)]
struct NoiseTexture {
    /// Which result it gives. A colour takes longer.
    #[param(default = Output::Fac)]
    output: Output,
    #[param(flatten)]
    domain: Domain,
    /// How its layers are put together.
    noise_type: Fractal,
    /// Whether it runs from 0 to 1, and not from about -1 to 1.
    #[param(default = true, condition = noise_type == "fbm")]
    normalize: bool,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
    /// How many layers follow the first.
    #[param(default = 2.0, min = 0.0, max = 15.0)]
    detail: Input<f32>,
    /// The strength of each layer over the last.
    #[param(default = 0.5, min = 0.0, soft_max = 1.0)]
    roughness: Input<f32>,
    /// The frequency of each layer over the last.
    #[param(default = 2.0)]
    lacunarity: Input<f32>,
    /// Added to each layer.
    #[param(condition = noise_type != "fbm" && noise_type != "multifractal")]
    offset: Input<f32>,
    /// How much a layer lets the next one show.
    #[param(default = 1.0, condition = noise_type == "ridged_multifractal" || noise_type == "hybrid_multifractal")]
    gain: Input<f32>,
    /// How far more noise moves the coordinates.
    distortion: Input<f32>,
}

/// `point` in another part of the noise, which each `seed` up to 5 has for itself.
#[inline]
fn shifted<const D: usize>(point: [f32; D], seed: usize) -> [f32; D] {
    /// The last of each row is for one dimension.
    static SHIFTS: LazyLock<[[f32; 5]; 6]> = LazyLock::new(|| {
        let share =
            |seed, axis| if axis < 4 { random([seed, axis as f32]) } else { random([seed]) };
        from_fn(|seed| from_fn(|axis| 100.0 + 100.0 * share(seed as f32, axis)))
    });
    let shift = &SHIFTS[seed];
    from_fn(|axis| point[axis] + shift[if D == 1 { 4 } else { axis }])
}

impl NoiseTexture {
    fn at<const D: usize>(&self, point: [f32; D], state: &State) -> ShadeResult<Color> {
        let (scale, distortion) = (self.scale.eval(state)?, self.distortion.eval(state)?);
        let octaves = Octaves {
            fractal: self.noise_type,
            detail: self.detail.eval(state)?,
            roughness: self.roughness.eval(state)?,
            lacunarity: self.lacunarity.eval(state)?,
            offset: self.offset.eval(state)?,
            gain: self.gain.eval(state)?,
            normalize: self.normalize,
        };
        let mut point = point.map(|along| along * scale);
        if distortion != 0.0 {
            let pushes: [f32; D] = Octaves::SINGLE.at(from_fn(|axis| shifted(point, axis)));
            point = from_fn(|axis| point[axis] + distortion * pushes[axis]);
        }
        Ok(match self.output {
            Output::Fac => Color::grey(octaves.at([point])[0]),
            Output::Color => octaves.at([point, shifted(point, D), shifted(point, D + 1)]).into(),
        })
    }
}

impl Shader<Color> for NoiseTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        at_point!(self.domain, state, point => self.at(point, state)).map(Safe::finite)
    }
}
