//! How far a ray gets in a homogeneous medium.
//!
//! A distance is drawn for one channel, which is chosen by the path's throughput, and weighted against
//! all three. Over a whole path that is the balance heuristic, so colour adds little noise.

use scene_core::{Coefficients, Color};

use crate::sampling::BELOW_ONE;

/// Beer's law.
#[inline(always)]
pub(super) fn transmittance(rate: Color, distance: f32) -> Color {
    match rate.r == rate.g && rate.r == rate.b {
        true => Color::grey((-rate.r * distance).exp()),
        false => rate.map(|rate| (-rate * distance).exp()),
    }
}

#[inline(always)]
pub(super) fn sum(color: Color) -> f32 {
    color.r + color.g + color.b
}

/// A channel by its share of `weights`, and a number to use in place of `random`.
#[inline(always)]
pub(super) fn choose_channel(weights: Color, random: f32) -> (usize, f32) {
    let at = random * sum(weights);
    let (channel, below) = if at < weights.r {
        (0, 0.0)
    } else if at < weights.r + weights.g || weights.b == 0.0 {
        (1, weights.r)
    } else {
        (2, weights.r + weights.g)
    };
    (channel, ((at - below) / weights.to_array()[channel]).clamp(0.0, BELOW_ONE))
}

/// Between scattering and extinction, so that absorption mostly dims a ray and does not end it.
#[inline(always)]
pub(super) fn collision_rate(medium: &Coefficients) -> Color {
    medium.scattering.zip(medium.extinction(), |scattering, all| scattering.sqrt() * all.sqrt())
}

/// What becomes of a ray over a span.
pub(super) struct FreeFlight {
    /// Where it scatters, unless it gets through.
    pub distance: Option<f32>,
    /// The transmittance over the density or the probability.
    pub weight: Color,
}

/// Draws from 0 to `reach`. A ray that `is_seen` scatters more often in a thin medium.
#[inline]
pub(super) fn sample(
    medium: &Coefficients,
    (reach, throughput): (f32, Color),
    is_seen: bool,
    random: f32,
) -> FreeFlight {
    let (rate, passed) = (collision_rate(medium), transmittance(medium.extinction(), reach));
    let shares = throughput / sum(throughput);
    let stopped = Color::WHITE - transmittance(rate, reach);
    let natural = sum(shares * stopped).min(1.0);
    let chance = if is_seen { natural.max(0.6 * natural.sqrt()) } else { natural };
    if random >= chance {
        return FreeFlight { distance: None, weight: passed / (1.0 - chance).max(f32::EPSILON) };
    }
    let (channel, random) = choose_channel(shares * stopped, random / chance);
    let distance =
        (-(-random * stopped.to_array()[channel]).ln_1p() / rate.to_array()[channel]).min(reach);
    let pdf = chance / natural * sum(shares * rate * transmittance(rate, distance));
    FreeFlight {
        distance: Some(distance),
        weight: transmittance(medium.extinction(), distance) / pdf,
    }
}
