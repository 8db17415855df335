//! Chooses among many lights by how much each could give a point.
//!
//! After Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree
//! Splitting" (2018). Nodes here have sixteen children, weighed in one pass of vector
//! instructions, and a path never splits. Lights at infinity hang from the root like any others.

use scene_core::{Bounds, Ray};

use super::cluster::{Item, divide};
use super::lamp::LampBounds;
use super::tree_node::{LightSampleContext, Node};
use crate::sampling::Discrete;
use crate::simd::*;

/// Set in a child that is an emitter's number, not a node's.
const LEAF: u32 = 1 << 31;
/// The parent of the root, and of emitters that the tree leaves out.
const NOWHERE: Link = Link { node: u32::MAX, lane: 0 };

#[derive(Clone, Copy)]
struct Link {
    node: u32,
    lane: u32,
}

/// The children of the root are called groups: a guide can learn which of them reach a place.
pub(crate) struct LightTree {
    nodes: Vec<Node>,
    node_parents: Vec<Link>,
    emitter_parents: Vec<Link>,
    groups: usize,
    /// For each group, a factor on its first probability. It is below one for an even sky, which
    /// BSDF samples find well.
    needs: Row,
    lamps: Vec<LampBounds>,
    bounds: Bounds,
}

impl LightTree {
    /// A tree over `items`, whose emitters are numbered below `emitters`. `sole_holder` gives the holder
    /// of one that is all of its light.
    pub(super) fn new(
        mut items: Vec<Item>,
        emitters: usize,
        sole_holder: impl Fn(u32) -> Option<u32>,
    ) -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            node_parents: Vec::new(),
            emitter_parents: vec![NOWHERE; emitters],
            groups: 0,
            needs: Row([1.0; ROW]),
            lamps: Vec::new(),
            bounds: items.iter().fold(Bounds::EMPTY, |all, it| all.union(it.cluster.bounds)),
        };
        let mut waiting = vec![(items.as_mut_slice(), NOWHERE)];
        while let Some((items, parent)) = waiting.pop() {
            let number = tree.nodes.len() as u32;
            let mut node = Node::default();
            let clusters = divide(items, ROW);
            node.halves = clusters.len().div_ceil(LANES) as u8;
            match tree.nodes.get_mut(parent.node as usize) {
                Some(above) => above.children[parent.lane as usize] = number,
                None => {
                    let near =
                        clusters.iter().enumerate().filter(|(_, it)| !it.0.bounds.is_empty());
                    tree.lamps.extend(near.map(|(group, (cluster, items))| {
                        LampBounds::new(
                            group,
                            cluster,
                            sole_holder(items[0].emitter).filter(|_| items.len() == 1),
                        )
                    }));
                    tree.groups = clusters.len();
                }
            }
            for (lane, (cluster, items)) in clusters.into_iter().enumerate() {
                let link = Link { node: number, lane: lane as u32 };
                node.set_bounds(lane, &cluster);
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

    pub fn lamps(&self) -> impl Iterator<Item = &LampBounds> {
        self.lamps.iter()
    }

    /// Around all lights that are not at infinity.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn groups(&self) -> usize {
        self.groups
    }

    /// How to choose a group where nothing has been learned.
    pub fn guess_groups(&self, context: &LightSampleContext) -> Discrete {
        // Walls may hide the most promising group, so each that could matter keeps a share.
        let importance = self.nodes[0].importance(context);
        let floor = importance.0[..self.groups].iter().sum::<f32>() * 0.25 / self.groups as f32;
        Discrete::of_first(self.groups, |group| match importance[group] > 0.0 {
            true => (importance[group] + floor) * self.needs[group],
            false => 0.0,
        })
    }

    /// Says that only this `share` of an emitter's light needs sampling, if it is a group by itself.
    pub(super) fn set_need(&mut self, emitter: u32, share: f32) {
        let Link { node, lane } = self.emitter_parents[emitter as usize];
        if node == 0 {
            self.needs[lane as usize] = share;
        }
    }

    /// An emitter of `group`, and its probability within the group.
    #[inline(always)]
    pub fn pick(
        &self,
        group: usize,
        context: &LightSampleContext,
        mut random: f32,
    ) -> Option<(u32, f32)> {
        let (mut child, mut probability) = (self.nodes[0].children[group], 1.0);
        while child & LEAF == 0 {
            let node = &self.nodes[child as usize];
            let (lane, share, rest) = node.choice(context).sample(random)?;
            (child, probability, random) = (node.children[lane], probability * share, rest);
        }
        Some((child & !LEAF, probability))
    }

    /// The group of `emitter` and its probability within it, unless the tree leaves it out.
    #[inline]
    pub fn locate(&self, emitter: u32, context: &LightSampleContext) -> Option<(usize, f32)> {
        let (mut link, mut probability) = (self.emitter_parents[emitter as usize], 1.0);
        while link.node != 0 {
            probability *=
                self.nodes.get(link.node as usize)?.choice(context).probability(link.lane as usize);
            link = self.node_parents[link.node as usize];
        }
        Some((link.lane as usize, probability))
    }

    /// The group of `emitter`, unless the tree leaves it out.
    pub fn group_of(&self, emitter: u32) -> Option<usize> {
        let mut link = self.emitter_parents[emitter as usize];
        while link.node != 0 {
            link = *self.node_parents.get(link.node as usize)?;
        }
        Some(link.lane as usize)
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

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use scene_core::{Point, Vec3};

    use super::*;
    use crate::lights::cluster::Cluster;
    use crate::sampling::{Sampler, around};

    const COUNT: u32 = 700;

    /// Small one-sided lights that face every way.
    fn items() -> Vec<Item> {
        let item = |emitter| {
            let sampler = Sampler::new(1, emitter);
            let [[x, y], [drop, turn]] = [0, 1].map(|fork| sampler.fork(fork).pair().to_array());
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
        let tree = LightTree::new(items(), COUNT as usize, |_| None);
        let context = LightSampleContext { point: Point::new(0.4, 0.5, 0.3), normal: Vec3::Y };
        let groups = tree.guess_groups(&context);
        let mut picks = vec![0.0; COUNT as usize];
        for draw in 0..DRAWS {
            let (group, _, random) = groups.sample((draw as f32 + 0.5) / DRAWS as f32).unwrap();
            if let Some((emitter, probability)) = tree.pick(group, &context, random) {
                let (found, within) = tree.locate(emitter, &context).unwrap();
                assert!(found == group && (within / probability - 1.0).abs() < 1e-5);
                picks[emitter as usize] += 1.0;
            }
        }
        for Item { cluster, emitter } in items() {
            let (group, within) = tree.locate(emitter, &context).unwrap();
            let expected = groups.probability(group) * within * DRAWS as f32;
            assert!((picks[emitter as usize] - expected).abs() < 1.5);
            assert!(
                expected > 0.0 || cluster.axis.dot(context.point - cluster.bounds.center()) < 0.0
            );
        }
    }

    #[test]
    fn a_ray_aimed_at_a_light_visits_it_and_few_others() {
        let (tree, origin) =
            (LightTree::new(items(), COUNT as usize, |_| None), Point::new(0.0, 0.0, 3.0));
        for Item { cluster, emitter } in items() {
            let (ray, mut visited) =
                (Ray::new(origin, (cluster.bounds.min - origin).normalize()), Vec::new());
            tree.along(&ray, f32::INFINITY, &mut |it| visited.push(it));
            assert!(visited.contains(&emitter) && visited.len() < 10);
        }
    }
}
