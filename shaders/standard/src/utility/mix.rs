use scene_core::prelude::*;

use crate::inputs::blend;

/// Blends two colours.
#[derive(Configurable)]
#[block(name = "mix", role = Shader<Color>)]
struct Mix {
    /// The colour where `amount` is 0.
    a: Input<Color>,
    /// The colour where `amount` is 1.
    #[param(default = 1.0)]
    b: Input<Color>,
    /// The share of `b`.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    amount: Input<f32>,
}

impl Shader<Color> for Mix {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        blend(&self.a, &self.b, self.amount.eval(state)?, state)
    }

    fn varies(&self) -> bool {
        false
    }
}
