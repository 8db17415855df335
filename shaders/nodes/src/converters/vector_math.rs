use scene_core::prelude::*;

use crate::safe::{Safe, divide, fraction, modulo, power, sign, snap, wrap, zip};

/// What is done with `a`, `b` and `c`. A result that is a number is given on each axis.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Operation {
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a b`, axis by axis.
    Multiply,
    /// `a / b`, axis by axis.
    Divide,
    /// `a b + c`.
    MultiplyAdd,
    /// Square to `a` and `b`.
    CrossProduct,
    /// The part of `a` along `b`.
    Project,
    /// `a`, off a surface with the normal `b`.
    Reflect,
    /// `a`, through such a surface with `scale` as the ratio of indices.
    Refract,
    /// `a`, reversed unless `b` runs against `c`.
    Faceforward,
    /// Of `a` and `b`.
    DotProduct,
    /// From `a` to `b`.
    Distance,
    /// Of `a`.
    Length,
    /// `a`, times `scale`.
    Scale,
    /// `a`, with a length of 1.
    Normalize,
    /// Without signs.
    Absolute,
    /// `a` to the `b`.
    Power,
    /// -1, 0 or 1.
    Sign,
    /// The lesser on each axis.
    Minimum,
    /// The greater.
    Maximum,
    /// Down to whole numbers.
    Floor,
    /// Up to whole numbers.
    Ceil,
    /// What `floor` takes away.
    Fraction,
    /// The remainder, with the sign of `a`.
    Modulo,
    /// Repeats from `c` up to `b`.
    Wrap,
    /// Down to a multiple of `b`.
    Snap,
    /// Of radians.
    Sine,
    /// Of radians.
    Cosine,
    /// Of radians.
    Tangent,
}

/// Arithmetic on vectors.
#[derive(Configurable)]
#[block(name = "cycles_vector_math", role = Shader<Vec3>, role = Shader<f32>)]
struct VectorMath {
    /// What is done.
    operation: Operation,
    /// The first vector.
    a: Input<Vec3>,
    /// The second, if the operation takes one.
    b: Input<Vec3>,
    /// The third, likewise.
    c: Input<Vec3>,
    /// The number that the operation takes.
    #[param(default = 1.0, condition = operation == "scale" || operation == "refract")]
    scale: Input<f32>,
}

impl Shader<Vec3> for VectorMath {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        use Operation::*;
        let (a, b, c) = (self.a.eval(state)?, self.b.eval(state)?, self.c.eval(state)?);
        let result = match self.operation {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => zip(a, b, divide),
            MultiplyAdd => a * b + c,
            CrossProduct => a.cross(b),
            Project => b * divide(a.dot(b), b.length_squared()),
            Reflect => {
                let normal = b.normalize_or_zero();
                a - normal * (2.0 * a.dot(normal))
            }
            Refract => {
                let (normal, ratio) = (b.normalize_or_zero(), self.scale.eval(state)?);
                let squared = 1.0 - ratio * ratio * (1.0 - a.dot(normal).powi(2));
                if squared < 0.0 {
                    Vec3::ZERO
                } else {
                    a * ratio - normal * (ratio * a.dot(normal) + squared.sqrt())
                }
            }
            Faceforward => a * if c.dot(b) < 0.0 { 1.0 } else { -1.0 },
            DotProduct => Vec3::splat(a.dot(b)),
            Distance => Vec3::splat(a.distance(b)),
            Length => Vec3::splat(a.length()),
            Scale => a * self.scale.eval(state)?,
            Normalize => a.normalize_or_zero(),
            Absolute => a.abs(),
            Power => zip(a, b, power),
            Sign => a.map(sign),
            Minimum => a.min(b),
            Maximum => a.max(b),
            Floor => a.floor(),
            Ceil => a.ceil(),
            Fraction => a.map(fraction),
            Modulo => zip(a, b, modulo),
            Wrap => [0, 1, 2].map(|axis| wrap(a[axis], b[axis], c[axis])).into(),
            Snap => zip(a, b, snap),
            Sine => a.map(f32::sin),
            Cosine => a.map(f32::cos),
            Tangent => a.map(f32::tan),
        };
        Ok(result.finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// A scalar result is returned as it is. The mean of its three copies could be off by a rounding,
/// which a `floor` downstream would show.
impl Shader<f32> for VectorMath {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let result: Vec3 = self.eval(state)?;
        Ok(if result == Vec3::splat(result.x) {
            result.x
        } else {
            (result / 3.0).element_sum().finite()
        })
    }

    fn varies(&self) -> bool {
        false
    }
}
