//! The Map Range and Clamp nodes.

use scene_core::prelude::*;

use crate::safe::{Safe, divide, smoothstep, within};

/// How a value gets from one end of a range to the other.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Interpolation {
    /// Evenly.
    Linear,
    /// In `steps`.
    Stepped,
    /// Level at both ends.
    Smoothstep,
    /// Without a bend there either.
    Smootherstep,
}

/// Takes each channel from one range to another.
#[derive(Configurable)]
#[block(name = "cycles_map_range", role = Shader<Color>, role = Shader<Vec3>)]
struct MapRange {
    /// How it gets from one end to the other.
    interpolation_type: Interpolation,
    /// Whether the result stays within its range.
    #[param(default = true, condition = interpolation_type == "linear" || interpolation_type == "stepped")]
    clamp: bool,
    /// A number or a vector.
    #[param(default = 1.0, alias = "vector")]
    value: Input<Color>,
    /// The value that gives `to_min`.
    from_min: Input<Color>,
    /// The value that gives `to_max`.
    #[param(default = 1.0)]
    from_max: Input<Color>,
    /// One end of the result.
    to_min: Input<Color>,
    /// The other.
    #[param(default = 1.0)]
    to_max: Input<Color>,
    /// How many steps lead there.
    #[param(default = 4.0, condition = interpolation_type == "stepped")]
    steps: Input<Color>,
}

impl Shader<Color> for MapRange {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let from = self.from_min.eval(state)?;
        let share = (self.value.eval(state)? - from).zip(self.from_max.eval(state)? - from, divide);
        let share = match self.interpolation_type {
            Interpolation::Linear => share,
            Interpolation::Stepped => share
                .zip(self.steps.eval(state)?.non_negative(), |share, steps| {
                    divide((share * (steps + 1.0)).floor(), steps)
                }),
            Interpolation::Smoothstep => share.map(smoothstep),
            Interpolation::Smootherstep => {
                share.saturated().map(|it| it.powi(3) * (it * (6.0 * it - 15.0) + 10.0))
            }
        };
        let (share, to) =
            (if self.clamp { share.saturated() } else { share }, self.to_min.eval(state)?);
        Ok((to + share * (self.to_max.eval(state)? - to)).finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

impl Shader<Vec3> for MapRange {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        Shader::<Color>::eval(self, state).map(|color| color.to_array().into())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// What happens if `min` is above `max`.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum ClampType {
    /// The result is `max`.
    Minmax,
    /// They swap.
    Range,
}

/// Holds a number within a range.
#[derive(Configurable)]
#[block(name = "cycles_clamp", role = Shader<f32>)]
struct Clamp {
    /// What happens if `min` is above `max`.
    clamp_type: ClampType,
    /// The number.
    #[param(default = 1.0)]
    value: Input<f32>,
    /// The least result.
    min: Input<f32>,
    /// The most.
    #[param(default = 1.0)]
    max: Input<f32>,
}

impl Shader<f32> for Clamp {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let (value, min, max) =
            (self.value.eval(state)?, self.min.eval(state)?, self.max.eval(state)?);
        Ok(if self.clamp_type == ClampType::Range {
            within(value, min, max)
        } else {
            value.max(min).min(max)
        })
    }

    fn varies(&self) -> bool {
        false
    }
}
