//! The running mean of every pixel, tile by tile.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use scene_core::__private::NamedFiles;
use scene_core::glam::Vec4;

use super::layout::{Layout, Slot};
use crate::metadata::Metadata;
use crate::options::{Options, Region};
use crate::picture::{Inputs, Picture};

pub(super) const TILE_SIDE: u32 = 8;
pub(super) const TILE_PIXELS: usize = (TILE_SIDE * TILE_SIDE) as usize;

/// The mean of a pixel's red, green and blue.
#[inline]
pub(super) fn brightness(pixel: &[f32]) -> f32 {
    (pixel[0] + pixel[1] + pixel[2]).max(0.0) / 3.0
}

/// How far a tile has got. All its pixels have the same samples.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tile {
    /// The sum of its samples' weights.
    pub weight: f64,
    /// The sum of their squares.
    pub weight_squared: f64,
    pub samples: u32,
    /// Not zero once it has reached the noise level, and takes no more samples.
    pub settled: u32,
}

pub(super) fn most_samples(tiles: &[Tile]) -> u32 {
    tiles.iter().map(|tile| tile.samples).max().unwrap_or(0)
}

/// How tiles cover a region. Those at the right and at the bottom may reach past it.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    region: Region,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    /// The pixels of a tile that are in the region.
    pub fn tile(&self, index: usize) -> Region {
        let (left, top) =
            ((index % self.columns) as u32 * TILE_SIDE, (index / self.columns) as u32 * TILE_SIDE);
        let Region { x, y, width, height } = self.region;
        Region {
            x: x + left,
            y: y + top,
            width: (width - left).min(TILE_SIDE),
            height: (height - top).min(TILE_SIDE),
        }
    }

    /// Each pixel of a tile in the region: its place in the tile's memory, and in the picture.
    pub fn pixels(&self, index: usize) -> impl Iterator<Item = (usize, (u32, u32))> + use<> {
        let Region { x, y, width, height } = self.tile(index);
        (0..height).flat_map(move |row| {
            (0..width)
                .map(move |column| ((row * TILE_SIDE + column) as usize, (x + column, y + row)))
        })
    }

    /// The width and height of the region.
    pub fn size(&self) -> (usize, usize) {
        (self.region.width as usize, self.region.height as usize)
    }

    /// Each pixel of a tile in the region: its place among the film's, and in the region's rows.
    pub fn places(&self, index: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let Region { x: left, y: top, width, .. } = self.region;
        let in_rows =
            move |(x, y): (u32, u32)| (y - top) as usize * width as usize + (x - left) as usize;
        self.pixels(index).map(move |(slot, pixel)| (index * TILE_PIXELS + slot, in_rows(pixel)))
    }

    /// The side of the largest square of tiles, on a grid of powers of two, that starts at a tile.
    /// Taking tiles in falling order of this covers the picture evenly at every moment.
    pub fn coarseness(&self, index: usize) -> u32 {
        ((index % self.columns) | (index / self.columns)).trailing_zeros()
    }

    pub fn pixel_count(&self, index: usize) -> u64 {
        let tile = self.tile(index);
        u64::from(tile.width * tile.height)
    }
}

pub(super) struct Film {
    pub grid: Grid,
    pub layout: Arc<Layout>,
    /// Numbers for each pixel.
    pub channels: usize,
    pub tiles: Vec<Tile>,
    pub values: Vec<f32>,
}

impl Film {
    fn grid(region: Region) -> Grid {
        let [columns, rows] =
            [region.width, region.height].map(|side| side.div_ceil(TILE_SIDE) as usize);
        Grid { region, columns, rows }
    }

    /// The memory that a film takes, with `beside_each_tile` bytes more for each tile.
    pub fn bytes(region: Region, layout: &Layout, beside_each_tile: usize) -> u64 {
        let (Grid { columns, rows, .. }, channels) = (Self::grid(region), layout.channels);
        let tile = size_of::<Tile>() + TILE_PIXELS * channels * size_of::<f32>() + beside_each_tile;
        (columns * rows) as u64 * tile as u64
    }

    pub fn new(region: Region, layout: Layout) -> Self {
        let (grid, channels) = (Self::grid(region), layout.channels);
        let tiles = vec![Tile::default(); grid.columns * grid.rows];
        let values = vec![0.0; tiles.len() * TILE_PIXELS * channels];
        Self { grid, layout: layout.into(), channels, values, tiles }
    }

