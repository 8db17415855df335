//! Pearson's chi-square test on the sphere.
//!
//! The bins are runs of cells in a quadtree on each face of a cube. Cells are split wherever the
//! samples or the density gather, so a pinpoint highlight is tested as well as a broad lobe.

use scene_core::glam::DVec2;
use scene_core::{Vec2, Vec3};

use super::{Mismatch, Random};

/// A cell is split if it has, or should have, more samples than this.
const CROWD: usize = 24;
const DEEPEST: u32 = 21;
const BINS: usize = 64;
/// The normal deviate of a one in ten million chance.
const SIGNIFICANCE: f64 = 5.2;
/// The relative error allowed to the integration of the density.
const SLACK: f64 = 0.01;

/// Checks that `samples` calls of `sample` give unit vectors with the density `pdf` per steradian.
/// Where `sample` may give nothing, `pdf` must add up to the chance that it gives something.
pub fn chi_square(
    samples: usize,
    mut sample: impl FnMut(&mut Random) -> Option<Vec3>,
    pdf: impl Fn(Vec3) -> f32,
) -> Result<(), Mismatch> {
    let mut random = Random::new(1);
    let mut faces: [Vec<DVec2>; 6] = Default::default();
    for direction in (0..samples).filter_map(|_| sample(&mut random)) {
        if !direction.is_finite() || direction == Vec3::ZERO {
            return Err(Mismatch(format!("it sampled the direction {direction}")));
        }
        let axis = direction.abs().max_position();
        let point = Vec2::new(direction[(axis + 1) % 3], direction[(axis + 2) % 3]).as_dvec2();
        let face = 2 * axis + usize::from(direction[axis] < 0.0);
        faces[face].push(point / f64::from(direction[axis].abs()));
    }
    let count = samples as f64;
    let mut tally = Tally { pdf, count, random, splits_left: samples, bins: vec![Bin::default()] };
    for (face, points) in faces.iter_mut().enumerate() {
        tally.visit(Cell { face, centre: DVec2::ZERO, depth: 0 }, points);
    }
    judge(&tally.bins, count)
}

#[derive(Clone, Copy, Default)]
struct Bin {
    observed: f64,
    expected: f64,
}

#[derive(Clone, Copy)]
struct Cell {
    face: usize,
    centre: DVec2,
    depth: u32,
}

impl Cell {
    fn half_side(&self) -> f64 {
        0.5f64.powi(self.depth as i32)
    }
}

struct Tally<F> {
    pdf: F,
    count: f64,
    random: Random,
    /// Bounds the work that a density which is far too large can cause.
    splits_left: usize,
    bins: Vec<Bin>,
}

impl<F: Fn(Vec3) -> f32> Tally<F> {
    fn visit(&mut self, cell: Cell, points: &mut [DVec2]) {
        let can_split = cell.depth < DEEPEST;
        if !can_split || (points.len() <= CROWD && cell.depth >= 2) {
            let expected = self.integrate(cell, self.steps_for(cell, points)) * self.count;
            let is_crowded = expected > 1.5 * CROWD as f64 && self.splits_left > 0;
            if !(can_split && is_crowded) {
                return self.record(Bin { observed: points.len() as f64, expected });
            }
            self.splits_left -= 1;
        }
        let quadrant = |point: &DVec2| point.cmpge(cell.centre).bitmask();
        points.sort_unstable_by_key(quadrant);
        let mut rest = points;
        for index in 0..4 {
            let (inside, after) = rest.split_at_mut(rest.partition_point(|p| quadrant(p) == index));
            let offset = DVec2::new(f64::from(index & 1), f64::from(index >> 1)) - 0.5;
            let centre = cell.centre + offset * cell.half_side();
            self.visit(Cell { centre, depth: cell.depth + 1, ..cell }, inside);
            rest = after;
        }
    }

    /// A finer grid where the samples lie on a sliver of the cell, which a coarse one would miss.
    fn steps_for(&self, cell: Cell, points: &[DVec2]) -> u32 {
        let peak =
            points.iter().take(4).map(|&point| self.density(cell, point)).fold(0.0, f64::max);
        let if_even = peak * (2.0 * cell.half_side()).powi(2) * self.count;
        let thinness = if_even / points.len().max(1) as f64;
        if thinness < 2.0 { 4 } else { ((64.0 * thinness).sqrt() as u32).min(256) }
    }

    /// Per area of the cube's face.
    fn density(&self, cell: Cell, point: DVec2) -> f64 {
        let (axis, mut direction) = (cell.face / 2, [0.0; 3]);
        direction[axis] = if cell.face.is_multiple_of(2) { 1.0 } else { -1.0 };
        (direction[(axis + 1) % 3], direction[(axis + 2) % 3]) = (point.x, point.y);
        let length = (1.0 + point.length_squared()).sqrt();
        let direction = Vec3::from(direction.map(|axis| (axis / length) as f32));
        f64::from((self.pdf)(direction)) / length.powi(3)
    }

    fn integrate(&mut self, cell: Cell, steps: u32) -> f64 {
        let step = 2.0 * cell.half_side() / f64::from(steps);
        let mut sum = 0.0;
        for index in 0..steps * steps {
            let node = DVec2::new(f64::from(index % steps), f64::from(index / steps));
            let point =
                cell.centre - cell.half_side() + (node + self.random.pair().as_dvec2()) * step;
            sum += self.density(cell, point);
        }
        sum * step * step
    }

    fn record(&mut self, cell: Bin) {
        let enough = (self.count / BINS as f64).max(100.0);
        match self.bins.last_mut() {
            Some(bin) if bin.expected < enough => {
                bin.observed += cell.observed;
                bin.expected += cell.expected;
            }
            _ => self.bins.push(cell),
        }
    }
}

fn judge(bins: &[Bin], count: f64) -> Result<(), Mismatch> {
    let observed: f64 = bins.iter().map(|bin| bin.observed).sum();
    let expected: f64 = bins.iter().map(|bin| bin.expected).sum();
    let noise = (observed * (1.0 - observed / count)).sqrt() + 4.0;
    if !expected.is_finite()
        || (observed - expected).abs() > SIGNIFICANCE * noise + SLACK * expected
    {
        let (total, share) = (expected / count, observed / count);
        return Err(Mismatch(format!("its pdf adds up to {total:.3}, but should to {share:.3}")));
    }
    let term = |bin: &Bin| {
        let variance = bin.expected.max(50.0) + (SLACK * bin.expected).powi(2);
        (bin.observed - bin.expected).powi(2) / variance
    };
    let (statistic, freedom) = (bins.iter().map(term).sum::<f64>(), bins.len() as f64);
    // Wilson and Hilferty 1931: the cube root of the statistic is nearly normal.
    let spread = 2.0 / (9.0 * freedom);
    if ((statistic / freedom).cbrt() - 1.0 + spread) / spread.sqrt() > SIGNIFICANCE {
        return Err(Mismatch(format!(
            "its samples do not follow its pdf: chi-square is {statistic:.0} over {freedom} bins"
        )));
    }
    Ok(())
}
