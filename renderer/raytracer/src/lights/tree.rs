//! Chooses among many lights by how much each could give a point.
//!
//! After Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree
//! Splitting" (2018). Nodes here have sixteen children, weighed in one pass of vector
//! instructions, and a path never splits. Lights at infinity hang from the root like any others.

use std::f32::consts::{FRAC_PI_2, PI};

use scene_core::{Bounds, Point, Ray, Vec3};

use super::cluster::{Cluster, Item, divide};
use crate::sampling::{Choice, LANES, Lanes, Vectors, widest};

/// Set in a child that is an emitter's number, not a node's.
const LEAF: u32 = 1 << 31;
/// The parent of the root, and of emitters that the tree leaves out.
const NOWHERE: Link = Link { node: u32::MAX, lane: 0 };

/// A point that wants light.
#[derive(Clone, Copy)]
pub(crate) struct Receiver {
    pub point: Point,
    /// Zero if light from every side counts.
    pub normal: Vec3,
}

#[derive(Clone, Copy)]
struct Link {
    node: u32,
    lane: u32,
}

#[derive(Clone, Default)]
struct Node {
    centers: Vectors,
    radius_squared: Lanes,
    axes: Vectors,
    cos_spread: Lanes,
    sin_spread: Lanes,
    /// The cosine of how far past its spread a child still shines.
    cos_falloff: Lanes,
    intensity: Lanes,
    /// What children at infinity give everywhere.
    irradiance: Lanes,
    children: [u32; LANES],
    /// A bit for each child with a light that rays can hit although it is no geometry.
    hittable: u16,
}

/// The cosine and sine of one angle less another, or of zero if that is negative.
#[inline(always)]
fn narrowed(angle: (Lanes, Lanes), less: (Lanes, Lanes)) -> (Lanes, Lanes) {
    let outside = angle.0.zip(less.0, |angle, less| if angle < less { 1.0 } else { 0.0 });
    let cosine = angle.0 * less.0 + angle.1 * less.1;
    ((cosine - 1.0) * outside + 1.0, (angle.1 * less.0 - angle.0 * less.1) * outside)
}

#[inline(always)]
fn with_sine(cosine: Lanes) -> (Lanes, Lanes) {
    (cosine, (Lanes::splat(1.0) - cosine * cosine).at_least(0.0).sqrt())
}

impl Node {
    #[inline(always)]
    fn importance(&self, receiver: &Receiver) -> Lanes {
        let offsets = self.centers.plus(receiver.point.to_vec(), Lanes::splat(-1.0));
        let distance_squared = offsets.dot_each(&offsets).at_least(1e-20);
        let inverse = Lanes::splat(1.0) / distance_squared.sqrt();
        let (sine, cosine) = with_sine(self.radius_squared.sqrt() * inverse);
        let size = (cosine.zip(sine, |cosine, sine| if sine < 1.0 { cosine } else { -2.0 }), sine);
        let leaving = with_sine(offsets.dot_each(&self.axes) * inverse * -1.0);
        let (leaving, _) = narrowed(narrowed(leaving, (self.cos_spread, self.sin_spread)), size);
        // Rounding and bumped normals can let light through that these bounds would deny.
        let leaving =
            leaving.zip(
                self.cos_falloff,
                |cos, limit| if cos > limit - 2e-3 { cos.abs() + 2e-3 } else { 0.0 },
            );
        let arriving = match receiver.normal == Vec3::ZERO {
            true => Lanes::splat(1.0),
            false => {
                narrowed(with_sine(offsets.dot(receiver.normal) * inverse), size).0.at_least(0.01)
            }
        };
        let spread_over = distance_squared.at_least(self.radius_squared * 0.5);
        (self.intensity * leaving * arriving / spread_over + self.irradiance).at_least(0.0)
    }

    #[inline]
    fn choice(&self, receiver: &Receiver) -> Choice {
        widest(
            #[inline(always)]
            || Choice::new(self.importance(receiver)),
        )
    }

