//! Divides the sphere into cells within which a light is nearly even.
//!
//! The light is known only through its role. Its own samples show where the small bright things are,
//! and asking it along the edges of a cell shows how far they reach.

use std::collections::BinaryHeap;

use scene_core::{Vec2, Vec3};

use super::octahedron::OctahedralPoint;
use crate::sampling::partition;

/// Every cell is divided so often.
const LEAST_DEPTH: u8 = 3;
/// Here a cell is about a thousandth of a degree wide.
pub(super) const MOST_DEPTH: u8 = 17;
const MOST_SPLITS: usize = 4096;
/// Cells are divided until their unevenness is this share of all the light. The relative variance
/// that it adds to a sample is about twice as much.
const TOLERANCE: f64 = 2e-4;

/// What the light gives in one direction.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub radiance: f32,
    /// Of the light's own sampling.
    pub pdf: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub corner: OctahedralPoint,
    pub depth: u8,
    /// The first of its four children, in rows.
    pub children: Option<usize>,
    pub solid_angle: f64,
    /// The mean radiance.
    pub mean: f64,
    /// The root of the mean squared radiance. Sampling cells by this leaves the least variance.
    pub rms: f64,
    /// Where the light's own samples that lie in it are in their list.
    samples: (usize, usize),
}

impl Cell {
    pub fn side(&self) -> f32 {
        1.0 / (1 << self.depth) as f32
    }

    /// The place so many sides from the corner.
    pub fn place(&self, sides: Vec2) -> OctahedralPoint {
        OctahedralPoint { uv: self.corner.uv + sides * self.side(), ..self.corner }
    }

    pub fn center(&self) -> Vec3 {
        self.place(Vec2::splat(0.5)).direction()
    }

    fn unevenness(&self) -> f64 {
        self.solid_angle * (self.rms - self.mean).max(0.0)
    }
}

/// All the cells, of which the first two are the hemispheres.
pub(super) fn build(
    samples: &mut [(OctahedralPoint, Reading)],
    read: impl Fn(Vec3) -> Reading,
) -> Vec<Cell> {
    let above = partition(samples, |(place, _)| !place.is_below);
    let hemisphere = |is_below, samples| Cell {
        corner: OctahedralPoint { uv: Vec2::ZERO, is_below },
        depth: 0,
        children: None,
        solid_angle: 0.0,
        mean: 0.0,
        rms: 0.0,
        samples,
    };
    let mut cells = vec![hemisphere(false, (0, above)), hemisphere(true, (above, samples.len()))];
    // Shallow cells come first, and then the most uneven.
    let mut waiting = BinaryHeap::from([(u64::MAX, 0), (u64::MAX, 1)]);
    let (mut energy, mut unevenness) = (0.0, 0.0);
    for _ in 0..MOST_SPLITS {
        let Some((_, index)) = waiting.pop() else { break };
        let parent = cells[index];
        if parent.depth >= LEAST_DEPTH && unevenness <= TOLERANCE * energy {
            break;
        }
        cells[index].children = Some(cells.len());
        energy -= parent.solid_angle * parent.mean;
        unevenness -= parent.unevenness();
        for child in split(&parent, samples, &read) {
            energy += child.solid_angle * child.mean;
            unevenness += child.unevenness();
            match child.depth {
                ..LEAST_DEPTH => waiting.push((u64::MAX, cells.len())),
                MOST_DEPTH => {}
                _ => waiting.push((child.unevenness().to_bits(), cells.len())),
            }
            cells.push(child);
        }
    }
    cells
}

fn split(
    parent: &Cell,
    samples: &mut [(OctahedralPoint, Reading)],
    read: impl Fn(Vec3) -> Reading,
) -> [Cell; 4] {
    let grid: [[Reading; 5]; 5] = std::array::from_fn(|row| {
        std::array::from_fn(|column| {
            read(parent.place(Vec2::new(column as f32, row as f32) * 0.25).direction())
        })
    });
    let (middle, (start, end), count) =
        (parent.place(Vec2::splat(0.5)).uv, parent.samples, samples.len());
    let mut cut = |start: usize, end: usize, axis: usize| {
        start + partition(&mut samples[start..end], |(place, _)| place.uv[axis] < middle[axis])
    };
    let half = cut(start, end, 1);
    let bounds = [start, cut(start, half, 0), half, cut(half, end, 0), end];
    std::array::from_fn(|child| {
        let (column, row) = (child % 2, child / 2);
        let mut cell = Cell {
            corner: parent.place(Vec2::new(column as f32, row as f32) * 0.5),
            depth: parent.depth + 1,
            children: None,
            samples: (bounds[child], bounds[child + 1]),
            ..*parent
        };
        cell.solid_angle = f64::from(cell.side().powi(2) / OctahedralPoint::of(cell.center()).1);
        let stencil = grid[2 * row..][..3].iter().flat_map(|line| &line[2 * column..][..3]);
        let own = samples[bounds[child]..bounds[child + 1]].iter().map(|(_, reading)| reading);
        // The balance heuristic weighs the nine even readings against the light's own samples.
        let (mut total, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for reading in stencil.chain(own) {
            let weight = (9.0 / cell.solid_angle + count as f64 * f64::from(reading.pdf)).recip();
            let radiance = f64::from(reading.radiance);
            (total, sum, squares) =
                (total + weight, sum + weight * radiance, squares + weight * radiance * radiance);
        }
        (cell.mean, cell.rms) = (sum / total, (squares / total).sqrt());
        cell
    })
}
