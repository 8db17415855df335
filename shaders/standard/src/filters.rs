//! Pixel filters.

use std::f32::consts::PI;

use scene_core::Filter;
use scene_core::prelude::*;

/// The product of a `profile` along each axis. It is given the distance as a share of the `radius`.
fn separable(offset: Vec2, radius: f32, profile: impl Fn(f32) -> f32) -> f32 {
    let along = |distance: f32| if distance <= 1.0 { profile(distance) } else { 0.0 };
    (offset.abs() / radius).map(along).element_product()
}

fn sinc(x: f32) -> f32 {
    if x < 1e-4 { 1.0 } else { (PI * x).sin() / (PI * x) }
}

/// Counts all within a square alike. It is sharp, and leaves steps on thin bright lines.
#[derive(Configurable)]
#[block(name = "box", role = Filter)]
struct BoxFilter {
    /// How far it reaches from the pixel's centre.
    #[param(default = 0.5, min = 0.01, max = 64.0, unit = "pixels", soft_max = 4.0)]
    radius: f32,
}

impl Filter for BoxFilter {
    fn radius(&self) -> f32 {
        self.radius
    }

    fn weight(&self, offset: Vec2) -> f32 {
        separable(offset, self.radius(), |_| 1.0)
    }
}

/// Falls off in a straight line.
#[derive(Configurable)]
#[block(name = "tent", role = Filter)]
struct Tent {
    /// How far it reaches from the pixel's centre.
    #[param(default = 1.0, min = 0.01, max = 64.0, unit = "pixels", soft_max = 4.0)]
    radius: f32,
}

impl Filter for Tent {
    fn radius(&self) -> f32 {
        self.radius
    }

    fn weight(&self, offset: Vec2) -> f32 {
        separable(offset, self.radius(), |x| 1.0 - x)
    }
}

/// A soft bell, lowered so that it ends at four standard deviations.
#[derive(Configurable)]
#[block(name = "gaussian", role = Filter)]
struct Gaussian {
    /// The standard deviation.
    #[param(default = 0.5, min = 0.01, max = 16.0, unit = "pixels", soft_max = 2.0)]
    stddev: f32,
}

impl Filter for Gaussian {
    fn radius(&self) -> f32 {
        4.0 * self.stddev
    }

    fn weight(&self, offset: Vec2) -> f32 {
        separable(offset, self.radius(), |x| (-8.0 * x * x).exp() - (-8f32).exp())
    }
}

/// The four-term Blackman-Harris window: smooth, and sharper than `gaussian`.
#[derive(Configurable)]
#[block(name = "blackman_harris", role = Filter)]
struct BlackmanHarris {
    /// How far it reaches from the pixel's centre.
    #[param(default = 1.5, min = 0.01, max = 64.0, unit = "pixels", soft_max = 4.0)]
    radius: f32,
}

impl Filter for BlackmanHarris {
    fn radius(&self) -> f32 {
        self.radius
    }

    fn weight(&self, offset: Vec2) -> f32 {
        separable(offset, self.radius(), |x| {
            let terms = [0.35875, 0.48829, 0.14128, 0.01168].into_iter().enumerate();
            terms.map(|(order, term)| term * (PI * x * order as f32).cos()).sum()
        })
    }
}

/// Mitchell and Netravali's cubic, which sharpens and rings a little. `b = 0, c = 0.5` is Catmull-Rom.
#[derive(Configurable)]
#[block(name = "mitchell", role = Filter)]
struct Mitchell {
    /// More of it blurs.
    #[param(default = 1.0 / 3.0, min = 0.0, max = 1.0)]
    b: f32,
    /// More of it rings.
    #[param(default = 1.0 / 3.0, min = 0.0, max = 1.0)]
    c: f32,
}

impl Filter for Mitchell {
    fn radius(&self) -> f32 {
        2.0
    }

    fn weight(&self, offset: Vec2) -> f32 {
        separable(offset, self.radius(), |x| {
            let (Self { b, c }, x) = (self, 2.0 * x);
            let powers = match x < 1.0 {
                true => [12.0 - 9.0 * b - 6.0 * c, 12.0 * b + 6.0 * c - 18.0, 0.0, 6.0 - 2.0 * b],
                false => {
                    [-b - 6.0 * c, 6.0 * b + 30.0 * c, -12.0 * b - 48.0 * c, 8.0 * b + 24.0 * c]
                }
            };
            powers.iter().fold(0.0, |sum, power| sum * x + power) / 6.0
        })
    }
}

/// A windowed sinc: the sharpest, and it rings the most.
#[derive(Configurable)]
#[block(name = "lanczos", role = Filter)]
struct Lanczos {
    /// How many lobes it has on each side, each a pixel wide.
    #[param(default = 3, min = 1, max = 8)]
    lobes: u32,
}

impl Filter for Lanczos {
    fn radius(&self) -> f32 {
        self.lobes as f32
    }

    fn weight(&self, offset: Vec2) -> f32 {
        separable(offset, self.radius(), |x| sinc(x * self.radius()) * sinc(x))
    }
}