    /// A bit for each hittable child whose bounding sphere the ray meets before `reach`.
    fn crossed(&self, ray: &Ray, reach: f32) -> u16 {
        widest(
            #[inline(always)]
            || {
                let offsets = self.centers.plus(ray.origin.to_vec(), Lanes::splat(-1.0));
                let along = offsets
                    .dot(ray.direction)
                    .at_least(0.0)
                    .map(|along| if along < reach { along } else { reach });
                let misses = offsets.plus(-ray.direction, along);
                let room =
                    self.radius_squared * 1.01 + along * along * 1e-10 - misses.dot_each(&misses);
                (0..LANES).fold(0, |bits, lane| bits | u16::from(room[lane] >= 0.0) << lane)
                    & self.hittable
            },
        )
    }
}

/// The children of the root are called groups: a guide can learn which of them reach a place.
pub(crate) struct LightTree {
    nodes: Vec<Node>,
    node_parents: Vec<Link>,
    emitter_parents: Vec<Link>,
    groups: usize,
}

impl LightTree {
    /// A tree over `items`, whose emitters are numbered below `emitters`.
    pub(super) fn new(mut items: Vec<Item>, emitters: usize) -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            node_parents: Vec::new(),
            emitter_parents: vec![NOWHERE; emitters],
            groups: 0,
        };
        let mut waiting = vec![(items.as_mut_slice(), NOWHERE)];
        while let Some((items, parent)) = waiting.pop() {
            let number = tree.nodes.len() as u32;
            let mut node = Node::default();
            let clusters = divide(items, LANES);
            match tree.nodes.get_mut(parent.node as usize) {
                Some(above) => above.children[parent.lane as usize] = number,
                None => tree.groups = clusters.len(),
            }
            for (lane, (cluster, items)) in clusters.into_iter().enumerate() {
                let link = Link { node: number, lane: lane as u32 };
                describe(&mut node, lane, &cluster);
                if let [only] = items {
                    node.children[lane] = LEAF | only.emitter;
                    tree.emitter_parents[only.emitter as usize] = link;
                } else {
                    waiting.push((items, link));
                }
            }
            tree.nodes.push(node);
            tree.node_parents.push(parent);
        }
        tree
    }

    pub fn groups(&self) -> usize {
        self.groups
    }

    /// How to choose a group where nothing has been learned.
    pub fn guess_groups(&self, receiver: &Receiver) -> Choice {
        widest(
            #[inline(always)]
            || {
                // Walls may hide the most promising group, so each that could matter keeps a share.
                let importance = self.nodes[0].importance(receiver);
                let floor = importance.sum() * 0.25 / self.groups as f32;
                Choice::new(
                    importance.map(|weight| if weight > 0.0 { weight + floor } else { 0.0 }),
                )
            },
        )
    }

    /// An emitter of `group`, and its probability within the group.
    #[inline(always)]
    pub fn pick(&self, group: usize, receiver: &Receiver, mut random: f32) -> Option<(u32, f32)> {
        let (mut child, mut probability) = (self.nodes[0].children[group], 1.0);
        while child & LEAF == 0 {
            let node = &self.nodes[child as usize];
            let (lane, share, rest) = node.choice(receiver).pick(random)?;
            (child, probability, random) = (node.children[lane], probability * share, rest);
        }
        Some((child & !LEAF, probability))
    }

    /// The group of `emitter` and its probability within it, unless the tree leaves it out.
    #[inline]
    pub fn locate(&self, emitter: u32, receiver: &Receiver) -> Option<(usize, f32)> {
        let (mut link, mut probability) = (self.emitter_parents[emitter as usize], 1.0);
        while link.node != 0 {
            probability *= self
                .nodes
                .get(link.node as usize)?
                .choice(receiver)
                .probability(link.lane as usize);
            link = self.node_parents[link.node as usize];
        }
        Some((link.lane as usize, probability))
    }

    /// Whether any light is met by rays although it is no geometry and is not at infinity.
    #[inline]
    pub fn has_hittable(&self) -> bool {
        self.nodes[0].hittable != 0
    }

    /// Visits each such light that `ray` may meet before `reach`.
    pub fn along(&self, ray: &Ray, reach: f32, visit: &mut dyn FnMut(u32)) {
        self.along_below(0, ray, reach, visit);
    }

    fn along_below(&self, node: u32, ray: &Ray, reach: f32, visit: &mut dyn FnMut(u32)) {
        let node = &self.nodes[node as usize];
        let mut crossed = node.crossed(ray, reach);
        while crossed != 0 {
            match node.children[crossed.trailing_zeros() as usize] {
                child if child & LEAF != 0 => visit(child & !LEAF),
                child => self.along_below(child, ray, reach, visit),
            }
            crossed &= crossed - 1;
        }
    }
}

