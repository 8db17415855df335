use scene_core::prelude::*;
use scene_core::procedural::smoothstep;

use crate::inputs::blend;

/// How a ramp gets from one colour to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Interpolation {
    /// Evenly.
    Linear,
    /// Slowly at first and at last.
    Smooth,
    /// In one step, on reaching the next.
    Constant,
}

/// Turns a number into a colour along a gradient.
#[derive(Configurable)]
#[block(name = "ramp", role = Shader<Color>, init = Self::prepare)]
struct Ramp {
    /// The number.
    #[param(default = 0.5)]
    input: Input<f32>,
    /// The colours. With none, the ramp runs from black to white.
    colors: Vec<Input<Color>>,
    /// The number at which each colour lies, in rising order. With none, they spread from 0 to 1.
    positions: Vec<f32>,
    /// How it gets from one colour to the next.
    interpolation: Interpolation,
    #[param(skip)]
    stops: Vec<(f32, Input<Color>)>,
}

impl Ramp {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let plain = [Color::BLACK.into(), Color::WHITE.into()];
        let colors = if self.colors.is_empty() { &plain[..] } else { &self.colors };
        let (count, given) = (colors.len(), self.positions.len());
        let refuse = |message| Err(Error::invalid(message).with_param("positions"));
        if given > 0 && given != count {
            return refuse(format!("expected one position for each colour: {count}, not {given}"));
        }
        if !self.positions.is_sorted() {
            return refuse("expected numbers in rising order".to_owned());
        }
        let even = |index| index as f32 / (count - 1).max(1) as f32;
        let position = |index| self.positions.get(index).copied().unwrap_or(even(index));
        self.stops = (0..count).map(position).zip(colors.iter().cloned()).collect();
        Ok(())
    }
}

impl Shader<Color> for Ramp {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let input = self.input.eval(state)?;
        let next = self.stops.partition_point(|(position, _)| *position <= input);
        let (start, from) = &self.stops[next.saturating_sub(1)];
        let (end, to) = &self.stops[next.min(self.stops.len() - 1)];
        let amount = if end > start { (input - start) / (end - start) } else { 0.0 };
        let amount = match self.interpolation {
            Interpolation::Linear => amount,
            Interpolation::Smooth => smoothstep(0.0, 1.0, amount),
            Interpolation::Constant => 0.0,
        };
        blend(from, to, amount, state)
    }

    fn varies(&self) -> bool {
        false
    }
}
