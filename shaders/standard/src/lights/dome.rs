//! Importance sampling of an environment: a piecewise-constant distribution over a
//! latitude-longitude grid.

use std::f32::consts::{FRAC_1_PI, PI, TAU};

use scene_core::glam::Mat3;
use scene_core::procedural::lerp;
use scene_core::{Color, Transform, Vec2, Vec3};

use super::cdf::Cdf;
use crate::numeric::atan2;

/// Where `direction` is on a latitude-longitude picture whose centre is at -Z and top at +Y.
#[inline(always)]
pub fn uv_of(direction: Vec3) -> Vec2 {
    let level = (direction.x * direction.x + direction.z * direction.z).sqrt();
    let angles = Vec2::new(0.5 * atan2(direction.x, -direction.z), atan2(direction.y, level));
    angles * FRAC_1_PI + 0.5
}

/// The rotation of `to_world`, without its scale.
#[inline]
pub fn rotation_of(to_world: &Transform) -> Mat3 {
    let [x, y, z] = Vec3::AXES.map(|axis| to_world.vector(axis).normalize_or(axis));
    Mat3::from_cols(x, y, z)
}

/// A latitude-longitude grid. Within a cell, directions are uniform in solid angle.
#[derive(Default)]
pub struct Dome {
    width: usize,
    height: usize,
    rows: Cdf,
    cells: Cdf,
    /// The Y of each row's lower edge, and then 1.
    edges: Vec<f32>,
    /// The mean over all directions.
    pub mean: Color,
}

impl Dome {
    /// Reads `radiance` at a direction and its UV, `detail` times each way in each cell.
    pub fn new<E>(
        [width, height]: [usize; 2],
        detail: usize,
        mut radiance: impl FnMut(Vec3, Vec2) -> Result<Color, E>,
    ) -> Result<Self, E> {
        let edge = |row| -(PI * row as f32 / height as f32).cos();
        let edges: Vec<f32> = (0..=height).map(edge).collect();
        let spread = |count: usize, angle: f32| {
            let places = (0..count).map(move |index| (index as f32 + 0.5) / count as f32);
            places.map(move |place| (place, Vec2::from_angle((place - 0.5) * angle)))
        };
        let columns: Vec<_> = spread(width * detail, TAU).collect();
        let mut weights = vec![0.0; width * height];
        let mut mean = Color::BLACK;
        for (y, (v, latitude)) in spread(height * detail, PI).enumerate() {
            let (row, mut sum) = (y / detail, Color::BLACK);
            for (weight, columns) in weights[row * width..].iter_mut().zip(columns.chunks(detail)) {
                for &(u, longitude) in columns {
                    let level = longitude * latitude.x;
                    let color =
                        radiance(Vec3::new(level.y, latitude.y, -level.x), Vec2::new(u, v))?;
                    *weight += color.average();
                    sum += color;
                }
            }
            mean += sum * (0.5 * (edges[row + 1] - edges[row]) / (width * detail * detail) as f32);
        }
        // What the grid missed must still be found, so every cell gets a little.
        let floor = (2e-3 * mean.average() * (detail * detail) as f32).max(1e-20);
        let weights = blurred(&weights, width, floor);
        let row_weight = |(row, cells): (usize, &[f32])| {
            cells.iter().sum::<f32>() * (edges[row + 1] - edges[row])
        };
        let rows: Vec<f32> = weights.chunks(width).enumerate().map(row_weight).collect();
        let (rows, cells) = (Cdf::new(&rows, height), Cdf::new(&weights, width));
        Ok(Self { width, height, rows, cells, edges, mean })
    }

    /// A direction, its UV and its density.
    #[inline]
    pub fn sample(&self, random: Vec2) -> (Vec3, Vec2, f32) {
        let (row, up, row_pmf) = self.rows.sample(0, random.y);
        let (column, across, pmf) = self.cells.sample(row, random.x);
        // Staying off the edges lets `pdf` find the same cell again.
        let [up, across] = [up, across].map(|share| lerp(1e-3, 1.0 - 1e-3, share));
        let y = lerp(self.edges[row], self.edges[row + 1], up);
        let level = ((1.0 - y) * (1.0 + y)).max(1e-8).sqrt();
        let u = (column as f32 + across) / self.width as f32;
        let longitude = Vec2::from_angle((u - 0.5) * TAU) * level;
        let uv = Vec2::new(u, atan2(y, level) * FRAC_1_PI + 0.5);
        (Vec3::new(longitude.y, y, -longitude.x), uv, self.density(row, row_pmf * pmf))
    }

    /// The density of the direction at `uv`.
    #[inline]
    pub fn pdf(&self, uv: Vec2) -> f32 {
        let cell =
            |place: f32, count: usize| ((place * count as f32) as u32 as usize).min(count - 1);
        let (column, row) = (cell(uv.x, self.width), cell(uv.y, self.height));
        self.density(row, self.rows.pmf(0, row) * self.cells.pmf(row, column))
    }

    #[inline]
    fn density(&self, row: usize, pmf: f32) -> f32 {
        pmf * self.width as f32 / (TAU * (self.edges[row + 1] - self.edges[row]))
    }
}

/// Spreads each cell as far as bilinear filtering spreads a texel, and adds `floor`.
fn blurred(weights: &[f32], width: usize, floor: f32) -> Vec<f32> {
    let blend = |before: f32, centre: f32, after: f32| 0.75 * centre + 0.125 * (before + after);
    let last = weights.len() / width - 1;
    let row = |y: usize| &weights[y * width..][..width];
    let (mut result, mut line) = (Vec::with_capacity(weights.len()), vec![0.0; width + 2]);
    for y in 0..=last {
        let (below, centre, above) = (row(y.saturating_sub(1)), row(y), row(last.min(y + 1)));
        for x in 0..width {
            line[x + 1] = blend(below[x], centre[x], above[x]);
        }
        (line[0], line[width + 1]) = (line[width], line[1]);
        result.extend(line.windows(3).map(|three| blend(three[0], three[1], three[2]) + floor));
    }
    result
}
