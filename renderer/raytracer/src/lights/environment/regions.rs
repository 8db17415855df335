//! Clusters the environment's cells into sixteen regions.
//!
//! Each point weighs them for itself: by its normal at first, and then by what it has learned of
//! shadows.

use scene_core::Vec3;

use crate::sampling::{Discrete, partition};
use crate::simd::{ROW, Row, VectorRow};

/// A sun or a lamp gets regions of its own, since it may be hidden where the sky around it is not.
/// It is so many times as bright as the mean.
const BRIGHT: f32 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub cell: usize,
    pub direction: Vec3,
    /// Over the mean of all directions.
    pub radiance: f32,
    /// Its share of all the light.
    pub weight: f32,
}

#[derive(Default)]
pub(super) struct Regions {
    weights: Row,
    /// The mean direction of each, which is shorter the wider the region is.
    means: VectorRow,
    spreads: Row,
}

/// The total weight of some members, their mean direction, and its variance on each axis.
fn moments(members: &[Member]) -> (f32, Vec3, Vec3) {
    let weight: f32 = members.iter().map(|it| it.weight).sum();
    let mean = members.iter().map(|it| it.direction * it.weight).sum::<Vec3>() / weight;
    let squares =
        members.iter().map(|it| (it.direction - mean) * (it.direction - mean) * it.weight);
    (weight, mean, squares.sum::<Vec3>() / weight)
}

impl Regions {
    /// Reorders `members`, and gives those of each region.
    pub fn new(members: &mut [Member]) -> (Self, Vec<&mut [Member]>) {
        let bright = partition(members, |it| it.radiance > BRIGHT);
        let halves: [_; 2] = members.split_at_mut(bright).into();
        let mut parts = Vec::new();
        for members in halves.into_iter().filter(|members| !members.is_empty()) {
            parts.push((moments(members), members));
        }
        while parts.len() < ROW {
            let looseness = |at: &usize| {
                let (weight, _, variance) = parts[*at].0;
                (weight * variance.element_sum()).to_bits()
            };
            let Some(loosest) =
                (0..parts.len()).filter(|&at| parts[at].1.len() > 1).max_by_key(looseness)
            else {
                break;
            };
            let ((_, mean, variance), members) = parts.remove(loosest);
            let axis = variance.max_position();
            let cut = partition(members, |it| it.direction[axis] < mean[axis])
                .clamp(1, members.len() - 1);
            let halves: [_; 2] = members.split_at_mut(cut).into();
            parts.splice(loosest..loosest, halves.map(|members| (moments(members), members)));
        }
        let mut regions = Self::default();
        for (at, &((weight, mean, variance), _)) in parts.iter().enumerate() {
            (regions.weights[at], regions.spreads[at]) = (weight, variance.element_sum().sqrt());
            regions.means.set(at, mean);
        }
        (regions, parts.into_iter().map(|(_, members)| members).collect())
    }

    /// The share of all the light that each has.
    pub fn weights(&self) -> &Row {
        &self.weights
    }

    /// By the light that each gives a surface with this `normal`, which is zero if all sides count.
    #[inline]
    pub fn guess(&self, normal: Vec3) -> Discrete {
        // A bumped normal may see what this one does not.
        let floor = if normal == Vec3::ZERO { 1.0 } else { 0.01 };
        Discrete::new(Row::from_fn(|at| {
            let cosine = self.means.get(at).dot(normal);
            // Part of a wide region lies above the horizon when its middle does not.
            self.weights[at] * cosine.max(0.5 * (cosine + self.spreads[at])).max(floor)
        }))
    }
}
