//! Lays out a [`Grid`] from bricks and tiles that come in any order.

use scene_core::__private::memory;
use scene_core::glam::IVec3;
use scene_core::{Bounds, Error, ErrorKind, Result, Transform};

use super::sparse::{Brick, Grid, Slot, cell, cell_index, cells};

/// The box around a grid's contents may hold so many nodes: a cube of 20,000 voxels a side.
const MOST_NODES: i64 = 1 << 22;
/// Further out, a float cannot tell a voxel from the next.
const FARTHEST: u32 = 1 << 23;

pub struct GridBuilder {
    background: f32,
    /// The tiles and bricks so far, each with its first voxel and the log2 of its side.
    parts: Vec<(IVec3, i32, Slot)>,
    bricks: Vec<Brick>,
    low: IVec3,
    high: IVec3,
}

/// A density of `value`. What is negative, NaN or infinite is empty.
pub fn density(value: f32) -> f32 {
    if value > 0.0 && value.is_finite() { value } else { 0.0 }
}

impl GridBuilder {
    pub fn new(background: f32) -> Self {
        Self {
            background,
            parts: Vec::new(),
            bricks: Vec::new(),
            low: IVec3::MAX,
            high: IVec3::MIN,
        }
    }

    fn include(&mut self, low: IVec3, high: IVec3) {
        (self.low, self.high) = (self.low.min(low), self.high.max(high));
    }

    /// Adds a cube of one value. `bits` is the log2 of its side: 3, 7 or 12.
    pub fn add_tile(&mut self, first: IVec3, bits: i32, value: f32) {
        if value != self.background {
            self.include(first, first + ((1 << bits) - 1));
            self.parts.push((first, bits, Slot::constant(value)));
        }
    }

    pub fn add_brick(&mut self, first: IVec3, brick: &Brick) {
        if brick.iter().all(|&value| value == brick[0]) {
            return self.add_tile(first, 3, brick[0]);
        }
        for (at, &value) in brick.iter().enumerate() {
            if value != self.background {
                self.include(first + cell(at, 3), first + cell(at, 3));
            }
        }
        let value = brick.iter().copied().fold(0.0, f32::max);
        self.parts.push((first, 3, Slot { value, child: self.bricks.len() as u32 }));
        self.bricks.push(*brick);
    }

    pub fn finish(self, to_world: Transform) -> Result<Grid> {
        let Self { background, parts, bricks, low, high } = self;
        let (bounds, first, size) = (Bounds::EMPTY, IVec3::ZERO, IVec3::ZERO);
        let mut grid = Grid {
            to_world,
            bounds,
            background,
            first,
            size,
            nodes: Vec::new(),
            slots: Vec::new(),
            bricks,
        };
        if parts.is_empty() {
            return Ok(grid);
        }
        (grid.first, grid.size) = (low >> 7, (high >> 7) - (low >> 7) + 1i32);
        let is_far = [low, high]
            .iter()
            .any(|corner| corner.to_array().iter().any(|it| it.unsigned_abs() > FARTHEST));
        if is_far || grid.size.as_dvec3().element_product() > MOST_NODES as f64 {
            let message = format!(
                "its voxels reach from {low} to {high}, and the limits are a box of {} voxels and {FARTHEST} from the origin",
                MOST_NODES << 21
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        grid.bounds = Bounds { min: (low - 1).as_vec3().into(), max: (high + 1).as_vec3().into() };
        grid.nodes = vec![Slot::constant(background); grid.size.element_product() as usize];
        for (first, bits, slot) in parts {
            for node in cells(first >> 7, (first + ((1 << bits) - 1)) >> 7) {
                let Some(node) = grid.node_index(node).map(|at| &mut grid.nodes[at]) else {
                    continue;
                };
                if bits > 3 {
                    *node = slot;
                    continue;
                }
                if node.child == Slot::CONSTANT {
                    if grid.slots.len() == grid.slots.capacity() {
                        memory::claim(
                            2 * size_of_val(&grid.slots[..]) as u64,
                            "the nodes of a grid",
                        )?;
                    }
                    grid.slots.push([*node; 4096]);
                    node.child = grid.slots.len() as u32 - 1;
                }
                grid.slots[node.child as usize][cell_index(first >> 3, 4)] = slot;
                node.value = node.value.max(slot.value);
            }
        }
        Ok(grid)
    }
}
