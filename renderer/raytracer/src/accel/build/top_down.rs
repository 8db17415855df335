//! Splits references in two again and again, on as many threads as there are.

use scene_core::glam::Vec3A;

use super::binary::{BinaryNode, Content};
use super::bins::{Bins, Grid, partition};
use super::reference::{Plan, Quality, Reference};
use super::spatial::SpatialSplit;
use crate::accel::aabb::Aabb;

/// Below this depth, splits are even, so that the depth of the tree has a bound.
const MAX_FREE_DEPTH: usize = 48;
/// A subtree of fewer references stays on one thread.
const PARALLEL_SIZE: usize = 1024;
/// Spatial splits are tried where the children would overlap by these shares of the area of their
/// parent and of the root.
const OVERLAP_OF_PARENT: f32 = 0.1;
const OVERLAP_OF_ROOT: f32 = 1e-5;
/// Cutting does not pay unless a reference has this share of the root's area.
const CUTTABLE_AREA: f32 = 1e-5;
/// Where every reference is under this share of their parent's area, only `FINE_SAMPLE` of them are
/// binned.
const FINE_AREA: f32 = 1.0 / 256.0;
const FINE_SAMPLE: usize = 256;
/// Few rays meet a box below this share of the root's area, so it stays a leaf if its primitives
/// fit one batch.
const SMALL_AREA: f32 = 1e-4;

/// Builds over the first `used` of `references`. The rest is room for spatial splits.
pub(super) fn build(references: &mut [Reference], used: usize, plan: &Plan) -> Vec<BinaryNode> {
    let root_area = Extent::of(&references[..used]).bounds.half_area();
    let root = Task { references, used, offset: 0, depth: 0 };
    let runs = Builder { plan, root_area }.build_runs(root);
    let mut nodes = Vec::with_capacity(runs.iter().map(Vec::len).sum());
    for node in runs.into_iter().flatten() {
        nodes.push(match node.content() {
            Content::Children(steps) => {
                let children = steps.map(|step| nodes.len() + step);
                BinaryNode::new(node.bounds(), Content::Children(children))
            }
            Content::References(_) => node,
        });
    }
    nodes
}

/// The references of one node, followed by its share of the spare room.
struct Task<'a> {
    references: &'a mut [Reference],
    used: usize,
    /// Where `references` starts among all.
    offset: usize,
    depth: usize,
}

impl<'a> Task<'a> {
    /// Hands the two runs at the start of the references to two tasks, and shares out the room.
    fn divide(self, [first, second]: [usize; 2], areas: [f32; 2]) -> [Task<'a>; 2] {
        let room = self.references.len() - first - second;
        let needs = [(first as f32 * areas[0]).sqrt(), (second as f32 * areas[1]).sqrt()];
        let gap = ((room as f32 * (needs[0] / (needs[0] + needs[1]))) as usize).min(room);
        let moved = gap.min(second);
        self.references.copy_within(first..first + moved, first + second + gap - moved);
        let (low, high) = self.references.split_at_mut(first + gap);
        let depth = self.depth + 1;
        [
            Task { references: low, used: first, offset: self.offset, depth },
            Task { references: high, used: second, offset: self.offset + first + gap, depth },
        ]
    }

    fn leaf(&self, bounds: Aabb) -> BinaryNode {
        BinaryNode::new(bounds, Content::References(self.offset..self.offset + self.used))
    }
}

/// Writes nodes depth first, with each child given as the number of steps from its parent.
struct Builder<'a> {
    plan: &'a Plan<'a>,
    root_area: f32,
}

