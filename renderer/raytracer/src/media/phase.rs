//! Phase functions. A cosine is 1 for light that goes straight on, and each is sampled exactly.

use std::f32::consts::{PI, TAU};

use scene_core::{Error, Medium, Result, Vec2, Vec3};

use crate::sampling::around;

/// A narrower peak than this is lost in rounding.
pub(super) const MOST_ANISOTROPY: f32 = 0.99;
/// They are of equal angle, since peaks lie at the poles.
const BINS: usize = 1024;

/// A medium's own phase function, which is constant within each bin.
pub(crate) struct PhaseTable {
    /// Per steradian.
    densities: Vec<f32>,
    /// The probability of the bins up to each.
    cumulative: Vec<f32>,
}

fn edge(bin: usize) -> f32 {
    (bin as f32 * PI / BINS as f32).cos()
}

impl PhaseTable {
    /// `None` if the medium has none.
    pub fn new(medium: &dyn Medium) -> Result<Option<Self>> {
        if medium.phase(0.0).is_none() {
            return Ok(None);
        }
        let middle = |bin| medium.phase(0.5 * (edge(bin) + edge(bin + 1))).unwrap_or(f32::NAN);
        let values: Vec<_> = (0..BINS).map(middle).collect();
        let sums = values.iter().enumerate().scan(0.0, |sum, (bin, value)| {
            *sum += value * TAU * (edge(bin) - edge(bin + 1));
            Some(*sum)
        });
        let sums: Vec<f32> = sums.collect();
        let total = sums[BINS - 1];
        if !(total.is_finite() && total > 0.0 && values.iter().all(|&value| value >= 0.0)) {
            return Err(Error::invalid(
                "its phase function is negative, NaN, infinite or all zero",
            ));
        }
        let [densities, cumulative] =
            [values, sums].map(|all| all.iter().map(|it| it / total).collect());
        Ok(Some(Self { densities, cumulative }))
    }

    pub fn eval(&self, cosine: f32) -> f32 {
        self.densities
            [((cosine.clamp(-1.0, 1.0).acos() * (BINS as f32 / PI)) as usize).min(BINS - 1)]
    }

    /// A cosine.
    pub fn sample(&self, random: f32) -> f32 {
        let bin = self.cumulative.partition_point(|&sum| sum <= random).min(BINS - 1);
        let below = bin.checked_sub(1).map_or(0.0, |bin| self.cumulative[bin]);
        let within = ((random - below) / (self.cumulative[bin] - below)).min(1.0);
        edge(bin) + within * (edge(bin + 1) - edge(bin))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Phase<'a> {
    HenyeyGreenstein(f32),
    Table(&'a PhaseTable),
}

impl Phase<'_> {
    #[inline]
    pub fn eval(self, cosine: f32) -> f32 {
        match self {
            Self::HenyeyGreenstein(g) => {
                let squared = (1.0 - g).powi(2) + 2.0 * g * (1.0 - cosine);
                (1.0 - g * g) / (4.0 * PI * squared * squared.sqrt())
            }
            Self::Table(table) => table.eval(cosine),
        }
    }

    /// Where a ray that went `forward` goes next.
    #[inline]
    pub fn sample(self, forward: Vec3, random: Vec2) -> Vec3 {
        let drop = match self {
            // The usual inverse, in a form that holds at a `g` of zero too.
            Self::HenyeyGreenstein(g) => {
                let divisor = 1.0 + g - 2.0 * g * random.x;
                2.0 * random.x * (1.0 + g - g * random.x) * ((1.0 - g) / divisor).powi(2)
            }
            Self::Table(table) => 1.0 - table.sample(random.x),
        };
        around(forward, drop.clamp(0.0, 2.0), random.y).normalize()
    }
}
