//! The cells of the guide.
//!
//! Surfaces are divided by facing, by roughness and then by a k-d tree that grows where paths go, as
//! in Müller, Gross and Novák, "Practical Path Guiding" (2017).

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use scene_core::{Result, Vec3};

use super::cell::{CellStatistics, GuidingDistribution};
use super::fit::DirectionSample;
use super::record::Record;
use crate::bytes::{Reader, Writer, damaged};
use crate::lights::Lights;
use crate::sampling::partition;
use crate::simd::*;

/// In place of the number of a cell, where nothing has been learned.
pub(crate) const NO_CELL: u32 = u32::MAX;
/// Six facings, each for diffuse surfaces, for glossy ones and for the rays that media scatter.
const ROOTS: usize = 18;
/// The axis of a node that is a cell.
const LEAF: u32 = 3;
/// A cell splits when its records reach this multiple of the square root of all records, so the
/// number of cells and the records in each grow alike.
const CROWDING: f32 = 2.0;
const LEAST_CROWD: f32 = 500.0;
/// The weight of what the halves of a cell take over from it.
const INHERITED: f32 = 0.35;
/// The halves of a cell with more records learn on two threads. After the first pass, one cell may have nearly all.
const SHARED_RECORDS: usize = 1000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    cut: f32,
    /// The number of a cell or of the first of two children, then two bits of axis.
    target: u32,
}

impl Node {
    fn new(cut: f32, axis: u32, target: usize) -> Self {
        Self { cut, target: (target as u32) << 2 | axis }
    }

    #[inline]
    fn parts(self) -> (u32, usize) {
        (self.target & 3, (self.target >> 2) as usize)
    }
}

/// What a cell became when it learned.
enum Growth {
    Cell(Box<(CellStatistics, GuidingDistribution)>),
    Split { axis: u32, cut: f32, sides: Box<[Growth; 2]> },
}

pub(crate) struct Guide {
    nodes: Vec<Node>,
    distributions: Vec<GuidingDistribution>,
    is_trained: Vec<bool>,
    statistics: Vec<CellStatistics>,
}

impl Guide {
    pub fn new() -> Self {
        let normal = |root: usize| Vec3::AXES[root % 3] * if root % 6 < 3 { 1.0 } else { -1.0 };
        Self {
            nodes: (0..ROOTS).map(|root| Node::new(0.0, LEAF, root)).collect(),
            distributions: vec![GuidingDistribution::default(); ROOTS],
            is_trained: vec![false; ROOTS],
            statistics: (0..ROOTS)
                .map(|root| CellStatistics::new(normal(root), root >= 12))
                .collect(),
        }
    }

    /// The node at which the search for a surface's cell starts.
    #[inline(always)]
    pub fn roots<S: Simd>(normal: Vector<S>, is_glossy: Mask<S>, is_medium: Mask<S>) -> Uint<S> {
        let whole = |value| Uint::splat(normal.x.simd, value);
        // The bias keeps a wall at 45 degrees from falling on two roots by rounding.
        let (x, y, z) = (normal.x.abs(), normal.y.abs() * 1.02, normal.z.abs() * 1.01);
        let (is_y, is_z) = (y.simd_gt(x), z.simd_gt(x.max(y)));
        let facing = is_z.select(whole(2), is_y.select(whole(1), whole(0)));
        let is_negative = is_z.select(normal.z, is_y.select(normal.y, normal.x)).simd_lt(0.0);
        facing
            + is_negative.select(whole(3), whole(0))
            + is_medium.select(whole(12), is_glossy.select(whole(6), whole(0)))
    }

