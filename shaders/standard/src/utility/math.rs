use scene_core::prelude::*;

/// What is done to `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Operation {
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`.
    Multiply,
    /// `a / b`, or 0 where `b` is 0.
    Divide,
    /// `a` to the power `b`, or 0 where there is no such number.
    Power,
    /// The lesser.
    Minimum,
    /// The greater.
    Maximum,
    /// What is left of `a` over a multiple of `b`. It is never negative.
    Modulo,
    /// 1 where `a` is greater than `b`, or else 0.
    Greater,
    /// 1 where `a` is less than `b`, or else 0.
    Less,
    /// The size of `a - b`.
    Absolute,
    /// `a + b`, rounded down.
    Floor,
    /// The sine of `a + b` radians.
    Sine,
}

impl Operation {
    fn apply(self, a: f32, b: f32) -> f32 {
        let or_zero = |result: f32| if result.is_finite() { result } else { 0.0 };
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => or_zero(a / b),
            Self::Power => or_zero(a.powf(b)),
            Self::Minimum => a.min(b),
            Self::Maximum => a.max(b),
            Self::Modulo => or_zero(a.rem_euclid(b)),
            Self::Greater => f32::from(a > b),
            Self::Less => f32::from(a < b),
            Self::Absolute => (a - b).abs(),
            Self::Floor => (a + b).floor(),
            Self::Sine => (a + b).sin(),
        }
    }
}

/// Arithmetic on numbers, or on colours and vectors channel by channel.
#[derive(Configurable)]
#[block(name = "math", role = Shader<Color>)]
struct Math {
    /// What is done.
    operation: Operation,
    /// The first value.
    a: Input<Color>,
    /// The second value.
    b: Input<Color>,
    /// Whether the result is held between 0 and 1.
    clamp: bool,
}

impl Shader<Color> for Math {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let result =
            self.a.eval(state)?.zip(self.b.eval(state)?, |a, b| self.operation.apply(a, b));
        Ok(if self.clamp { result.map(|channel| channel.clamp(0.0, 1.0)) } else { result })
    }

    fn varies(&self) -> bool {
        false
    }
}
