//! Distributions of microfacet normals, with Smith's masking in its separable form.
//!
//! Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces".

use std::f32::consts::{FRAC_1_PI, FRAC_2_SQRT_PI, TAU};

use scene_core::lobe::raw::MicrofacetData;
use scene_core::{Vec2, Vec3};

use crate::warp;

const LEAST_ALPHA: f32 = MicrofacetData::LEAST_ALPHA;

#[derive(Clone, Copy, Debug)]
pub struct Distribution {
    pub alpha: Vec2,
    pub beckmann: bool,
}

impl Distribution {
    #[inline]
    pub fn new(alpha: Vec2, beckmann: bool) -> Self {
        Self { alpha: alpha.clamp(Vec2::splat(LEAST_ALPHA), Vec2::ONE), beckmann }
    }

    #[inline]
    pub fn of(facets: &MicrofacetData) -> Self {
        Self::new(facets.alpha, facets.beckmann)
    }

    #[inline]
    pub fn is_smooth(&self) -> bool {
        self.alpha.x <= LEAST_ALPHA && self.alpha.y <= LEAST_ALPHA
    }

    #[inline]
    pub fn is_isotropic(&self) -> bool {
        self.alpha.x == self.alpha.y
    }

    /// One width that stands for both.
    #[inline]
    pub fn width(&self) -> f32 {
        if self.is_smooth() { 0.0 } else { 0.5 * self.alpha.element_sum() }
    }

    /// The density of facets that face along `facet`.
    #[inline]
    pub fn density(&self, facet: Vec3) -> f32 {
        let slope2 = (facet.truncate() / self.alpha).length_squared();
        let (cos2, area) = (facet.z * facet.z, self.alpha.element_product());
        if !self.beckmann {
            let sum = slope2 + cos2;
            FRAC_1_PI / (area * sum * sum)
        } else if slope2 < 40.0 * cos2 {
            FRAC_1_PI * (-slope2 / cos2).exp() / (area * cos2 * cos2)
        } else {
            0.0
        }
    }

    /// The share of the facets turned to `direction` that no others hide.
    #[inline]
    pub fn masking(&self, direction: Vec3) -> f32 {
        let spread2 = (direction.truncate() * self.alpha).length_squared();
        let (cosine, cos2) = (direction.z.abs(), direction.z * direction.z);
        if !self.beckmann {
            return 2.0 * cosine / (cosine + (spread2 + cos2).sqrt());
        }
        if cos2 >= 1.6 * 1.6 * spread2 {
            return 1.0;
        }
        let a = cosine / spread2.sqrt();
        a * (3.535 + 2.181 * a) / (1.0 + a * (2.276 + 2.577 * a))
    }

    /// A facet, in proportion to how much of it `view` sees.
    #[inline]
    pub fn sample_visible(&self, view: Vec3, random: Vec2) -> Vec3 {
        if self.beckmann {
            return self.stretched(view, |view| visible_beckmann_facet(view, random));
        }
        // Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
        self.stretched(view, |view| warp::cap(random, 1.0 + view.z) + view)
    }

    /// As [`Self::sample_visible`] for GGX, in polar form: the tail lies where `depth` nears 1.
    pub fn visible_ggx_facet(&self, view: Vec3, depth: f32, turn: f32) -> Vec3 {
        self.stretched(view, |view| {
            let z = 1.0 - depth * (1.0 + view.z);
            (Vec2::from_angle(TAU * turn) * (1.0 - z * z).max(0.0).sqrt()).extend(z) + view
        })
    }

    /// Lets `choose` pick a facet as if the width were 1.
    #[inline]
    fn stretched(&self, view: Vec3, choose: impl FnOnce(Vec3) -> Vec3) -> Vec3 {
        let facet = choose((view * self.alpha.extend(1.0)).normalize());
        (facet.truncate() * self.alpha).extend(facet.z.max(1e-9)).normalize()
    }
}

/// Jakob 2014, "An Improved Visible Normal Sampling Routine for the Beckmann Distribution", for a
/// width of 1. The result is not of unit length.
fn visible_beckmann_facet(view: Vec3, random: Vec2) -> Vec3 {
    const FRAC_1_SQRT_PI: f32 = FRAC_2_SQRT_PI / 2.0;
    const EDGE: f32 = 1.0 - 1e-6;
    let random = random.clamp(Vec2::splat(1e-6), Vec2::splat(EDGE));
    let across = inverse_erf(2.0 * random.y - 1.0);
    let sine = view.truncate().length();
    if sine < 1e-4 {
        return Vec3::new(-inverse_erf(2.0 * random.x - 1.0), -across, 1.0);
    }
    let (tangent, cotangent) = (sine / view.z, view.z / sine);
    let (top, bell) = erf_and_bell(cotangent);
    let target = random.x * (1.0 + top + FRAC_1_SQRT_PI * tangent * bell);
    // The unknown is the error function of the slope, in which the distribution is nearly straight.
    // The first guess blends the answers for a head-on and a grazing view.
    let grazing = 1.0 - erf_and_bell((-random.x.ln()).sqrt()).0;
    let share = grazing + (random.x - grazing) * view.z;
    let mut x = ((1.0 + top) * share - 1.0).clamp(-EDGE, EDGE);
    let mut slope = inverse_erf(x);
    for _ in 0..8 {
        let excess = 1.0 + x + FRAC_1_SQRT_PI * tangent * (-slope * slope).exp() - target;
        if excess.abs() < 2e-4 * target {
            break;
        }
        x = (x - excess / (1.0 - slope * tangent).max(1e-6)).min(top.min(EDGE)).max(-EDGE);
        slope = inverse_erf(x);
    }
    (-(view.truncate() / sine).rotate(Vec2::new(slope, across))).extend(1.0)
}

/// The error function of `x >= 0` (Abramowitz and Stegun 7.1.26), and `exp(-x^2)`.
fn erf_and_bell(x: f32) -> (f32, f32) {
    if x > 6.0 {
        return (1.0, 0.0);
    }
    let terms = [1.061_405_4, -1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6, 0.0];
    let bell = (-x * x).exp();
    (1.0 - polynomial(terms, (1.0 + 0.327_591_1 * x).recip()) * bell, bell)
}

/// Giles 2010, "Approximating the erfinv Function".
fn inverse_erf(x: f32) -> f32 {
    #[rustfmt::skip]
    const CENTRE: [f32; 9] = [
        2.810_226_4e-8, 3.432_739_4e-7, -3.523_387_7e-6, -4.391_506_5e-6, 2.185_808_7e-4,
        -1.253_725e-3, -4.177_681_6e-3, 0.246_640_73, 1.501_409_4,
    ];
    #[rustfmt::skip]
    const TAIL: [f32; 9] = [
        -2.002_142_6e-4, 1.009_505_6e-4, 1.349_343_2e-3, -3.673_428_4e-3, 5.739_507_7e-3,
        -7.622_461_3e-3, 9.438_870_5e-3, 1.001_674, 2.832_976_8,
    ];
    let w = -((1.0 - x) * (1.0 + x)).ln();
    x * if w < 5.0 { polynomial(CENTRE, w - 2.5) } else { polynomial(TAIL, w.sqrt() - 3.0) }
}

/// The highest power comes first.
#[inline]
pub fn polynomial<const N: usize>(terms: [f32; N], x: f32) -> f32 {
    terms[1..].iter().fold(terms[0], |sum, term| sum * x + term)
}
