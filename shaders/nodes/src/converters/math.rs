use scene_core::prelude::*;

use crate::safe::{Safe, divide, fraction, modulo, power, sign, snap, wrap};

/// What is done with `a`, `b` and `c`. Where it has no result, it gives 0.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Operation {
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a b`.
    Multiply,
    /// `a / b`.
    Divide,
    /// `a b + c`.
    MultiplyAdd,
    /// `a` to the `b`.
    Power,
    /// Of `a`, to the base `b`.
    Logarithm,
    /// The square root.
    Sqrt,
    /// One over that.
    InverseSqrt,
    /// Without its sign.
    Absolute,
    /// e to the `a`.
    Exponent,
    /// The lesser.
    Minimum,
    /// The greater.
    Maximum,
    /// 1 if `a < b`.
    LessThan,
    /// 1 if `a > b`.
    GreaterThan,
    /// -1, 0 or 1.
    Sign,
    /// 1 if `a` and `b` are within `c`.
    Compare,
    /// The lesser, rounded off where they are within `c`.
    SmoothMin,
    /// The greater, likewise.
    SmoothMax,
    /// To the nearest whole number.
    Round,
    /// Down to one.
    Floor,
    /// Up to one.
    Ceil,
    /// Towards zero.
    Trunc,
    /// What `floor` takes away.
    Fract,
    /// The remainder, with the sign of `a`.
    Modulo,
    /// The remainder, with the sign of `b`.
    FlooredModulo,
    /// Repeats from `c` up to `b`.
    Wrap,
    /// Down to a multiple of `b`.
    Snap,
    /// Up to `b` and down again.
    Pingpong,
    /// Of radians.
    Sine,
    /// Of radians.
    Cosine,
    /// Of radians.
    Tangent,
    /// In radians.
    Arcsine,
    /// In radians.
    Arccosine,
    /// In radians.
    Arctangent,
    /// The angle of the point `b`, `a`.
    Arctan2,
    /// The hyperbolic sine.
    Sinh,
    /// The hyperbolic cosine.
    Cosh,
    /// The hyperbolic tangent.
    Tanh,
    /// From degrees.
    Radians,
    /// From radians.
    Degrees,
}

/// Arithmetic on numbers.
#[derive(Configurable)]
#[block(name = "cycles_math", role = Shader<f32>)]
struct Math {
    /// What is done.
    operation: Operation,
    /// The first number.
    #[param(default = 0.5)]
    a: Input<f32>,
    /// The second, if the operation takes one.
    #[param(default = 0.5)]
    b: Input<f32>,
    /// The third, likewise.
    #[param(default = 0.5)]
    c: Input<f32>,
    /// Whether the result is held between 0 and 1.
    use_clamp: bool,
}

fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    let nearness = divide((width - (a - b).abs()).max(0.0), width);
    a.min(b) - nearness.powi(3) * width / 6.0
}

impl Shader<f32> for Math {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        use Operation::*;
        let (a, b, c) = (self.a.eval(state)?, self.b.eval(state)?, self.c.eval(state)?);
        let result = match self.operation {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => divide(a, b),
            MultiplyAdd => a * b + c,
            Power => power(a, b),
            Logarithm if a > 0.0 && b > 0.0 => divide(a.ln(), b.ln()),
            Logarithm => 0.0,
            Sqrt => a.max(0.0).sqrt(),
            InverseSqrt => divide(1.0, a.max(0.0).sqrt()),
            Absolute => a.abs(),
            Exponent => a.exp(),
            Minimum => a.min(b),
            Maximum => a.max(b),
            LessThan => (a < b).into(),
            GreaterThan => (a > b).into(),
            Sign => sign(a),
            Compare => ((a - b).abs() <= c.max(f32::EPSILON)).into(),
            SmoothMin => smooth_min(a, b, c),
            SmoothMax => -smooth_min(-a, -b, c),
            Round => (a + 0.5).floor(),
            Floor => a.floor(),
            Ceil => a.ceil(),
            Trunc => a.trunc(),
            Fract => fraction(a),
            Modulo => modulo(a, b),
            FlooredModulo => wrap(a, b, 0.0),
            Wrap => wrap(a, b, c),
            Snap => snap(a, b),
            Pingpong => (fraction(divide(a - b, 2.0 * b)) * 2.0 * b - b).abs(),
            Sine => a.sin(),
            Cosine => a.cos(),
            Tangent => a.tan(),
            Arcsine => a.clamp(-1.0, 1.0).asin(),
            Arccosine => a.clamp(-1.0, 1.0).acos(),
            Arctangent => a.atan(),
            Arctan2 if a == 0.0 && b == 0.0 => 0.0,
            Arctan2 => a.atan2(b),
            Sinh => a.sinh(),
            Cosh => a.cosh(),
            Tanh => a.tanh(),
            Radians => a.to_radians(),
            Degrees => a.to_degrees(),
        };
        Ok(if self.use_clamp { result.saturated() } else { result }.finite())
    }

    fn varies(&self) -> bool {
        false
    }
}
