use scene_core::prelude::*;
use scene_core::procedural::floor_fract;

use crate::inputs::UvMap;

/// A chequerboard, with two squares each way in the unit square.
#[derive(Configurable)]
#[block(name = "checker", role = Shader<Color>)]
struct Checker {
    /// The colour of the square at the origin.
    #[param(default = 0.8, label = "Color 0")]
    color0: Input<Color>,
    /// The colour of its neighbours.
    #[param(default = 0.2, label = "Color 1")]
    color1: Input<Color>,
    #[param(flatten, group = "Mapping")]
    map: UvMap,
}

impl Shader<Color> for Checker {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let [u, v] = self.map.eval(state)?.to_array().map(|place| floor_fract(place).1 < 0.5);
        if u == v { self.color0.eval(state) } else { self.color1.eval(state) }
    }
}
