use scene_core::prelude::*;

/// One number of a colour or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Component {
    /// Red, or x.
    Red,
    /// Green, or y.
    Green,
    /// Blue, or z.
    Blue,
    /// How bright the colour looks.
    Luminance,
}

/// Takes one number from a colour or a vector.
#[derive(Configurable)]
#[block(name = "channel", role = Shader<f32>)]
struct PickChannel {
    /// The colour or vector.
    input: Input<Color>,
    /// The number to take.
    channel: Component,
}

impl Shader<f32> for PickChannel {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let color = self.input.eval(state)?;
        Ok(match self.channel {
            Component::Red => color.r,
            Component::Green => color.g,
            Component::Blue => color.b,
            Component::Luminance => color.luminance(),
        })
    }

    fn varies(&self) -> bool {
        false
    }
}
