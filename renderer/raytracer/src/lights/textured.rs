//! Points on a triangle whose emission varies, in proportion to how bright they are.

use scene_core::lobe::Lobes;
use scene_core::view::Holder;
use scene_core::{Head, State, SurfacePort, Vec2};

use crate::sampling::{remap, square_to_triangle, triangle_to_square};
use crate::world::{Hit, SurfacePoint, World, probes};

/// What the grid missed must still be found, so this share of the samples is spread evenly.
const EVEN_SHARE: f32 = 0.1;
/// With a second moment below this multiple of the squared mean, even sampling does as well.
const NEARLY_EVEN: f32 = 1.5;

/// The radiance at a `point` that stands for all within these `steps` of UV.
fn emitted(
    surface: &SurfacePort,
    (point, steps): (&SurfacePoint, [Vec2; 2]),
    time: f32,
    lobes: &mut Lobes,
) -> Option<f32> {
    let mut head = Head::new(point.point, point.normal, point.uv).with_spread(1.0);
    (head.uv_derivatives, head.time) = (steps, time);
    lobes.clear();
    State::detached(head, |state| surface.scatter(state, lobes)).ok()?;
    Some(lobes.emitted().average())
}

/// About the mean radiance of `holders`. `None` if the surface cannot be run away from a ray.
pub(super) fn mean_radiance(
    world: &World,
    holders: &[Holder],
    surface: &SurfacePort,
    time: f32,
) -> Option<f32> {
    const SIDE: u32 = 16;
    let (steps, mut lobes) = (Vec2::AXES.map(|axis| axis / SIDE as f32), Lobes::new());
    let each = probes(world, holders, SIDE * SIDE)
        .map(|(point, _)| emitted(surface, (&point, steps), time, &mut lobes));
    Some(each.sum::<Option<f32>>()? / (SIDE * SIDE) as f32)
}

/// The radiance at the middles of a grid's cells, on the square that is folded onto the triangle.
pub(super) struct EmissionGrid {
    side: usize,
    radiances: Vec<f32>,
}

impl EmissionGrid {
    /// `None` if the surface cannot be run away from a ray, as when it reads an attribute.
    pub fn new(
        world: &World,
        (holder, triangle): (u32, u32),
        surface: &SurfacePort,
        side: usize,
        time: f32,
    ) -> Option<Self> {
        let point =
            |barycentrics| world.surface(&Hit::on_triangle(holder, triangle, barycentrics), 0.0);
        let steps =
            Vec2::AXES.map(|corner| (point(corner).uv - point(Vec2::ZERO).uv) / side as f32);
        let mut lobes = Lobes::new();
        let radiance = |cell: usize| {
            let square =
                (Vec2::new((cell % side) as f32, (cell / side) as f32) + 0.5) / side as f32;
            emitted(surface, (&point(square_to_triangle(square)), steps), time, &mut lobes)
        };
        Some(Self { side, radiances: (0..side * side).map(radiance).collect::<Option<_>>()? })
    }

    pub fn mean(&self) -> f32 {
        self.radiances.iter().sum::<f32>() / self.radiances.len() as f32
    }

    /// `None` if the triangle is nearly even.
    pub fn distribution(&self) -> Option<EmissionDistribution> {
        let (side, mean) = (self.side, self.mean());
        let moment =
            self.radiances.iter().map(|it| (it / mean).powi(2)).sum::<f32>() / (side * side) as f32;
        if !(moment.is_finite() && moment > NEARLY_EVEN) {
            return None;
        }
        // A bright cell's light may reach into its neighbours, short of their middles.
        let near = |at: usize| at.saturating_sub(1)..(at + 2).min(side);
        let weight = |column: usize, row: usize| {
            let around = near(row).flat_map(|row| &self.radiances[row * side..][near(column)]);
            let radiance = 0.75 * self.radiances[row * side + column] + around.sum::<f32>() / 36.0;
            EVEN_SHARE + (1.0 - EVEN_SHARE) * radiance / mean
        };
        let mut columns = Vec::with_capacity(side * side);
        let totals: Vec<_> = (0..side)
            .map(|row| push_cdf(&mut columns, (0..side).map(|column| weight(column, row))))
            .collect();
        let mut rows = Vec::with_capacity(side);
        push_cdf(&mut rows, totals.into_iter());
        Some(EmissionDistribution { rows, columns })
    }
}

/// Appends the running sums of `weights`, scaled to end at one, and gives their total.
fn push_cdf(cdf: &mut Vec<f32>, weights: impl Iterator<Item = f32>) -> f32 {
    let (start, mut total) = (cdf.len(), 0.0);
    cdf.extend(weights.map(|weight| {
        total += weight;
        total
    }));
    cdf[start..].iter_mut().for_each(|sum| *sum /= total);
    total
}

pub(crate) struct EmissionDistribution {
    rows: Vec<f32>,
    /// For each row.
    columns: Vec<f32>,
}

/// Where a cell's stretch of a CDF starts, and how long it is.
fn span(cdf: &[f32], cell: usize) -> (f32, f32) {
    let start = cell.checked_sub(1).map_or(0.0, |before| cdf[before]);
    (start, cdf[cell] - start)
}

impl EmissionDistribution {
    fn columns_of(&self, row: usize) -> &[f32] {
        &self.columns[row * self.rows.len()..][..self.rows.len()]
    }

    /// Barycentrics, and their density over that of even sampling.
    pub fn sample(&self, random: Vec2) -> (Vec2, f32) {
        let side = self.rows.len();
        let invert = |cdf: &[f32], random: f32| {
            let cell = cdf.partition_point(|&sum| sum <= random).min(side - 1);
            let (start, width) = span(cdf, cell);
            (cell, (cell as f32 + remap(random, start, width)) / side as f32, width * side as f32)
        };
        let (row, y, row_density) = invert(&self.rows, random.y);
        let (_, x, column_density) = invert(self.columns_of(row), random.x);
        (square_to_triangle(Vec2::new(x, y)), row_density * column_density)
    }

    /// The density of these barycentrics over that of even sampling.
    pub fn density(&self, barycentrics: Vec2) -> f32 {
        let side = self.rows.len();
        let [column, row] = triangle_to_square(barycentrics)
            .to_array()
            .map(|it| ((it * side as f32) as usize).min(side - 1));
        span(&self.rows, row).1 * span(self.columns_of(row), column).1 * (side * side) as f32
    }
}
