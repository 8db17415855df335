//! Tables of how much light a rough boundary reflects and transmits in a single bounce.
//!
//! A row holds one roughness and index of refraction at every angle, and is made when it is first
//! needed, so a scene pays only for the materials that it has.

use std::ops::{Add, Mul};
use std::sync::OnceLock;

use scene_core::glam::Vec4;
use scene_core::lobe::Fresnel;
use scene_core::{Vec2, Vec3};

use crate::distribution::Distribution;
use crate::frame::{reflect, refract};
use crate::warp::lattice;

/// Nodes along the square root of the cosine.
pub const ANGLES: usize = 32;
/// Nodes along the square root of alpha.
const WIDTHS: usize = 33;
/// Nodes along the fourth root of the head-on reflectance, signed by the side.
const INDICES: usize = 49;
const INDEX_REACH: f32 = 0.96;

/// Shares of the light that leave without meeting a second facet.
#[derive(Clone, Copy, Default)]
pub struct Shares {
    /// Of the facets that can refract. `x` is reflected with a Fresnel term of 1, and `y` with the
    /// true term. `z` is transmitted with a term of 0, and `w` with the true term.
    pub partial: Vec4,
    /// Reflected by the facets that cannot refract.
    pub total: f32,
}

impl Shares {
    /// What one facet does.
    fn of_facet(distribution: &Distribution, view: Vec3, facet: Vec3, ior: f32) -> Self {
        let (reflected, transmitted) = survival(distribution, view, facet, ior);
        let Some(transmitted) = transmitted else {
            return Self { partial: Vec4::ZERO, total: reflected };
        };
        let fresnel = Fresnel::dielectric_reflectance(view.dot(facet), ior);
        let passed = transmitted * (1.0 - fresnel);
        Self { partial: Vec4::new(reflected, reflected * fresnel, transmitted, passed), total: 0.0 }
    }

    /// The mean over `count` facets that `view` sees.
    pub fn measure(distribution: &Distribution, view: Vec3, ior: f32, count: usize) -> Self {
        let each = (0..count).map(|index| {
            let (facet, weight) = visible_facet(distribution, view, index, count);
            Self::of_facet(distribution, view, facet, ior) * weight
        });
        each.fold(Self::default(), Add::add)
    }

    /// What a perfect mirror of this roughness would reflect.
    #[inline]
    pub fn mirrored(&self) -> f32 {
        self.partial.x + self.total
    }
}

impl Add for Shares {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { partial: self.partial + other.partial, total: self.total + other.total }
    }
}

impl Mul<f32> for Shares {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { partial: self.partial * factor, total: self.total * factor }
    }
}

/// Facet `index` of a quadrature with `count` of them, and its weight.
pub fn visible_facet(
    distribution: &Distribution,
    view: Vec3,
    index: usize,
    count: usize,
) -> (Vec3, f32) {
    let point = lattice(index, count);
    if distribution.beckmann {
        return (distribution.sample_visible(view, point), 1.0 / count as f32);
    }
    // GGX loses its light in the long tail, so the points crowd there.
    let depth = 1.0 - point.x;
    let facet = distribution.visible_ggx_facet(view, 1.0 - depth * depth, point.y);
    (facet, 2.0 * depth / count as f32)
}

/// How likely the reflection off `facet`, and the refraction if there is one, are to get away.
pub fn survival(
    distribution: &Distribution,
    view: Vec3,
    facet: Vec3,
    ior: f32,
) -> (f32, Option<f32>) {
    let escape = |light: Vec3, side: f32| {
        if light.z * side > 0.0 { distribution.masking(light) } else { 0.0 }
    };
    (escape(reflect(view, facet), 1.0), refract(view, facet, ior).map(|light| escape(light, -1.0)))
}

/// The direction at node `index` of the angles.
pub fn node_direction(index: usize) -> Vec3 {
    direction_at((index as f32 / (ANGLES - 1) as f32).powi(2).max(1e-4))
}

fn direction_at(cosine: f32) -> Vec3 {
    Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine)
}

/// The node below `position`, which runs from 0 to 1 over `count` nodes, and how far past it is.
#[inline]
pub fn locate(position: f32, count: usize) -> (usize, f32) {
    let scaled = position.clamp(0.0, 1.0) * (count - 1) as f32;
    let node = (scaled as u32).min(count as u32 - 2);
    (node as usize, scaled - node as f32)
}

struct Row {
    shares: [Shares; ANGLES],
    /// The share of light that is not reflected, when that which meets several facets is kept.
    unreflected: [f32; ANGLES],
    /// Its mean for diffuse light.
    mean_unreflected: f32,
    distribution: Distribution,
    ior: f32,
    escape: OnceLock<f32>,
}

