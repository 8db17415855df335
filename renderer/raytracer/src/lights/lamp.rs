//! The bounds of the light tree's groups, by which media aim samples at lights.

use std::f32::consts::PI;

use scene_core::{Point, Vec3};

use super::cluster::Cluster;

/// A ball around a group of lights that are not at infinity.
#[derive(Clone, Copy)]
pub(crate) struct LampBounds {
    pub center: Point,
    pub radius: f32,
    pub intensity: f32,
    pub group: usize,
    /// Its holder, if the group is exactly one whole light.
    pub holder: Option<u32>,
    /// The axis and the cosine of its beam, if it is a spot light at one point.
    pub beam: Option<(Vec3, f32)>,
}

impl LampBounds {
    pub(super) fn new(group: usize, cluster: &Cluster, holder: Option<u32>) -> Self {
        let (radius, cosine) = (
            0.5 * cluster.bounds.size().length(),
            (cluster.spread + cluster.falloff).min(PI).cos(),
        );
        let beam = (radius == 0.0 && cosine > 0.0).then_some((cluster.axis, cosine));
        Self {
            center: cluster.bounds.center(),
            radius,
            intensity: cluster.intensity,
            group,
            holder,
            beam,
        }
    }
}
