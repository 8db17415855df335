//! A node of the light tree, and the importance of its sixteen children for a point.

use std::f32::consts::{FRAC_PI_2, PI};

use scene_core::{Bounds, Point, Ray, Vec3};

use super::cluster::Cluster;
use crate::sampling::Discrete;
use crate::simd::*;

/// Widens the cone that lights shine in, since rounding and bumped normals let light past it.
const COSINE_MARGIN: f32 = 2e-3;

/// The point that lights are sampled from.
#[derive(Clone, Copy)]
pub(crate) struct LightSampleContext {
    pub point: Point,
    /// Zero if light from every side counts.
    pub normal: Vec3,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    centers: VectorRow,
    radius_squared: Row,
    axes: VectorRow,
    cos_spread: Row,
    sin_spread: Row,
    /// The cosine of how far past its spread a child still shines.
    cos_falloff: Row,
    intensity: Row,
    /// What children at infinity give everywhere.
    irradiance: Row,
    pub children: [u32; ROW],
    /// A bit for each child with a light that rays can hit although it is no geometry.
    pub hittable: u16,
    /// How many vectors its children fill.
    pub halves: u8,
}

/// An angle as its cosine and sine.
type Angle<S> = (Float<S>, Float<S>);

/// One angle less another, or zero if that is negative.
#[inline(always)]
fn narrowed<S: Simd>(angle: Angle<S>, less: Angle<S>) -> Angle<S> {
    let (is_outside, simd) = (angle.0.simd_lt(less.0), angle.0.simd);
    (
        is_outside.select(angle.0 * less.0 + angle.1 * less.1, splat(simd, 1.0)),
        is_outside.select(angle.1 * less.0 - angle.0 * less.1, splat(simd, 0.0)),
    )
}

#[inline(always)]
fn with_sine<S: Simd>(cosine: Float<S>) -> Angle<S> {
    (cosine, (1.0 - cosine * cosine).max(0.0).sqrt())
}

impl Node {
    pub fn set_bounds(&mut self, lane: usize, cluster: &Cluster) {
        self.irradiance[lane] = cluster.irradiance;
        if cluster.bounds == Bounds::EMPTY {
            return;
        }
        self.centers.set(lane, cluster.bounds.center().to_vec());
        self.radius_squared[lane] = 0.25 * cluster.bounds.size().length_squared();
        self.axes.set(lane, cluster.axis);
        (self.sin_spread[lane], self.cos_spread[lane]) = match cluster.spread < PI {
            true => cluster.spread.sin_cos(),
            false => (0.0, -2.0),
        };
        self.cos_falloff[lane] = cluster.falloff.min(FRAC_PI_2).cos();
        self.intensity[lane] = cluster.intensity;
        self.hittable |= u16::from(cluster.hittable) << lane;
    }

    /// A bound on the light that each child in one `half` gives.
    #[inline(always)]
    fn half_importance<S: Simd>(
        &self,
        simd: S,
        half: usize,
        context: &LightSampleContext,
    ) -> Float<S> {
        let offsets = self.centers.half(simd, half) - Vector::splat(simd, context.point);
        let (distance_squared, radius_squared) =
            (offsets.length_squared().max(1e-20), self.radius_squared.half(simd, half));
        let inverse = 1.0 / distance_squared.sqrt();
        let (sine, cosine) = with_sine(radius_squared.sqrt() * inverse);
        let size = (sine.simd_lt(1.0).select(cosine, splat(simd, -2.0)), sine);
        let leaving = with_sine(-offsets.dot(self.axes.half(simd, half)) * inverse);
        let spread = (self.cos_spread.half(simd, half), self.sin_spread.half(simd, half));
        let (leaving, _) = narrowed(narrowed(leaving, spread), size);
        let shines = leaving.simd_gt(self.cos_falloff.half(simd, half) - COSINE_MARGIN);
        let mut cosines = shines.select(leaving.abs() + COSINE_MARGIN, splat(simd, 0.0));
        if context.normal != Vec3::ZERO {
            let arriving = with_sine(offsets.dot(Vector::splat(simd, context.normal)) * inverse);
            cosines *= narrowed(arriving, size).0.max(0.01);
        }
        let falloff = cosines / distance_squared.max(radius_squared * 0.5);
        self.intensity
            .half(simd, half)
            .mul_add(falloff, self.irradiance.half(simd, half))
            .max_precise(0.0)
    }

    pub fn importance(&self, context: &LightSampleContext) -> Row {
        let mut importance = Row::default();
        vectorized!(simd => for half in 0..usize::from(self.halves) {
            importance.set_half(half % 2, self.half_importance(simd, half % 2, context));
        });
        importance
    }

    #[inline]
    pub fn choice(&self, context: &LightSampleContext) -> Discrete {
        Discrete::new(self.importance(context))
    }

    /// A bit for each hittable child whose bounding sphere the ray meets before `reach`.
    pub fn crossed(&self, ray: &Ray, reach: f32) -> u16 {
        let mut crossed = 0;
        vectorized!(simd => for half in 0..usize::from(self.halves) {
            let offsets = self.centers.half(simd, half % 2) - Vector::splat(simd, ray.origin);
            let direction = Vector::splat(simd, ray.direction);
            let along = offsets.dot(direction).max(0.0).min(reach);
            let room = self.radius_squared.half(simd, half % 2) * 1.01 + along * along * 1e-10;
            let is_met = (offsets - direction * along).length_squared().simd_le(room);
            crossed |= is_met.to_bitmask() << (half * LANES);
        });
        crossed as u16 & self.hittable
    }
}
