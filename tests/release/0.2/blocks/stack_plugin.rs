//! A shader with a list of structs, an enum with data and a newtype. `paint.toml` uses it.

use scene_core::prelude::*;

scene_core::export_plugin!();

#[derive(Configurable)]
struct Layer {
    /// A colour, or any shader.
    color: Input<Color>,
    /// How much of it is added.
    #[param(default = 1.0, min = 0.0, soft_max = 1.0)]
    weight: f32,
}

#[derive(Configurable)]
enum Response {
    /// Leaves the sum as it is.
    #[param(alias = "none")]
    Linear,
    /// Raises it to a power.
    Power {
        /// Above 1 it darkens what is dim.
        #[param(default = 2.0, min = 0.0)]
        exponent: f32,
    },
}

/// Each stop doubles the brightness.
#[derive(Configurable)]
#[configurable(transparent)]
struct Stops(
    #[param(min = -20.0, soft_min = -4.0, soft_max = 4.0, max = 20.0, unit = "stops")] f32,
);

/// Adds up layers of colour.
#[derive(Configurable)]
#[block(name = "stack", role = Shader<Color>)]
struct Stack {
    /// What is added up.
    layers: Vec<Layer>,
    /// What is done to the sum.
    #[param(group = "Finish")]
    response: Response,
    #[param(group = "Finish")]
    exposure: Stops,
}

impl Shader<Color> for Stack {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let mut sum = Color::BLACK;
        for layer in &self.layers {
            sum += layer.color.eval(state)? * layer.weight;
        }
        if let Response::Power { exponent } = self.response {
            sum = sum.map(|channel| channel.max(0.0).powf(exponent));
        }
        Ok(sum * self.exposure.0.exp2())
    }

    fn varies(&self) -> bool {
        false
    }
}