    /// Paints each tile that has no sample with the mean colour of a coarser one that has.
    pub fn fill_gaps(&mut self) {
        let (grid, stride, channels) = (self.grid, self.stride(), self.channels);
        let mut means = HashMap::new();
        for index in (0..self.tiles.len()).filter(|&index| self.tiles[index].samples == 0) {
            let (column, row) = (index % grid.columns, index / grid.columns);
            let mut coarser = (1..usize::BITS)
                .map(|bits| (row >> bits << bits) * grid.columns + (column >> bits << bits));
            let Some(source) = coarser.find(|&tile| self.tiles[tile].samples > 0) else { continue };
            let mean = *means.entry(source).or_insert_with(|| {
                let rgba =
                    |(slot, _)| Vec4::from_slice(&self.values[source * stride + slot * channels..]);
                grid.pixels(source).map(rgba).sum::<Vec4>() / grid.pixel_count(source) as f32
            });
            let pixels = self.values[index * stride..][..stride].chunks_mut(channels);
            pixels.for_each(|pixel| mean.write_to_slice(pixel));
        }
    }

    /// Undoes [`fill_gaps`](Self::fill_gaps).
    pub fn clear_gaps(&mut self) {
        let stride = self.stride();
        let tiles = self.tiles.iter().zip(self.values.chunks_mut(stride));
        tiles.filter(|(tile, _)| tile.samples == 0).for_each(|(_, values)| values.fill(0.0));
    }

    /// The share of its pixels that are not black.
    pub fn lit_share(&self) -> f32 {
        let pixels = self.values.par_chunks(self.channels).with_min_len(1 << 16);
        let (width, height) = self.grid.size();
        pixels.filter(|pixel| brightness(pixel) > 0.0).count() as f32 / (width * height) as f32
    }

    /// Numbers for each tile.
    pub fn stride(&self) -> usize {
        TILE_PIXELS * self.channels
    }

    pub fn picture(&self, options: &Options, metadata: Metadata, inputs: NamedFiles) -> Picture {
        let layer = |slot: &Slot| {
            let values = self.rows(slot.channels.len(), |_, pixel, out| {
                for (channel, out) in out.iter_mut().enumerate() {
                    *out = self.layout.value(pixel, (slot, channel), false);
                }
            });
            (slot.layer.clone(), values)
        };
        Picture {
            size: options.size(),
            region: self.grid.region,
            rgba: self.rows(1, |_, pixel, out| out[0] = self.layout.composite(pixel, false).rgba),
            samples: self.rows(1, |tile, _, out| out[0] = tile.samples),
            layers: self.layout.slots.iter().map(layer).collect(),
            metadata,
            inputs: Inputs(inputs),
        }
    }

    /// `each` values for every pixel of the region, in rows.
    fn rows<T: Pod + Send>(
        &self,
        each: usize,
        copy: impl Fn(&Tile, &[f32], &mut [T]) + Sync,
    ) -> Vec<T> {
        let (width, side) = (self.grid.region.width as usize, TILE_SIDE as usize);
        let mut all = vec![T::zeroed(); width * self.grid.region.height as usize * each];
        all.par_chunks_mut(width * each).enumerate().with_min_len(side).for_each(|(y, row)| {
            for (x, out) in row.chunks_mut(each).enumerate() {
                let tile = y / side * self.grid.columns + x / side;
                let start = (tile * TILE_PIXELS + y % side * side + x % side) * self.channels;
                copy(&self.tiles[tile], &self.values[start..start + self.channels], out);
            }
        });
        all
    }

    /// Marks the tiles whose relative error, and whose neighbours', is down to `level`.
    ///
    /// The error is that of independent samples, so stratified ones leave somewhat less. Heeding
    /// the neighbours keeps a tile going that has only missed its rare bright paths by luck.
    pub fn settle(&mut self, level: f32, darkness: f32) {
        let error = |(index, (tile, values)): (usize, (&Tile, &[f32]))| {
            let variance = |(slot, _)| {
                let pixel = &values[slot * self.channels..];
                let mean = (pixel[0] + pixel[1] + pixel[2]) / 3.0;
                (pixel[4] - mean * mean).max(0.0) / (mean * mean + darkness * darkness)
            };
            let variance = self.grid.pixels(index).map(variance).sum::<f32>()
                / self.grid.pixel_count(index) as f32;
            variance * (tile.weight_squared / (tile.weight * tile.weight)) as f32
        };
        let errors: Vec<f32> = self
            .tiles
            .par_iter()
            .zip(self.values.par_chunks(self.stride()))
            .enumerate()
            .map(error)
            .collect();
        let Grid { columns, rows, .. } = self.grid;
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            let near = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let mut around = near(index / columns, rows)
                .flat_map(|row| &errors[row * columns..][near(index % columns, columns)]);
            if errors[index] <= level * level && around.all(|&error| error <= 4.0 * level * level) {
                tile.settled = 1;
            }
        }
    }
}
