//! A coarse grid of bounds on a medium's extinction, which sets how often a ray must look at it.

use scene_core::glam::IVec3;
use scene_core::{Bounds, Coefficients, Point, Vec3};

use super::lattice::Lattice;
use super::probing;

/// A ray looks at a glowing medium at least so often on its way across, however thin that is.
const GLOW_STEPS: f32 = 24.0;

pub(crate) struct MajorantGrid {
    bounds: Bounds,
    /// Steps for each metre in each cell.
    rates: Lattice,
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
        Some(Self { bounds, rates: Lattice::try_from_fn(size, of_cell)? })
    }

    /// From a `probe` of its coefficients at many points.
    pub fn probed(
        bounds: Bounds,
        (span, most_cells): (f32, f32),
        probe: impl Fn(Point) -> Coefficients + Sync,
    ) -> Self {
        let probe = |share| rate(&probe(bounds.min + bounds.size() * share), span);
        // Even where no probe finds anything, rays look now and then.
        Self { bounds, rates: probing::estimate(divided(bounds, most_cells), 2.0 / span, probe) }
    }

    /// Along a line in the grid's own space, from the distance `from` on.
    #[inline]
    pub fn march(&self, origin: Point, direction: Vec3, from: f32) -> March<'_> {
        let size = self.rates.size();
        let scale = size.as_vec3() / self.bounds.size();
        let (origin, direction) = ((origin - self.bounds.min) * scale, direction * scale);
        let inverse = direction.map(|it| it.abs().max(1e-20).recip().copysign(it));
        let (near, far) = (-origin * inverse, (size.as_vec3() - origin) * inverse);
        let (enter, exit) = (near.min(far).max_element().max(from), near.max(far).min_element());
        let cell = (origin + direction * enter).as_ivec3().clamp(IVec3::ZERO, size - 1);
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
        let rates = &self.grid.rates;
        if std::mem::replace(&mut self.has_entered, true) {
            let is_crossed = self.crossings.cmple(Vec3::splat(self.until));
            self.cell += IVec3::select(is_crossed, self.step, IVec3::ZERO);
            self.crossings += Vec3::select(is_crossed, self.strides, Vec3::ZERO);
            if !is_crossed.any() || self.cell.as_uvec3().cmpge(rates.size().as_uvec3()).any() {
                (self.rate, self.until) = (0.0, f32::INFINITY);
                return;
            }
        }
        (self.rate, self.until) = (rates[self.cell], self.crossings.min_element());
    }
}
