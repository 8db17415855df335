//! Statistical tests of anything that samples directions.

mod chi_square;
mod random;

use std::fmt;

pub use chi_square::chi_square;
pub use random::Random;
use scene_core::{Color, Vec3};

use crate::{Sample, SurfaceBsdf};

/// The way in which a test failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch(String);

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Mismatch {}

/// How far above 1 an albedo may be, for the error of the tables behind it.
const ENERGY_TOLERANCE: f64 = 0.015;

/// Checks that sampling, values and densities agree, and that no energy is gained. It returns the
/// albedo that it measured, in which refraction's change of radiance is undone.
///
/// 20,000 `samples` find an error of a few percent.
pub fn check_scattering(bsdf: &SurfaceBsdf, samples: usize) -> Result<Color, Mismatch> {
    let (mut sums, mut squares) = ([0.0; 3], [0.0; 3]);
    let (mut flaw, mut turn) = (None, 0u32);
    let draw = |random: &mut Random| {
        // Steps of the golden ratio give each lobe its share, so their weights add no noise.
        turn = turn.wrapping_add(0x9e37_79b9);
        let sample = bsdf.sample((turn >> 8) as f32 / (1 << 24) as f32, random.pair())?;
        flaw = flaw.take().or_else(|| flaw_of(bsdf, &sample));
        let energy = bsdf.energy(&sample);
        for (channel, value) in energy.to_array().into_iter().enumerate() {
            sums[channel] += f64::from(value);
            squares[channel] += f64::from(value).powi(2);
        }
        (!sample.is_delta).then_some(sample.direction)
    };
    let fit = chi_square(samples, draw, |light| bsdf.eval(light).pdf);
    let flaw = flaw.or_else(|| unsampled_light(bsdf, samples / 8));
    if let Some(fault) = bsdf.fault() {
        let what =
            if fault.panicked { "panicked" } else { "gave a NaN, infinite or negative value" };
        return Err(Mismatch(format!("the BSDF {what}")));
    }
    flaw.map_or(fit, |flaw| Err(Mismatch(flaw)))?;
    let count = samples.max(1) as f64;
    let albedo = sums.map(|sum| sum / count);
    for (mean, square) in albedo.into_iter().zip(squares) {
        let noise = ((square / count - mean * mean).max(0.0) / count).sqrt();
        if mean > 1.0 + ENERGY_TOLERANCE + 4.0 * noise {
            return Err(Mismatch(format!("it gains energy: its albedo is {mean:.3}")));
        }
    }
    Ok(Color::from(albedo.map(|mean| mean as f32)))
}

fn flaw_of(bsdf: &SurfaceBsdf, sample: &Sample) -> Option<String> {
    let Sample { direction, weight, pdf, .. } = *sample;
    if !(weight.is_finite() && weight.min_channel() >= 0.0 && direction.is_normalized()) {
        return Some(format!("a sample towards {direction} has the weight {weight:?}"));
    }
    let eval = bsdf.eval(direction);
    let slack = 1e-3 * pdf + 1e-4;
    let error = (eval.value - weight * pdf).map(f32::abs).max_channel();
    let agrees = (eval.pdf - pdf).abs() <= slack && error <= slack * weight.max_channel().max(1.0);
    (!sample.is_delta && !agrees).then(|| format!("sample and eval differ towards {direction}"))
}

/// Looks for a direction that scatters light although it is never sampled.
fn unsampled_light(bsdf: &SurfaceBsdf, tries: usize) -> Option<String> {
    let mut random = Random::new(2);
    let is_missed = |light: &Vec3| {
        let eval = bsdf.eval(*light);
        !eval.value.is_finite() || (eval.pdf <= 0.0 && eval.value.max_channel() > 1e-4)
    };
    let light = (0..tries).map(|_| random.direction()).find(is_missed)?;
    Some(format!("it scatters light from {light}, where its pdf is zero"))
}
