//! Bounds on where a set of lights is and shines, and how to divide such a set.

use std::f32::consts::{FRAC_PI_2, PI};

use scene_core::{Bounds, Vec3};

use crate::sampling::partition;

/// Lights at infinity have empty bounds and an irradiance; the others have an intensity.
#[derive(Clone, Copy)]
pub(super) struct Cluster {
    pub bounds: Bounds,
    pub axis: Vec3,
    /// The angle from the axis within which the lights face.
    pub spread: f32,
    /// How much further their light reaches.
    pub falloff: f32,
    /// The sum of each light's greatest intensity.
    pub intensity: f32,
    pub irradiance: f32,
    pub hittable: bool,
}

pub(super) struct Item {
    pub cluster: Cluster,
    pub emitter: u32,
}

impl Cluster {
    pub const EMPTY: Self = Self {
        bounds: Bounds::EMPTY,
        axis: Vec3::Z,
        spread: 0.0,
        falloff: 0.0,
        intensity: 0.0,
        irradiance: 0.0,
        hittable: false,
    };

    /// Bounds one light both now and `later`. It keeps the present axis and spread.
    pub fn swept(self, later: Self) -> Self {
        Self {
            bounds: self.bounds.union(later.bounds),
            intensity: self.intensity.max(later.intensity),
            ..self
        }
    }

    fn around(items: &[Item]) -> Self {
        let mut all = Self::EMPTY;
        let mut facing = Vec3::ZERO;
        for Item { cluster, .. } in items {
            all.bounds = all.bounds.union(cluster.bounds);
            all.falloff = all.falloff.max(cluster.falloff);
            all.intensity += cluster.intensity;
            all.irradiance += cluster.irradiance;
            all.hittable |= cluster.hittable;
            facing += cluster.axis;
        }
        all.axis = facing.normalize_or(Vec3::Z);
        for Item { cluster, .. } in items {
            if all.spread < PI {
                let angle = 2.0 * (0.5 * all.axis.distance(cluster.axis)).min(1.0).asin();
                all.spread = all.spread.max(angle + cluster.spread);
            }
        }
        all
    }

    /// How much is lost by treating these lights as one.
    fn looseness(&self) -> f32 {
        self.intensity * self.bounds.size().length() * (1.0 + self.spread.min(FRAC_PI_2))
    }
}

/// Reorders `items` into at most `most` clusters, or into single items if there are that few.
pub(super) fn divide(items: &mut [Item], most: usize) -> Vec<(Cluster, &mut [Item])> {
    let distant = partition(items, |item| item.cluster.bounds.is_empty());
    let (distant, near) = items.split_at_mut(distant);
    let chunk = distant.len().div_ceil(if near.is_empty() { most } else { most / 2 }).max(1);
    let mut clusters: Vec<_> =
        distant.chunks_mut(chunk).map(|items| (Cluster::around(items), items)).collect();
    let settled = clusters.len();
    // Splitting by count as well keeps the tree shallow when a few lights outshine the rest.
    let crowd = (near.len() / 3).max(most);
    if !near.is_empty() {
        clusters.push((Cluster::around(near), near));
    }
    while clusters.len() < most {
        let urgency = |&index: &usize| {
            let (cluster, items) = &clusters[index];
            (items.len() > 2 * crowd, cluster.looseness().to_bits(), items.len())
        };
        let divisible = (settled..clusters.len()).filter(|&index| clusters[index].1.len() > 1);
        let Some(loosest) = divisible.max_by_key(urgency) else { break };
        let (_, items) = clusters.remove(loosest);
        let halves = halve(items).map(|items| (Cluster::around(items), items));
        clusters.splice(loosest..loosest, halves);
    }
    clusters
}

/// Cuts across the side, of the three in space and the three of facing, that varies most.
fn halve(items: &mut [Item]) -> [&mut [Item]; 2] {
    let places = Bounds::around(items.iter().map(|item| item.cluster.bounds.center()));
    let facings = Bounds::around(items.iter().map(|item| item.cluster.axis.into()));
    let by_facing = items.len() <= 8 && facings.size().max_element() > 1.0;
    let range = if by_facing { facings } else { places };
    let axis = range.size().max_position();
    let middle = range.center().to_vec()[axis];
    let key = |item: &Item| {
        if by_facing { item.cluster.axis } else { item.cluster.bounds.center().to_vec() }
    };
    let cut = match partition(items, |item| key(item)[axis] < middle) {
        cut if cut == 0 || cut == items.len() => items.len() / 2,
        cut => cut,
    };
    items.split_at_mut(cut).into()
}