impl Builder<'_> {
    fn build_runs(&self, mut task: Task) -> Vec<Vec<BinaryNode>> {
        if task.used < PARALLEL_SIZE {
            let mut nodes = Vec::new();
            self.build_into(task, &mut nodes);
            nodes.shrink_to_fit();
            return vec![nodes];
        }
        let extent @ Extent { bounds, .. } = Extent::of(&task.references[..task.used]);
        let (counts, areas) = self.split(&mut task, &extent);
        let [first, second] = task.divide(counts, areas);
        let (first, second) = rayon::join(|| self.build_runs(first), || self.build_runs(second));
        let steps = [1, 1 + first.iter().map(Vec::len).sum::<usize>()];
        let parent = vec![BinaryNode::new(bounds, Content::Children(steps))];
        [parent].into_iter().chain(first).chain(second).collect()
    }

    fn build_into(&self, mut task: Task, nodes: &mut Vec<BinaryNode>) {
        let extent @ Extent { bounds, .. } = Extent::of(&task.references[..task.used]);
        let index = nodes.len();
        nodes.push(task.leaf(bounds));
        let keeps_batches =
            self.plan.quality == Quality::Low || bounds.half_area() <= SMALL_AREA * self.root_area;
        if task.used == 1 || (keeps_batches && task.used <= self.plan.leaves.batch as usize) {
            return;
        }
        let (counts, areas) = self.split(&mut task, &extent);
        let [first, second] = task.divide(counts, areas);
        self.build_into(first, nodes);
        nodes[index] = BinaryNode::new(bounds, Content::Children([1, nodes.len() - index]));
        self.build_into(second, nodes);
    }

    /// Parts the references into two runs, neither of them empty, and gives their sizes and areas.
    fn split(&self, task: &mut Task, extent: &Extent) -> ([usize; 2], [f32; 2]) {
        let chosen = match task.used {
            _ if task.depth >= MAX_FREE_DEPTH => None,
            ..=2 => None,
            _ if self.plan.quality == Quality::Low => split_in_the_middle(task, extent),
            3..=12 => self.split_by_cost::<4>(task, extent),
            13..=48 => self.split_by_cost::<8>(task, extent),
            49..=512 => self.split_by_cost::<16>(task, extent),
            _ => self.split_by_cost::<32>(task, extent),
        };
        chosen.unwrap_or_else(|| {
            let axis = (extent.centers.max - extent.centers.min).max_position();
            let half = task.used / 2;
            task.references[..task.used]
                .select_nth_unstable_by(half, |a, b| a.center()[axis].total_cmp(&b.center()[axis]));
            ([half, task.used - half], [1.0; 2])
        })
    }

    #[inline(never)]
    fn split_by_cost<const BINS: usize>(
        &self,
        task: &mut Task,
        &Extent { bounds, centers, largest_area }: &Extent,
    ) -> Option<([usize; 2], [f32; 2])> {
        let (used, costs) = (task.used, &self.plan.leaves);
        let grid = Grid::<BINS>::over(centers);
        let add = |bins: &mut Bins<BINS>, reference: &Reference| {
            for (axis, bin) in grid.bins(reference.center()).into_iter().enumerate() {
                bins.add_whole(axis, bin, reference.bounds());
            }
        };
        let is_sampled = used > 2 * FINE_SAMPLE && largest_area < FINE_AREA * bounds.half_area();
        let whole = match is_sampled {
            true => Bins::sample(&task.references[..used], FINE_SAMPLE, add),
            false => Bins::fill(&task.references[..used], add),
        }
        .best_split(costs, used)?;

        let overlap = whole.bounds[0].intersection(whole.bounds[1]).half_area();
        let enough = (OVERLAP_OF_PARENT * bounds.half_area()).max(OVERLAP_OF_ROOT * self.root_area);
        let most = task.references.len();
        if let Some(hull) = self.plan.hull
            && !is_sampled
            && largest_area > CUTTABLE_AREA * self.root_area
            && overlap > enough
            && most > used
            && used > costs.capacity
            && let Some(cut) =
                SpatialSplit::find(&task.references[..used], bounds, most, costs, hull)
            && cut.split.cost < 0.98 * whole.cost
        {
            let counts = cut.apply(task.references, used);
            // A side is empty only if nothing was cut, and then the references are as they were.
            if !counts.contains(&0) {
                return Some((counts, cut.split.bounds.map(Aabb::half_area)));
            }
        }
        let goes_first = |it: &Reference| grid.bins(it.center())[whole.axis] < whole.bin;
        let first = partition(&mut task.references[..used], goes_first);
        Some(([first, used - first], whole.bounds.map(Aabb::half_area)))
    }
}

fn split_in_the_middle(task: &mut Task, extent: &Extent) -> Option<([usize; 2], [f32; 2])> {
    let Aabb { min, max } = extent.centers;
    let axis = (max - min).max_position();
    let middle = 0.5 * min[axis] + 0.5 * max[axis];
    let first = partition(&mut task.references[..task.used], |it| it.center()[axis] < middle);
    (1..task.used).contains(&first).then_some(([first, task.used - first], [1.0; 2]))
}

/// Where some references lie.
struct Extent {
    bounds: Aabb,
    centers: Aabb,
    /// No reference has a larger half area.
    largest_area: f32,
}

impl Extent {
    #[inline]
    fn of(references: &[Reference]) -> Self {
        let (mut bounds, mut centers, mut size) = (Aabb::EMPTY, Aabb::EMPTY, Vec3A::ZERO);
        for reference in references {
            let own = reference.bounds();
            (bounds, centers) = (bounds.union(own), centers.including(reference.center()));
            size = size.max(own.max - own.min);
        }
        Self { bounds, centers, largest_area: Aabb { min: Vec3A::ZERO, max: size }.half_area() }
    }
}