fn describe(node: &mut Node, lane: usize, cluster: &Cluster) {
    node.irradiance[lane] = cluster.irradiance;
    if cluster.bounds == Bounds::EMPTY {
        return;
    }
    node.centers.set(lane, cluster.bounds.center().to_vec());
    node.radius_squared[lane] = 0.25 * cluster.bounds.size().length_squared();
    node.axes.set(lane, cluster.axis);
    (node.sin_spread[lane], node.cos_spread[lane]) = match cluster.spread < PI {
        true => cluster.spread.sin_cos(),
        false => (0.0, -2.0),
    };
    node.cos_falloff[lane] = cluster.falloff.min(FRAC_PI_2).cos();
    node.intensity[lane] = cluster.intensity;
    node.hittable |= u16::from(cluster.hittable) << lane;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sampling::{Sampler, around};

    const COUNT: u32 = 700;

    /// Small one-sided lights that face every way.
    fn items() -> Vec<Item> {
        let item = |emitter| {
            let [x, y, drop, turn] = Sampler::new(1, emitter).point();
            let corner = Point::new(x, y, x * y);
            let cluster = Cluster {
                bounds: Bounds::around([corner, corner + Vec3::splat(0.01)]),
                axis: around(Vec3::Z, 2.0 * drop, turn),
                falloff: FRAC_PI_2,
                intensity: 1.0 + turn,
                hittable: true,
                ..Cluster::EMPTY
            };
            Item { cluster, emitter }
        };
        (0..COUNT).map(item).collect()
    }

    #[test]
    fn every_light_that_faces_a_point_is_picked_as_often_as_the_tree_says() {
        const DRAWS: u32 = 1 << 15;
        let tree = LightTree::new(items(), COUNT as usize);
        let receiver = Receiver { point: Point::new(0.4, 0.5, 0.3), normal: Vec3::Y };
        let groups = tree.guess_groups(&receiver);
        let mut picks = vec![0.0; COUNT as usize];
        for draw in 0..DRAWS {
            let (group, _, random) = groups.pick((draw as f32 + 0.5) / DRAWS as f32).unwrap();
            if let Some((emitter, probability)) = tree.pick(group, &receiver, random) {
                let (found, within) = tree.locate(emitter, &receiver).unwrap();
                assert!(found == group && (within / probability - 1.0).abs() < 1e-5);
                picks[emitter as usize] += 1.0;
            }
        }
        for Item { cluster, emitter } in items() {
            let (group, within) = tree.locate(emitter, &receiver).unwrap();
            let expected = groups.probability(group) * within * DRAWS as f32;
            assert!((picks[emitter as usize] - expected).abs() < 1.5);
            assert!(
                expected > 0.0 || cluster.axis.dot(receiver.point - cluster.bounds.center()) < 0.0
            );
        }
    }

    #[test]
    fn a_ray_aimed_at_a_light_visits_it_and_few_others() {
        let (tree, origin) = (LightTree::new(items(), COUNT as usize), Point::new(0.0, 0.0, 3.0));
        for Item { cluster, emitter } in items() {
            let (ray, mut visited) =
                (Ray::new(origin, (cluster.bounds.min - origin).normalize()), Vec::new());
            tree.along(&ray, f32::INFINITY, &mut |it| visited.push(it));
            assert!(visited.contains(&emitter) && visited.len() < 10);
        }
    }
}
