//! The tree of an OpenVDB grid: a root, nodes of 32 and of 16 cubed, and leaves of 8 cubed voxels.
//!
//! The nodes come first, depth first and with their tiles. The leaves' values follow in the same order.

use half::f16;
use scene_core::__private::memory;
use scene_core::Result;
use scene_core::glam::IVec3;

use super::blosc;
use super::builder::{GridBuilder, density};
use super::reader::Reader;
use super::sparse::{Brick, cell};

const ZIP: u32 = 1;
/// Only the active values are stored.
const ACTIVE_MASK: u32 = 2;
const BLOSC: u32 = 4;

#[derive(Clone, Copy)]
pub struct Storage {
    /// The bytes of a number.
    pub width: usize,
    pub is_half: bool,
    pub compression: u32,
    pub is_level_set: bool,
}

struct Tree<'r> {
    reader: &'r mut Reader,
    storage: Storage,
    background: f32,
    /// The first voxel of each.
    leaves: Vec<IVec3>,
}

fn number(bytes: &[u8]) -> f32 {
    match *bytes {
        [a, b] => f16::from_le_bytes([a, b]).to_f32(),
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
        _ => bytes.try_into().map_or(0.0, |bytes| f64::from_le_bytes(bytes) as f32),
    }
}

fn is_set(mask: &[u8], bit: usize) -> bool {
    mask.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 != 0)
}

pub fn read(reader: &mut Reader, storage: Storage) -> Result<GridBuilder> {
    let _buffers = reader.u32()?;
    let mut tree = Tree { reader, storage, background: 0.0, leaves: Vec::new() };
    tree.background = tree.value()?;
    let mut builder = GridBuilder::new(tree.density(tree.background));
    let (tiles, children) = (tree.reader.u32()?, tree.reader.u32()?);
    let mut seen = std::collections::HashSet::new();
    for entry in 0..u64::from(tiles) + u64::from(children) {
        let first = IVec3::from(
            [tree.reader.u32()?, tree.reader.u32()?, tree.reader.u32()?].map(u32::cast_signed),
        );
        if first & 4095 != IVec3::ZERO || !seen.insert(first) {
            return Err(tree.reader.damaged(format_args!("a node lies at {first}")));
        }
        if entry < tiles.into() {
            let (value, [_is_active]) = (tree.value()?, tree.reader.array()?);
            builder.add_tile(first, 12, tree.density(value));
        } else {
            tree.node(first, (5, 7), &mut builder)?;
        }
    }
    memory::claim((tree.leaves.len() * size_of::<Brick>()) as u64, "the voxels of a grid")?;
    for first in std::mem::take(&mut tree.leaves) {
        let active = tree.reader.array::<64>()?;
        let values = tree.values(&active)?;
        builder.add_brick(first, &std::array::from_fn(|at| values[at]));
    }
    Ok(builder)
}

impl Tree<'_> {
    /// A level set is full within its surface, and fades over its narrow band.
    fn density(&self, value: f32) -> f32 {
        match self.storage.is_level_set {
            true => density((-value / self.background).clamp(0.0, 1.0)),
            false => density(value),
        }
    }

    fn value(&mut self) -> Result<f32> {
        self.reader.bytes(self.storage.width as u64).map(|bytes| number(&bytes))
    }

    /// Reads an internal node. `bits` is the log2 of its children along an axis, and `child_bits`
    /// that of the voxels along each child.
    fn node(
        &mut self,
        first: IVec3,
        (bits, child_bits): (i32, i32),
        builder: &mut GridBuilder,
    ) -> Result<()> {
        let length = 1 << (3 * bits - 3);
        let (children, active) = (self.reader.bytes(length)?, self.reader.bytes(length)?);
        for (at, value) in self.values(&active)?.into_iter().enumerate() {
            let first = first + (cell(at, bits) << child_bits);
            match is_set(&children, at) {
                false => builder.add_tile(first, child_bits, value),
                true if child_bits > 3 => self.node(first, (4, 3), builder)?,
                true => {
                    let _active = self.reader.array::<64>()?;
                    self.leaves.push(first);
                }
            }
        }
        Ok(())
    }

    /// A density for each bit of `active`. One byte says how those that are not active are stored.
    fn values(&mut self, active: &[u8]) -> Result<Vec<f32>> {
        let ([form], count, background) = (self.reader.array()?, 8 * active.len(), self.background);
        let inactive = match form {
            0 | 6 => [background; 2],
            1 | 3 => [-background, background],
            2 | 4 => [self.value()?, background],
            5 => [self.value()?, self.value()?],
            _ => {
                return Err(self
                    .reader
                    .damaged(format_args!("values are stored in the form {form}")));
            }
        };
        let choices =
            self.reader.bytes(if (3..=5).contains(&form) { active.len() as u64 } else { 0 })?;
        let is_masked = self.storage.compression & ACTIVE_MASK != 0 && form != 6;
        let stored =
            if is_masked { active.iter().map(|it| it.count_ones() as usize).sum() } else { count };
        let width = if self.storage.is_half { 2 } else { self.storage.width };
        // With halves, an empty list has no header.
        let bytes = if stored == 0 && self.storage.is_half {
            Vec::new()
        } else {
            self.unpacked(stored * width)?
        };
        let mut stored = bytes.chunks(width).map(number);
        let mut value = |at| match !is_masked || is_set(active, at) {
            true => stored.next().unwrap_or_default(),
            false => inactive[usize::from(is_set(&choices, at))],
        };
        Ok((0..count).map(|at| self.density(value(at))).collect())
    }

    fn unpacked(&mut self, length: usize) -> Result<Vec<u8>> {
        let unpack = match self.storage.compression {
            flags if flags & BLOSC != 0 => blosc::decompress,
            flags if flags & ZIP != 0 => blosc::inflate,
            _ => return self.reader.bytes(length as u64),
        };
        // What would not shrink is stored as it is, with its length negated.
        let size = self.reader.u64()?.cast_signed();
        let (packed, mut bytes) = (self.reader.bytes(size.unsigned_abs())?, vec![0; length]);
        let bytes =
            if size <= 0 { Some(packed) } else { unpack(&packed, &mut bytes).map(|()| bytes) };
        bytes
            .filter(|bytes| bytes.len() == length)
            .ok_or_else(|| self.reader.damaged("some values cannot be unpacked"))
    }
}
