use scene_core::prelude::*;

/// The weighted sum of any number of colours.
#[derive(Configurable)]
#[block(name = "mixer", role = Shader<Color>, init = Self::prepare)]
struct Mixer {
    /// The colours.
    #[param(label = "Inputs")]
    input: Vec<Input<Color>>,
    /// A weight for each colour. A colour is not evaluated where its weight is 0.
    #[param(label = "Weights")]
    inputweight: Vec<Input<f32>>,
}

impl Mixer {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let (inputs, weights) = (self.input.len(), self.inputweight.len());
        if inputs == weights {
            return Ok(());
        }
        let message = format!("expected one weight for each input: {inputs}, not {weights}");
        Err(Error::invalid(message).with_param("inputweight"))
    }
}

impl Shader<Color> for Mixer {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let term = |(input, weight): (&Input<Color>, &Input<f32>)| match weight.eval(state)? {
            0.0 => Ok(Color::BLACK),
            weight => Ok(input.eval(state)? * weight),
        };
        self.input.iter().zip(&self.inputweight).map(term).sum()
    }

    fn varies(&self) -> bool {
        false
    }
}
