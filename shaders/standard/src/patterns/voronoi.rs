//! Worley 1996, "A Cellular Texture Basis Function", with one point to a lattice cell.

use scene_core::glam::IVec3;
use scene_core::prelude::*;

use super::noise::{cell_of, scatter};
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
#[block(name = "voronoi", role = Shader<Color>)]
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

impl Shader<Color> for Voronoi {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let ((home, within), seed) = (cell_of(self.placement.point(state)), self.placement.seed);
        let (mut nearest, mut second, mut owner) = (f32::MAX, f32::MAX, home);
        for index in 0..27 {
            let offset = IVec3::new(index % 3, index / 3 % 3, index / 9) - 1;
            let stray = (scatter(home + offset, seed) - 0.5) * self.randomness;
            let squared = (offset.as_vec3() + 0.5 + stray).distance_squared(within);
            second = second.min(squared.max(nearest));
            if squared < nearest {
                (nearest, owner) = (squared, home + offset);
            }
        }
        let amount = match self.feature {
            Feature::Distance => nearest.sqrt(),
            Feature::Walls => second.sqrt() - nearest.sqrt(),
            Feature::Cells => scatter(owner, !seed).x,
        };
        blend(&self.color0, &self.color1, amount, state)
    }
}
