use scene_core::prelude::*;
use scene_core::procedural::{Worley, cell_noise, worley};

use crate::inputs::{Placement, blend};

/// What is shown of the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Feature {
    /// The distance to the nearest point.
    Distance,
    /// How much further the second nearest is: zero on the walls between cells.
    Walls,
    /// A random value for each cell.
    Cells,
}

/// Cells round scattered points.
#[derive(Configurable)]
#[block(name = "voronoi", role = Shader<Color>, outputs = Cell)]
struct Voronoi {
    /// The colour where the feature is 0.
    #[param(label = "Color 0")]
    color0: Input<Color>,
    /// The colour where the feature is 1.
    #[param(default = 1.0, label = "Color 1")]
    color1: Input<Color>,
    /// What is shown of the cells.
    feature: Feature,
    /// How far the points stray from a grid.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    randomness: f32,
    #[param(flatten, group = "Placement")]
    placement: Placement,
}

#[derive(Configurable)]
struct Cell {
    /// To the nearest point, in cells.
    distance: f32,
    /// The nearest point, in the pattern's `space`.
    position: Vec3,
    /// A random colour for each cell.
    color: Color,
}

impl Voronoi {
    fn nearest(&self, state: &State) -> Worley {
        worley(self.placement.point(state), self.randomness, self.placement.seed)
    }

    fn random(&self, nearest: &Worley) -> Vec3 {
        cell_noise(nearest.cell, !self.placement.seed)
    }
}

impl Shader<Color> for Voronoi {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let nearest = self.nearest(state);
        let amount = match self.feature {
            Feature::Distance => nearest.distance,
            Feature::Walls => nearest.second_distance - nearest.distance,
            Feature::Cells => self.random(&nearest).x,
        };
        blend(&self.color0, &self.color1, amount, state)
    }
}

impl Outputs<Cell> for Voronoi {
    fn outputs(&self, state: &State) -> ShadeResult<Cell> {
        let nearest = self.nearest(state);
        Ok(Cell {
            distance: nearest.distance,
            position: self.placement.unscaled(nearest.position),
            color: self.random(&nearest).to_array().into(),
        })
    }
}
