//! The nodes that separate and combine colours and vectors.

use scene_core::prelude::*;

use crate::color::ColorModel;
use crate::safe::Safe;

/// One of the three numbers of a colour or a vector.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Component {
    /// Or x, or hue.
    #[param(alias = "x")]
    Red,
    /// Or y, or saturation.
    #[param(alias = "y")]
    Green,
    /// Or z, or value or lightness.
    #[param(alias = "z")]
    Blue,
}

/// Takes one number from a colour or a vector.
#[derive(Configurable)]
#[block(name = "cycles_separate_color", role = Shader<f32>)]
struct SeparateColor {
    /// The number to take.
    output: Component,
    /// What the three numbers mean.
    mode: ColorModel,
    /// The colour or vector.
    #[param(default = 0.8, alias = "vector")]
    color: Input<Color>,
}

impl Shader<f32> for SeparateColor {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        Ok(self.mode.separate(self.color.eval(state)?)[self.output as usize].finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// A colour from three numbers.
#[derive(Configurable)]
#[block(name = "cycles_combine_color", role = Shader<Color>)]
struct CombineColor {
    /// What the three numbers mean.
    mode: ColorModel,
    /// Or hue.
    red: Input<f32>,
    /// Or saturation.
    green: Input<f32>,
    /// Or value or lightness.
    blue: Input<f32>,
}

impl Shader<Color> for CombineColor {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        Ok(self
            .mode
            .combine([self.red.eval(state)?, self.green.eval(state)?, self.blue.eval(state)?])
            .finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// A vector from three numbers.
#[derive(Configurable)]
#[block(name = "cycles_combine_xyz", role = Shader<Vec3>)]
struct CombineXyz {
    /// The first.
    x: Input<f32>,
    /// The second.
    y: Input<f32>,
    /// The third.
    z: Input<f32>,
}

impl Shader<Vec3> for CombineXyz {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        Ok(Vec3::new(self.x.eval(state)?, self.y.eval(state)?, self.z.eval(state)?))
    }

    fn varies(&self) -> bool {
        false
    }
}
