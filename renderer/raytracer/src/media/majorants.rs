//! A coarse grid of bounds on a medium's extinction, which sets how often a ray must look at it.

use rayon::prelude::*;
use scene_core::glam::IVec3;
use scene_core::{Bounds, Coefficients, Point, Vec3};

use crate::sampling::Random;

/// A ray looks at a glowing medium at least so often on its way across, however thin that is.
const GLOW_STEPS: f32 = 24.0;
/// An estimate is this much over the densest probe nearby, and at least this share of the densest of all.
const MARGIN: f32 = 1.25;
const FLOOR: f32 = 0.03;

pub(crate) struct MajorantGrid {
    bounds: Bounds,
    size: IVec3,
    /// Steps for each metre in each cell, with X fastest.
    rates: Vec<f32>,
}

fn cells(size: IVec3) -> impl IndexedParallelIterator<Item = IVec3> {
    let cell = move |at| IVec3::new(at % size.x, at / size.x % size.y, at / (size.x * size.y));
    (0..size.element_product()).into_par_iter().map(cell)
}

#[inline(always)]
fn place(cell: IVec3, size: IVec3) -> usize {
    (cell.x + size.x * (cell.y + size.y * cell.z)) as usize
}

/// The cells along each axis, given those along the longest.
fn divided(bounds: Bounds, most: f32) -> IVec3 {
    (bounds.size() * (most / bounds.size().max_element())).ceil().as_ivec3().max(IVec3::ONE)
}

/// `span` is the length of the grid's diagonal in the world.
fn rate(most: &Coefficients, span: f32) -> f32 {
    most.extinction().max_channel().max(if most.emission.is_black() {
        0.0
    } else {
        GLOW_STEPS / span
    })
}

impl MajorantGrid {
    /// From a medium's own `majorant`, if it has that. A cell is about a mean free path across.
    pub fn bounded(
        bounds: Bounds,
        (span, most_cells): (f32, f32),
        majorant: impl Fn(Bounds) -> Option<Coefficients> + Sync,
    ) -> Option<Self> {
        let depth = rate(&majorant(bounds)?, span) * span;
        let size = divided(bounds, (0.4 * depth).max(4.0).min(most_cells));
        let corner = |cell: IVec3| bounds.min + bounds.size() * cell.as_vec3() / size.as_vec3();
        let of_cell = |cell| {
            Some(rate(&majorant(Bounds { min: corner(cell), max: corner(cell + 1) })?, span))
        };
        Some(Self { bounds, size, rates: cells(size).map(of_cell).collect::<Option<_>>()? })
    }

    /// From a lattice of probes, two to a cell along each axis.
    pub fn probed(
        bounds: Bounds,
        (span, most_cells): (f32, f32),
        probe: impl Fn(Point) -> Coefficients + Sync,
    ) -> Self {
        let size = divided(bounds, most_cells);
        let lattice = 2 * size + 1;
        // Jittered, since a thin sheet could lie between two planes of a regular lattice.
        let at = |knot: IVec3| {
            let mut random = Random::new(0, place(knot, lattice) as u64);
            let jittered = knot.as_vec3() + random.pair().extend(random.number()) - 0.5;
            bounds.min + bounds.size() * (jittered / (2 * size).as_vec3()).saturate()
        };
        let probes: Vec<_> = cells(lattice).map(|knot| rate(&probe(at(knot)), span)).collect();
        // Even where no probe found anything, rays look now and then.
        let least = probes.iter().fold(2.0 / span, |least, &it| least.max(FLOOR * it));
        let of_cell = |cell: IVec3| {
            let near = (0..125).map(|at| 2 * cell - 1 + IVec3::new(at % 5, at / 5 % 5, at / 25));
            let near =
                near.map(|knot| probes[place(knot.clamp(IVec3::ZERO, lattice - 1), lattice)]);
            near.fold(least, |most, it| most.max(MARGIN * it))
        };
        Self { bounds, size, rates: cells(size).map(of_cell).collect() }
    }

    /// Along a line in the grid's own space, from the distance `from` on.
    #[inline]
    pub fn march(&self, origin: Point, direction: Vec3, from: f32) -> March<'_> {
        let scale = self.size.as_vec3() / self.bounds.size();
        let (origin, direction) = ((origin - self.bounds.min) * scale, direction * scale);
        let inverse = direction.map(|it| it.abs().max(1e-20).recip().copysign(it));
        let (near, far) = (-origin * inverse, (self.size.as_vec3() - origin) * inverse);
        let (enter, exit) = (near.min(far).max_element().max(from), near.max(far).min_element());
        let cell = (origin + direction * enter).as_ivec3().clamp(IVec3::ZERO, self.size - 1);
        let step = inverse.signum().as_ivec3();
        let mut march = March {
            grid: self,
            cell,
            step,
            crossings: ((cell + step.max(IVec3::ZERO)).as_vec3() - origin) * inverse,
            strides: inverse.abs(),
            has_entered: false,
            rate: 0.0,
            until: if enter < exit { enter } else { f32::INFINITY },
        };
        if march.until <= from {
            march.advance();
        }
        march
    }
}

/// The cells along a ray, by Amanatides and Woo's traversal.
pub(crate) struct March<'a> {
    grid: &'a MajorantGrid,
    cell: IVec3,
    step: IVec3,
    /// The distance to the next plane of each axis, and between two of them.
    crossings: Vec3,
    strides: Vec3,
    has_entered: bool,
    /// The present rate, and the distance up to which it holds.
    pub rate: f32,
    pub until: f32,
}

impl March<'_> {
    #[inline(always)]
    pub fn advance(&mut self) {
        let MajorantGrid { size, rates, .. } = self.grid;
        if std::mem::replace(&mut self.has_entered, true) {
            let is_crossed = self.crossings.cmple(Vec3::splat(self.until));
            self.cell += IVec3::select(is_crossed, self.step, IVec3::ZERO);
            self.crossings += Vec3::select(is_crossed, self.strides, Vec3::ZERO);
            if !is_crossed.any() || self.cell.as_uvec3().cmpge(size.as_uvec3()).any() {
                (self.rate, self.until) = (0.0, f32::INFINITY);
                return;
            }
        }
        (self.rate, self.until) = (rates[place(self.cell, *size)], self.crossings.min_element());
    }
}
