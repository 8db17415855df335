//! Sums and products of noise at ever finer scales, after Musgrave, "Texturing and Modeling".

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use scene_core::prelude::*;
use scene_core::procedural::lerp;

use super::perlin::perlin;
use crate::safe::Safe;

pub const MOST_DETAIL: f32 = 15.0;
/// 16 octaves for each of three channels, which is a multiple of the widest SIMD vector.
const MOST_LAYERS: usize = 48;

/// How layers of noise are put together.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum Fractal {
    /// Added up.
    Fbm,
    /// Multiplied.
    Multifractal,
    /// Sharp crests.
    RidgedMultifractal,
    /// Smooth valleys and rough peaks.
    HybridMultifractal,
    /// Rougher as it rises.
    HeteroTerrain,
}

#[derive(Clone, Copy)]
pub struct Octaves {
    pub fractal: Fractal,
    /// How many follow the first. A fraction fades one more in.
    pub detail: f32,
    pub roughness: f32,
    pub lacunarity: f32,
    pub offset: f32,
    pub gain: f32,
    pub normalize: bool,
}

impl Octaves {
    /// One layer, from -1 to 1.
    pub const SINGLE: Self = Self {
        fractal: Fractal::Fbm,
        detail: 0.0,
        roughness: 0.0,
        lacunarity: 2.0,
        offset: 0.0,
        gain: 0.0,
        normalize: false,
    };

    /// The fractal noise at each point. All octaves of all points are evaluated together, in SIMD
    /// lanes.
    pub fn at<const D: usize, const N: usize>(&self, points: [[f32; D]; N]) -> [f32; N] {
        let detail = self.detail.clamp(0.0, MOST_DETAIL);
        let whole = detail as usize + 1;
        let rest = detail - (whole - 1) as f32;
        let count = whole + usize::from(rest > 0.0 && self.fractal != Fractal::RidgedMultifractal);
        let mut places = [[0.0; MOST_LAYERS]; D];
        let mut frequency = 1.0;
        for layer in 0..count {
            for (number, point) in points.iter().enumerate() {
                (0..D).for_each(|axis| {
                    places[axis][number * count + layer] = point[axis] * frequency
                });
            }
            frequency *= self.lacunarity;
        }
        dispatch!(Level::new(), simd => turn_into_noise(simd, &mut places, N * count));
        std::array::from_fn(|number| {
            let (layers, last) = places[0][number * count..][..count].split_at(whole);
            self.join(layers, last.first().map(|&layer| (layer, rest)))
        })
    }

    /// `faded` is one more layer and its share.
    #[inline]
    fn join(&self, layers: &[f32], faded: Option<(f32, f32)>) -> f32 {
        let Self { offset, gain, .. } = *self;
        let roughness = self.roughness.max(0.0);
        let amplitudes = std::iter::successors(Some(1.0), |it| Some(it * roughness));
        let all = layers.iter().map(|&layer| (layer, 1.0)).chain(faded).zip(amplitudes);
        match self.fractal {
            Fractal::Fbm => {
                let (mut sum, mut total, mut amplitude) = (0.0, 0.0, 1.0);
                for layer in layers {
                    (sum, total) = (sum + layer * amplitude, total + amplitude);
                    amplitude *= roughness;
                }
                let result =
                    |sum, total| if self.normalize { 0.5 * sum / total + 0.5 } else { sum };
                faded.map_or(result(sum, total), |(layer, share)| {
                    let finer = result(sum + layer * amplitude, total + amplitude);
                    lerp(result(sum, total), finer, share)
                })
            }
            Fractal::Multifractal => {
                all.map(|((layer, share), amplitude)| 1.0 + share * amplitude * layer).product()
            }
            Fractal::HeteroTerrain => {
                all.skip(1).fold(offset + layers[0], |height, ((layer, share), amplitude)| {
                    height + share * (layer + offset) * amplitude * height
                })
            }
            Fractal::HybridMultifractal => {
                let (mut sum, mut weight) = (0.0, 1.0f32);
                for ((layer, share), amplitude) in all {
                    if weight <= 0.001 {
                        break;
                    }
                    let weighted = weight.min(1.0) * (layer + offset) * amplitude;
                    (sum, weight) = (sum + share * weighted, gain * weighted);
                }
                sum
            }
            Fractal::RidgedMultifractal => {
                let (mut sum, mut weight) = (0.0, 1.0);
                for ((layer, _), amplitude) in all {
                    let ridge = (offset - layer.abs()).powi(2) * weight;
                    (sum, weight) = (sum + ridge * amplitude, (ridge * gain).saturated());
                }
                sum
            }
        }
    }
}

/// Overwrites the first coordinate of the first `count` places with the noise there.
#[inline(always)]
fn turn_into_noise<S: Simd, const D: usize>(
    simd: S,
    places: &mut [[f32; MOST_LAYERS]; D],
    count: usize,
) {
    let width = S::f32s::LEN;
    for first in (0..count).step_by(width) {
        let mut point = [S::f32s::splat(simd, 0.0); D];
        for axis in 0..D {
            point[axis] = S::f32s::from_slice(simd, &places[axis][first..][..width]);
        }
        perlin::<S, D>(point).store_slice(&mut places[0][first..][..width]);
    }
}