impl Row {
    #[inline]
    fn get(beckmann: bool, width: usize, index: usize) -> &'static Self {
        static ROWS: [OnceLock<Box<Row>>; 2 * WIDTHS * INDICES] = [const { OnceLock::new() }; _];
        let slot = &ROWS[(usize::from(beckmann) * WIDTHS + width) * INDICES + index];
        slot.get_or_init(|| Self::new(beckmann, width, index))
    }

    #[cold]
    fn new(beckmann: bool, width: usize, index: usize) -> Box<Self> {
        let alpha = (width as f32 / (WIDTHS - 1) as f32).powi(2);
        let distribution = Distribution::new(Vec2::splat(alpha), beckmann);
        let root = (2.0 * index as f32 / (INDICES - 1) as f32 - 1.0) * INDEX_REACH;
        let ior = (1.0 + root * root.abs()) / (1.0 - root * root.abs());
        let measure = |angle| Shares::measure(&distribution, node_direction(angle), ior, 233);
        let shares: [Shares; ANGLES] = std::array::from_fn(measure);
        let head_on = Fresnel::dielectric_reflectance(1.0, ior);
        let unreflected = shares.map(|it| {
            let gain = 1.0 + head_on * (it.mirrored().recip() - 1.0);
            (1.0 - (it.partial.y + it.total) * gain).max(0.0)
        });
        // Between two nodes lies this share of the projected hemisphere.
        let band =
            |angle: usize| node_direction(angle + 1).z.powi(2) - node_direction(angle).z.powi(2);
        let mean = |angle: usize| 0.5 * (unreflected[angle] + unreflected[angle + 1]) * band(angle);
        let mean_unreflected = (0..ANGLES - 1).map(mean).sum();
        let escape = OnceLock::new();
        Box::new(Self { shares, unreflected, mean_unreflected, distribution, ior, escape })
    }

    /// The share of diffuse light behind the boundary that it does not send back, times the square
    /// of the index, which makes it nearly constant.
    #[inline]
    fn escape(&self) -> f32 {
        const COUNT: usize = 128;
        *self.escape.get_or_init(|| {
            let ior2 = self.ior * self.ior;
            let kept = |angle| {
                // Light escapes in a cone about the normal, so the angles crowd there.
                let sine = (angle as f32 + 0.5) / COUNT as f32;
                if self.distribution.is_smooth() {
                    let outside = (1.0 - sine * sine).sqrt();
                    return 2.0 * sine * (1.0 - Fresnel::dielectric_reflectance(outside, self.ior));
                }
                let view = direction_at((1.0 - sine * sine).sqrt());
                let shares = Shares::measure(&self.distribution, view, self.ior.recip(), 233);
                2.0 * sine * (1.0 - shares.partial.y - shares.total) * ior2
            };
            (0..COUNT).map(kept).sum::<f32>() / COUNT as f32
        })
    }
}

/// The table at one roughness and index.
#[derive(Clone, Copy)]
pub struct Curve {
    rows: [&'static Row; 4],
    weights: [f32; 4],
}

impl Curve {
    #[inline]
    pub fn new(beckmann: bool, alpha: f32, ior: f32) -> Self {
        let ratio = (ior - 1.0) / (ior + 1.0);
        let root = ratio.abs().sqrt().copysign(ratio);
        let (width, s) = locate(alpha.sqrt(), WIDTHS);
        let (index, t) = locate(0.5 + root * (0.5 / INDEX_REACH), INDICES);
        let row = |wider: usize, denser: usize| Row::get(beckmann, width + wider, index + denser);
        Self {
            rows: [row(0, 0), row(0, 1), row(1, 0), row(1, 1)],
            weights: [(1.0 - s) * (1.0 - t), (1.0 - s) * t, s * (1.0 - t), s * t],
        }
    }

    #[inline]
    fn blend<T: Add<Output = T> + Mul<f32, Output = T>>(&self, read: impl Fn(&Row) -> T) -> T {
        let term = |corner: usize| read(self.rows[corner]) * self.weights[corner];
        (term(0) + term(1)) + (term(2) + term(3))
    }

    #[inline]
    pub fn shares(&self, cosine: f32) -> Shares {
        let (angle, t) = locate(cosine.sqrt(), ANGLES);
        self.blend(|row| row.shares[angle] * (1.0 - t) + row.shares[angle + 1] * t)
    }

    /// The share of light from this angle that gets through.
    #[inline]
    pub fn transmittance(&self, cosine: f32) -> f32 {
        let (angle, t) = locate(cosine.sqrt(), ANGLES);
        self.blend(|row| {
            row.shares[angle].partial.w * (1.0 - t) + row.shares[angle + 1].partial.w * t
        })
    }

    /// See [`Row::unreflected`].
    #[inline]
    pub fn unreflected(&self, cosine: f32) -> f32 {
        let (angle, t) = locate(cosine.sqrt(), ANGLES);
        self.blend(|row| row.unreflected[angle] * (1.0 - t) + row.unreflected[angle + 1] * t)
    }

    #[inline]
    pub fn mean_unreflected(&self) -> f32 {
        self.blend(|row| row.mean_unreflected)
    }

    /// See [`Row::escape`].
    #[inline]
    pub fn escape(&self) -> f32 {
        self.blend(Row::escape)
    }
}
