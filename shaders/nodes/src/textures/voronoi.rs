use std::array::from_fn;

use scene_core::prelude::*;
use scene_core::procedural::lerp;

use super::cells::{Found, Lattice, Metric};
use super::octaves::MOST_DETAIL;
use super::sockets::{Domain, at_point};
use crate::safe::{Safe, divide};

/// What is measured.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Feature {
    /// The nearest point.
    F1,
    /// The second nearest.
    F2,
    /// A blend of the nearest.
    SmoothF1,
    /// The way to the nearest wall, as `distance`.
    DistanceToEdge,
    /// The largest ball about the nearest point that keeps clear of the others' balls, as `radius`.
    #[param(rename = "n_sphere_radius")]
    SphereRadius,
}

#[derive(Configurable)]
struct Cell {
    /// To the feature.
    distance: f32,
    /// A random colour for each cell.
    color: Color,
    /// Of the point.
    position: Vec3,
    /// The point's `w`.
    w: f32,
    /// Of the ball.
    radius: f32,
}

/// Cells round scattered points, in layers.
#[derive(Configurable)]
#[block(name = "cycles_voronoi_texture", role = Shader<f32>, outputs = Cell)]
struct VoronoiTexture {
    #[param(flatten)]
    domain: Domain,
    /// What is measured.
    feature: Feature,
    /// How distance is measured.
    #[param(condition = feature != "distance_to_edge" && feature != "n_sphere_radius")]
    metric: Metric,
    /// Whether distances and colours are brought to about 0 to 1.
    normalize: bool,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
    /// How many layers follow the first.
    #[param(min = 0.0, max = 15.0)]
    detail: Input<f32>,
    /// The strength of each layer over the last.
    #[param(default = 0.5, min = 0.0, max = 1.0, condition = detail > 0)]
    roughness: Input<f32>,
    /// The frequency of each layer over the last.
    #[param(default = 2.0, condition = detail > 0)]
    lacunarity: Input<f32>,
    /// How widely points blend.
    #[param(default = 1.0, min = 0.0, max = 1.0, condition = feature == "smooth_f1")]
    smoothness: Input<f32>,
    /// 1 is Manhattan's distance, and 2 is Euclid's.
    #[param(default = 0.5, soft_min = 0.0, soft_max = 8.0, condition = metric == "minkowski")]
    exponent: Input<f32>,
    /// How far the points stray from a grid.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    randomness: Input<f32>,
}

/// One of the layers.
#[derive(Clone, Copy)]
struct Octave {
    frequency: f32,
    /// Its strength, times how far it is faded in.
    weight: f32,
}

impl VoronoiTexture {
    fn octaves(&self, state: &State) -> ShadeResult<impl Iterator<Item = Octave> + use<>> {
        let (roughness, lacunarity) =
            (self.roughness.eval(state)?.saturated(), self.lacunarity.eval(state)?);
        let detail =
            if roughness > 0.0 { self.detail.eval(state)?.clamp(0.0, MOST_DETAIL) } else { 0.0 };
        let all = std::iter::successors(
            Some((detail + 1.0, 1.0, 1.0)),
            move |&(left, frequency, strength)| {
                (left > 1.0).then_some((left - 1.0, frequency * lacunarity, strength * roughness))
            },
        );
        Ok(all.map(|(left, frequency, strength)| Octave {
            frequency,
            weight: strength * left.min(1.0),
        }))
    }

    fn at<const D: usize>(
        &self,
        point: [f32; D],
        state: &State,
        needs_color: bool,
    ) -> ShadeResult<Cell> {
        let (scale, randomness) =
            (self.scale.eval(state)?, self.randomness.eval(state)?.saturated());
        let lattice =
            Lattice { randomness, metric: self.metric, exponent: self.exponent.eval(state)? };
        let place = |frequency: f32| point.map(|along| along * scale * frequency);
        let mut cell =
            Cell { distance: 0.0, color: Color::BLACK, position: Vec3::ZERO, w: 0.0, radius: 0.0 };
        let farthest = 0.5 + 0.5 * randomness;
        match self.feature {
            Feature::SphereRadius => cell.radius = lattice.sphere_radius(place(1.0)).finite(),
            Feature::DistanceToEdge => {
                let (mut least, mut most) = (8.0f32, farthest);
                for Octave { frequency, weight } in self.octaves(state)? {
                    let nearer = least.min(lattice.distance_to_edge(place(frequency)) / frequency);
                    least = least * (1.0 - weight) + nearer * weight;
                    most = lerp(most, farthest / frequency, weight);
                }
                cell.distance = if self.normalize { least / most } else { least }.finite();
            }
            feature => {
                let smoothness = 0.5 * self.smoothness.eval(state)?.saturated();
                let rank = usize::from(feature == Feature::F2);
                let (mut total, mut position) = (0.0, [0.0; D]);
                for Octave { frequency, weight } in self.octaves(state)? {
                    let found: Found<D> = match feature == Feature::SmoothF1 && smoothness > 0.0 {
                        true => lattice.smooth(place(frequency), smoothness, needs_color),
                        false => lattice.nearest(place(frequency), rank, needs_color),
                    };
                    total += weight;
                    cell.distance += found.distance * weight;
                    cell.color += found.color * weight;
                    position = from_fn(|axis| {
                        lerp(position[axis], found.position[axis] / frequency, weight)
                    });
                }
                if self.normalize {
                    cell.distance /= total * lattice.length([farthest; D]) * (rank + 1) as f32;
                    cell.color /= total;
                }
                let [x, y, z, w] =
                    from_fn(|axis| divide(*position.get(axis).unwrap_or(&0.0), scale).finite());
                (cell.position, cell.w) =
                    if D == 1 { (Vec3::ZERO, x) } else { (Vec3::new(x, y, z), w) };
                (cell.distance, cell.color) = (cell.distance.finite(), cell.color.finite());
            }
        }
        Ok(cell)
    }
}

impl Outputs<Cell> for VoronoiTexture {
    fn outputs(&self, state: &State) -> ShadeResult<Cell> {
        at_point!(self.domain, state, point => self.at(point, state, true))
    }
}

impl Shader<f32> for VoronoiTexture {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        at_point!(self.domain, state, point => self.at(point, state, false))
            .map(|cell| cell.distance)
    }
}