    /// Takes each search down one level, and says whether all had already come to their cells.
    #[inline(always)]
    pub fn descend<S: Simd>(&self, nodes: &mut Uint<S>, point: Vector<S>) -> bool {
        let (simd, last) = (point.x.simd, self.nodes.len() - 1);
        let (all, places) = (&self.nodes[..=last], nodes.to_array());
        let node = |lane: usize| all[(places[lane] as usize).min(last)];
        let cut = gather(simd, |lane| node(lane).cut);
        let target = gather_whole(simd, |lane| node(lane).target);
        let (axis, first) = (target & 3, target >> 2);
        let coordinate = axis.simd_eq(0).select(point.x, axis.simd_eq(1).select(point.y, point.z));
        let is_leaf = axis.simd_eq(LEAF);
        *nodes = is_leaf.select(*nodes, coordinate.simd_ge(cut).select(first + 1, first));
        is_leaf.all_true()
    }

    /// The cell that a search has come to, and whether it has seen enough to be used.
    #[inline(always)]
    pub fn cell_at(&self, node: u32) -> (u32, &GuidingDistribution, bool) {
        let (_, cell) = self.nodes[node as usize].parts();
        (cell as u32, &self.distributions[cell], self.is_trained[cell])
    }

    /// `None` for [`NO_CELL`].
    #[inline(always)]
    pub fn distribution(&self, cell: u32) -> Option<&GuidingDistribution> {
        self.distributions.get(cell as usize)
    }

    /// Takes in the records of a pass, given tile by tile.
    pub fn train(&mut self, tiles: &[&[Record]], lights: &Lights) {
        let cells = self.distributions.len();
        let chunk = tiles.len().div_ceil(2 * rayon::current_num_threads()).max(1);
        let sorted: Vec<_> =
            tiles.par_chunks(chunk).map(|tiles| ByCell::new(tiles, cells)).collect();
        let fresh: usize = sorted.iter().map(|part| part.records.len()).sum();
        let seen = self.statistics.iter().map(|sums| sums.seen).sum::<f32>() + fresh as f32;
        let crowded = (CROWDING * seen.sqrt()).max(LEAST_CROWD);

        let room = || (Vec::new(), Vec::new());
        let work = self
            .statistics
            .par_iter_mut()
            .zip(&mut self.distributions)
            .enumerate()
            .with_max_len(cells.div_ceil(64).min(16));
        let mut splits: Vec<_> = work
            .map_init(room, |(records, samples), (cell, (sums, distribution))| {
                records.clear();
                records.extend(sorted.iter().flat_map(|part| part.of(cell)).copied());
                grow(sums, distribution, records, &mut Growing { crowded, lights, samples })
            })
            .collect();
        for node in 0..self.nodes.len() {
            if let (LEAF, cell) = self.nodes[node].parts()
                && let Some(growth) = splits[cell].take()
            {
                self.graft(node, Some(cell), growth);
            }
        }
        self.is_trained = self.statistics.iter().map(CellStatistics::is_trained).collect();
    }

    /// Puts `growth` at `node`. Its first cell takes the place of `cell`, if one is given.
    fn graft(&mut self, node: usize, cell: Option<usize>, growth: Growth) {
        match growth {
            Growth::Cell(learned) => {
                let cell = cell.unwrap_or(self.distributions.len());
                self.distributions
                    .resize(self.distributions.len().max(cell + 1), GuidingDistribution::default());
                self.statistics.resize(self.distributions.len(), CellStatistics::default());
                (self.statistics[cell], self.distributions[cell]) = *learned;
                self.nodes[node] = Node::new(0.0, LEAF, cell);
            }
            Growth::Split { axis, cut, sides } => {
                let (first, [low, high]) = (self.nodes.len(), *sides);
                self.nodes[node] = Node::new(cut, axis, first);
                self.nodes.extend([Node::zeroed(); 2]);
                self.graft(first, cell, low);
                self.graft(first + 1, None, high);
            }
        }
    }

    pub fn write(&self, out: &mut Writer) {
        out.list(&self.nodes);
        out.list(&self.statistics);
    }

