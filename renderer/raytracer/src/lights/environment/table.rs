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
    turn: Option<Mat3>,
}

impl EnvironmentTable {
    /// See [`EnvironmentDistribution::new`]. It is the same whether or not `previous` lends it.
    pub fn new(
        light: &Ref<dyn Light>,
        to_world: &Transform,
        time: f32,
        previous: Option<&Self>,
    ) -> Option<Self> {
        let (block, pattern) = (light.instance(), light.extent(to_world).pattern());
        let subject = match pattern {
            // Each plugin has numbers of its own.
            Some((pattern, _)) => {
                Subject::Pattern { pattern, factory: std::ptr::from_ref(block.factory()).addr() }
            }
            None => Subject::Light { serial: block.serial(), to_world: *to_world },
        };
        let distribution = match previous.filter(|it| it.subject == (subject, time)) {
            Some(previous) => previous.distribution.clone(),
            None => EnvironmentDistribution::new(light, to_world, pattern.is_some(), time)?.into(),
        };
        let turn = pattern.map(|(_, turn)| turn.linear()).filter(|turn| *turn != Mat3::IDENTITY);
        Some(Self { subject: (subject, time), distribution, turn })
    }

    #[inline(always)]
    fn unturned(&self, vector: Vec3) -> Vec3 {
        self.turn.as_ref().map_or(vector, |turn| turn.transpose_mul_vec3(vector))
    }

    pub fn unevenness(&self) -> f32 {
        self.distribution.unevenness
    }

    pub fn region_weights(&self) -> &Row {
        self.distribution.region_weights()
    }

    #[inline]
    pub fn guess_regions(&self, normal: Vec3) -> Discrete {
        self.distribution.guess_regions(self.unturned(normal))
    }

    #[inline(always)]
    pub fn pdf(&self, direction: Vec3) -> (usize, f32) {
        self.distribution.pdf(self.unturned(direction))
    }

    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        regions: Uint<S>,
        along: Float<S>,
        within: [Float<S>; 2],
    ) -> (Vector<S>, Float<S>) {
        let (own, pdf) = self.distribution.sample(regions, along, within);
        let Some(turn) = &self.turn else { return (own, pdf) };
        let simd = along.simd;
        let turned = Vector::splat(simd, turn.x_axis) * own.x
            + Vector::splat(simd, turn.y_axis) * own.y
            + Vector::splat(simd, turn.z_axis) * own.z;
        (turned, pdf)
    }
}
