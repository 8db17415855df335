//! The distribution of an environment, which lasts while the light is only turned or dimmed.

use std::sync::Arc;

use scene_core::glam::Mat3;
use scene_core::{Light, Ref, Transform, Vec3};

use super::distribution::EnvironmentDistribution;
use crate::sampling::Discrete;
use crate::simd::*;

/// All that a distribution depends on, but for the time.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Pattern { pattern: u64, factory: usize },
    Light { serial: u64, to_world: Transform },
}

pub(crate) struct EnvironmentTable {
    subject: (Subject, f32),
    distribution: Arc<EnvironmentDistribution>,
    /// From the distribution's space to the world's, unless they are one.
    rotation: Option<Mat3>,
}

impl EnvironmentTable {
    /// See [`EnvironmentDistribution::new`]. It reuses `previous` if that would come out the same.
    pub fn new(
        light: &Ref<dyn Light>,
        to_world: &Transform,
        time: f32,
        previous: Option<&Self>,
    ) -> Option<Self> {
        let (block, pattern) = (light.instance(), light.extent(to_world).pattern());
        let subject = match pattern {
            // Two types of light may use the same pattern number, so the factory is part of the
            // key.
            Some((pattern, _)) => {
                Subject::Pattern { pattern, factory: std::ptr::from_ref(block.factory()).addr() }
            }
            None => Subject::Light { serial: block.serial(), to_world: *to_world },
        };
        let distribution = match previous.filter(|it| it.subject == (subject, time)) {
            Some(previous) => previous.distribution.clone(),
            None => EnvironmentDistribution::new(light, to_world, pattern.is_some(), time)?.into(),
        };
        let rotation = pattern
            .map(|(_, rotation)| rotation.linear())
            .filter(|rotation| *rotation != Mat3::IDENTITY);
        Some(Self { subject: (subject, time), distribution, rotation })
    }

    #[inline(always)]
    fn unrotated(&self, vector: Vec3) -> Vec3 {
        self.rotation.as_ref().map_or(vector, |rotation| rotation.transpose_mul_vec3(vector))
    }

    pub fn unevenness(&self) -> f32 {
        self.distribution.unevenness
    }

    pub fn region_weights(&self) -> &Row {
        self.distribution.region_weights()
    }

    #[inline]
    pub fn guess_regions(&self, normal: Vec3) -> Discrete {
        self.distribution.guess_regions(self.unrotated(normal))
    }

    #[inline(always)]
    pub fn pdf(&self, direction: Vec3) -> (usize, f32) {
        self.distribution.pdf(self.unrotated(direction))
    }

    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        regions: Uint<S>,
        along: Float<S>,
        within: [Float<S>; 2],
    ) -> (Vector<S>, Float<S>) {
        let (own, pdf) = self.distribution.sample(regions, along, within);
        let Some(rotation) = &self.rotation else { return (own, pdf) };
        let simd = along.simd;
        let rotated = Vector::splat(simd, rotation.x_axis) * own.x
            + Vector::splat(simd, rotation.y_axis) * own.y
            + Vector::splat(simd, rotation.z_axis) * own.z;
        (rotated, pdf)
    }
}
