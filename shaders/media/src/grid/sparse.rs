//! A sparse grid: a dense table of nodes, each of 16³ bricks, each of 8³ voxels. A node or a brick
//! that is all one value is stored as that value.

use scene_core::glam::IVec3;
use scene_core::procedural::lerp;
use scene_core::{Bounds, Point, Transform};

/// With Z fastest, as in OpenVDB.
pub type Brick = [f32; 512];

/// A node or a brick.
#[derive(Clone, Copy)]
pub struct Slot {
    /// The greatest value within it.
    pub value: f32,
    /// Where its contents are, or [`Slot::CONSTANT`].
    pub child: u32,
}

impl Slot {
    pub const CONSTANT: u32 = u32::MAX;

    pub fn constant(value: f32) -> Self {
        Self { value, child: Self::CONSTANT }
    }
}

/// Voxels lie at whole coordinates. No value is negative.
pub struct Grid {
    /// From voxels to the file's space.
    pub to_world: Transform,
    /// In voxels. All beyond is zero.
    pub bounds: Bounds,
    pub(super) background: f32,
    /// The first node, and how many there are along each axis.
    pub(super) first: IVec3,
    pub(super) size: IVec3,
    pub(super) nodes: Vec<Slot>,
    pub(super) slots: Vec<[Slot; 4096]>,
    pub(super) bricks: Vec<Brick>,
}

/// The index of a cell in a cube whose side is `1 << bits`, with Z fastest.
#[inline(always)]
pub fn cell_index(cell: IVec3, bits: i32) -> usize {
    let cell = cell & ((1 << bits) - 1);
    (cell.x << (2 * bits) | cell.y << bits | cell.z) as usize
}

/// The inverse of [`cell_index`].
pub fn cell(index: usize, bits: i32) -> IVec3 {
    IVec3::new(index as i32 >> (2 * bits), index as i32 >> bits, index as i32) & ((1 << bits) - 1)
}

/// All cells from `low` to `high`, inclusive.
pub fn cells(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let plane = move |x| {
        (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
    };
    (low.x..=high.x).flat_map(plane)
}

impl Grid {
    #[inline(always)]
    pub(super) fn node_index(&self, node: IVec3) -> Option<usize> {
        let (at, size) = ((node - self.first).as_uvec3(), self.size.as_uvec3());
        at.cmplt(size).all().then(|| ((at.x * size.y + at.y) * size.z + at.z) as usize)
    }

    #[inline(always)]
    fn node(&self, node: IVec3) -> Slot {
        self.node_index(node).map_or(Slot::constant(self.background), |at| self.nodes[at])
    }

    #[inline(always)]
    fn brick(&self, brick: IVec3) -> Slot {
        let node = self.node(brick >> 4);
        self.slots.get(node.child as usize).map_or(node, |slots| slots[cell_index(brick, 4)])
    }

    #[inline(always)]
    fn voxel(&self, voxel: IVec3) -> f32 {
        let slot = self.brick(voxel >> 3);
        self.bricks.get(slot.child as usize).map_or(slot.value, |brick| brick[cell_index(voxel, 3)])
    }

    /// Trilinear, at a point in voxels.
    #[inline]
    pub fn sample(&self, point: Point) -> f32 {
        let (at, Bounds { min, max }) = (point.to_vec(), self.bounds);
        if !(at.cmpge(min.to_vec()) & at.cmple(max.to_vec())).all() {
            return 0.0;
        }
        // `floor` would be a library call on x86 without SSE4.1.
        let whole = at.as_ivec3();
        let low = IVec3::select(whole.as_vec3().cmpgt(at), whole - 1, whole);
        let corners: [f32; 8] = if (low & 7i32).cmplt(IVec3::splat(7)).all() {
            let (slot, first) = (self.brick(low >> 3), cell_index(low, 3));
            let Some(brick) = self.bricks.get(slot.child as usize) else { return slot.value };
            [0, 1, 8, 9, 64, 65, 72, 73].map(|offset| brick[(first + offset) & 511])
        } else {
            std::array::from_fn(|corner| self.voxel(low + cell(corner, 1)))
        };
        let fraction = at - low.as_vec3();
        let along_z = |first: usize| lerp(corners[first], corners[first + 1], fraction.z);
        lerp(
            lerp(along_z(0), along_z(2), fraction.y),
            lerp(along_z(4), along_z(6), fraction.y),
            fraction.x,
        )
    }

    /// An upper bound on the samples in a `region` of voxels. For a large region it uses the maxima
    /// of bricks or nodes.
    pub fn max_in(&self, region: Bounds) -> f32 {
        let low = region.min.to_vec().max(self.bounds.min.to_vec());
        let high = region.max.to_vec().min(self.bounds.max.to_vec());
        if !low.cmple(high).all() {
            return 0.0;
        }
        let (low, high) = (low.floor().as_ivec3(), high.ceil().as_ivec3());
        let (shift, read): (i32, fn(&Self, IVec3) -> f32) = match (high - low).max_element() {
            ..12 => (0, Self::voxel),
            12..256 => (3, |grid, brick| grid.brick(brick).value),
            _ => (7, |grid, node| grid.node(node).value),
        };
        cells(low >> shift, high >> shift).map(|cell| read(self, cell)).fold(0.0, f32::max)
    }
}