    /// Reads what [`Guide::write`] wrote, and checks that `records` can belong to it.
    pub fn read<'a>(
        input: &mut Reader,
        mut records: impl Iterator<Item = &'a Record>,
    ) -> Result<Self> {
        let (nodes, statistics): (Vec<Node>, Vec<CellStatistics>) = (input.list()?, input.list()?);
        let leads_on = |(index, node): (usize, &Node)| match node.parts() {
            (LEAF, cell) => cell < statistics.len(),
            (_, first) => first > index && first + 1 < nodes.len(),
        };
        let is_sound = nodes.len() >= ROOTS
            && nodes.iter().enumerate().all(leads_on)
            && records.all(|record| (record.cell as usize) < statistics.len());
        let distributions = statistics.iter().map(CellStatistics::distribution).collect();
        let is_trained = statistics.iter().map(CellStatistics::is_trained).collect();
        if is_sound {
            Ok(Self { nodes, distributions, is_trained, statistics })
        } else {
            Err(damaged())
        }
    }
}

/// Records in the order of their cells, and otherwise as they came.
struct ByCell<'a> {
    records: Vec<&'a Record>,
    ends: Vec<u32>,
}

impl<'a> ByCell<'a> {
    fn new(tiles: &[&'a [Record]], cells: usize) -> Self {
        let mut ends = vec![0; cells];
        let all = tiles.iter().copied().flatten();
        let unsorted: Vec<_> = all.clone().map(|record| record.cell).collect();
        unsorted.iter().for_each(|&cell| ends[cell as usize] += 1);
        let mut start = 0;
        ends.iter_mut().for_each(|count| start += std::mem::replace(count, start));
        let mut records = all.clone().next().map_or(Vec::new(), |any| vec![any; unsorted.len()]);
        for (record, cell) in all.zip(unsorted) {
            records[ends[cell as usize] as usize] = record;
            ends[cell as usize] += 1;
        }
        Self { records, ends }
    }

    fn of(&self, cell: usize) -> &[&'a Record] {
        let start = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.records[start as usize..self.ends[cell] as usize]
    }
}

struct Growing<'a> {
    /// A cell splits when it has seen this many records.
    crowded: f32,
    lights: &'a Lights,
    samples: &'a mut Vec<DirectionSample>,
}

/// Trains a cell on its records, or else returns the cells that it splits into.
fn grow(
    sums: &mut CellStatistics,
    distribution: &mut GuidingDistribution,
    records: &mut [Record],
    growing: &mut Growing,
) -> Option<Growth> {
    if records.is_empty() {
        return None;
    }
    if sums.seen == 0.0 {
        sums.center_on(middle(records));
    }
    if records.len() >= 32 && sums.seen + records.len() as f32 > growing.crowded {
        let center = middle(records);
        let variance: Vec3 =
            records.iter().map(|record| record.point.to_vec() - center).map(|it| it * it).sum();
        let axis = variance.max_position();
        let below = partition(records, |record| record.point.to_vec()[axis] < center[axis]);
        if below > 0 && below < records.len() {
            let (is_large, (low, high)) =
                (records.len() > SHARED_RECORDS, records.split_at_mut(below));
            let side = |records: &mut [Record], growing: &mut Growing| {
                let (mut sums, mut distribution) = (*sums, *distribution);
                sums.seen *= 0.5;
                sums.fade(INHERITED);
                sums.center_on(middle(records));
                grow(&mut sums, &mut distribution, records, growing)
                    .unwrap_or_else(|| Growth::Cell(Box::new((sums, distribution))))
            };
            let sides = if is_large {
                let other = &mut Growing { samples: &mut Vec::new(), ..*growing };
                rayon::join(|| side(low, growing), || side(high, other)).into()
            } else {
                [side(low, growing), side(high, growing)]
            };
            return Some(Growth::Split {
                axis: axis as u32,
                cut: center[axis],
                sides: Box::new(sides),
            });
        }
    }
    sums.train(records, growing.lights, growing.samples);
    *distribution = sums.distribution();
    None
}

fn middle(records: &[Record]) -> Vec3 {
    let first = records[0].point;
    first.to_vec()
        + records.iter().map(|record| record.point - first).sum::<Vec3>() / records.len() as f32
}
